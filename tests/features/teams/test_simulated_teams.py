"""A simulated league, whose clubs' ways of playing are known."""

import html
import io
import json
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import fairshot
from fairshot import simulation
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import importing
from fairshot.features.opponent.analysis.briefing import scouted
from fairshot.features.team_style.analysis import squad, teams
from fairshot.ingest.providers import simulated
from fairshot.methods.style import passing
from fairshot.methods.style.measures import MEASURES, STYLE
from fairshot.presentation.charts import theme
from fairshot.presentation.view import Chart, Heading
from fairshot.shell import cli
from fairshot.simulation import clubs, styles
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from tests.features.teams import doors

SEED, TEAMS, FIRST, SECOND = 5, 8, "simulated:t1", "simulated:t2"
PASSES = [
    "pass",
    "cross",
    "throw_in",
    "goalkick",
    "freekick_crossed",
    "freekick_short",
    "corner_crossed",
    "corner_short",
]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIRSHOT_HOME", str(tmp_path_factory.mktemp("teams") / "home"))
        played = simulation.league(SEED, TEAMS, seasons=1, styles=True)
        patch.setattr(simulation, "league", lambda *_, **__: played)
        runner, file = Runner(Workspace.open()), io.BytesIO(simulated.file_for(SEED, styles=True))
        importing.import_delivery(runner, importing.deliver(runner, "Test", [(simulated.FILE_NAME, file)], None))
    fixtures.set_my_team(made := open_dataset(runner, "Test"), SECOND)
    return made


@pytest.fixture(scope="module")
def actions(dataset):
    return pd.concat(dataset.action_parts())


@pytest.fixture(scope="module")
def views(dataset):
    return doors.every_view(dataset, FIRST)


def true_styles():
    rng = random.Random(SEED)
    return pd.DataFrame({club.name: vars(styles.drawn(rng)) for club in clubs.clubs(rng, TEAMS, 0.35)}).T


def test_ppda_territory_and_long_passes_equal_a_count_by_hand(dataset, actions):
    days = dataset.table("matches").set_index("match_id")["date"]
    printed = fairshot.style(dataset, last=4, as_of="2023-10-07").set_index(["team", "measure"])["value"]
    for team_id, name in fixtures.team_labels(dataset).items():
        played = days[actions.loc[actions["team_id"] == team_id, "match_id"].unique()].sort_values()
        seen, n = actions[actions["match_id"].isin(played[played <= "2023-10-07"].index[-4:])], Counter()
        for it in seen.itertuples():
            ours = it.team_id == team_id
            n["allowed"] += not ours and it.type in PASSES and it.x < 63
            n["challenges"] += ours and it.type in ("tackle", "interception", "foul") and it.x >= 42
            n["final", ours] += it.type in PASSES and it.x >= 70
            n["passes"] += ours and it.type == "pass"
            n["long"] += ours and it.type == "pass" and np.hypot(it.end_x - it.x, it.end_y - it.y) >= 32
        assert printed[name, "ppda"] == pytest.approx(n["allowed"] / n["challenges"])
        assert printed[name, "field_tilt"] == pytest.approx(n["final", True] / (n["final", True] + n["final", False]))
        assert printed[name, "long_pass_share"] == pytest.approx(n["long"] / n["passes"])


def test_a_pass_network_equals_a_count_by_hand(dataset, actions):
    team = teams.team(dataset, FIRST, 1)
    starters, pairs, seen = list(squad.appearances(team).query("starter")["player_id"]), Counter(), []
    for it in actions[actions["match_id"] == team.matches["match_id"].iloc[0]].itertuples():
        if it.type in ("pass", "cross") and it.result == "success" and {it.player_id, it.recipient_id} <= set(starters):
            pairs[tuple(sorted((it.player_id, it.recipient_id)))] += 1
            seen += [it.x] * (it.player_id == starters[5]) + [it.end_x] * (it.recipient_id == starters[5])
    nodes, links = passing.network(team.play, FIRST, starters)
    assert links.set_index(["one", "other"])["passes"].to_dict() == pairs
    assert nodes.at[starters[5], "x"] == pytest.approx(np.mean(seen))


def test_the_clubs_ways_of_playing_are_found(dataset):
    truth, table = true_styles(), fairshot.style(dataset)
    values = table.pivot(index="team", columns="measure", values="value")
    planted = {
        "long_pass_share": "long_balls",
        "left_share": "left_m",
        "defensive_height": "pressing",
        "take_ons": "take_ons",
    }
    assert all(values[measure].corr(truth[habit].astype(float)) > 0.8 for measure, habit in planted.items())
    longest = truth["long_balls"].astype(float).idxmax()
    assert table.set_index(["team", "measure"]).at[(longest, "long_pass_share"), "stands_out"] == "high"
    assert values["counter_attacks"].between(0.01, 0.2).all()
    high, low = (table[table["stands_out"] == way] for way in ("high", "low"))
    assert (high["low"] > high["league"]).all() and (low["high"] < low["league"]).all()
    for team_id, name in fixtures.team_labels(dataset).items():
        assert squad.likely_eleven(teams.team(dataset, team_id)).formation == truth.at[name, "formation"]


def test_every_measure_opens_the_actions_that_it_counts_at_any_score(dataset):
    team = teams.team(dataset, FIRST, 6)
    asked = [(it, "") for it in MEASURES.values()] + [(it, "leading") for it in STYLE.values()]
    wanted = [team.actions(*it) for it in asked]
    assert [doors.opened(dataset, team.clips(*it)) for it in asked] == wanted and np.count_nonzero(wanted) > 85


@pytest.mark.parametrize("name", ["match", "opponent", "team", "set pieces"])
def test_every_claim_and_count_opens_exactly_its_actions(views, name):
    assert doors.checked(views[name], 1) > 5


def test_a_matchs_kpis_open_their_actions(dataset, views):
    [table] = [it for it in views["match"].every_block if getattr(it, "title", "") == "KPIs in this match"]
    rows = table.rows[table.rows["whole"]]
    assert [doors.opened(dataset, table.columns[1].door(row)) for _, row in rows.iterrows()] == list(rows["count"])


def test_my_team_is_blue_and_no_other_is(dataset, views):
    def blue(view):
        drawn = [it for it in view.every_block if isinstance(it, Chart) and not callable(it.figure)]
        return {it.title for it in drawn if theme.BLUE in json.dumps(it.figure)}

    sides = fixtures.sides(dataset)
    met = sides.query("team_id == @FIRST and opponent_id == @SECOND")["match_id"].iloc[0]
    theirs, ours = (blue(doors.match(doors.match_story(dataset, met, side))) for side in (FIRST, SECOND))
    assert {"Brackwater: passing", "Momentum", "Shot map"} <= theirs & ours
    assert not [title for title in theirs | ours if title.startswith("Ashmere")]
    assert not blue(views["opponent"]) | blue(views["team"]) | blue(views["set pieces"])


def test_the_briefing_ends_with_where_we_match_up(dataset, views):
    headings = [it.title for it in views["opponent"].every_block if isinstance(it, Heading)]
    assert headings[-1] == "Our strengths, their weaknesses"
    met = 0
    for team_id in fixtures.team_labels(dataset).index.drop(SECOND):
        rival = scouted(dataset, team_id)
        for ours, theirs in rival.openings["allowed"].items():
            rows = rival.us.measured.loc[ours], rival.them.measured.loc[theirs]
            met += 1
            assert all(row["value"] > row["league"] for row in rows)
    assert met


def test_a_page_shows_one_part_and_shares_them_all(dataset, views):
    def titles(view):
        return [getattr(block, "title", "") for block in view.every_block]

    part = doors.briefing(scouted(dataset, FIRST), "Pressing")
    assert titles(part) == ["Where they press", "How hard they press"]
    assert titles(part.whole()) == titles(views["opponent"]) and views["opponent"].whole is None


def test_the_commands(dataset, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("FAIRSHOT_HOME", str(dataset.workspace.folder))
    assert cli.main(["style", "--dataset", "Test", "--last", "5"]) == 0
    assert capsys.readouterr().out.startswith("team,measure,value,league,low,high,stands_out,")
    out = tmp_path / "a.html"
    assert cli.main(["report", "Test", "--opponent", "ashmere", "-o", str(out)]) == 0
    page = html.unescape(out.read_text("utf-8"))
    assert all(
        it in page
        for it in ("Next opponent: Ashmere Rovers", "Likely eleven", "Where Brackwater can", "Simulated data")
    )
    assert cli.main(["report", "Test", "--opponent", "Ashmore Rovers", "-o", str(out)]) != 0
    assert "The nearest: Ashmere Rovers" in capsys.readouterr().err
    for given, words in (
        ({"as_of": "7 Oct"}, "must be a date"),
        ({"as_of": "2001-01-01"}, "events by 01 Jan 2001"),
        ({"last": 0}, "from 1"),
    ):
        with pytest.raises(FairshotError, match=words):
            fairshot.style(dataset, **given)


def test_early_in_a_season_there_is_no_league_and_nothing_stands_out(dataset):
    table = fairshot.style(dataset, as_of="2023-08-26")
    assert table["value"].notna().all() and table[["league", "stands_out"]].isna().all(axis=None)
    assert "needs a league" in table.attrs["notes"][-1]
