"""`fairshot bayes`."""

import argparse
import contextlib
import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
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
from fairshot.shell.cli.inputs import dataset_from
from fairshot.shell.cli.output import among, notes
from fairshot.stats import scores


def run(dataset: Dataset, arguments: argparse.Namespace) -> None:
    plan = _plan(dataset, arguments)
    if arguments.search:
        slopes = bayes_choices.chosen_slopes(bayes_choices.structures(plan, search=True))
        varying = dict.fromkeys([*plan.spec.varying, *((arguments.by, name) for name in slopes)])
        plan = replace(plan, spec=replace(plan.spec, varying=tuple(varying)))
    notes([*views.notes(plan), views.method(plan)])
    try:
        found = team_effects(plan)
    except NotConverged as error:
        print(
            json.dumps(
                _about(plan, error.diagnosis) | {"model": None, "provider": None, "effects": [], "teams": []}, indent=2
            )
        )
        raise
    notes(views.doubts(found.shots))
    print(json.dumps(_about(plan, found.diagnosis) | _scores(found) | _effects(found), indent=2))


def _plan(dataset: Dataset, arguments: argparse.Namespace) -> Plan:
    matches = dataset.table("matches")
    settings = Settings(
        Shots(
            arguments.post_shot,
            *(among(what, getattr(arguments, what), matches[what]) for what in ("competition", "season")),
        ),
        among("feature", arguments.feature, SCALES),
        arguments.by,
        among("feature", arguments.slope, SCALES),
        arguments.prior_kind or Settings.prior,
    )
    with contextlib.ExitStack() as stack:
        if arguments.prior or arguments.prior_dataset is not None:
            other = argparse.Namespace(
                files=arguments.prior or [],
                dataset=arguments.prior_dataset,
                mapping=None,
                encoding=None,
                on_overlap="refuse",
            )
            source, all_read = stack.enter_context(dataset_from(other))
            if not all_read:
                raise FairshotError("Some of the prior's files cannot be read. Mend them, or leave them out.")
            settings = replace(settings, prior="dataset", source=source)
        return bayes_plan.plan(dataset, settings)


def _about(plan: Plan, diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "shots": len(plan.bench.shots),
        "goals": int(plan.bench.goal.sum()),
        "prior": plan.prior_kind,
        "simulated": plan.dataset.simulated,
    } | asdict(diagnosis)


def _scores(found: TeamEffects) -> dict[str, Any]:
    shots = found.shots
    rated = shots[shots[PROVIDER].notna()]
    return {
        "model": asdict(scores.score(shots["goal"], shots[BAYES])),
        "base_rate": asdict(scores.score(shots["goal"], shots[BASE_RATE])) | {"auc": 0.5},
        "provider": asdict(scores.score(rated["goal"], rated[PROVIDER])) | {"shots": len(rated)}
        if len(rated)
        else None,
    }


def _effects(found: TeamEffects) -> dict[str, Any]:
    def records(table: pd.DataFrame, *first: str) -> list[dict[str, Any]]:
        table = table.assign(mean=table["value"], odds=np.exp(table["value"]))
        return list(table[[*first, "mean", "low", "high", "odds", "chance", "rhat", "ess"]].to_dict("records"))

    effects = found.fit.effects
    effects["step"] = ["The typical shot" if name == INTERCEPT else SCALES[name].step for name in effects["feature"]]
    groups = found.groups.sort_values(["varying", "value"], ascending=[True, False])
    groups["id"] = names.public_ids(found.dataset, groups["id"]).mask(groups["grouping"] == "position", groups["id"])
    about = "id", "name", "feature", "shots", "goals", "stands_out", "chance_above"
    return {
        "effects": records(effects, "feature", "step"),
        "spreads": found.fit.spreads.rename(columns={"value": "mean"}).to_dict("records"),
        **{
            f"{grouping}s": records(groups[groups["grouping"] == grouping], *about)
            for grouping in dict.fromkeys(["team", *groups["grouping"]])
        },
    }
