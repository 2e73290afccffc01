"""The stress test of the model in use, of any learner on this dataset, or of a named model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.model_lab.analysis import lab, named_models
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg import interpret
from fairshot.methods.xg.features import NAMES, OPTIONAL, with_optional
from fairshot.methods.xg.recipe import Recipe
from fairshot.methods.xg.stress import Finding, stress_test
from fairshot.needs import Has
from fairshot.stats.fitting import tree_bounds
from fairshot.stats.fitting.boosted import Boosted
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.workspace.records.saved import NamedModel

Tested = Recipe | NamedModel | None  # None is the model in use


@dataclass(frozen=True)
class StressTest:
    dataset: Dataset
    findings: list[Finding]
    shots: pd.DataFrame
    has_trees: bool
    recalibrated: bool
    learnt_here: bool  # whether the dataset's shots are its training shots
    zones_off: pd.DataFrame | None  # of the model in use, whose held-out xG is at hand


def on_offer(dataset: Dataset) -> dict[str, Tested]:
    offered: dict[str, Tested] = {"The model in use": None}
    if Has.OUTCOMES in dataset.has:
        offered |= {name: Recipe(learner) for learner, name in LEARNERS.items() if learner != "default"}
        offered["LightGBM with the minute, unconstrained"] = Recipe("lightgbm", (*NAMES, *OPTIONAL), monotone=False)
    kept = named_models.listed(dataset)
    return offered | {f"The kept model {named.name}": named for named in kept[::-1]}


def stress(dataset: Dataset, tested: Tested = None) -> StressTest:
    rated = xg.rated(dataset)
    if isinstance(tested, Recipe):
        bench = lab.bench(dataset)
        bench.require(np.ones(len(bench.shots), dtype=bool))
    elif tested:
        named_models.for_dataset(dataset, tested)
    findings, has_trees, recalibrated, learnt_here = _stress(dataset, tested, tree_bounds.available())
    off = None if tested else interpret.zones_off(rated.shots)
    return StressTest(
        dataset, findings, names.with_names(dataset, rated.shots), has_trees, recalibrated, learnt_here, off
    )


def _model(dataset: Dataset, tested: Tested) -> tuple[Boosted, bool]:
    """The fit on all folds, which is the one that scores new matches."""
    rated = xg.rated(dataset)
    if isinstance(tested, Recipe):
        bench = lab.bench(dataset)
        return bench.fit(tested, np.ones(len(bench.shots), dtype=bool)), True
    fitted = named_models.for_dataset(dataset, tested) if tested else xg.pinned_model(dataset, rated.pin)
    main = fitted.main(rated.shots, rated.features)
    return main.of_all, not fitted.origin and any(main is fit for fit in (*fitted.own.values(), *fitted.rest.values()))


@stored(version=1, job="Putting the model under stress")
def _stress(dataset: Dataset, tested: Tested, _with_proofs: bool) -> tuple[list[Finding], bool, bool, bool]:
    rated, (model, learnt_here) = xg.rated(dataset), _model(dataset, tested)
    features, frames = with_optional(rated.features, rated.shots), dataset.table("freeze_frames")
    findings = stress_test(model, rated.shots, features, frames, dataset.progress)
    return findings, model.trees is not None, model.recalibration is not None, learnt_here
