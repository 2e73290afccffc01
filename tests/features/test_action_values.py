"""Action values from the import to the pages, on a small simulated league."""

import io
import re
import sys

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from fairshot import simulation
from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import action_values, value_stress
from fairshot.features.action_values.analysis.value_tables import Choice, Shown, ValueTables
from fairshot.features.action_values.analysis.win_chances import win_chances
from fairshot.features.action_values.views import action_values as views
from fairshot.features.action_values.views.value_stress import value_stress_test
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.features.players.analysis import metrics
from fairshot.features.recruitment.analysis import shortlist
from fairshot.features.trust.analysis import reliability, standings
from fairshot.features.trust.views import face_validity
from fairshot.methods.values import states, stress
from fairshot.presentation.reports import briefing, report
from fairshot.shell import cli
from fairshot.stats.fitting import tree_bounds
from fairshot.ui import session, share
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from tests.charts import layers
from tests.inputs import Match
from tests.pages.visiting import script_of

MATCHES = 40


@pytest.fixture(scope="module")
def small(league):
    ids = league["matches"]["match_id"][:MATCHES]
    return {name: rows[rows["match_id"].isin(ids)] if "match_id" in rows else rows for name, rows in league.items()}


@pytest.fixture(scope="module")
def dataset(small, tmp_path_factory):
    runner = Runner(Workspace.open(tmp_path_factory.mktemp("values")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulation, "league", lambda *_, **__: small)
        found = open_dataset(runner, first_start.simulated_league(runner))
        assert len(found.table("matches")) == MATCHES
    return found


def tables_of(dataset, method, **choice):
    return ValueTables(action_values.valued(dataset, method), Choice(**choice))


@pytest.mark.parametrize("method", ["xt", "vaep", "atomic"])
def test_the_chance_of_scoring_beats_the_base_rate_at_the_right_level(dataset, method):
    valued = action_values.valued(dataset, method)
    name = "threat" if method == "xt" else "scores"
    bins = valued.calibration.read().query("model == @name")
    assert valued.quality[name]["low"] > 0
    slack = 0.4 if method == "xt" else 0.15  # xT's chain does not see a tackle, and so runs high
    assert bins["predicted"] @ bins["count"] == pytest.approx(bins["observed"] @ bins["count"], rel=slack)


@pytest.mark.parametrize("method", action_values.METHODS)
def test_every_page_has_the_same_rate_and_the_parts_add_up(dataset, method):
    found = tables_of(dataset, method)
    players, actions = found.table("player"), found.actions()
    assert "shot_penalty" not in set(actions["type"])
    assert found.table("team")["value"].sum() == pytest.approx(actions["value"].sum())
    assert players["value"].sum() == pytest.approx(actions.dropna(subset="player_id")["value"].sum())
    assert np.allclose(players[found.kinds].sum(axis=1), 90 * players["value"] / players["minutes"])
    cards = standings.standings(dataset, metrics.available(dataset)[method]).players["value"]
    pool = shortlist.pool(dataset, asked=("wpa",)).players
    listed = pool[method]
    assert np.allclose(pool[f"{method}:high"][players.index], players["high"], equal_nan=True)
    assert np.allclose(cards, players["per_90"][cards.index]) and np.allclose(listed[players.index], players["per_90"])


def test_without_shots_is_the_rest(dataset):
    whole, rest = (tables_of(dataset, "vaep", without_shots=flag).table("player") for flag in (False, True))
    listed = shortlist.pool(dataset, asked=("wpa",)).players["vaep_without_shots"]
    assert np.allclose(rest["per_90"], (whole["per_90"] - whole["Shots"])[rest.index])
    assert np.allclose(rest["per_90"], listed[rest.index])


def test_nobody_is_ranked_on_actions_they_never_made_and_a_card_maps_the_value(dataset):
    assert tables_of(dataset, "vaep", kinds=("Keeping",)).players(Shown()).empty
    found = standings.standings(dataset, metrics.available(dataset)["vaep_without_shots"])
    assert face_validity.card(found, found.players.index[0]).blocks[1].figure().startswith(b"\x89PNG")


def test_values_are_worked_out_only_when_asked_for(dataset, monkeypatch):
    sample = reliability.Sample(min_minutes=450)
    assert reliability.reliability(dataset, sample, ["xt"]).summary.loc["xt", "split_half"] > 0.3
    monkeypatch.setattr(action_values, "valued", lambda *_: pytest.fail("nobody asked"))
    assert "xt" not in reliability.reliability(dataset, sample).metrics
    assert "vaep" not in shortlist.pool(dataset).measures


def test_the_line_through_a_match_ends_in_its_result_from_either_side(dataset):
    played = dataset.table("matches").query("home_score > away_score").iloc[0]
    home, away = (win_chances(dataset).through(played["match_id"], side) for side in (True, False))
    assert np.allclose(home[["win", "draw", "loss"]].sum(axis=1), 1) and home["win"].equals(away["loss"])
    assert home["win"].iloc[-1] == 1 and home["win"].iloc[-2] > 0.9 and 0.1 < home["win"].iloc[0] < 0.8
    assert (np.sign(home["win"].diff()) == home["lead"].diff())[home["lead"].diff().abs() == 1].all()
    view = match.match(match_story(dataset, played["match_id"], played["away_id"]), ["wins"])
    assert f"had a {home['loss'].iloc[0]:.0%} chance" in view.blocks[1][0].caption


def test_the_clock_search_stays_within_the_proof(dataset):
    found = value_stress.value_stress(dataset, value_stress.Tested("vaep", 15, in_use=False))
    assert found.clock.largest["scores"] > 0 and len(found.clock.proven) == 2 * tree_bounds.available()
    assert all(found.clock.largest[label] <= bound + 1e-9 for label, bound in found.clock.proven.items())
    assert f"{found.clock.largest['value']:.3f} goals" in value_stress_test(found, "VAEP").headline


def test_the_models_in_use_do_not_move_with_the_clock(dataset):
    rows = action_values.actions_of(dataset, "vaep")
    assert states.features(rows).equals(states.features(rows.assign(minute=rows["minute"] + 20, period=2)))
    found = value_stress.value_stress(dataset, value_stress.Tested("vaep"))
    in_use, with_clock = layers(value_stress_test(found, "VAEP").blocks[0].figure, "line")
    assert np.ptp(in_use.y) == 0 < np.ptp(with_clock.y)


def test_a_shot_from_the_own_half_is_unfamiliar_and_ordinary_ones_are_not(dataset):
    every = tables_of(dataset, "vaep").actions()
    shots = every[every["type"] == "shot"]
    assert stress.unfamiliar(shots[:1].assign(x=30.0, end_x=30.0, from_x=25.0), every).all()
    assert stress.unfamiliar(shots[:300], every).mean() < 0.04


def test_the_page_and_its_report(dataset, monkeypatch):
    monkeypatch.setattr(session, "runner", lambda: dataset.runner)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    drawn = []
    monkeypatch.setattr(share, "share", drawn.append)
    tabs = ["Players", "Teams", "One player", "Top actions", "Models", "Win probability"]
    for tab, method in zip(tabs, ["xT", "Win probability added", "Atomic VAEP", "VAEP", "xT", "xT"], strict=True):
        app = AppTest.from_string(
            script_of("action_values"),
            default_timeout=120,
        )
        app.query_params.update(tab=tab, method=method)
        assert not app.run().exception
    assert len(drawn) == len(tabs)
    assert drawn[0].headline.startswith(tables_of(dataset, "xt").players(Shown())["name"].iloc[0])
    assert (
        drawn[3].headline.startswith("The best single action for value added (VAEP)")
        and " goal by " in drawn[3].headline
    )
    html = report.html(dataset.workspace, "Values", "", [briefing.freeze(view) for view in drawn])
    assert not re.search(r">(nan|None|inf)<", html)


def test_the_command(dataset, monkeypatch, capsys):
    monkeypatch.setattr(Workspace, "open", lambda *_: dataset.workspace)
    assert cli.main(["values", "--dataset", dataset.name, "--method", "vaep"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(table)[:6] == ["id", "name", "team", "minutes", "value", "per_90"]
    assert np.allclose(table["per_90"], 90 * table["value"] / table["minutes"], rtol=1e-3, atol=1e-4)


def test_one_match_is_told_what_it_needs(tmp_path, capsys):
    played = Match().shot()
    for second in range(5):
        played.add("Pass", 102, at=second, location=[40, 40], **{"pass": {"end_location": [60, 40]}})
    (tmp_path / "1.json").write_bytes(played.bytes())
    assert cli.main(["values", str(tmp_path / "1.json")]) == 2
    assert "needs 10 matches" in capsys.readouterr().err


def test_spadl_without_line_ups_gives_totals_and_no_rate(small, load):
    rows = small["actions"][small["actions"]["match_id"].isin(small["matches"]["match_id"][:10])]
    rows = rows[~rows["type"].isin(("pressure", "block", "recovery"))]
    sheet = pd.DataFrame(
        {"game_id": rows["match_id"], "period_id": rows["period"], "start_x": rows["x"], "start_y": rows["y"]}
        | {"time_seconds": rows["elapsed_s"] - rows.groupby(["match_id", "period"])["elapsed_s"].transform("min")}
        | {"end_x": rows["end_x"].fillna(rows["x"]), "end_y": rows["end_y"].fillna(rows["y"])}
        | {"type_name": rows["type"], "result_name": rows["result"], **rows[["team_id", "player_id"]]}
    )
    dataset = load({"actions.csv": sheet.to_csv(index=False).encode()})
    found = tables_of(dataset, "xt")
    players = found.table("player")
    assert players["per_90"].isna().all() and np.allclose(players["estimate"], players["value"])
    view = views.ranking(found, "player", Shown())
    assert "goals in total" in view.headline and any("Minutes are not known" in note for note in view.notes)
    assert "goals in total" in views.player(found, players.index[0], Shown()).headline
    assert found.table("team")["per_90"].gt(0).all()
    with pytest.raises(NeedsData, match="needs 30 matches"):
        action_values.valued(dataset, "vaep")


def test_atomic_vaep_gives_a_keeper_nothing_for_facing_shots(dataset):
    assert "keeper_save" in set(action_values.stream_of(dataset, "atomic")["type"])
    assert "keeper_save" not in set(action_values.valued(dataset, "atomic").actions.read()["type"])
