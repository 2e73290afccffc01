"""Choosing the Bayesian model: its prior, its features and its group effects."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.team_effects.analysis import bayes_plan, team_effects
from fairshot.features.team_effects.analysis.bayes_plan import Plan, PriorKind, Spec
from fairshot.features.team_effects.analysis.team_effects import BAYES, NotConverged, TeamEffects
from fairshot.methods.xg import lab
from fairshot.methods.xg.bayes import design, posterior, priors
from fairshot.methods.xg.bayes.design import INTERCEPT, Varying
from fairshot.stats import scores, selection

_UNTRUSTED_K = 0.7
_PRIOR_DRAWS, _PRIOR_SHOTS = 2_000, 2_000
_LEAST_GAIN = 1.0


@dataclass(frozen=True)
class Impact:
    """Against a flat prior."""

    joint: float
    each: pd.Series


def prior_predictive(plan: Plan) -> pd.DataFrame:
    """A row for each draw of the prior: the `typical` shot's chance, and the `share` of these shots that it scores."""
    random, x = np.random.default_rng(0), design.matrix(plan.bench.features, plan.features)
    draws = plan.spec.prior.draws(_PRIOR_DRAWS)
    chance = expit(draws @ random.permutation(x)[:_PRIOR_SHOTS].T).mean(axis=1)
    return pd.DataFrame({"typical": expit(draws[:, 0]), "share": random.binomial(len(x), chance) / len(x)})


def impact(effects: TeamEffects) -> Impact | None:
    """Nothing where the shots alone cannot settle the effects, so that a flat prior's draws do not converge."""
    draws = _flat(effects.dataset, replace(effects.plan.spec, prior=priors.flat(effects.plan.features)))
    if draws.empty:
        return None
    joint, each = posterior.wasserstein_impact(effects.fit.draws.to_numpy(), draws.to_numpy())
    return Impact(joint, pd.Series(each, effects.fit.draws.columns))


def priors_compared(plan: Plan) -> pd.DataFrame:
    """By `prior`: held-out scores and the `impact`, on the same features. One that does not converge has none."""
    rows = {}
    others: tuple[PriorKind, ...] = ("reference", "weak", "skew-normal")
    for kind in dict.fromkeys([plan.prior_kind, *others]):
        other = bayes_plan.plan(plan.dataset, replace(plan.settings, prior=kind, features=plan.features))
        try:
            effects = team_effects.team_effects(other)
        except NotConverged:
            continue
        moved = impact(effects)
        rows[other.prior_kind] = vars(scores.score(effects.shots["goal"], effects.shots[BAYES])) | {
            "impact": moved.joint if moved else np.nan
        }
    return pd.DataFrame(rows).T.astype(float).reset_index(names="prior")


def feature_search(plan: Plan) -> pd.DataFrame:
    lab.checked_rounds(plan.bench)
    return _features(plan.dataset, plan.spec.shots)


def structures(plan: Plan, search: bool = False) -> pd.DataFrame:
    """PSIS-LOO of the plan's group effects, of its intercepts alone and of none; or of each step of a forward search.

    A row has its `varying` effects as "grouping feature" texts, its `elpd`, and its `gap` to the best with that gap's
    `se`. `chosen` marks where the search ended.
    """
    return _structures(plan.dataset, plan.spec, plan.settings.by if search else None)


def chosen_slopes(tried: pd.DataFrame) -> tuple[str, ...]:
    chosen = [effect.split()[1] for effect in tried.loc[tried["chosen"], "varying"].iloc[0]]
    return tuple(name for name in chosen if name != INTERCEPT)


@stored(version=2, job="Sampling with a flat prior")
def _flat(dataset: Dataset, spec: Spec) -> pd.DataFrame:
    rows = bayes_plan.design_of(bayes_plan.bench(dataset, spec.shots), spec)
    sample = posterior.sample(rows, spec.prior, progress=dataset.progress)
    return pd.DataFrame(sample.fixed[: None if sample.diagnosis.converged else 0], columns=rows.names)


@stored(version=1, job="Choosing features one at a time")
def _features(dataset: Dataset, shots: bayes_plan.Shots) -> pd.DataFrame:
    chosen = bayes_plan.bench(dataset, shots)
    columns = {name: design.matrix(chosen.features, [name])[:, 1:] for name in design.recorded(chosen.features)}
    return selection.forward_selection(columns, chosen.goal, chosen.shots["match_id"], len(columns), dataset.progress)


@stored(version=2, job="Comparing structures by PSIS-LOO")
def _structures(dataset: Dataset, spec: Spec, search_by: str | None) -> pd.DataFrame:
    chosen = bayes_plan.bench(dataset, spec.shots)
    tried: dict[tuple[Varying, ...], pd.DataFrame] = {}

    def elpd(varying: tuple[Varying, ...]) -> pd.Series:
        if varying not in tried:
            rows = bayes_plan.design_of(chosen, replace(spec, varying=varying))
            share = len(tried) / (len(tried) + (8 if search_by else 1.5))
            sample = posterior.sample(rows, spec.prior, posterior.QUICK, progress=lambda _: dataset.progress(share))
            if not sample.diagnosis.converged:
                raise NotConverged(sample.diagnosis)
            tried[varying] = posterior.loo(rows, sample)
        return tried[varying]["elpd"]

    best = tuple(effect for effect in spec.varying if effect[1] == INTERCEPT)
    for varying in ((), best, *([] if search_by else [spec.varying])):
        elpd(varying)
    left = [(search_by, name) for name in spec.prior.features] if search_by in bayes_plan.groupings(chosen) else []
    while left:
        added = max(left, key=lambda effect: elpd((*best, effect)).sum())
        gain = elpd((*best, added)) - elpd(best)
        if gain.sum() <= max(_standard_error(gain), _LEAST_GAIN):
            break
        best = (*best, added)
        left.remove(added)
    top = max((own["elpd"] for own in tried.values()), key=pd.Series.sum)
    rows = (
        {
            "varying": [" ".join(effect) for effect in varying],
            "elpd": own["elpd"].sum(),
            "gap": (own["elpd"] - top).sum(),
            "se": _standard_error(own["elpd"] - top),
            "untrusted": int((own["k"] > _UNTRUSTED_K).sum()),
            "chosen": bool(search_by) and varying == best,
        }
        for varying, own in tried.items()
    )
    return pd.DataFrame(rows).sort_values("gap", ascending=False, kind="stable")


def _standard_error(pointwise: pd.Series) -> float:
    return float(np.sqrt(len(pointwise) * pointwise.var()))
