"""Every page, address, command and change, tried as every role, against the one table in `allowed.txt`."""

import functools
import io
from pathlib import Path

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.testing.v1 import AppTest

from fairshot import roles
from fairshot.datasets import fixtures, videos
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features import declaration
from fairshot.features.data.analysis import editing, export, importing
from fairshot.features.feeds.analysis import following, routine, syncing
from fairshot.features.feeds.records import Feed
from fairshot.features.feeds.sources import accounts
from fairshot.features.recruitment.analysis import player_lists
from fairshot.features.xg.analysis import xg
from fairshot.presentation.reports import club as club_colours
from fairshot.presentation.reports.building import Builder
from fairshot.shell import cli, command_line, gate, signing_in
from fairshot.ui import session
from fairshot.workspace import Workspace, address, video_folders
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import access, keys, members
from fairshot.workspace.records import changes, datasets, deleted, links, reviews, saved
from tests.inputs import as_csv, understat_season
from tests.pages import test_pages, visiting

WHO = (*roles.RIGHTS, "removed", "signed out")
ROWS = [
    [cell.strip() for cell in line.split("|")]
    for line in Path(__file__).with_name("allowed.txt").read_text("utf-8").splitlines()
    if "|" in line
]


def table(kind, who=WHO):
    cells = {name: dict(zip(WHO, marks.split(), strict=True)) for its, name, marks in ROWS if its == kind}
    return {name: {it: marks[it] for it in who} for name, marks in cells.items()}


def tried(names, attempt, who=WHO):
    return {name: {it: "y" if attempt(name, it) else "." for it in who} for name in names}


def browsers(club, monkeypatch):
    """By person, in front of a stand-in for Streamlit whose page shows each person one download of their own."""

    async def stream(socket):
        await socket.accept()
        await socket.send_bytes(b"\x12/media/%s.csv" % socket.headers[roles.PERSON_HEADER].encode().hex().encode())
        await socket.receive()

    anything = Route("/{path:path}", lambda _: PlainTextResponse("the app"), methods=["GET", "PUT"])
    app = Starlette(routes=[WebSocketRoute("/_stcore/stream", stream), anything])
    monkeypatch.setattr(signing_in, "WRONG_GUESS_S", 0)
    gated, name = gate.Gate(app, Workspace.open(), "127.0.0.1"), keys.cookie_name(Workspace.open())
    # Whoever claims to be the first admin in the gate's own header is not believed.
    headers = {who: {"cookie": f"{name}={key}", roles.PERSON_HEADER: "first"} for who, key in club.keys.items()}
    return {who: TestClient(gated, "http://localhost", headers=headers[who]) for who in WHO}


def test_every_pages_address(club, monkeypatch):
    of = browsers(club, monkeypatch)
    assert tried(visiting.PAGES, lambda page, who: of[who].get(f"/{page}").text == "the app") == table("page")


def test_every_page_within_the_app(club, monkeypatch):
    """The menu changes page over the websocket, where the gate does not look. No page's own code runs here."""
    visiting.opener(monkeypatch)
    monkeypatch.setattr(st.Page, "run", lambda _: ran.append(True))
    ran = []

    def runs(page, who):
        ran.clear()
        monkeypatch.setattr(session, "runner", lambda: Runner(club.workspace(who)))
        AppTest.from_string(visiting.script_of(page), default_timeout=60).run()
        return bool(ran)

    assert tried(visiting.PAGES, runs, WHO[:5]) == table("page", WHO[:5])


def test_every_other_address(club, load, monkeypatch, tmp_path):
    (tmp_path / "match.mp4").write_bytes(b"a video")
    video_folders.add(Workspace.open(), tmp_path)
    open_one, secret = club.dataset("admin"), load({"b.csv": as_csv(understat_season(2))}, "Secret")
    members.keep_dataset_to(Workspace.open(), secret.id, ["first"])
    for dataset in (open_one, secret):
        videos.attach(dataset, "m", [str(tmp_path / "match.mp4")])
    token, of = (
        links.make(Workspace.open(), secret.id, links.REPORT, "T", "", 1, b"page").token,
        browsers(club, monkeypatch),
    )
    paths = {
        "key": "/key",
        "font": "/static/media/a.woff2",
        "link": f"/s/{token}",
        "video": f"/video?dataset={open_one.id}&match=m&period=1",
        "secret video": f"/video?dataset={secret.id}&match=m&period=1",
    }

    def opens(name, who):
        if name in paths:
            return of[who].get(paths[name]).status_code == 200
        if name == "upload":
            return of[who].put("/_stcore/upload_file/a/b").status_code == 200
        try:
            with of["admin" if name == "admin's download" else who].websocket_connect(
                "ws://localhost/_stcore/stream"
            ) as page:
                shown = page.receive_bytes()[1:].decode()
                return name == "websocket" or of[who].get(shown).status_code == 200
        except WebSocketDisconnect:
            return False

    assert tried(table("address"), opens) == table("address")


def test_every_command(club, monkeypatch, capsys):
    """Each is stopped as it begins, once its options have been read and its person has been let in."""

    class Began(Exception):
        pass

    def begin():
        raise Began

    monkeypatch.setattr(command_line.commands, "listening", begin)
    monkeypatch.setattr("argparse.ArgumentParser.parse_args", lambda *_: type("Given", (), {})())
    monkeypatch.setattr(declaration, "installed", functools.cache(declaration.installed))

    def begins(name, who):
        monkeypatch.setenv("FAIRSHOT_AS", club.workspace(who).acting)
        try:
            assert cli.main([name]) == 2
        except Began:
            return True
        return False

    assert tried([name for it in declaration.installed() for name in it.commands], begins) == table("command")


def _add(dataset, name, who):
    files = [(f"{who}.csv", io.BytesIO(as_csv(understat_season(1, first_match=9000 + 10 * WHO.index(who)))))]
    importing.import_delivery(dataset.runner, importing.deliver(dataset.runner, name, files))


def _undo_and_redo(dataset, _):
    for undone in (True, False):
        editing.set_undone(dataset, changes.log(dataset.workspace, dataset.id)[0].number, undone)


def _link(workspace, dataset):
    return links.make(workspace, dataset.id, links.REPORT, "T", "", 1, b"page")


def _delete_and_bring_back(dataset, _):
    deleted.delete_dataset(dataset.workspace, dataset.id, "it")
    deleted.bring_back(dataset.workspace, deleted.listed(dataset.workspace)[0])


CHANGES = {
    "choose my team": lambda it, _: fixtures.set_my_team(it, "understat:1"),
    "edit a list": lambda it, who: saved.amend(
        it.workspace, it.id, saved.PlayerList("Open", {}), lambda now: saved.PlayerList("Open", {"p": who})
    ),
    "edit a secret list": lambda it, who: saved.amend(
        it.workspace, it.id, saved.PlayerList("Secret", {}), lambda now: now
    ),
    "write a report": lambda it, who: player_lists.report_on(it, "p", "Sign", who),
    "make a link": lambda it, _: _link(it.workspace, it),
    "revoke another's link": lambda it, _: links.revoke(
        it.workspace, _link(it.workspace.acting_as("another"), it).token
    ),
    "add files": lambda it, who: _add(it, "More", who),
    "add secret files": lambda it, who: _add(it, "Secret", who),
    "correct a season": lambda it, who: editing.relabel(it, [([], who, "2020")]),
    "undo an upload": _undo_and_redo,
    "refit a model": lambda it, _: xg.refit(it, xg.next_version(it)),
    "save a playlist": lambda it, who: it.save(saved.Playlist(who)),
    "enter a review": lambda it, who: reviews.enter(it.workspace, it.id, who, [reviews.Mark("p", "agree")]),
    "rename a dataset": lambda it, _: datasets.rename(it.workspace, it.id, "League"),
    "keep a dataset": lambda it, _: members.keep_dataset_to(it.workspace, it.id, []),
    "export a dataset": lambda it, _: export.archive(it),
    "delete a dataset": _delete_and_bring_back,
    "set the address": lambda it, _: address.set_public_url(it.workspace, ""),
    "invite a person": lambda it, who: members.add(it.workspace, f"Friend of {who}", "viewer"),
    "follow a folder": lambda it, _: following.follow(it.runner, it.name, Feed("folder", "gone", "A folder", 0)),
    "give a login": lambda it, _: accounts.store(it.workspace, accounts.Account("wyscout", ("a", "b"))),
    "check the feeds": lambda it, _: syncing.sync(it, only_due=True),
    "automate a template": lambda it, _: routine.choose(it, []),
    "send what waits": lambda it, _: routine.send(it, "none"),
    "build a report": lambda it, _: Builder(it).add_text(),
    "set the colours": lambda it, _: club_colours.choose(it.workspace),
    "read the log": lambda it, _: access.log(it.workspace),
}


def test_every_change_whatever_the_screen_offers(club, load):
    league, secret = club.dataset("admin"), load({"b.csv": as_csv(understat_season(2))}, "Secret")
    members.keep_dataset_to(Workspace.open(), secret.id, ["first"])
    members.add(Workspace.open(), "another", "analyst")
    player_lists.create(league, "Open", [])
    player_lists.create(league, "Secret", [], ["first"])
    xg.scored(league)

    def succeeds(name, who):
        try:
            CHANGES[name](Dataset(Runner(club.workspace(who)), league.id, league.name, league.changes), who)
        except FairshotError as error:
            assert isinstance(error, roles.NotAllowed) or "secret" in name, (name, who, error)
            return False
        return True

    assert tried(CHANGES, succeeds) == table("change")


def test_pages_offer_a_role_nothing_that_it_cannot_do(club, monkeypatch):
    visit, offered = visiting.opener(monkeypatch), {}
    player_lists.create(club.dataset("admin"), "Ours", ["understat:0"], [club.id_of(who) for who in WHO[:4]])
    for who in ("analyst", "scout", "viewer"):
        monkeypatch.setattr(session, "runner", lambda who=who: Runner(club.workspace(who)))
        offered[who] = {
            it for page in ("finder", "lists") if table("page")[page][who] == "y" for it in visit(page).buttons
        }
    writing = {"Save the question", "Add", "Save the list", "Save the report", "Delete it", "Create the link"}
    assert [writing - it for it in offered.values()] == [set(), {"Save the question", "Add"}, writing]


@pytest.mark.slow
@pytest.mark.parametrize("kind", test_pages.DATASETS)
def test_the_page_grid_holds_for_every_role(load, runner, monkeypatch, kind):
    """What a role may open, it sees as an admin does; and looking changes nothing."""
    load(test_pages.DATASETS[kind])
    visit, wanted, seen = visiting.opener(monkeypatch), test_pages.expected(kind), {}
    for who in ("analyst", "scout", "viewer"):
        members.add(runner.workspace, who, who)
        before = access.log(runner.workspace)
        monkeypatch.setattr(session, "runner", lambda who=who: Runner(runner.workspace.acting_as(who)))
        for page, marks in table("page").items():
            if marks[who] == "y" and (page, who) != ("overview", "scout"):  # whose Home has only what waits
                seen[page, who] = visit(page).outcome
        assert access.log(runner.workspace) == before
    assert seen == {(page, who): next(iter(wanted[page].values())) for page, who in seen}
