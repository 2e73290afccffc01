"""A deletion can be undone for 30 days, and doing anything twice does it once."""

import time

import pytest

from fairshot.datasets import belongings, pruning
from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import editing
from fairshot.features.recruitment.analysis import player_lists
from fairshot.features.trust.analysis import reviews
from fairshot.workspace import Workspace, backup
from fairshot.workspace.records import datasets, deleted, links, own_tables, saved
from fairshot.workspace.records.reviews import Mark, Pair, Ranking, Snapshot, Standing
from tests.inputs import Match

SEEN = Snapshot("rgax", 1, tuple(Standing(f"understat:{n}", f"P{n}", "Reds", -n, None, None, "") for n in range(3)))
FIRST, SECOND, THIRD = (player.player_id for player in SEEN.players)


@pytest.fixture
def club(furnished, runner):
    return open_dataset(runner, "Club")


def test_a_deleted_dataset_comes_back_whole_even_from_a_backup(furnished, run, numbers, irreplaceable, tmp_path):
    before, workspace = (numbers(), irreplaceable()), Workspace.open()
    club, [link], [table] = datasets.listed(workspace)["Club"], links.listed(workspace), own_tables.listed(workspace)
    assert belongings.of(workspace, club) == dict.fromkeys(("upload", "model", "review answer", "list"), 1) | {
        "open link": 1
    } | dict.fromkeys(("correction", "frozen prediction", "template", "age", "playlist", "question"), 0)
    for _ in range(2):
        deleted.delete_dataset(workspace, club, "the dataset Club")
        own_tables.delete(workspace, table)
    assert (datasets.listed(workspace), own_tables.listed(workspace), links.listed(workspace)) == ({}, [], [])
    assert links.open_link(workspace, link.token) is None and saved.listed(workspace, None, saved.PlayerList) == []
    assert run("shots", "--dataset", "Club")[0] == 2

    backup.back_up(Workspace.open(), tmp_path / "backup.zip")
    assert run("restore", tmp_path / "backup.zip")[0] == 0
    things = deleted.listed(Workspace.open())
    for thing in things * 2:
        deleted.bring_back(workspace, thing)
    assert len(things) == 2 and links.open_link(workspace, link.token)
    assert (numbers(), irreplaceable()) == before


def test_what_comes_back_never_takes_the_place_of_its_namesake(club, load):
    workspace, [targets] = club.workspace, player_lists.lists(club)
    player_lists.delete(club, targets)
    player_lists.create(club, "targets", [SECOND])
    deleted.delete_dataset(workspace, club.id, "the dataset Club")
    new = load({"1001.json": Match().shot().bytes()}, "Club")
    for _ in range(2):
        deleted.bring_back(workspace, deleted.listed(workspace)[0])
    assert datasets.listed(workspace) == {"Club": new.id, "Club (2)": club.id}
    assert [(it.name, it.notes) for it in player_lists.lists(club)] == [
        ("Targets (2)", targets.notes),
        ("targets", {SECOND: ""}),
    ]


def test_a_player_who_was_taken_off_a_list_comes_back_with_their_note(club):
    [targets] = player_lists.lists(club)
    for _ in range(2):
        player_lists.edit(club, targets, {}, without=[FIRST])
    [thing] = deleted.listed(club.workspace)
    deleted.bring_back(club.workspace, thing)
    assert [it.notes for it in player_lists.lists(club)] == [{FIRST: "Watch again"}, {}]


@pytest.mark.parametrize(("days", "kept"), [(29, True), (31, False)])
def test_after_30_days_nothing_of_it_is_left(club, monkeypatch, days, kept):
    deleted.delete_dataset(club.workspace, club.id, "the dataset Club")
    later = time.time() + days * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    pruning.prune(club.workspace)
    assert club.folder.exists() == bool(deleted.listed(club.workspace)) == kept
    assert bool(club.workspace.read("SELECT 1 FROM answers")) == kept


def test_the_same_edit_list_or_answer_twice_is_one(club):
    before = len(editing.history(club))
    for _ in range(2):
        editing.leave_out(club, ["understat:100001", "understat:100002"], "tagged twice")
        player_lists.create(club, "New", [FIRST])
        reviews.save(club, "Coach", Mark(FIRST, "agree"), SEEN)
    assert (len(editing.history(club)) - before, len(player_lists.lists(club))) == (2, 2)
    for mark in ("disagree", "agree"):
        reviews.save(club, "Coach", Mark(FIRST, mark), SEEN)
    assert [it.answer.mark for it in reviews.answers_of(club, "Coach", Mark)] == ["agree", "disagree", "agree"]


@pytest.mark.parametrize(
    ("first", "then", "pairs", "disagreements"),
    [
        (Pair((FIRST, SECOND), SECOND, "Quicker"), Pair((SECOND, FIRST), None), 0, 0),
        (Pair((FIRST, SECOND), SECOND), Pair((FIRST, SECOND), FIRST), 1, 0),
        (Pair((FIRST, SECOND), FIRST), Pair((FIRST, SECOND), SECOND), 1, 1),
        (Ranking({THIRD: 1, SECOND: 2, FIRST: 3}), Ranking({FIRST: 1, SECOND: 1, THIRD: 3}), 2, 1),
    ],
)
def test_an_answer_that_was_taken_back_counts_no_longer(club, first, then, pairs, disagreements):
    for answer in (first, then):
        reviews.save(club, "Scout", answer, SEEN)
    summary = reviews.summary(club, "rgax")
    assert (len(reviews._Book(club, "rgax").judgements()), len(summary.disagreements)) == (pairs, disagreements)
    assert summary.blind_comments.empty
