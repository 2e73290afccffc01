import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.team_effects.analysis import bayes_choices, bayes_plan, bayes_use, team_effects
from fairshot.features.team_effects.analysis.bayes_plan import Settings, Shots
from fairshot.features.team_effects.views import bayes_choices as choice_views
from fairshot.features.team_effects.views import team_effects as views
from fairshot.features.xg.analysis import explain, post_shot, references, xg
from fairshot.methods.xg.bayes import design, posterior
from fairshot.methods.xg.bayes.design import INTERCEPT
from fairshot.methods.xg.bayes.priors import Belief
from fairshot.methods.xg.recipe import Recipe
from fairshot.presentation.charts import export
from fairshot.presentation.reports import briefing
from fairshot.shell import cli
from tests.charts import layers
from tests.inputs import understat_season

STAR = "<b>Star</b>"


def as_csv(shots):
    return shots.to_csv(index=False).encode()


@pytest.fixture
def season():
    """One side scores an extra shot in five."""
    shots = pd.DataFrame(understat_season(first_match=900_000))
    shooting = shots["h_team"].where(shots["h_a"] == "h", shots["a_team"])
    team = shooting.iloc[0]
    shots.loc[(shooting == team) & (np.random.default_rng(0).random(len(shots)) < 0.2), "result"] = "Goal"
    return shots.replace({team: STAR})


def test_a_planted_team_stands_out_and_other_pages_take_the_model_without_it(load, season):
    dataset = load({"epl.csv": as_csv(season)})
    references.choose(dataset.workspace, ["understat"])  # which saw matches with the ids of Other's, below
    plan = bayes_plan.plan(dataset, Settings())
    found = team_effects.team_effects(plan)
    assert (plan.prior_kind, plan.features) == ("reference", ("distance_m", "head", "off_centre_deg", "angle_deg"))
    assert views.teams(found).headline.startswith(STAR)
    assert found.fit.totals["xg"].sum() == pytest.approx(found.shots["bayes"].sum())
    tried = bayes_choices.structures(plan)
    assert [list(varying) for varying in tried["varying"]] == [["team intercept"], []]

    shot = found.shots.iloc[0]
    shown = views.one_match(found, shot["match_id"], shot["shot_id"])
    assert expit(layers(shown.every_block[0].figure, "point")[0].x[1]) == pytest.approx(shot["bayes"])
    for view in (
        shown,
        views.teams(found),
        views.effects(found),
        views.quality(found),
        choice_views.prior_check(plan),
        choice_views.prior_and_posterior(found, bayes_choices.impact(found)),
        choice_views.structures(plan, tried),
        choice_views.feature_search(plan, bayes_choices.feature_search(plan)),
    ):
        assert "nan" not in f"{view.headline} {view.detail}".split()
        assert STAR not in "".join(export.svg(it.figure).decode() for it in view.every_block if hasattr(it, "figure"))
        assert briefing.freeze(view)

    bayes_use.use_as_xg(found, "Bayesian")
    in_use = xg.scored(dataset)
    expected = expit(np.log(found.shots["bayes"] / (1 - found.shots["bayes"])) - found.shots["own"])
    assert in_use.shots.set_index("shot_id").loc[found.shots["shot_id"], "xg"].to_numpy() == pytest.approx(expected)
    assert set(explain.explanation(dataset).shap) >= {"distance_m", "body_part"}
    assert len(leaderboard(dataset).players)
    seen_by_reference = load({"a.csv": as_csv(pd.DataFrame(understat_season(first_match=1_000)))}, "Other")
    with pytest.raises(NeedsData, match="prior of Bayesian learnt from matches of Other"):
        named_models.for_dataset(seen_by_reference, named_models.listed(dataset)[0])
    xg.refit(dataset, xg.next_version(dataset))
    assert xg.scored(dataset).name == "Bayesian, refitted"
    assert np.corrcoef(xg.scored(dataset).shots["xg"], in_use.shots["xg"])[0, 1] > 0.99


def test_a_prior_never_learns_from_the_matches_that_it_is_for(load, season):
    few = season["match_id"].isin(season["match_id"].unique()[:10])
    target = load({"few.csv": as_csv(season[few])}, "Few")
    sources = {"All": season, "Rest": season[~few], "Same": season[few]}
    settings = {
        name: Settings(prior="dataset", source=load({"epl.csv": as_csv(it)}, name)) for name, it in sources.items()
    }
    assert bayes_plan.plan(target, settings["All"]).spec == bayes_plan.plan(target, settings["Rest"]).spec
    with pytest.raises(NeedsData, match="Same has 0 and 0"):
        bayes_plan.plan(target, settings["Same"])


@pytest.mark.parametrize(("prior", "own"), [("weak", False), ("reference", True)])
def test_a_refit_on_few_shots_takes_a_prior_that_says_something(load, season, prior, own):
    dataset = load({"few.csv": as_csv(season[season["match_id"].isin(season["match_id"].unique()[:3])])})
    recipe = Recipe("logistic", prior=bayes_plan.plan(dataset, Settings(prior=prior)).spec.prior)
    xg.refit(dataset, xg.next_version(dataset), recipe)
    assert set(xg.scored(dataset).shots["source"] == "own") == {own}


def test_a_model_that_loses_to_the_base_rate_says_so():
    shots = pd.DataFrame({"goal": [0, 0, 0, 1], "base_rate": 0.25})
    assert "no better" in views.calibration_notes(shots.assign(bayes=[0.6, 0.1, 0.1, 0.2]))[0]
    assert views.calibration_notes(shots.assign(bayes=[0.2, 0.1, 0.1, 0.6])) == []


def test_a_coach_who_speaks_of_one_feature_is_not_blamed_for_the_others(load):
    dataset = load({"epl.csv": as_csv(pd.DataFrame(understat_season(first_match=900_000)))})
    said = {INTERCEPT: Belief(0.14, "Fairly sure")}
    verdicts = [
        choice_views.prior_check(bayes_plan.plan(dataset, Settings(prior="coach", beliefs=beliefs))).detail
        for beliefs in (said, {INTERCEPT: Belief(0.6, "Very sure")})
    ]
    assert (verdicts[0], "at odds" in verdicts[1]) == ("So the starting belief fits these shots.", True)


@pytest.mark.slow
def test_the_search_finds_a_planted_slope(load, season):
    shooting = pd.factorize(season["h_team"].where(season["h_a"] == "h", season["a_team"]))[0]
    headed, luck = season["shotType"] == "Head", np.random.default_rng(0).random(len(season))
    season.loc[headed, "result"] = np.where(luck < 0.6 * (shooting % 2), "Goal", "MissedShots")[headed]
    plan = bayes_plan.plan(load({"epl.csv": as_csv(season)}), Settings(features=("distance_m", "head")))
    assert bayes_choices.chosen_slopes(bayes_choices.structures(plan, search=True)) == ("head",)


def test_the_command_prints_the_fit_and_no_result_of_one_that_has_not_converged(season, tmp_path, capsys, monkeypatch):
    (file := tmp_path / "epl.csv").write_bytes(as_csv(season))
    assert cli.main(["bayes", str(file)]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["max_rhat"] <= 1.01, report["divergences"], report["teams"][0]["name"]) == (True, 0, STAR)
    assert report["model"]["log_loss"] < report["base_rate"]["log_loss"]
    assert (report["provider"]["shots"], report["prior"]) == (report["shots"], Settings().prior)
    assert {it["feature"]: it["high"] for it in report["effects"]}["intercept"] < 0
    monkeypatch.setattr(posterior.sample, "__defaults__", (posterior.Effort(2, 100, 1.01, 5_000), None, None))
    assert cli.main(["bayes", str(file)]) == 2
    out, err = capsys.readouterr()
    assert (json.loads(out)["effects"], "did not converge" in err) == ([], True)


def test_limits_are_refused_before_any_sampling(load, season, monkeypatch):
    with pytest.raises(NeedsData, match="two matches"):
        bayes_plan.plan(load({"a.csv": as_csv(season[season["match_id"] == season["match_id"][0]])}, "One"), Settings())
    monkeypatch.setattr(bayes_plan, "MOST_SHOTS", 1_000)
    with pytest.raises(NeedsData, match="at most 1,000"):
        bayes_plan.plan(load({"epl.csv": as_csv(season)}), Settings())


def test_planning_and_drawing_do_not_load_the_sampler():
    tabs = "fairshot.features.team_effects.controls.bayes_tabs"
    code = f"import sys, {tabs}; print({{'jax', 'arviz_stats'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


@pytest.mark.slow
def test_on_the_statsbomb_season_it_is_near_statsbombs_xg_and_can_give_xgot(statsbomb_season):
    plan = bayes_plan.plan(statsbomb_season, Settings())
    assert (plan.prior_kind, len(plan.features)) == ("weak", 7)  # the reference model has seen these matches
    auc = team_effects.scored_beside_others(team_effects.team_effects(plan)).set_index("model")["auc"]
    assert auc["bayes"] > auc["provider_xg"] - 0.02

    found = team_effects.team_effects(bayes_plan.plan(statsbomb_season, replace(plan.settings, shots=Shots(True))))
    assert " xGOT for " in views.quality(found).detail
    before = post_shot.on_target(statsbomb_season).shots["xgot"]
    bayes_use.use_as_xgot(found)
    after = post_shot.on_target(statsbomb_season).shots.set_index("shot_id").loc[found.shots["shot_id"], "xgot"]
    bayes_use.stop_using_as_xgot(statsbomb_season)
    means = found.fit.fold_means.to_numpy()[found.shots["fold"]]
    assert after.to_numpy() == pytest.approx(
        expit((design.matrix(found.plan.bench.features, found.plan.features) * means).sum(axis=1))
    )
    assert post_shot.on_target(statsbomb_season).shots["xgot"].equals(before)
