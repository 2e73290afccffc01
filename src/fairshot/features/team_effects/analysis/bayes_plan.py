"""From the analyst's choices to a Bayesian model that is ready to sample: its shots, features, groups and prior."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.xg.analysis import post_shot, references, xg
from fairshot.methods.xg import cross_fit, features
from fairshot.methods.xg.bayes import design, priors
from fairshot.methods.xg.bayes.design import GROUPINGS, INTERCEPT, LEAST_GROUPS, SCALES, Design, Varying
from fairshot.methods.xg.bayes.priors import Belief, Prior
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.reference import Reference
from fairshot.needs import Has

LEAST_SHOTS, MOST_SHOTS = 30, 60_000
LEAST_SOURCE_SHOTS, LEAST_SOURCE_GOALS = 300, 25
PriorKind = Literal["reference", "dataset", "weak", "skew-normal", "coach"]
PRIORS: dict[PriorKind, str] = {
    "reference": "From the reference model",
    "dataset": "From another dataset",
    "weak": "Weak",
    "skew-normal": "Skew-normal",
    "coach": "Set by a coach",
}


@dataclass(frozen=True)
class Shots:
    """Open play, or for the post-shot model all that were on target."""

    post_shot: bool = False
    competitions: tuple[str, ...] = ()
    seasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    shots: Shots = field(default_factory=Shots)
    features: tuple[str, ...] = ()  # empty is the paper's, as far as the data has them
    by: str = "team"  # these get an intercept, as teams always do, and the slopes
    slopes: tuple[str, ...] = ()
    prior: PriorKind = "reference"
    source: Dataset | None = None
    beliefs: Mapping[str, Belief] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    """All that a fit depends on, beside the dataset."""

    shots: Shots
    varying: tuple[Varying, ...]
    prior: Prior


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    settings: Settings
    bench: Bench
    spec: Spec
    prior_kind: PriorKind  # which may not be the one asked for
    prior_from: str = ""  # the source of a transferred prior, with its credit
    same_competition: bool = False  # the source has too little from other competitions to do without this one
    unshared: tuple[str, ...] = ()  # features that the source lacks

    @property
    def features(self) -> tuple[str, ...]:
        return self.spec.prior.features


@stored()
def bench(dataset: Dataset, which: Shots) -> Bench:
    """Of the provider with the most, in the order of their ids. `xg` and `outside_xg` are xGOT for post-shot."""
    rated: post_shot.OnTarget | xg.Scored = post_shot.by_default(dataset) if which.post_shot else xg.scored(dataset)
    shots = _with_match(dataset, rated.shots).sort_values("shot_id")
    if which.post_shot:
        shots = shots.assign(xg=shots["xgot"], outside_xg=shots["outside_xgot"], provider_xg=float("nan"))
    else:
        shots = shots[design.open_play(shots)]
    for column, wanted in (("competition", which.competitions), ("season", which.seasons)):
        shots = shots[shots[column].isin(wanted)] if wanted else shots
    shots, kind = tables.of_main_provider(shots), "shots on target" if which.post_shot else "open-play shots"
    if len(shots) < LEAST_SHOTS or shots["match_id"].nunique() < 2 or shots["goal"].nunique() < 2:
        raise NeedsData(
            f"The Bayesian model needs {LEAST_SHOTS} {kind} from two matches or more, with a goal and a miss. "
            f"There are {len(shots):,} from {shots['match_id'].nunique()}. Add matches."
        )
    if len(shots) > MOST_SHOTS:
        raise NeedsData(
            f"The Bayesian model takes at most {MOST_SHOTS:,} {kind}, and there are {len(shots):,}. "
            "Choose a competition or a season."
        )
    lines = leaderboard.positions(dataset, shots)["position"].str.split(", ").str[0]
    shots = shots.assign(position=lines.reindex(shots["player_id"]).set_axis(shots.index).astype("str"))
    return Bench(shots.reset_index(drop=True), rated.features.loc[shots.index].reset_index(drop=True))


def design_of(chosen: Bench, spec: Spec) -> Design:
    return design.design(chosen.shots, chosen.features, spec.prior.features, spec.varying)


def groupings(chosen: Bench) -> list[str]:
    return [name for name, column in GROUPINGS.items() if chosen.shots[column].nunique() >= LEAST_GROUPS]


def plan(dataset: Dataset, settings: Settings) -> Plan:
    chosen = bench(dataset, settings.shots)
    recorded, possible = design.recorded(chosen.features), groupings(chosen)
    if settings.by != "team" and settings.by not in possible:
        raise NeedsData(f"Effects by {settings.by} take {LEAST_GROUPS} {settings.by}s, and these shots have fewer.")
    wanted = tuple(name for name in recorded if name in settings.features) or design.usual(recorded)
    kind, origin, same = settings.prior, "", False
    if kind == "dataset":
        prior, origin, same = _from_dataset(dataset, chosen, settings, recorded)
    elif kind in ("reference", "coach") and (origin := _reference(dataset, chosen, settings.shots)):
        outside = chosen.shots["outside_xg"].to_numpy()
        prior = priors.transferred(wanted, design.matrix(chosen.features, wanted), outside)
        seen = {mark for it in _references(dataset, settings.shots) for mark in it.model.seen}
        prior = replace(prior, learnt_from=tuple(sorted(seen)))
    elif kind == "skew-normal":
        prior = priors.skew_normal(wanted)
    else:
        kind, prior = "weak" if kind == "reference" else kind, priors.weak(wanted)
    if kind == "coach":
        prior = priors.from_beliefs(prior, settings.beliefs)
    if lacking := [name for name in (*settings.slopes, *settings.features) if name not in prior.features]:
        raise NeedsData(f"This model cannot have {SCALES[lacking[0]].label.lower()}: it is not among its features.")
    varying = [("team", INTERCEPT), (settings.by, INTERCEPT), *((settings.by, name) for name in settings.slopes)]
    spec = Spec(settings.shots, tuple(it for it in dict.fromkeys(varying) if it[0] in possible), prior)
    return Plan(
        dataset, settings, chosen, spec, kind, origin, same, tuple(n for n in wanted if n not in prior.features)
    )


def _reference(dataset: Dataset, chosen: Bench, which: Shots) -> str:
    """Its data and credit; or nothing if it learnt from any of these matches, whose goals would count twice."""
    scored = xg.scored(dataset)
    used = _references(dataset, which)
    every = post_shot.by_default(dataset).shots if which.post_shot else scored.shots
    if any(it.model.saw_any(every[every["match_id"].isin(chosen.shots["match_id"].unique())]) for it in used):
        return ""
    return post_shot.by_default(dataset).reference if which.post_shot else " And ".join(scored.outside)


def _references(dataset: Dataset, which: Shots) -> list[Reference]:
    if which.post_shot:
        return [post_shot.MODEL.load(dataset, post_shot.by_default(dataset).pin).reference]
    return list(xg.pinned_model(dataset, xg.scored(dataset).pin).references.values())


def _from_dataset(
    dataset: Dataset, chosen: Bench, settings: Settings, recorded: tuple[str, ...]
) -> tuple[Prior, str, bool]:
    source = settings.source
    if source is None:
        raise NeedsData("Choose the dataset to take the prior from. The Data page can add one.")
    source.require(Has.SHOTS, Has.OUTCOMES)
    if source.simulated and not dataset.simulated:
        raise FairshotError(f"{source.name} is simulated, so it cannot be the prior for real shots.")
    target = chosen.shots[["shot_id", "match_id", "competition"]]
    prior, shots, same_competition = _learn_prior(source, settings.shots.post_shot, recorded, settings.features, target)
    credit = " ".join(tables.CREDITS[provider] for provider in source.providers)
    origin = f"{shots:,} shots among {references.describe(source)}. {credit}"
    return prior, origin, same_competition


@stored(version=1, job="Learning the prior from the other matches")
def _learn_prior(
    source: Dataset, on_target: bool, recorded: tuple[str, ...], wanted: tuple[str, ...], target: pd.DataFrame
) -> tuple[Prior, int, bool]:
    """Never from the target's matches, and from its competitions only if too little else is left."""
    if on_target:
        rated = post_shot.by_default(source)
        shots, known = rated.shots, rated.features
    else:
        shots = features.modelled(source.table("shots").dropna(subset="goal"))
        shots = shots[design.open_play(shots)]
        known = features.shot_features(shots, source.table("freeze_frames"))
    shared = {*target["match_id"], *shots.loc[shots["shot_id"].isin(target["shot_id"]), "match_id"]}
    shots = _with_match(source, shots[~shots["match_id"].isin(shared)]).sort_values("shot_id")
    others = tables.of_main_provider(shots[~shots["competition"].isin(set(target["competition"]))])
    shots = others if _can_teach(others) else tables.of_main_provider(shots)
    if not _can_teach(shots):
        raise NeedsData(
            f"A prior takes {LEAST_SOURCE_SHOTS} shots and {LEAST_SOURCE_GOALS} goals from other matches than those "
            f"that are modelled. {source.name} has {len(shots):,} and {shots['goal'].sum():.0f}."
        )
    both = [name for name in design.recorded(known.loc[shots.index]) if name in recorded]
    names = tuple(name for name in both if name in wanted) or design.usual(both)
    prior = priors.transferred(names, design.matrix(known.loc[shots.index], names), shots["goal"].to_numpy(dtype=float))
    prior = replace(prior, learnt_from=tuple(sorted(cross_fit.marks(shots))))
    return prior, len(shots), not _can_teach(others)


def _can_teach(shots: pd.DataFrame) -> bool:
    return bool(
        len(shots) >= LEAST_SOURCE_SHOTS
        and LEAST_SOURCE_GOALS <= shots["goal"].sum() <= len(shots) - LEAST_SOURCE_GOALS
    )


def _with_match(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    return shots.join(dataset.table("matches").set_index("match_id")[["competition", "season"]], on="match_id")
