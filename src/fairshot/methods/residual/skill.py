"""What a record says of skill once luck is allowed for: shrunken forecasts, and the test for being about average."""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.residual.binary import USUAL_MINIMUM, effects, limits
from fairshot.methods.residual.intervals import ALPHA, Alternative, Floats

COVERAGE = 0.90
AHEAD = 100  # shots
MARGIN = 0.25  # a finisher within this share of their xG counts as about average
_POWER = 0.8
_TAILS = ((1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
_SKILLS = np.linspace(-3, 3, 241)  # in log-odds
_SPREADS = np.linspace(0.02, 1.2, 60)
_SPREAD_SHAPE, _SPREAD_SCALE = 3, 0.1  # a gamma prior with its mode at 0.2, and no weight at zero
_RANK_DRAWS = 1_000


def forecasts(rows: pd.DataFrame, features: pd.DataFrame, min_rows: int = USUAL_MINIMUM) -> tuple[pd.DataFrame, float]:
    """Every actor's forecast, best first, and tau. `rows` and `features` are as for `rank_actors`.

    Skill t ~ N(0, tau^2) is added to the log-odds of each row. An actor's log-likelihood is
    w (t G - sum log(1 + h (e^t - 1))), with G = E + R / a; w = V / (V + blur) discounts it by the noise that f adds.
    tau has a gamma prior and is integrated out. Its best estimate alone is often zero after one season, which
    would claim that everyone is known to be average.

    `skill` is the posterior mean. `per_100`, with 90% limits `low` and `high`, is what it adds to 100 rows like the
    actor's own. `goals_low` and `goals_high` bound the count from those rows, luck included. Ranks are among those
    with `min_rows` rows, and `about_average` is the equivalence test. `residual`, with 95% limits `record_low` and
    `record_high`, is the record itself, unshrunken.
    """
    board, chance = effects(rows, features)
    own = rows["actor"].notna().to_numpy()
    actor, h = board.index.get_indexer(rows["actor"][own]), chance.to_numpy()[own]
    size, expected = board["rows"].to_numpy(), board["expected"].to_numpy()
    goals = np.clip(expected + board["excess"].to_numpy(), 0, size)
    variance = np.bincount(actor, h * (1 - h))
    weight = variance / (variance + (board["W"] / board["a"] ** 2 - board["V"]).mask(board["alone"], 0).clip(lower=0))

    cumulant, rate = np.empty((2, len(board), len(_SKILLS)))
    for at, skill in enumerate(_SKILLS):
        tilt = 1 + h * np.expm1(skill)
        cumulant[:, at], rate[:, at] = np.bincount(actor, np.log(tilt)), np.bincount(actor, h / tilt) * np.exp(skill)
    rate /= size[:, None]
    posterior, spread = _posterior(weight.to_numpy()[:, None] * (goals[:, None] * _SKILLS - cumulant))

    mean, plain = posterior @ _SKILLS, expected / size
    gain = AHEAD * (rate - plain[:, None])
    below = posterior.cumsum(axis=1) - posterior / 2
    ends = np.array([np.interp(_TAILS, cdf, curve) for cdf, curve in zip(below, gain, strict=True)])
    players = board[["rows", "observed", "expected", "alone"]].assign(
        residual=goals - expected,
        variance=variance / weight,
        skill=mean,
        skill_sd=np.sqrt(posterior @ _SKILLS**2 - mean**2),
        per_100=[np.interp(skill, _SKILLS, curve) for skill, curve in zip(mean, gain, strict=True)],
        low=ends[:, 0],
        high=ends[:, 1],
        chance_above=1 - below[:, len(_SKILLS) // 2],
        **_goals_ahead(posterior, rate),
    )
    record = limits(chance, rows["actor"], board["excess"], board["blur"], Alternative.EITHER)
    players = players.join(record[["low", "high"]].add_prefix("record_"))
    listed = size >= min_rows
    players = players.join(_ranks(below[listed], gain[listed], players["per_100"][listed]))
    players["about_average"] = _about_average(board[listed], chance, rows["actor"]).reindex(
        board.index, fill_value=False
    )
    return players.sort_values("per_100", ascending=False, kind="stable"), spread


def rows_to_tell(rows: float, expected: float, variance: float) -> float:
    """How many rows like these it takes to tell a skill worth `MARGIN` of the expectation from none, 4 times in 5."""
    z = special.ndtri(1 - ALPHA / 2) + special.ndtri(_POWER)
    return float(rows * z**2 * variance / (MARGIN * expected) ** 2)


def _posterior(log_likelihood: Floats) -> tuple[Floats, float]:
    """Each actor's probabilities over `_SKILLS`, and the posterior mean of tau."""
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    priors = special.softmax(-0.5 * (_SKILLS / _SPREADS[:, None]) ** 2, axis=1)
    evidence = np.maximum(likelihood @ priors.T, 1e-300)
    log_prior = (_SPREAD_SHAPE - 1) * np.log(_SPREADS) - _SPREADS / _SPREAD_SCALE
    spreads = special.softmax(np.log(evidence).sum(axis=0) + log_prior)
    posterior = likelihood * ((spreads / evidence) @ priors)
    return posterior / posterior.sum(axis=1, keepdims=True), float(spreads @ _SPREADS)


def _goals_ahead(posterior: Floats, rate: Floats) -> dict[str, Floats]:
    """Rows drawn from an actor's own give a binomial count, which is mixed over the actor's skill."""
    step = 4  # a coarser grid does for whole goals
    weights = np.add.reduceat(posterior[:, :-1], np.arange(0, len(_SKILLS) - 1, step), axis=1)
    rates = rate[:, :-1].reshape(len(rate), -1, step).mean(axis=2)
    ahead = {}
    for name, tail in zip(("goals_low", "goals_high"), _TAILS, strict=True):
        short, enough = np.full(len(rate), -1), np.full(len(rate), AHEAD)
        while (enough - short > 1).any():
            middle = (short + enough + 1) // 2
            reached = (weights * special.bdtr(middle[:, None], AHEAD, rates)).sum(axis=1) >= tail
            short, enough = np.where(reached, short, middle), np.where(reached, middle, enough)
        ahead[name] = enough.astype(float)
    return ahead


def _ranks(below: Floats, gain: Floats, forecast: pd.Series) -> pd.DataFrame:
    """`rank` by the forecast, and the 90% range of the rank by the true goals added, from draws of everyone's."""
    rng = np.random.default_rng(0)
    draws = [np.interp(rng.random(_RANK_DRAWS), cdf, curve) for cdf, curve in zip(below, gain, strict=True)]
    ranks = pd.DataFrame(draws, forecast.index, range(_RANK_DRAWS), float).rank(ascending=False)
    best, worst = np.sort(ranks, axis=1)[:, [round(tail * (_RANK_DRAWS - 1)) for tail in _TAILS]].T
    return pd.DataFrame(
        {"rank": forecast.rank(ascending=False, method="first"), "rank_best": best, "rank_worst": worst}
    )


def _about_average(board: pd.DataFrame, chance: pd.Series, actor: pd.Series) -> pd.Series:
    """Two one-sided tests at 5%: the goals that skill added are shown to lie within `MARGIN` of the expectation."""
    margin = MARGIN * board["expected"]
    near = board[board["excess"].abs() + np.sqrt(board["V"]) < margin]  # nobody else can pass
    low, high = (
        limits(chance, actor, near["excess"], near["blur"], side)[end]
        for side, end in ((Alternative.ABOVE, "low"), (Alternative.BELOW, "high"))
    )
    return (low > -margin[near.index]) & (high < margin[near.index])
