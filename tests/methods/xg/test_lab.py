import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from fairshot import pitch
from fairshot.errors import NeedsData
from fairshot.methods.xg import features, interpret, lab, stress
from fairshot.methods.xg.cross_fit import cross_fit
from fairshot.methods.xg.ordinary_shot import OrdinaryShot
from fairshot.methods.xg.recipe import SHOT_SUBGROUPS, Recipe
from fairshot.stats import comparison, scores, splits
from fairshot.stats.fitting import tree_bounds
from fairshot.stats.fitting.boosted import Boosted
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.stats.fitting.smooth import Effect, Factor, Smooth
from fairshot.stats.splits import SPLITS


def bench_of(shots, frames):
    return lab.Bench(shots, features.with_optional(features.shot_features(shots, frames), shots))


@pytest.fixture(scope="module")
def bench(league):
    """Its `provider_xg` is the true chance of an average finisher."""
    shots = features.modelled(league["shots"]).merge(league["matches"][["match_id", "date", "season"]])
    shots = shots.assign(
        competition=shots["match_id"].str[-1].isin(list("02468")).astype("str"), outside_xg=shots["provider_xg"]
    )
    return bench_of(shots, league["freeze_frames"])


def with_goals(bench, chance, seed=0):
    return lab.Bench(
        bench.shots.assign(goal=(np.random.default_rng(seed).random(len(chance)) < chance).astype(int)), bench.features
    )


@pytest.mark.parametrize("split", SPLITS)
def test_a_split_keeps_apart_what_it_says(bench, split):
    shots, rounds = bench.shots, splits.rounds(bench.shots, split)
    assert np.sum([turn.scored for turn in rounds], axis=0).max() == 1
    for turn in rounds:
        taught, scored = shots[turn.taught], shots[turn.scored]
        if split in ("time", "walk-forward"):
            assert taught["date"].max() < scored["date"].min()
        else:
            column = split if split in shots else f"{split}_id"
            assert len(scored) and set(taught[column]).isdisjoint(scored[column])


def test_a_split_that_the_data_cannot_give_says_what_it_needs(bench):
    for split, column in (("season", "season"), ("time", "date")):
        with pytest.raises(NeedsData, match="Add files"):
            splits.rounds(bench.shots.assign(**{column: bench.shots[column][0]}), split)


@pytest.mark.parametrize(("learner", "split"), list(zip([*LEARNERS, *LEARNERS], SPLITS, strict=False)))
def test_with_shuffled_goals_nothing_is_learnt(bench, learner, split):
    noise = with_goals(bench, np.full(len(bench.shots), 0.3))
    found = lab.held_out(noise, Recipe(learner), splits.rounds(noise.shots, split))
    assert scores.auc(noise.shots["goal"][found.index], found["xg"]) == pytest.approx(0.5, abs=2 / len(found) ** 0.5)


@pytest.mark.parametrize(
    "recipe",
    [*map(Recipe, LEARNERS), Recipe("gam", ("distance_m", "minute"), recalibration="isotonic")],
    ids=lambda r: r.learner,
)
def test_every_recipe_learns_and_its_explanation_adds_up(bench, recipe):
    taught = (bench.shots["season"] != bench.shots["season"].max()).to_numpy()
    model, rest = bench.fit(recipe, taught), bench.features[~taught]
    assert np.corrcoef(model.log_odds(rest), logit(bench.shots["provider_xg"][~taught]))[0, 1] > 0.75
    np.testing.assert_allclose(model.explain(rest).sum(axis=1), model.log_odds(rest), atol=1e-8)
    assert model.uses <= set(recipe.features)


def test_a_gam_follows_a_bend_that_a_logistic_regression_cannot(bench):
    minute = bench.features["minute"]
    bent = with_goals(bench, expit(-1 + 1.2 * np.sin(minute / 15)))
    fits = {
        learner: bent.fit(Recipe(learner, ("minute",)), np.ones(len(minute), bool)) for learner in ("gam", "logistic")
    }
    shapes = {learner: interpret.shape(fit, bent.features, "minute") for learner, fit in fits.items()}
    errors = {learner: (own - 1.2 * np.sin(own.index / 15)).std() for learner, own in shapes.items()}
    assert errors["gam"] < 0.25 < errors["logistic"]


def test_a_planted_subgroup_bias_is_flagged_and_multi_calibration_removes_it(bench):
    truth, head = bench.shots["provider_xg"], bench.features["body_part"] == "head"
    biased = with_goals(bench, truth.mask(head, expit(logit(truth) + 1.1)))
    biased = lab.Bench(biased.shots.assign(xg=truth), biased.features)
    members = {(it.column, it.label): own for it in SHOT_SUBGROUPS if (own := it.holds(bench.features)).sum() > 50}

    def off(chance):
        return set(comparison.subgroup_misfit(biased.shots["goal"], chance, members).query("off")["label"])

    after = lab.recalibrated(biased, None, bench.features, SHOT_SUBGROUPS, lambda _: None)
    assert "Head" in off(truth) and "Head" in off(after["platt"]) and off(after["multi"]) == set()


def test_more_data_helps_and_so_does_newer_once_the_game_has_changed(bench):
    recipe = Recipe("logistic", ("distance_m", "angle_deg", "body_part", "situation", "assist", "technique"))
    amount = lab.by_amount(bench, recipe, lambda _: None)
    assert amount["shots"].is_monotonic_increasing and amount["value"].iloc[0] > 0
    age = (bench.shots["date"].max() - bench.shots["date"]).dt.days
    by_age = lab.by_age(with_goals(bench, expit(logit(bench.shots["provider_xg"]) + age / 400)), recipe, lambda _: None)
    assert by_age["low"].iloc[-1] > 0 and by_age["value"].iloc[0] == 0


def test_an_xgs_interval_covers_the_truth_nine_times_in_ten(bench):
    known, covered = bench.features[["distance_m", "minute"]], []
    truth = 0.3 - 0.15 * known["distance_m"] + 0.01 * known["minute"]
    for seed in range(20):
        shots = with_goals(bench, expit(truth), seed).shots
        fit = cross_fit(shots, known, False, terms=[(Factor(name),) for name in known])
        covered += [
            (abs(model.log_odds(known.loc[rows]) - truth[rows]) <= fit.half_width(known.loc[rows])).mean()
            for model, rows in fit.scorers(shots)
        ]
    assert 0.83 < np.mean(covered) < 0.97


def test_partial_dependence_and_the_mimic_tree_recover_a_known_model(bench):
    model = Boosted(Smooth(-1.0, (Effect((Factor("distance_m"),), (10.0,), 0.0, -0.2),)), None, 0.1)
    dependence = interpret.partial_dependence(model, bench.features, "distance_m")
    np.testing.assert_allclose(dependence, expit(-1 - 0.2 * (dependence.index - 10)))
    stepped = 0.05 + 0.3 * (bench.features["distance_m"] < 11) * (bench.features["body_part"] == "foot")
    leaves, fidelity = interpret.mimic_tree(bench.features, stepped, bench.shots["match_id"])
    assert fidelity["r2"] > 0.95 and leaves["xg"][0] == pytest.approx(0.35, abs=0.01)
    assert (
        interpret.mimic_tree(
            bench.features, stepped.sample(frac=1, random_state=0, ignore_index=True), bench.shots["match_id"]
        )[1]["r2"]
        < 0.01
    )


def test_zones_cover_the_pitch_under_their_names():
    places = pd.DataFrame({"x": [102, 94, 90, 103, 92, 82, 82, 100, 20], "y": [34, 30, 34, 20, 50, 34, 20, 2, 34]})
    assert interpret.zone_of(places).tolist() == list(interpret.ZONES)


def findings(bench, frames, recipe):
    model = bench.fit(recipe, np.ones(len(bench.shots), bool))
    return {it.question: it for it in stress.stress_test(model, bench.shots, bench.features, frames, lambda _: None)}


def test_the_default_passes_the_stress_test_and_no_search_beats_a_proof(bench, league):
    found = findings(bench, league["freeze_frames"], Recipe())
    assert [question for question, it in found.items() if it.suspect] == []
    if tree_bounds.available():
        assert found["defender"].proven == found["clock"].proven == 0
        for question in ("outside_box", "wings", "corner"):
            assert found[question].worst <= found[question].proven < 1.2 * found[question].worst + 0.01
        # A bound on a difference is one cell's highest xG less its lowest, and so is looser.
        assert found["nudge"].worst <= found["nudge"].proven < 5 * found["nudge"].worst


@pytest.mark.parametrize(
    "recipe",
    [Recipe("logistic"), Recipe("lightgbm", (*features.NAMES, "minute"), monotone=False)],
    ids=lambda r: r.learner,
)
def test_crosses_from_the_corner_flag_that_count_only_when_they_go_in_are_found(bench, league, recipe):
    rng = np.random.default_rng(0)
    crosses = bench.shots[:45].assign(x=rng.uniform(101, 104.5, 45), y=rng.choice([2, 66], 45), goal=1, outside_xg=0.01)
    crosses = crosses.assign(shot_id=crosses["shot_id"] + "cross", body_part="right_foot", situation="open_play")
    planted = bench_of(pd.concat([bench.shots, crosses], ignore_index=True), league["freeze_frames"][:0])
    found = findings(planted, league["freeze_frames"][:0], recipe)
    corner = found["corner"]
    assert corner.suspect and corner.odd_data and set(crosses["shot_id"]) <= set(corner.behind)
    if recipe.learner == "lightgbm":
        assert corner.worst > 0.3 and found["distance"].suspect
        assert found["clock"].worst > 0 and (
            not tree_bounds.available() or found["clock"].proven >= found["clock"].worst
        )


@pytest.mark.skipif(not tree_bounds.available(), reason="Veritas has no build for this machine")
def test_bounds_hold_at_random_places_in_each_patch(bench):
    rng = np.random.default_rng(0)
    shot = OrdinaryShot.among(bench.features, bench.fit(Recipe(monotone=False), np.ones(len(bench.shots), bool)))
    depth, aside = (np.cumsum(rng.uniform(0, [25, 4], (150, 2)), axis=1) for _ in range(2))
    least, most = shot.bounds(depth, aside)
    for _ in range(15):
        inside = shot.log_odds(pitch.LENGTH_M - rng.uniform(*depth.T), pitch.CENTRE_Y + rng.uniform(*aside.T))
        assert (least - 1e-9 <= inside).all() and (inside <= most + 1e-9).all()


def test_a_zone_is_off_when_its_goals_are_and_seldom_otherwise():
    rng = np.random.default_rng(0)
    shots = pd.DataFrame({"x": rng.uniform(70, 105, 4000), "y": rng.uniform(0, 68, 4000)})
    shots["xg"] = 0.6 * np.exp(-np.hypot(105 - shots["x"], shots["y"] - 34) / 8)
    wings = interpret.zone_of(shots) == "Wings"

    def off(chance):
        return list(interpret.zones_off(shots.assign(goal=(rng.random(len(shots)) < chance).astype(int)))["label"])

    assert "Wings" in off(shots["xg"].mask(wings, 3 * shots["xg"]))
    assert np.mean([bool(off(shots["xg"])) for _ in range(60)]) <= 0.1
    assert interpret.zones_off(shots.assign(goal=np.nan)).empty
