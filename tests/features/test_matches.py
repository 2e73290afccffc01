import html
import json

import pytest
from msgspec.structs import replace

from fairshot.datasets import fixtures
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match as match_views
from fairshot.features.opponent.analysis.shots import opponent
from fairshot.features.opponent.views import shots as opponent_views
from fairshot.features.season.analysis import team_matches
from fairshot.features.season.analysis.season import season
from fairshot.features.season.views import season_table
from fairshot.shell import cli
from fairshot.workspace.records import links, saved
from fairshot.workspace.records.saved import Template
from tests import flat_exports, inputs
from tests.inputs import Match, as_csv, understat_season

ROWS = understat_season(40)
ZERO = "understat:team 0"


def of_team_0(row):
    return "Team 0" in (row["h_team"], row["a_team"])


def test_a_match_counts_penalties_and_own_goals_and_is_told_from_either_side(load):
    events = Match().shot(kind="Penalty", outcome="Goal", possession=2).shot(211, at=900, possession=3)
    events.add("Own Goal Against", 202, at=1200).add("Own Goal For", team=inputs.HOME, at=1200)
    dataset = load({"1001.json": events.bytes(), "m.json": inputs.fixtures((1001, 2, 0))})
    home, away = (match_story(dataset, "statsbomb:1001", f"statsbomb:{team}") for team in (1, 2))
    assert (home.side["xg"], home.side["win"]) == pytest.approx((0.76, 0.76 * (1 - away.side["xg"])))
    assert match_views.match(away).headline.startswith("Blues lost to Reds 0–2.")
    assert "1 own goal" in match_views.match(home).notes[0]


def test_a_season_adds_up_and_a_team_of_shots_alone_is_told_what_the_rest_needs(load):
    dataset = load({"epl.csv": as_csv(ROWS)})
    found = season(dataset, "Premier League", "2018/2019")
    scores = {row["match_id"]: row["h_goals"] - row["a_goals"] for row in ROWS}
    assert found.teams["points"].sum() == sum(3 if margin else 2 for margin in scores.values())
    assert found.teams["expected_points"].sum() == pytest.approx(3 * 40 - found.sides["draw"].sum() / 2)
    form = found.form(ZERO)
    assert form["rolling_xg"].iloc[-1] == pytest.approx(form["xg"][-5:].mean())

    view = match_views.match(match_story(dataset, fixtures.newest(dataset, ZERO), ZERO))
    assert [chart.title for chart in view.printed[0]] == ["Shot map", "xG race", "Win probability"]
    assert "need freeze frames" in " ".join(view.notes) and "KPIs need" in " ".join(view.notes)

    scouted = opponent(dataset, ZERO, 4)
    last = sorted({row["match_id"] for row in ROWS if of_team_0(row)})[-4:]
    theirs = [row for row in ROWS if row["match_id"] in last and row["player_id"] < 5]
    assert scouted.league_matches == 30
    assert scouted.players["shots"].sum() == len(theirs) == 4 * scouted.traits.loc[("made", "all", "shots"), "rate"]
    zones = scouted.traits["rate"].xs(("conceded", "xg"), level=["side", "measure"])
    assert zones.filter(["six_yard", "centre", "left", "right", "outside"]).sum() == pytest.approx(zones["all"])


def test_one_clubs_matches_are_no_league_and_its_opponents_stay_out_of_the_table(load):
    dataset = load({"epl.csv": as_csv([row for row in ROWS if of_team_0(row)])})
    view = season_table(season(dataset, "Premier League", "2018/2019"), ZERO)
    ranked, partial = view.blocks[-2:]
    assert (list(ranked.rows["team"]), len(partial.rows)) == (["Team 0"], fixtures.team_labels(dataset).size - 1)
    scouted = opponent_views.opponent(opponent(dataset, ZERO))
    assert "needs a league" in " ".join(scouted.notes) and "chance" not in scouted.headline


def test_a_fixture_list_shows_the_matches_that_are_missing_and_who_is_next(load):
    listed = json.loads(inputs.fixtures(*((1000 + n, 0, 0) for n in range(5))))
    listed = [fixture | {"match_date": f"2024-03-0{n + 1}"} for n, fixture in enumerate(listed)]
    files = {f"{1000 + n}.json": Match(n).shot().shot(211).bytes() for n in (0, 3)}
    dataset = load(files | {"m.json": json.dumps(listed).encode()})
    teams = season(dataset, "Test League", "2023/2024").teams
    assert teams[["held", "due", "partial"]].to_numpy().tolist() == [[2, 4, True]] * 2
    fixtures.set_my_team(dataset, "statsbomb:2")
    assert fixtures.likely_opponent(dataset) == "statsbomb:1"


def test_a_match_with_missing_shots_has_no_result_chances(load):
    first_goal = next(row for row in ROWS if row["result"] == "Goal")
    own_only = load({"a.csv": as_csv([row for row in ROWS if row["player_id"] < 5])}, "Ours")
    a_goal_short = load({"a.csv": as_csv([row for row in ROWS[:240] if row is not first_goal])})
    assert team_matches.team_matches(own_only).sides["win"].isna().all()
    assert set(opponent(own_only, ZERO).traits.index.get_level_values("side")) == {"made"}
    sides = team_matches.team_matches(a_goal_short).sides
    assert set(sides.loc[sides["win"].isna(), "match_id"]) == {f"understat:{first_goal['match_id']}"}


def test_the_newest_match_is_not_guessed_without_dates(load):
    dataset = load({"a.csv": as_csv([row | {"date": ""} for row in ROWS[:480]])})
    with pytest.raises(NeedsData, match="no date"):
        fixtures.newest(dataset, ZERO)


def test_the_command_line_runs_a_template_on_a_match(load, tmp_path, capsys):
    dataset, out = load({"epl.csv": as_csv(ROWS[:480])}), tmp_path / "a.html"

    def report(*options):
        status = cli.main(["report", "Test", "-o", str(out), *options])
        return capsys.readouterr().err if status else html.unescape(out.read_text("utf-8"))

    assert "<h1>Team 0 v Team 7, 01 Aug 2018" in report("--match", "1000")
    assert "Whose newest match" in report("--match", "newest")
    template = Template("Monday", "understat:team 7", ("race",), "For the staff", "Kim", 7)
    saved.save(dataset.workspace, dataset.id, template)
    with pytest.raises(FairshotError, match="already one called"):
        saved.save(dataset.workspace, dataset.id, replace(template, name="monday "), replace=False)
    page = report("--match", "1000")
    assert all(words in page for words in ("<h1>Monday: Team 0 v Team 7", "<h2>Team 7 ", "For the staff", "xG race"))
    assert "Shot map" not in page
    assert "Team 7 did not play" in report("--match", "1001", "--template", "monday")
    assert "no match 5" in report("--match", "5")
    assert "It has: Monday" in report("--template", "Friday")

    assert cli.main(["share", "Test", "--template", "Monday"]) == 0
    [link], last = (
        links.listed(dataset.workspace),
        [r for r in ROWS[:480] if "Team 7" in (r["h_team"], r["a_team"])][-1],
    )
    assert link.title.startswith(f"Monday: {last['h_team']} v {last['a_team']}")
    assert (link.recipient, round(link.expires_at - link.made_at)) == ("Kim", 7 * 86_400)


def test_a_score_from_shots_alone_is_said_to_lack_own_goals(load):
    game = Match().shot(outcome="Goal").shot(211).add("Own Goal Against", 102, location=[3, 40])
    events = flat_exports.statsbombpy(json.loads(game.bytes()))["events"]
    for name, types, unknown in (("Shots", ["Shot"], True), ("Both", ["Shot", "Own Goal Against"], False)):
        dataset = load({"shots.csv": flat_exports.saved(events[events["type"].isin(types)], "csv")}, name)
        [played] = dataset.table("matches").itertuples()
        table = season_table(season(dataset, played.competition, played.season), "statsbomb:1")
        assert ("than expected" in table.detail) != unknown
        shown = {column.label for column in table.every_block[-1].columns}
        assert shown & {"Points", "Goals from shots"} == {"Goals from shots" if unknown else "Points"}
        headline = match_views.match(match_story(dataset, played.match_id, "statsbomb:1")).headline
        assert headline.startswith(
            "Reds played Blues, with 1 goal from shots to 0." if unknown else "Reds drew with Blues 1–1"
        )
