import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from fairshot.stats import comparison, familiarity, selection
from fairshot.stats.recalibration import Subgroup, fit_recalibration


def sample(rows, seed=0):
    rng = np.random.default_rng(seed)
    chance = pd.Series(expit(rng.normal(-2.3, 1.1, rows)))
    return (rng.random(rows) < chance).astype(int), chance, rng


def test_scores_and_curves_agree_with_scikit_learn():
    goal, chance, _ = sample(800)
    chance = chance.round(2)
    called = chance >= 0.3
    ours = comparison.at_threshold(goal, chance, 0.3)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert ours[name] == pytest.approx(getattr(metrics, f"{name}_score")(goal, called))
    points = comparison.curves(goal, chance)
    assert np.trapezoid([0, *points["recall"]], [0, *points["false_rate"]]) == pytest.approx(
        metrics.roc_auc_score(goal, chance)
    )
    parts = comparison.brier_parts(goal, chance)
    least = metrics.brier_score_loss(goal, IsotonicRegression().fit_transform(chance, goal))
    assert parts["uncertainty"] - parts["discrimination"] == pytest.approx(least)
    assert least + parts["miscalibration"] == pytest.approx(metrics.brier_score_loss(goal, chance))
    gaps = comparison.paired_differences(goal, pd.DataFrame({"a": chance, "b": 0.1}), "b", goal.index // 20).set_index(
        ["model", "measure"]
    )
    assert gaps["value"]["a", "auc"] == pytest.approx(metrics.roc_auc_score(goal, chance) - 0.5)


def test_paired_intervals_cover_the_true_difference_when_matches_differ():
    def chances(rows, seed):
        goal, chance, rng = sample(rows, seed)
        blur = np.repeat(rng.normal(0, 0.6, rows // 25), 25)  # one model is off by the match
        return goal, pd.DataFrame({"true": chance, "blurred": expit(logit(chance) + blur)})

    goal, many = chances(400_000, 999)
    truth = ((goal - many["blurred"]) ** 2 - (goal - many["true"]) ** 2).mean()
    found = [
        comparison.paired_differences(*chances(2_000, seed), "true", np.arange(2_000) // 25).iloc[4]
        for seed in range(40)
    ]
    assert np.mean([gap["low"] <= truth <= gap["high"] for gap in found]) >= 0.85


def test_a_calibrated_model_seldom_has_a_subgroup_flagged():
    flagged = []
    for seed in range(100):
        goal, chance, rng = sample(3_000, seed)
        kind = rng.choice(8, len(goal), p=[0.4, 0.3, 0.1, 0.1, 0.05, 0.02, 0.02, 0.01])
        flagged.append(
            comparison.subgroup_misfit(goal, chance, {("kind", str(n)): kind == n for n in range(8)})["off"].any()
        )
    assert np.mean(flagged) <= 0.07


@pytest.mark.parametrize("method", ["platt", "isotonic", "multi"])
def test_each_recalibration_mends_an_overconfident_model_on_new_rows(method):
    (goal, chance, _), (_, new, _) = sample(20_000), sample(2_000, 1)
    rows = pd.DataFrame({"all": np.zeros(len(goal))})
    fitted = fit_recalibration(
        method, 1.6 * logit(chance).to_numpy() + 1, goal.to_numpy(float), rows, [Subgroup("all", "All")]
    )
    wrong = 1.6 * logit(new).to_numpy() + 1
    assert np.abs(expit(fitted.apply(wrong, rows[:2_000])) - new).mean() < 0.5 * np.abs(expit(wrong) - new).mean()


def test_forward_selection_finds_the_real_features_and_gets_nothing_from_noise():
    rng = np.random.default_rng(0)
    columns = {f"x{n}": rng.normal(size=(2_000, 1)) for n in range(12)}
    match = pd.Series(np.arange(2_000) // 20).astype("str")
    goal = (rng.random(2_000) < expit(-2 + columns["x7"] - 0.6 * columns["x3"]).ravel()).astype(float)
    steps = selection.forward_selection(columns, goal, match, 3, lambda _: None)
    assert steps[["feature", "agreeing"]][:2].values.tolist() == [["x7", 5], ["x3", 5]]
    assert selection.forward_selection(columns, rng.permutation(goal), match, 3, lambda _: None)["auc"].max() < 0.54


def test_a_row_unlike_the_others_is_remote_even_if_each_of_its_values_is_usual():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": (a := rng.normal(size=1_000)), "b": a + rng.normal(0, 0.1, 1_000)})
    rows.loc[0] = 1, -1
    remote = familiarity.remoteness(rows, pd.Series(np.arange(1_000) % 5))
    assert remote[0] > familiarity.limit(remote) and (remote > familiarity.limit(remote)).sum() == 10
