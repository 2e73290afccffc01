"""Drawing from the posterior, judging whether the draws can be trusted, and what follows from them."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg
from scipy.special import expit

from fairshot.methods.xg.bayes.design import Design, Floats
from fairshot.methods.xg.bayes.priors import Prior

Rows = NDArray[np.bool_]
Progress = Callable[[float], None]
TAILS = (0.05, 0.95)
_KEPT_DRAWS, _BLOCK_SHOTS = 1_000, 2_000


@dataclass(frozen=True)
class Effort:
    """How much to draw, and what then counts as converged."""

    chains: int
    draws: int
    most_rhat: float
    least_ess: float


FULL = Effort(4, 1_500, 1.01, 400)
QUICK = Effort(2, 500, 1.05, 100)  # for fits of which only means and scores are used


@dataclass(frozen=True)
class Diagnosis:
    max_rhat: float
    min_ess: float  # bulk or tail, whichever is less
    divergences: int
    draws: int
    converged: bool


@dataclass(frozen=True)
class Posterior:
    """A row for each draw. `effects` has a column for each row of the design's `groups`."""

    fixed: Floats
    spread: Floats
    effects: Floats
    checks: pd.DataFrame  # `rhat` and `ess` of the three above, in that order
    diagnosis: Diagnosis

    def log_odds(self, design: Design, rows: Rows | slice) -> Floats:
        """Draws by shots, thinned."""
        some = slice(None, None, max(len(self.fixed) // _KEPT_DRAWS, 1))
        margin, varying_x = self.fixed[some] @ design.x[rows].T, design.varying_x[rows]
        for number in range(len(design.varying)):
            margin += self.effects[some][:, design.group[rows, number]] * varying_x[:, number]
        return np.asarray(margin)


def sample(
    design: Design,
    prior: Prior,
    effort: Effort = FULL,
    taught: Rows | None = None,
    progress: Progress = lambda _: None,
) -> Posterior:
    """Draws that have not converged are thrown away once, for twice as many in smaller steps."""
    taught = np.ones(len(design.x), dtype=bool) if taught is None else taught
    drawn = _sample(design, prior, effort, taught, 1, 0.9, progress)
    return drawn if drawn.diagnosis.converged else _sample(design, prior, effort, taught, 2, 0.99, progress)


def held_out(design: Design, drawn: Posterior, taught: Rows, totals_by: NDArray[np.int64]) -> tuple[pd.DataFrame, ...]:
    """The shots that were not `taught`, by their row, and their totals of xG. Each has `xg`, `low` and `high`.

    A shot's `xg` is at the mean log-odds, of which `own` is its groups' part. A group that the fit never saw adds
    nothing to that, and widens the interval.
    """
    seen = np.isin(design.group, design.group[taught])
    own = (np.r_[drawn.effects.mean(axis=0), 0][design.group] * design.varying_x * seen).sum(axis=1)
    shots = pd.DataFrame({"xg": expit(design.x @ drawn.fixed.mean(axis=0) + own), "own": own})[~taught]
    chances = expit(drawn.log_odds(design, ~taught))
    shots["low"], shots["high"] = np.quantile(chances, TAILS, axis=0)
    totals = shots[["xg"]].groupby(totals_by[~taught]).sum()
    sums = pd.DataFrame(chances.T).groupby(totals_by[~taught]).sum()
    totals["low"], totals["high"] = np.quantile(sums, TAILS, axis=1)
    return shots, totals


def loo(design: Design, drawn: Posterior) -> pd.DataFrame:
    """Each shot's PSIS-LOO log predictive density, `elpd`, and the Pareto `k` that says whether it holds."""
    from arviz_stats.base import array_stats

    def parts() -> Iterator[pd.DataFrame]:
        for start in range(0, len(design.x), _BLOCK_SHOTS):
            rows = slice(start, start + _BLOCK_SHOTS)
            margin = drawn.log_odds(design, rows).T
            log_likelihood = design.goal[rows, None] * margin - np.logaddexp(0, margin)
            elpd, k, _ = array_stats.loo(log_likelihood[:, None, :])
            yield pd.DataFrame({"elpd": elpd, "k": k})

    return pd.concat(parts(), ignore_index=True)


def wasserstein_impact(draws: Floats, flat_draws: Floats) -> tuple[float, Floats]:
    """How far a prior moves the posterior from where a flat one leaves it: all effects together, and each alone.

    Both are 2-Wasserstein distances. The joint one is between normals of the same moments, since between samples in
    eight dimensions it would be mostly noise.
    """
    ours, flat = np.cov(draws.T), np.cov(flat_draws.T)
    shape = np.trace(ours + flat) - 2 * np.sqrt(linalg.eigvals(ours @ flat).real.clip(0)).sum()
    levels = (np.arange(200) + 0.5) / 200
    gaps = np.quantile(draws, levels, axis=0) - np.quantile(flat_draws, levels, axis=0)
    joint = np.sqrt(((draws.mean(axis=0) - flat_draws.mean(axis=0)) ** 2).sum() + max(shape, 0))
    return float(joint), np.sqrt((gaps**2).mean(axis=0))


def _sample(
    design: Design, prior: Prior, effort: Effort, taught: Rows, times: int, acceptance: float, progress: Progress
) -> Posterior:
    from arviz_stats.base import array_stats

    from fairshot.methods.xg.bayes import nuts

    given, draws = nuts.problem(design, prior, taught, acceptance), times * effort.draws
    done, compiled, stopped = [0], threading.Event(), threading.Event()

    def stride_done() -> None:
        compiled.set()
        if stopped.is_set():
            raise InterruptedError
        done[0] += nuts.STRIDE
        progress(done[0] / (effort.chains * (nuts.WARM_UP + draws)))

    sampling = [threading.Lock() for _ in range(effort.chains)]

    def chain(seed: int) -> dict[str, Floats]:
        if seed:  # or each would compile the same code
            compiled.wait()
        try:
            with sampling[seed]:
                return {} if stopped.is_set() else nuts.chain(given, seed, draws, stride_done)
        finally:
            compiled.set()

    try:
        chains = joblib.Parallel(-1, require="sharedmem", batch_size=1)(
            map(joblib.delayed(chain), range(effort.chains))
        )
    finally:
        stopped.set()
        for lock in sampling:  # joblib does not wait after an error, and exiting with a thread inside JAX aborts
            lock.acquire()
            lock.release()
    drawn = {name: np.stack([one[name] for one in chains]) for name in chains[0]}
    parts = [drawn["fixed"], drawn["spread"], drawn["effects"][..., : len(design.groups)]]
    every = np.concatenate(parts, axis=2).transpose(2, 0, 1)
    ess = np.minimum(array_stats.ess(every), array_stats.ess(every, method="tail", prob=TAILS))
    checks = pd.DataFrame({"rhat": array_stats.rhat(every), "ess": ess}).fillna({"rhat": 99.0, "ess": 0.0})
    rhat, least, diverged = float(checks["rhat"].max()), float(checks["ess"].min()), int(drawn["diverged"].sum())
    converged = rhat <= effort.most_rhat and least >= effort.least_ess and not diverged
    fixed, spread, effects = (np.concatenate(list(part)) for part in parts)
    return Posterior(fixed, spread, effects, checks, Diagnosis(rhat, least, diverged, len(fixed), converged))
