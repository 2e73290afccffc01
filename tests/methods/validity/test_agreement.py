import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from fairshot.methods.validity import agreement


def judged(opinion, metric, pairs, reviewer="a"):
    ordered = [pair if opinion[pair[0]] > opinion[pair[1]] else pair[::-1] for pair in pairs]
    return pd.DataFrame(
        [(reviewer, a, b, metric[a] - metric[b]) for a, b in ordered], columns=["reviewer", "better", "worse", "gap"]
    )


def test_a_full_ranking_gives_kendalls_tau_and_a_second_voice_no_false_precision():
    opinion, metric = np.random.default_rng(0).normal(size=(2, 12))
    one = judged(opinion, metric, itertools.combinations(range(12), 2))
    assert agreement.kendall(one).tau == pytest.approx(stats.kendalltau(opinion, metric).statistic)
    assert agreement.kendall(pd.concat([one, one.assign(reviewer="b")])) == agreement.kendall(one)


@pytest.mark.parametrize(
    "pairs",
    [list(itertools.combinations(range(10), 2)), [(n, n + s) for s in (1, 2) for n in range(20)]],
    ids=["ranking", "pairs"],
)
@pytest.mark.parametrize("rho", [0, 0.6])
def test_the_interval_covers_the_true_tau(pairs, rho):
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        metric, own = rng.normal(size=(2, 22))
        tau = agreement.kendall(judged(rho * metric + (1 - rho**2) ** 0.5 * own, metric, pairs))
        covered.append(tau.low < 2 / np.pi * np.arcsin(rho) < tau.high)
    assert 0.92 <= np.mean(covered) <= (1 if rho else 0.99)  # away from zero it errs on the wide side


def test_two_right_answers_prove_nothing():
    assert agreement.kendall(judged(range(4), range(4), [(0, 1), (2, 3)])).low < 0


def test_agreement_between_reviewers_matches_other_libraries():
    rng = np.random.default_rng(1)
    views, marks = rng.normal(size=(2, 9)), rng.choice(["agree", "unsure", "disagree"], (2, 30))
    judgements = pd.concat(
        judged(view, view, itertools.combinations(range(9), 2), who) for view, who in zip(views, "ab", strict=True)
    )
    marked = pd.DataFrame({"reviewer": np.repeat(["a", "b"], 30), "player_id": [*range(30)] * 2, "mark": marks.ravel()})
    row = agreement.between_reviewers(judgements.reset_index(drop=True), marked).iloc[0]
    assert [row["tau"], row["kappa"]] == pytest.approx([stats.kendalltau(*views).statistic, cohen_kappa_score(*marks)])
