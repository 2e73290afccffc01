"""Keepers, teams, placement, forecasts and robustness, on datasets with something planted in them."""

import io
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from streamlit.testing.v1 import AppTest

from fairshot import pitch
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import NeedsData
from fairshot.features.any_sport import views as any_sport
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.any_sport import residuals
from fairshot.features.data.analysis import importing
from fairshot.features.finishing.analysis import keepers, robustness
from fairshot.features.finishing.analysis.forecast import ABOVE, forecast
from fairshot.features.finishing.analysis.leaderboard import Selection, leaderboard
from fairshot.features.finishing.analysis.placement import placement
from fairshot.features.finishing.analysis.teams import Side, teams
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.players.analysis import player
from fairshot.features.xg.analysis import post_shot, strength, xg
from fairshot.methods.residual.propensity import Learner
from fairshot.methods.xg.defence import held_out_defences
from fairshot.methods.xg.post_shot import levelled, placed
from fairshot.presentation.reports import report, sharing
from fairshot.shell import cli
from fairshot.simulation.any_table import any_table
from fairshot.stats import folds
from fairshot.ui import session, share
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import datasets, links
from tests.inputs import Match, as_csv, named, person, understat_season
from tests.pages.visiting import script_of


def season():
    """Six teams. Keeper 101 is far better than the rest, and player 211 aims for the corners."""
    rng, files = np.random.default_rng(0), {}
    for number in range(60):
        sides = [
            {"id": 1 + (number + step) % 6, "name": f"Team {1 + (number + step) % 6}"}
            for step in (0, 1 + number // 6 % 5)
        ]
        match = Match(str(number), *sides)
        for at in range(36):
            team, against = sides[at % 2]["id"], sides[1 - at % 2]["id"]
            shooter, depth = 100 * team + int(rng.integers(8, 12)), rng.uniform(6, 24)
            wide = rng.uniform(2.8, 3.9) if shooter == 211 else rng.uniform(0, 5)
            goal = rng.random() < expit(-1 - 0.1 * depth + 0.8 * wide - 1.5 * (against == 1))
            outcome = "Off T" if wide > 4 else "Goal" if goal else "Saved"
            ends = {"end_location": [120, 40 + wide * rng.choice([-1, 1]), rng.uniform(0, 2.5)], "deflected": at == 0}
            match.shot(shooter, outcome, (120 - depth, rng.uniform(32, 48)), extra=ends, at=60 + 60 * at)
        files[f"{1000 + number}.json"] = match.whistle(1, 2_700).bytes()
    return files


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    runner = Runner(Workspace.open(tmp_path_factory.mktemp("planted")))
    streams = [(name, io.BytesIO(content)) for name, content in season().items()]
    importing.import_delivery(runner, importing.deliver(runner, "Planted", streams))
    return open_dataset(runner, "Planted")


def test_the_planted_keeper_and_his_defence_lead(planted):
    board = keepers.keepers(planted)
    best = board.players.iloc[0]
    faced = board.faced_by("statsbomb:101")
    assert best[["player_id", "team", "verdict", "shots"]].tolist() == ["statsbomb:101", "Team 1", "clear", len(faced)]
    assert best["gsax"] == pytest.approx(faced["xgot"].sum() - faced["goal"].sum(), abs=0.01)
    assert best["rgsax"] > best["low"] > 0
    assert set(board.shots["source"]) == {"own"}
    assert teams(planted, Side.DEFENCE).teams.iloc[0][["name", "verdict"]].tolist() == ["Team 1", "clear"]
    attacks = teams(planted, Side.ATTACK).teams.set_index("team_id")
    assert attacks["goals"].to_dict() == planted.table("shots").groupby("team_id")["goal"].sum().to_dict()


def test_good_aim_shows_as_placement_and_the_parts_add_up(planted):
    players = placement(planted).players.set_index("player_id")
    aimer = players.iloc[0]
    assert aimer.name == "statsbomb:211" and aimer["placement_low"] > 0
    assert aimer["after_low"] < 0 < aimer["after_high"]
    whole = leaderboard(planted).players.set_index("player_id")["gax"][players.index]
    assert (players["placement"] + players["after"]).to_numpy() == pytest.approx(whole.to_numpy())
    assert placement(planted, deflected=False).players["shots"].sum() == players["shots"].sum() - 60


def test_a_profile_and_a_comparison_agree_with_the_leaderboard(planted):
    found, board = forecast(planted), leaderboard(planted).players.set_index("player_id")
    aimer = player.profile(found, "statsbomb:211")
    assert aimer.player["standing"] == ABOVE
    assert aimer.player[["rgax", "record_low"]].tolist() == pytest.approx(
        board.loc["statsbomb:211", ["rgax", "low"]].tolist()
    )
    assert aimer.shots["goals"].iloc[-1] == aimer.seasons["goals"].sum() > aimer.shots["high"].iloc[-1]
    pairs = player.comparison(found, ["statsbomb:308", "statsbomb:211", "statsbomb:309"]).pairs
    assert (pairs["low"] > 0).tolist() == [True, True, False]
    assert pairs["first"].tolist()[:2] == ["Player 211"] * 2


def test_rgax_survives_another_xg_and_the_papers_own_method(planted):
    found = robustness.robustness(planted)
    assert {"Heavy with the best finishers", "Distance only"} <= set(found.moves["training"])
    heavy = found.moves.set_index("training").loc["Heavy with the best finishers"]
    assert heavy["rgax"] < heavy["gax"] / 3
    for learner in Learner:
        assert robustness.cross_check(planted, ["statsbomb:211"], learner)["gap"].abs().max() < 0.5


def test_the_commands_print_each_role(planted, monkeypatch, capsys):
    monkeypatch.setenv("FAIRSHOT_HOME", str(planted.workspace.folder))
    for line, header in {
        "leaderboard --role keeper": "id,name,team,shots,goals,xg,gsax,rgsax,low,high,p,q,verdict",
        "leaderboard --role team": "id,name,team,shots,goals,xg,gax,rgax,low,high,p,q,verdict",
        "forecast": "id,name,team,shots,goals,xg,rgax,skill,per_100",
        "features": "name,group,z",
    }.items():
        assert cli.main([*line.split(), "--dataset", "Planted"]) == 0
        first, *rows = capsys.readouterr().out.splitlines()
        assert first.startswith(header) and len(rows) >= 4
    assert cli.main(["leaderboard", "--dataset", "Planted", "--role", "keeper", "--opponents"]) == 2


@pytest.mark.parametrize("small", [False, True])
def test_every_tab_answers_and_can_be_shared(planted, load, monkeypatch, small):
    workspace = load({"1001.json": season()["1000.json"]}).workspace if small else planted.workspace
    monkeypatch.setattr(session, "runner", lambda: Runner(workspace))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    drawn = []
    monkeypatch.setattr(share, "share", lambda *views: drawn.append(views[0]))
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # there is no menu to link into
    visits = [
        ("leaderboard", {"tab": tab, "min_shots": "2"})
        for tab in ("Forecast", "Placement", "Keepers", "Teams", "Robustness")
    ]
    visits += [("xg_model", {"tab": tab}) for tab in ("Post-shot (xGOT)", "Feature tests")]
    for page, address in [
        *visits,
        ("player", {"tab": "Finishing", "player": "Player 211 (Team 2)", "compare_with": "Player 109 (Team 1)"}),
    ]:
        app = AppTest.from_string(script_of(page), default_timeout=120)
        app.query_params.update(address)
        text = " ".join(element.proto.body for element in app.run().get("html"))
        assert not app.exception and "note error" not in text, (address, text)
        assert " nan" not in text and "+nan" not in text
    assert len({view.headline for view in drawn}) == 8 - small  # one match cannot train another xG
    assert all(report.freeze(view).tables for view in drawn)


def test_a_keeper_comes_from_the_frame_and_else_from_the_line_ups(load):
    in_frame = {"location": [119, 40], "teammate": False, "position": named("Goalkeeper"), "player": person(205)}
    match = Match().shot(at=100).shot(at=200, extra={"freeze_frame": [in_frame]})
    match.add("Substitution", 201, at=300, position=named("Goalkeeper"), substitution={"replacement": person(212)})
    dataset = load({"1001.json": match.shot(at=400).shot(211, at=500).whistle(1, 2_700).bytes()})
    ids = keepers.keeper_ids(dataset, dataset.table("shots").sort_values("elapsed_s"))
    assert ids.tolist() == [f"statsbomb:{number}" for number in (201, 205, 212, 101)]


def test_a_save_is_placed_where_it_would_have_crossed_the_line(load):
    match = Match().shot(outcome="Saved", location=(114, 30), extra={"end_location": [117, 35, 1]})
    shots = post_shot.on_target(load({"1001.json": match.bytes()})).shots
    assert shots["end_y"][0] > pitch.LEFT_POST_Y
    assert shots["goal_y"][0] == pytest.approx(pitch.CENTRE_Y, abs=0.1)
    assert shots["xgot"][0] < 0.2  # straight down the middle


def test_saves_that_a_season_places_in_the_goal_mouth_are_not_carried_on(load):
    early, later = Match(), Match("b")
    for at in (10, 20, 30):
        early.shot(at=at, outcome="Saved", location=(108, 28), extra={"end_location": [114, 40, 1]})
        later.shot(at=at, outcome="Saved", location=(108, 28), extra={"end_location": [114, 34, 1]})
    dataset = load({"2018-19/1001.json": early.bytes(), "2023-24/1002.json": later.bytes()})
    assert post_shot.on_target(dataset).shots["goal_y"].tolist() == pytest.approx([pitch.CENTRE_Y] * 6, abs=0.7)


def test_the_keepers_list_says_when_xgot_fits_poorly(planted):
    board = keepers.keepers(planted)
    for xgot, warned in ((board.shots["goal"].mean(), False), (0.9, True)):
        off = replace(board.on_target, shots=board.shots.assign(xgot=xgot))
        assert ("fits these shots poorly" in " ".join(keeper_views.notes(replace(board, on_target=off)))) == warned


def test_a_borrowed_model_takes_its_level_from_other_shots_alone():
    shots = pd.DataFrame({"shot_id": "a:1", "goal": [1, 0, 0, 0, 0] * 400 + [1] * 1_000})
    keeper = pd.Series(["ordinary"] * 2_000 + ["sieve"] * 1_000)
    chance = levelled(pd.Series(0.4, shots.index), shots, keeper)
    assert chance[keeper == "sieve"].to_numpy() == pytest.approx(0.2, abs=0.01)


def test_placements_of_goals_alone_are_not_used():
    shots = pd.DataFrame({"shot_id": ["a:1", "a:2", "b:1", "b:2"], "outcome": ["goal", "saved"] * 2})
    assert placed(shots.assign(end_y=[34, None, 34, 34])).tolist() == [False, False, True, True]


def test_without_placement_the_keepers_say_what_is_missing_and_search_ignores_accents(load):
    dataset = load({"a.csv": as_csv(understat_season(30, star="Martin Ødegård"))})
    with pytest.raises(NeedsData, match="where in the goal shots went"):
        keepers.keepers(dataset)
    assert player.search(forecast(dataset), "ODEGARD team").tolist() == ["Martin Ødegård (Team 0)"]


def test_a_defence_is_rated_without_the_match_itself():
    rng, teams_ = np.random.default_rng(0), np.arange(10)
    home, away = np.array([(one, other) for one in teams_ for other in teams_ if one != other] * 4).T
    truth = np.linspace(-0.5, 0.5, 10)
    matches = pd.DataFrame({"match_id": [f"m{n}" for n in range(len(home))], "season": "2024"}).assign(
        home_id=home.astype(str),
        away_id=away.astype(str),
        home_score=rng.poisson(1.5 * np.exp(-truth[away])),
        away_score=rng.poisson(1.2 * np.exp(-truth[home])),
    )
    before = held_out_defences(matches)
    assert before.groupby("team_id")["defence"].mean().to_numpy() == pytest.approx(truth, abs=0.22)
    own = folds.folds(matches["match_id"]) == 0
    after = held_out_defences(matches.assign(home_score=matches["home_score"].mask(own, 9)))
    assert ((after["defence"] == before["defence"]) == (folds.folds(before["match_id"]) == 0)).all()


def test_allowing_for_opponents_takes_away_what_a_leaky_defence_gave(load):
    rows = understat_season(160)
    for number, row in enumerate(rows):
        if row["h_team" if row["h_a"] == "a" else "a_team"] == "Team 7":
            row |= {"result": "Goal" if number % 3 else "SavedShot"} | (
                {"player_id": 99, "player": "Flat Track"} if number % 10 < 2 else {}
            )
    for _, match in pd.DataFrame(rows).groupby("match_id"):
        for number in match.index:
            rows[number] |= {f"{s}_goals": ((match["result"] == "Goal") & (match["h_a"] == s)).sum() for s in "ha"}
    dataset = load({"a.csv": as_csv(rows)})
    plain, fair = (
        leaderboard(dataset, Selection(opponents=on)).players.set_index("name").loc["Flat Track"]
        for on in (False, True)
    )
    assert plain["low"] > 0 and fair["rgax"] < plain["rgax"] / 3
    assert fair["xg"] == plain["xg"]
    assert strength.opponent_defence(dataset, xg.scored(dataset).shots).notna().all()


def test_an_own_table_is_kept_apart_and_goes_with_its_links(runner, load):
    load({"a.csv": as_csv(understat_season(2))})
    rows = any_table("normal", 10, 20, seed=0).drop(columns=["added", "age"])
    content = rows.assign(game=rows.index % 7).to_csv(index=False).encode()
    table = own_table.add(runner, "throws.csv", content)
    assert own_table.add(runner, "again.csv", content) == table
    assert own_table.add(runner, "throws.csv", rows.to_csv().encode()).kept.name == "throws.csv (2)"
    assert list(datasets.listed(runner.workspace)) == ["Test"]

    question = own_table.Question("y", "actor", group="game")
    ready = own_table.prepared(table, question)
    games = rows.index.to_series().set_axis(rows["y"].round(8))[ready.outcome.observed.round(8)].to_numpy() % 7
    assert ready.fold.groupby(games).nunique().eq(1).all() and "game" not in ready.features

    section = report.freeze(any_sport.leaderboard(residuals(own_table.listed(runner)["throws.csv"], question)))
    assert (section.providers, section.warnings) == ([], [])
    assert section.notes[0] == "Covers 200 rows of throws.csv: y, by actor."
    link = sharing.Draft(table.dataset, [section], "Throws").share()
    own_table.delete(table)
    assert links.open_link(runner.workspace, link.token) is None
    assert list(own_table.listed(runner)) == ["throws.csv (2)"]
