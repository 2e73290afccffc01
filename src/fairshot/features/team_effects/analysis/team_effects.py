"""Sampling the Bayesian model: its effects, its groups, and every shot's xG from a fit that never saw its match."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError
from fairshot.features.team_effects.analysis import bayes_plan
from fairshot.features.team_effects.analysis.bayes_plan import Plan, Spec
from fairshot.methods.xg.bayes import posterior
from fairshot.methods.xg.bayes.design import GROUPINGS, INTERCEPT, Design, Floats
from fairshot.methods.xg.bayes.posterior import TAILS, Diagnosis, Posterior
from fairshot.stats import comparison, folds, scores

BAYES, IN_USE, OUTSIDE, PROVIDER, BASE_RATE = "bayes", "xg", "outside_xg", "provider_xg", "base_rate"
_MAIN_SHARE = 0.6


class NotConverged(FairshotError):
    def __init__(self, diagnosis: Diagnosis) -> None:
        self.diagnosis = diagnosis
        super().__init__(
            f"The sampler did not converge, even in smaller steps (R-hat {diagnosis.max_rhat:.3f}, effective sample "
            f"size {diagnosis.min_ess:,.0f}, divergences {diagnosis.divergences:,}), so there is no result. "
            "Choose a transferred prior, or fewer features and slopes."
        )


@dataclass(frozen=True)
class Fit:
    draws: pd.DataFrame  # of the fixed effects, in log-odds for one unit of each feature
    # By `feature`: `value`, `low` and `high` in log-odds, and the `chance` of a typical shot one step on.
    effects: pd.DataFrame
    spreads: pd.DataFrame  # by `grouping` and `feature`: the standard deviation between groups
    groups: pd.DataFrame
    held_out: pd.DataFrame
    totals: pd.DataFrame  # held-out `xg`, `low` and `high` by `match_id` and `team_id`
    fold_means: pd.DataFrame  # the fixed effects without each fold, and then with all


@dataclass(frozen=True)
class TeamEffects:
    plan: Plan
    diagnosis: Diagnosis
    fit: Fit

    @property
    def dataset(self) -> Dataset:
        return self.plan.dataset

    @property
    def groups(self) -> pd.DataFrame:
        """As `Fit.effects`, by `grouping`, `feature` and `id`, with the population's `usual` chance."""
        table = self.fit.groups
        players = names.shooters(self.dataset, self.plan.bench.shots)["label"]
        known = {"team": table["id"].map(names.teams(self.dataset)), "player": table["id"].map(players)}
        name = np.select([table["grouping"] == grouping for grouping in known], list(known.values()), table["id"])
        return table.assign(name=pd.array(name, dtype="str"), stands_out=(table["low"] > 0) | (table["high"] < 0))

    @property
    def shots(self) -> pd.DataFrame:
        """The plan's, with this model's held-out xG as `bayes`, its `low` and `high`, and its groups' `own` part."""
        return self.plan.bench.shots.drop(columns=BASE_RATE).join(self.fit.held_out)


def team_effects(plan: Plan) -> TeamEffects:
    diagnosis, fit = _bayes(plan.dataset, plan.spec)
    if fit is None:
        raise NotConverged(diagnosis)
    return TeamEffects(plan, diagnosis, fit)


def scored_beside_others(effects: TeamEffects) -> pd.DataFrame:
    """By `model`, on the same shots: the scores, and the log loss less the Bayesian model's with its 95% interval."""
    shots = effects.shots
    rivals = [
        IN_USE,
        *[OUTSIDE] * (not np.allclose(shots[OUTSIDE], shots[IN_USE])),
        *[PROVIDER] * bool(shots[PROVIDER].notna().all()),
    ]
    chances = shots[[BAYES, *rivals, BASE_RATE]]
    table = pd.DataFrame({name: vars(scores.score(shots["goal"], own)) for name, own in chances.items()}).T.astype(
        float
    )
    table.loc[BASE_RATE, "auc"] = 0.5
    gaps = comparison.paired_differences(shots["goal"], chances, BAYES, shots["match_id"]).query(
        "measure == 'log_loss'"
    )
    return table.join(gaps.set_index("model")[["value", "low", "high"]]).reset_index(names="model")


@stored(version=2, job="Sampling the Bayesian model")
def _bayes(dataset: Dataset, spec: Spec) -> tuple[Diagnosis, Fit | None]:
    chosen, report = bayes_plan.bench(dataset, spec.shots), dataset.progress
    design, fold = bayes_plan.design_of(chosen, spec), folds.folds(chosen.shots["match_id"]).to_numpy()
    whole = posterior.sample(design, spec.prior, progress=lambda done: report(_MAIN_SHARE * done))
    if not whole.diagnosis.converged:
        return whole.diagnosis, None
    sides = chosen.shots.groupby(["match_id", "team_id"], dropna=False)
    shots, totals, means = [], [], np.tile(whole.fixed.mean(axis=0), (folds.FOLDS + 1, 1))
    for number in np.unique(fold):
        taught = fold != number
        part = posterior.sample(design, spec.prior, posterior.QUICK, taught, lambda _: report())
        if not part.diagnosis.converged:
            return part.diagnosis, None
        own, sums = posterior.held_out(design, part, taught, sides.ngroup().to_numpy())
        means[number] = part.fixed.mean(axis=0)
        shots.append(own.assign(fold=number, base_rate=(design.goal[taught].sum() + 0.1) / (taught.sum() + 1)))
        totals.append(sums)
        report(_MAIN_SHARE + (1 - _MAIN_SHARE) * (number + 1) / folds.FOLDS)
    sizes = sides.agg(shots=("goal", "size"), goals=("goal", "sum")).reset_index()
    return whole.diagnosis, Fit(
        draws=pd.DataFrame(whole.fixed, columns=design.names),
        held_out=pd.concat(shots).sort_index().rename(columns={"xg": BAYES}),
        totals=sizes.join(pd.concat(totals)),
        fold_means=pd.DataFrame(means, columns=design.names),
        **_summaries(design, whole, chosen.shots),
    )


def _summaries(design: Design, whole: Posterior, shots: pd.DataFrame) -> dict[str, pd.DataFrame]:
    # A step's interval is of that step alone, from the typical shot's estimate.
    stepped = whole.fixed + whole.fixed[:, 0].mean() * (np.array(design.names) != INTERCEPT)
    varying = pd.DataFrame(design.varying, columns=["grouping", "feature"], dtype="str")
    groups = design.groups.join(varying, on="varying")
    usual = stepped[:, [design.names.index(name) for name in groups["feature"]]]
    records = pd.concat(
        {name: shots.groupby(column)["goal"].agg(shots="size", goals="sum") for name, column in GROUPINGS.items()}
    )
    cuts = np.cumsum([len(design.names), len(varying)])
    checks = [whole.checks[a:b].reset_index(drop=True) for a, b in ((0, cuts[0]), (*cuts,), (cuts[1], None))]
    return {
        "effects": _summary(whole.fixed, stepped).assign(feature=design.names).join(checks[0]),
        "spreads": varying.join([_summary(whole.spread), checks[1]]),
        "groups": groups.join([_summary(whole.effects, usual + whole.effects), checks[2]])
        .assign(usual=expit(usual.mean(axis=0)), chance_above=(whole.effects > 0).mean(axis=0))
        .join(records, on=["grouping", "id"]),
    }


def _summary(draws: Floats, log_odds: Floats | None = None) -> pd.DataFrame:
    low, high = (np.quantile(draws, tail, axis=0) for tail in TAILS)
    table = pd.DataFrame({"value": draws.mean(axis=0), "low": low, "high": high})
    if log_odds is None:
        return table
    low, high = (expit(np.quantile(log_odds, tail, axis=0)) for tail in TAILS)
    return table.assign(chance=expit(log_odds.mean(axis=0)), chance_low=low, chance_high=high)
