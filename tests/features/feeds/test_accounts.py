import io
import json
import sys
import time
import zipfile

import pytest

import fairshot
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import export
from fairshot.features.feeds import records, schedule
from fairshot.features.feeds.sources import accounts, wyscout
from fairshot.shell import cli
from tests.inputs import Match, fixtures
from tests.provider_inputs import v3, wyscout_files
from tests.provider_services import PASSWORD, TOKEN, USER, serving

LIST, SEASON = "/api/v6/competitions/2/seasons/27/matches", {"competition_name": "Cup", "season_name": "2024"}


def follow(monkeypatch, *options, password=PASSWORD):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{password}\n"))
    return cli.main(["follow", "Test", *options, "--user", USER])


@pytest.fixture
def service(monkeypatch):
    with serving() as server:
        for name in ("STATSBOMB", "WYSCOUT"):
            monkeypatch.setenv(f"FAIRSHOT_{name}_URL", server.url)
        yield server


@pytest.fixture
def statsbomb(service, monkeypatch):
    """Three matches that are there, and one to come. The service has a newer version of events than we know."""
    listed = json.loads(fixtures((1001, 1, 0), (1002, 1, 0), (1003, 1, 0), (1004, None, None)))
    for it in listed:
        it |= {"match_status": "scheduled" if it["match_id"] == 1004 else "available", "last_updated": "Sunday"}
        service.routes[f"/api/v12/events/{it['match_id']}"] = Match(it["match_id"]).shot(outcome="Goal").bytes()
        service.routes[f"/api/v5/lineups/{it['match_id']}"] = [{"team_id": 1, "lineup": []}]
    service.routes |= {LIST: listed, "/api/endpoint-versions": {"api_events": 12}}
    service.routes["/api/v4/competitions"] = [SEASON | {"competition_id": 2, "season_id": 27}]
    assert follow(monkeypatch, "--statsbomb", "2/27") == 0
    return service


def events_asked(service):
    paths, service.asked = [path for path, *_ in service.asked if "/events" in path], []
    return sorted(paths)


def test_statsbomb_is_asked_only_for_what_is_new_or_updated(statsbomb, runner):
    statsbomb.faults["/api/v12/events/1002"] = [(503, {}, b""), (200, {"Content-Length": "99"}, b"[")]
    assert cli.main(["sync", "Test"]) == 0 and len(events_asked(statsbomb)) == 5
    first = open_dataset(runner, "Test")
    assert list(first.matches["competition"]) == ["Test League"] * 3 and not schedule.due_datasets(runner.workspace)
    statsbomb.routes[LIST][0]["last_updated_360"] = "Monday"
    assert cli.main(["sync", "Test"]) == 0 and (events_asked(statsbomb), first.reloaded()) == ([], first)
    statsbomb.routes[LIST][0]["last_updated"] = "Monday"
    statsbomb.routes["/api/v12/events/1001"] = Match("anew").shot(110, "Goal").shot().bytes()
    assert cli.main(["sync", "Test"]) == 0 and events_asked(statsbomb) == ["/api/v12/events/1001"]
    assert (len(first.reloaded().matches), len(first.reloaded().shots)) == (3, 4)
    [feed] = records.feeds(runner.workspace, first.id)
    records.update(runner.workspace, first.id, feed, checked_at=time.time() - 3601, asked_at=0)
    assert feed.outcome == "Read 1 corrected match." and schedule.due_datasets(runner.workspace) == [first.id]


def test_a_match_that_is_refused_or_keeps_failing_blocks_no_other(statsbomb, runner, capsys):
    statsbomb.faults = {"/api/v12/events/1001": [(403, {}, b"")], "/api/v12/events/1002": [(500, {}, b"")] * 3}
    assert cli.main(["sync", "Test"]) == 1 and len(open_dataset(runner, "Test").matches) == 1
    said = capsys.readouterr().err
    assert "refused with 403" in said and "answered 500" in said
    assert cli.main(["sync", "Test"]) == 0 and len(open_dataset(runner, "Test").matches) == 3


def test_a_login_is_its_owners_and_reaches_no_backup_export_message_or_other_host(
    statsbomb, runner, tmp_path, capsys, caplog, monkeypatch
):
    with serving(needs_login=False) as other:
        other.routes["/file"] = statsbomb.routes["/api/v12/events/1001"]
        statsbomb.faults["/api/v12/events/1001"] = [(302, {"Location": f"{other.url}/file"}, b"")]
        statsbomb.faults["/api/v12/events/1002"] = [(400, {}, {"error": f"{USER}:{PASSWORD} {TOKEN}"})]
        assert cli.main(["sync", "Test"]) == 1 and [login for _, _, login, _ in other.asked] == [None]
    dataset, login = open_dataset(runner, "Test"), runner.workspace.folder / "logins/statsbomb.json"
    assert len(dataset.matches) == 2 and follow(monkeypatch, "--statsbomb", "2/27", password="wrong") == 2
    assert PASSWORD.encode() in login.read_bytes() and (sys.platform == "win32" or not login.stat().st_mode & 0o077)
    fairshot.backup(tmp_path / "backup.zip")
    seen = [file.read_bytes() for file in runner.workspace.folder.rglob("*") if file.is_file() and file != login]
    for archive in map(zipfile.ZipFile, (tmp_path / "backup.zip", io.BytesIO(export.archive(dataset)))):
        seen += map(archive.read, archive.namelist())
    said = [*capsys.readouterr(), caplog.text, records.feeds(runner.workspace, dataset.id)]
    seen += [str(it).encode() for it in (*said, accounts.known(runner.workspace, "statsbomb"))]
    assert "refused the login" in said[1]
    assert not [secret for secret in (USER, PASSWORD, TOKEN) for it in seen if secret.encode() in it]


def test_a_login_is_never_sent_unencrypted(monkeypatch):
    monkeypatch.setenv("FAIRSHOT_STATSBOMB_URL", "http://club.invalid")
    monkeypatch.setattr("requests.get", lambda *_, **__: pytest.fail("it was sent"))
    with pytest.raises(FairshotError, match="https"):
        accounts.Account("statsbomb", (USER, PASSWORD)).get("api")


def wyscout_match(number, shots):
    events = [v3("shot", 111, 10 + it, 90, shot={"isGoal": False}) for it in range(shots)] + [v3("touch", 211, 50)]
    feed = json.loads(wyscout_files(events, (0, 0))["match.json"])
    feed["match"] |= {"wyId": number, "dateutc": "2024-03-02 15:00:00", "competitionId": 750}
    return feed | {"events": [it | {"id": 100 * number + it["id"]} for it in feed["events"]]}


def test_wyscout_is_paged_paced_and_asked_what_was_updated(service, runner, monkeypatch):
    players = [{"wyId": it, "shortName": f"P{it}", "birthDate": "2000-01-02"} for it in range(1, 151)]
    updated, competition = {}, {"wyId": 750, "name": "Premiership", "area": {"name": "Scotland"}}
    listed = [{"matchId": it, "status": "Fixture" if it == 4 else "Played"} for it in (1, 2, 3, 4)]
    service.routes = {
        "/v3/competitions": {"competitions": [competition]},
        "/v3/competitions/750/seasons": {"seasons": [{"season": {"wyId": 9, "name": "2023/2024"}}]},
        "/v3/seasons/9": {"wyId": 9, "name": "2023/2024", "competition": competition},
        "/v3/seasons/9/matches": {"matches": listed},
        "/v3/seasons/9/players": lambda query: {
            "meta": {"page_count": 2},
            "players": players[(int(query.get("page", 1)) - 1) * 100 :][: int(query["limit"])],
        },
        "/v3/updatedobjects": lambda query: {query["type"]: updated},
        "/v3/matches/1/events": wyscout_match(1, 2),
        "/v3/matches/2/events": wyscout_match(2, 1),
        "/v3/matches/3/events": {"meta": [], "events": []},
    }
    service.faults["/v3/matches/2/events"] = [(200, {}, {"error": {"code": 429, "message": "Too many requests"}})]
    assert follow(monkeypatch, "--wyscout", "9") == 0 and cli.main(["sync", "Test"]) == 0
    times, dataset = [it[3] for it in service.asked], open_dataset(runner, "Test")
    assert (len(times) - 1) / (max(times) - min(times)) < 12
    assert list(dataset.matches["competition"]) == ["Premiership (Scotland)"] * 2 and len(dataset.shots) == 3
    assert "wyscout:111" in set(dataset.table("profiles")["player_id"])  # of the second page

    monkeypatch.setattr(wyscout, "GAP_S", 0)
    assert wyscout.seasons(accounts.known(runner.workspace, "wyscout"), "sco") == {"9": "Premiership 2023/2024"}
    events_asked(service)
    updated["1"], service.routes["/v3/matches/1/events"] = {}, wyscout_match(1, 1)
    assert cli.main(["sync", "Test"]) == 0 and len(dataset.reloaded().shots) == 2
    assert events_asked(service) == ["/v3/matches/1/events", "/v3/matches/3/events"]

    updated.clear()  # after a week it no longer tells
    service.routes["/v3/matches/2/events"] = wyscout_match(2, 4)
    records.update(runner.workspace, dataset.id, *records.feeds(runner.workspace, dataset.id), complete_at=1.0)
    assert cli.main(["sync", "Test"]) == 0 and len(dataset.reloaded().shots) == 5
