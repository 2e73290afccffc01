"""Keys, secrets, who made what, and two people at once."""

import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import fairshot
from fairshot.datasets import fixtures
from fairshot.errors import FairshotError
from fairshot.features.outlook.analysis.outlook import outlook
from fairshot.features.recruitment.analysis import player_lists
from fairshot.workspace import Workspace
from fairshot.workspace.people import access, keys, members
from fairshot.workspace.records import changes, datasets, deleted, links, saved
from tests.results import as_file, seasons

PLAYERS = [f"understat:{number}" for number in range(10)]


def test_no_key_is_in_any_file_of_the_workspace_or_its_backup(club, home, tmp_path):
    secrets = [fairshot.key(), fairshot.people("add", "Ann", role="scout"), *filter(None, club.keys.values())]
    fairshot.backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        contents = [*map(backup.read, backup.namelist()), *(it.read_bytes() for it in home.rglob("*") if it.is_file())]
    assert not [key for key in secrets for content in contents if key.rpartition("=")[2].encode() in content]
    assert keys.holder(Workspace.open(), secrets[1].rpartition("=")[2]).person.name == "Ann"


def test_of_many_who_use_an_invitation_at_once_one_gets_in(runner):
    invitation = members.add(runner.workspace, "Ann", "analyst")
    with ThreadPoolExecutor(8) as pool:
        assert sum(map(bool, pool.map(lambda _: keys.sign_in(runner.workspace, invitation), range(8)))) == 1


def test_an_invitation_lapses_with_time_and_with_the_next(runner, monkeypatch):
    first = members.add(runner.workspace, "Ann", "analyst")
    second = members.invite_again(runner.workspace, members.named(runner.workspace, " ANN"))
    assert not keys.holder(runner.workspace, first) and keys.holder(runner.workspace, second)
    monkeypatch.setattr(keys.time, "time", lambda now=keys.time.time: now() + 8 * keys.DAY_S)
    assert not keys.holder(runner.workspace, second)


def test_the_last_admin_stays_and_the_next_takes_over_the_command_line(runner):
    for last in (
        lambda: fairshot.people("remove", "The analyst"),
        lambda: fairshot.people("role", "The analyst", role="scout"),
    ):
        with pytest.raises(FairshotError, match="no admin"):
            last()
    fairshot.people("add", "Ann", role="admin")
    fairshot.people("remove", "The analyst")
    assert keys.holder(runner.workspace, fairshot.key().partition("=")[2]).person.name == "Ann"
    assert fairshot.people("list").values.tolist() == [["Ann", "admin", 1]]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_lets_no_leaver_back_in(club, tmp_path, damaged):
    fairshot.backup(tmp_path / "backup.zip")
    fairshot.people("remove", "analyst")
    (workspace := Workspace.open()).close()
    if damaged:
        workspace.catalogue.write_bytes(b"not a database")
    fairshot.restore(tmp_path / "backup.zip")
    assert not keys.holder(workspace, club.keys["analyst"]) and keys.holder(workspace, club.keys["scout"])
    assert "analyst" not in set(fairshot.people("list")["name"])


def test_my_team_is_my_own_and_the_first_admins_until_i_choose(club):
    one, other = fixtures.team_labels(club.dataset("admin")).index[:2]
    fixtures.set_my_team(club.dataset("The analyst"), one)
    fixtures.set_my_team(club.dataset("viewer"), other)
    assert [fixtures.my_team(club.dataset(who)) for who in ("The analyst", "viewer", "scout")] == [one, other, one]


def test_a_kept_dataset_is_absent_for_others_with_all_that_hangs_on_it(club):
    league, other = club.dataset("analyst"), club.workspace("scout")
    links.make(other, league.id, links.REPORT, "T", "", 1, b"page")
    league.save(saved.Playlist("Corners"))
    members.keep_dataset_to(league.workspace, league.id, [club.id_of("viewer")])
    assert [bool(datasets.listed(club.workspace(who))) for who in ("admin", "analyst", "viewer", "scout")] == [
        1,
        1,
        1,
        0,
    ]
    assert links.listed(other) == saved.listed(other, None, saved.Playlist) == []
    with pytest.raises(FairshotError, match="The workspace has: none"):
        club.dataset("scout")


def test_a_kept_list_gives_itself_away_nowhere(club):
    mine, theirs = club.dataset("scout"), club.dataset("analyst")
    player_lists.create(mine, "Targets", PLAYERS[:2])
    player_lists.edit(mine, player_lists.named(mine, "Targets"), {}, PLAYERS[1:2])  # leaves a copy to bring back
    player_lists.keep_to(mine, player_lists.named(mine, "Targets"), [club.id_of("viewer")])
    player_lists.report_on(mine, PLAYERS[0], "Sign", "Now")
    links.make(mine.workspace, mine.id, links.REPORT, "Targets", "", 1, b"page")
    player_lists.create(theirs, "Probing", PLAYERS)

    seen = {who: [it.name for it in player_lists.lists(club.dataset(who))] for who in ("admin", "analyst", "viewer")}
    assert seen == {"admin": ["Probing", "Targets"], "analyst": ["Probing"], "viewer": ["Targets"]}
    assert deleted.listed(theirs.workspace) == links.listed(theirs.workspace) == []
    probing = player_lists.named(theirs, "Probing")
    assert [len(player_lists.scouts_reports(club.dataset(who), probing)) for who in ("analyst", "admin")] == [0, 1]
    for overwrite in (
        lambda: player_lists.add(theirs, "targets", PLAYERS),
        lambda: theirs.save(saved.PlayerList("Targets", {})),
    ):
        with pytest.raises(FairshotError, match="already one"):
            overwrite()
    theirs.delete(saved.PlayerList("Targets", {}))
    assert list(player_lists.named(mine, "Targets").notes) == PLAYERS[:1]


def test_a_scout_sees_only_their_own_reports(club):
    player_lists.create(club.dataset("analyst"), "Open", PLAYERS)
    for who in ("scout", "analyst"):
        player_lists.report_on(club.dataset(who), PLAYERS[0], "Watch again", "")
    kept = player_lists.named(club.dataset("scout"), "Open")
    seen = [list(player_lists.scouts_reports(club.dataset(who), kept)["scout"]) for who in ("scout", "analyst")]
    assert seen == [["scout"], ["analyst", "scout"]]


def test_two_people_editing_one_list_at_once_lose_nothing(club):
    both = [club.dataset(who) for who in ("analyst", "scout")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda at: player_lists.add(both[at % 2], "Wingers", [PLAYERS[at]]), range(10)))
        seen = player_lists.named(both[0], "Wingers")
        edits = [(at, player) for at in (0, 1) for player in PLAYERS]
        list(pool.map(lambda it: player_lists.edit(both[it[0]], seen, {it[1]: "qs"[it[0]] * 140}), edits * 2))
        list(pool.map(lambda at: player_lists.set_stage(both[at % 2], seen, PLAYERS[at], "Target"), range(10)))
    now = player_lists.named(both[1], "Wingers")
    assert {player: set(note.split(" / ")) for player, note in now.notes.items()} == {
        it: {"q" * 140, "s" * 140} for it in PLAYERS
    }
    assert all(note.count(" / ") == 1 for note in now.notes.values())
    assert set(player_lists.stages(now).values()) == {"Target"}
    assert {(it.by, it.note[0]) for it in now.history if it.note} == {("analyst", "q"), ("scout", "s")}


def test_the_log_and_the_things_themselves_say_who_even_after_they_have_left(club):
    league = club.dataset("analyst")
    changes.record(league.workspace, league.id, changes.Excluded("s", "wrong end", "Coach"))
    link = links.make(league.workspace, league.id, links.REPORT, "Week 3", "the coach", 1, b"page")
    for _ in range(2):
        links.revoke(club.workspace("admin"), link.token)
    fairshot.people("remove", "analyst")
    assert fairshot.people("log")[["who", "what", "dataset"]][:4].values.tolist() == [
        ["The analyst", "removed analyst", ""],
        ["admin", "revoked the link “Week 3”", "League"],
        ["analyst", "shared “Week 3” with the coach", "League"],
        ["analyst", "left out a shot", "League"],
    ]
    name_of = access.names(workspace := Workspace.open())
    assert name_of(link.made_by) == name_of(changes.log(workspace, league.id)[-1].made_by) == "analyst"


def test_a_result_that_is_kept_in_memory_acts_as_whoever_asks_for_it(club, load):
    league = load({"E0.csv": as_file(seasons(1, 6))}, "Results")
    competition, season = league.table("results").iloc[-1][["competition", "season"]]
    for who in ("admin", "viewer"):
        assert outlook(club.dataset(who, "Results"), competition, season).league.dataset.workspace.acting == who


def test_a_changed_role_in_the_catalogue_is_noticed_as_damage(club, home):
    Workspace.open().close()
    content = (home / "catalogue.sqlite").read_bytes()
    (home / "catalogue.sqlite").write_bytes(content.replace(b"scoutscoutscout", b"scoutscoutadmin"))
    with closing(sqlite3.connect(home / "catalogue.sqlite")) as raw:
        assert raw.execute("SELECT role FROM people WHERE name = 'scout'").fetchone() == ("admin",)
    with pytest.raises(FairshotError, match="damaged"):
        Workspace.open()
