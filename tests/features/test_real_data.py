"""The known values of the real data, and the model's targets on it. Skipped where the data is absent."""

import itertools
import re
import zipfile

import numpy as np
import pytest
from scipy.special import logit

from benchmarks import real_data
from fairshot import tables
from fairshot.datasets import names
from fairshot.features.data.analysis.contents import contents
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpi_events import event_cells
from fairshot.features.kpis.analysis.kpi_study import kpi_study, usual_kpis
from fairshot.features.kpis.analysis.kpis import KpiFilter, KpiSettings, kpis
from fairshot.features.trust.analysis.reliability import reliability
from fairshot.features.trust.views.reliability import of_metric
from fairshot.features.xg.analysis import explain, references, xg
from fairshot.features.xg.analysis.model_quality import model_quality
from fairshot.methods.kpi.definitions import KPIS
from fairshot.methods.xg import reference
from fairshot.stats import folds


def test_statsbomb_known_values(statsbomb_season):
    held = contents(statsbomb_season)
    assert (len(held.matches), held.events, held.shots, held.penalties) == (318, 1_095_231, 8_262, 77)
    assert (held.goals, held.own_goals, held.without_keeper) == (819, 34, 74)
    assert held.matches["agree"].all()
    assert held.matches[["home_score", "away_score"]].sum().sum() == 853
    kinds = np.concatenate([actions["type"] for actions in statsbomb_season.action_parts(["type"])])
    assert [(kinds == kind).sum() for kind in ("block", "tackle", "interception")] == [12_397, 12_876, 9_417]
    assert set(kinds) <= set(tables.ACTION_TYPES)
    assert set(next(statsbomb_season.action_parts(["result"]))["result"].dropna()) <= set(tables.RESULTS)
    board = leaderboard(statsbomb_season)
    assert (len(board.shots), board.shots["goal"].sum()) == (8_185, 756)
    assert board.players.set_index("name").loc["Harry Kane", ["goals", "shots"]].tolist() == [18, 123]


def test_statsbomb_targets_with_no_prior(statsbomb_season):
    quality = model_quality(statsbomb_season)
    assert quality.scored.borrowed == []
    assert quality.model.auc >= 0.785
    assert quality.model.brier <= 1.025 * quality.provider.brier
    assert quality.model.ece <= 0.01
    explained = explain.explanation(statsbomb_season)
    assert np.allclose(explained.base + explained.shap.sum(axis=1), logit(explained.shots["xg"]), atol=1e-8)


def test_one_match_gets_sensible_xg_from_a_part_of_the_reference_that_never_saw_it(statsbomb_season, load):
    content = zipfile.ZipFile(real_data.STATSBOMB[0]).read("data/events/3754138.json")
    references.choose((dataset := load({"renamed.json": content})).workspace, ["statsbomb"])
    scored, borrowed = xg.scored(dataset), references.in_use(dataset)[reference.WITH_FRAMES]
    held_out = borrowed.model.without_fold[folds.fold_of("statsbomb:3754138")]
    assert logit(scored.shots["own_xg"]).to_numpy() == pytest.approx(held_out.log_odds(scored.features))
    assert (scored.shots["own_xg"] - scored.shots["provider_xg"]).abs().mean() < 0.04


def test_understat_known_values_and_target(understat_seasons):
    shots = names.with_names(understat_seasons, understat_seasons.table("shots")).query("season == '2018/2019'")
    own_goals = understat_seasons.table("own_goals")["match_id"].isin(shots["match_id"]).sum()
    assert (len(shots), own_goals, (shots["situation"] == "penalty").sum(), shots["goal"].sum()) == (
        9_608,
        32,
        103,
        1_036,
    )
    assert contents(understat_seasons).matches["agree"].all()
    quality = model_quality(understat_seasons)
    assert quality.scored.borrowed == []
    assert quality.model.auc >= 0.785
    assert quality.provider.auc == pytest.approx(0.8075, abs=1e-4)


def test_statsbomb_kpis(statsbomb_season):
    found = kpis(statsbomb_season, KpiSettings("match"))
    assert found.totals[["blocks", "tackles", "interceptions"]].sum().tolist() == [12_397, 12_876, 9_417]
    teams = kpis(statsbomb_season, KpiSettings("team"))
    for key, rows in itertools.product(("blocks", "tackles", "interceptions"), (found, teams)):
        table = rows.table(KPIS[key], rows.totals)
        assert table["adjusted"].notna().all()
        assert abs(table["adjusted"].corr(table["possession"])) < 0.1
    for rows in (found, teams):
        raw, normalised = kpi_study(rows, KpiFilter(), [KPIS["blocks"]], "xG against").results.regressions[
            "coefficient"
        ]
        assert raw > 0 > normalised


def test_statsbomb_minutes_are_eleven_times_the_match_less_sendings_off(statsbomb_season):
    side = ["match_id", "team_id"]
    cells = event_cells(statsbomb_season)
    players, teams = (cells[who].read().groupby(side)["clock_minutes"].sum() for who in ("players", "teams"))
    spells = statsbomb_season.table("appearances").merge(statsbomb_season.table("matches"))
    lost = (
        spells.assign(lost=(spells["length_s"] - spells["off_s"]) * spells["sent_off"] / 60).groupby(side)["lost"].sum()
    )
    short = 11 * teams - lost - players
    assert short.min() > -1e-6
    assert (short > 1e-6).sum() == 1  # one side lost a player for good with no substitute left


def test_fbref_files_as_they_are_give_the_known_coefficients(load):
    files = sorted(real_data.FOLDER.glob("fbref/*"))
    if not files:
        pytest.skip("the real data is absent: set FAIRSHOT_TEST_DATA")
    dataset = load({file.name: file.read_bytes() for file in files})
    found = kpis(dataset, KpiSettings(columns=kpi_totals.proposed(dataset, "team")))
    assert found.totals.set_index("name").loc["Argentina", ["possession", "minutes"]].tolist() == [0.65, 360]
    shown = KpiFilter(seasons=tuple(f"{year}/{year + 1}" for year in range(2017, 2021)))
    results = kpi_study(found, shown, usual_kpis(found), "xG against").results
    assert results.rows == 392
    assert results.regressions["coefficient"].round(3).tolist() == [0.141, -0.044, 0.043, -0.019]


def test_understat_volume_repeats_and_finishing_barely_does(understat_seasons):
    found = reliability(understat_seasons)
    repeats = found.summary["season_to_season"]
    assert repeats[["shots", "xg"]].min() > 0.5 > 0.25 > repeats[["gax", "rgax"]].max()
    said = of_metric(found, "rgax")
    assert "barely repeats from season to season" in said.headline
    assert re.search(r"Shots \(.*xG \(.* repeat well", said.detail)
