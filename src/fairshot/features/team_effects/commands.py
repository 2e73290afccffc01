"""The Bayesian mixed xG model."""

import contextlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.team_effects.analysis import bayes_choices, bayes_plan
from fairshot.features.team_effects.analysis.bayes_plan import Plan, Settings, Shots
from fairshot.features.team_effects.analysis.team_effects import (
    BASE_RATE,
    BAYES,
    PROVIDER,
    NotConverged,
    TeamEffects,
    team_effects,
)
from fairshot.features.team_effects.views import team_effects as views
from fairshot.methods.xg.bayes.design import INTERCEPT, SCALES
from fairshot.methods.xg.bayes.posterior import Diagnosis
from fairshot.presentation.commands import File, Only, Option, Record, among, command, listening, note, seasons_among
from fairshot.stats import scores


@command
def bayes(
    dataset: Dataset,
    *,
    prior: Annotated[Sequence[File], Option("other matches, to transfer the prior from", "FILE", nargs="+")] = (),
    prior_dataset: Annotated[str | None, Option("the same, from a dataset of the workspace", "NAME")] = None,
    prior_kind: Annotated[Literal["weak", "reference", "skew-normal"] | None, Option("default: reference")] = None,
    by: Annotated[Literal["team", "player", "position"], Option("whose effects, beside teams'")] = "team",
    slope: Annotated[Sequence[str], Option("differs too", "FEATURE")] = (),
    search: Annotated[bool, Option("choose the slopes by a forward search on PSIS-LOO")] = False,
    post_shot: Annotated[bool, Option("model the shots on target, with their placement")] = False,
    feature: Only = (),
    competition: Only = (),
    season: Only = (),
) -> Record:
    """The Bayesian mixed xG model's held-out scores, effects and teams."""
    if sum(map(bool, [prior, prior_dataset, prior_kind])) > 1 or (slope and search):
        raise FairshotError(
            "Give at most one of --prior, --prior-dataset and --prior-kind, and of --slope and --search."
        )
    shots = Shots(post_shot, *seasons_among(dataset.table("matches"), competition, season))
    features, slopes = among("feature", feature, SCALES), among("feature", slope, SCALES)
    settings = Settings(shots, features, by, slopes, prior_kind or Settings.prior)
    with contextlib.ExitStack() as stack, listening() as said:
        if prior or prior_dataset is not None:
            source = stack.enter_context(loading.files_or_name(list(map(Path, prior)), name=prior_dataset))
            if said.partly_bad:
                raise FairshotError("Some of the prior's files cannot be read. Mend them, or leave them out.")
            settings = replace(settings, prior="dataset", source=source)
        plan = bayes_plan.plan(dataset, settings)
    if search:
        slopes = bayes_choices.chosen_slopes(bayes_choices.structures(plan, search=True))
        varying = dict.fromkeys([*plan.spec.varying, *((by, name) for name in slopes)])
        plan = replace(plan, spec=replace(plan.spec, varying=tuple(varying)))
    note(*views.notes(plan), views.method(plan))
    try:
        sampled = team_effects(plan)
    except NotConverged as error:
        error.partial_answer = Record(_about(plan, error.diagnosis), model=None, provider=None, effects=[], teams=[])
        raise
    note(*views.calibration_notes(sampled.shots))
    return Record(_about(plan, sampled.diagnosis) | _scores(sampled) | _effects(sampled))


def _about(plan: Plan, diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "shots": len(plan.bench.shots),
        "goals": int(plan.bench.goal.sum()),
        "prior": plan.prior_kind,
        "simulated": plan.dataset.simulated,
    } | asdict(diagnosis)


def _scores(sampled: TeamEffects) -> dict[str, Any]:
    shots = sampled.shots
    rated = shots[shots[PROVIDER].notna()]
    return {
        "model": asdict(scores.score(shots["goal"], shots[BAYES])),
        "base_rate": asdict(scores.score(shots["goal"], shots[BASE_RATE])) | {"auc": 0.5},
        "provider": asdict(scores.score(rated["goal"], rated[PROVIDER])) | {"shots": len(rated)}
        if len(rated)
        else None,
    }


def _effects(sampled: TeamEffects) -> dict[str, Any]:
    def records(table: pd.DataFrame, *first: str) -> list[dict[str, Any]]:
        table = table.assign(mean=table["value"], odds=np.exp(table["value"]))
        return list(table[[*first, "mean", "low", "high", "odds", "chance", "rhat", "ess"]].to_dict("records"))

    effects = sampled.fit.effects
    effects["step"] = ["The typical shot" if name == INTERCEPT else SCALES[name].step for name in effects["feature"]]
    groups = sampled.groups.sort_values(["varying", "value"], ascending=[True, False])
    groups["id"] = names.public_ids(sampled.dataset, groups["id"]).mask(groups["grouping"] == "position", groups["id"])
    about = "id", "name", "feature", "shots", "goals", "stands_out", "chance_above"
    return {
        "effects": records(effects, "feature", "step"),
        "spreads": sampled.fit.spreads.rename(columns={"value": "mean"}).to_dict("records"),
        **{
            f"{grouping}s": records(groups[groups["grouping"] == grouping], *about)
            for grouping in dict.fromkeys(["team", *groups["grouping"]])
        },
    }
