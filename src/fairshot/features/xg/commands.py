"""Explaining the xG model, testing its features, and fitting the models that small datasets borrow."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.xg.analysis import interpretation, xg_features
from fairshot.features.xg.analysis import post_shot as on_target
from fairshot.features.xg.analysis import references as borrowed
from fairshot.features.xg.analysis.explain import explanation
from fairshot.features.xg.views import model_notes
from fairshot.features.xg.views.feature_tests import PRINTED
from fairshot.methods.xg.features import NAMES
from fairshot.methods.xg.reference import WITH_FRAMES, WITHOUT_FRAMES
from fairshot.presentation.commands import File, Option, Record, command, note
from fairshot.roles import Right
from fairshot.workspace.people import access


@command
def explain(dataset: Dataset) -> pd.DataFrame:
    """Each non-penalty shot's xG with its interval, and its SHAP values in log-odds."""
    explained = explanation(dataset)
    note(*model_notes.of_model(explained.scored))
    ids, sure = names.public_ids(dataset, explained.shots["shot_id"]), interpretation.uncertainty(dataset).shots
    shap = explained.shap.reindex(columns=list(dict.fromkeys([*NAMES, *explained.shap])), fill_value=0.0)
    table = pd.DataFrame({"shot_id": ids, "xg": explained.shots["xg"], "base": explained.base})
    return table.join(shap.add_prefix("shap_")).assign(
        xg_low=sure["low"], xg_high=sure["high"], unfamiliar=sure["unfamiliar"].astype(int)
    )


@command
def features(dataset: Dataset) -> pd.DataFrame:
    """Whether each xG feature, and each group of them, adds anything given the rest."""
    return xg_features.xg_feature_tests(dataset).tests[PRINTED]


feature_tests = features


@command
def reference(
    dataset: Dataset,
    *,
    freeze_frames: Annotated[bool | None, Option("xG, with them or without")] = None,
    post_shot: Annotated[bool, Option("xGOT")] = False,
    credit: Annotated[str, Option("whose data it is, and on what terms")] = "",
    out: Annotated[File | None, Option("default: the workspace, where it is then used", "FOLDER")] = None,
) -> None:
    """Fits a reference model, which small datasets borrow, on this one."""
    if post_shot == (freeze_frames is not None):
        raise FairshotError("Give one of --freeze-frames, --no-freeze-frames and --post-shot.")
    if not out:
        access.did(loading.opened(), Right.ADMIN, "fitted a reference model")
    folder = Path(out) if out else loading.opened().reference_folder
    if post_shot:
        note(f"Wrote {on_target.refit_reference(dataset, credit, folder)}.")
    else:
        file = borrowed.refit(dataset, WITH_FRAMES if freeze_frames else WITHOUT_FRAMES, credit, folder)
        note(f"Wrote {file}. Datasets that already have a model keep it until they are refitted.")


@command
def references(
    *,
    use: Annotated[
        Sequence[Literal["wyscout", "statsbomb", "understat"]],
        Option("whose data they rest on; only wyscout, the default, allows commercial use"),
    ] = (),
) -> Record:
    """The reference models in use, each with its data and credit."""
    workspace = loading.opened()
    if use:
        borrowed.choose(workspace, use)
        note("Datasets that already have a model keep it until they are refitted.")
    return Record({kind: it.described for kind, it in borrowed.of_workspace(workspace).items()})
