import pytest

from tests.inputs import Match, as_csv, fixtures, understat_row, zipped

GAME = Match().shot().shot(211, outcome="Goal").bytes()


@pytest.mark.parametrize("other_name", ["1001.json", "1001 (1).json", "derby.json", "season.zip"])
@pytest.mark.parametrize("together", [True, False])
def test_a_match_uploaded_twice_counts_once_under_its_real_id(load, other_name, together):
    other = {other_name: zipped({"events/1001.json": GAME}) if other_name.endswith("zip") else GAME}
    if not together:
        load({"1001.json": GAME})
    dataset = load({"1001.json": GAME} | other if together else other)
    assert dataset.table("matches")["match_id"].tolist() == ["statsbomb:1001"]
    assert [len(dataset.table("shots")), len(dataset.table("appearances")), sum(map(len, dataset.action_parts()))] == [
        2,
        22,
        2,
    ]


def test_a_later_version_of_a_match_replaces_the_earlier(load, add):
    load({"1001.json": GAME})
    report = add({"1001.json": Match("recollected").shot().bytes()})
    assert (report.new_matches, report.known_matches) == (0, 1)
    assert len(load({"m.json": fixtures((1001, 0, 0))}).table("shots")) == 1
    assert len(load({"1001.json": GAME}).table("shots")) == 2


def test_different_matches_under_one_file_name_both_count_and_get_no_wrong_score(load):
    load({"1001.json": GAME, "m.json": fixtures((1001, 0, 1))})
    matches = load({"1001.json": Match("b", away={"id": 3, "name": "Greens"}).shot().bytes()}).table("matches")
    assert len(matches) == 2
    assert matches.dropna(subset="away_score")[["match_id", "away_id"]].values.tolist() == [
        ["statsbomb:1001", "statsbomb:2"]
    ]


def test_the_same_teams_meeting_twice_are_two_matches(load):
    load({"match.json": GAME})
    assert len(load({"match.json": Match("b").shot().bytes()}).table("matches")) == 2


def test_files_of_single_players_merge_and_overlaps_count_once(load):
    one, two = understat_row(1), understat_row(2, player_id=7)
    renumbered = one | {"id": 999}
    dataset = load({"a.csv": as_csv([one]), "b.csv": as_csv([two]), "c.csv": as_csv([two, two, renumbered])})
    assert (len(dataset.table("shots")), len(dataset.table("matches"))) == (2, 1)


def test_two_lookalike_shots_in_one_file_are_two_shots(load):
    assert len(load({"a.csv": as_csv([understat_row(1), understat_row(1, id=2)])}).table("shots")) == 2


def test_ids_of_different_providers_never_mix(load):
    dataset = load({"1001.json": GAME, "a.csv": as_csv([understat_row(player_id=111, match_id=1001)])})
    assert len(dataset.table("matches")) == 2
    assert dataset.table("shots")["player_id"].nunique() == 3
