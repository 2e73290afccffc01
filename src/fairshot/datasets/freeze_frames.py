"""The little that a page needs of the freeze frames, which have a dozen rows for every shot."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.workspace import results
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 1


def of_shot(dataset: Dataset, shot_id: str) -> pd.DataFrame:
    return dataset.rows("freeze_frames", "shot_id", [shot_id])


def framed(dataset: Dataset) -> pd.DataFrame:
    """The `shot_id` and `match_id` of each shot that has a frame."""
    return _summary(dataset).table("framed")


def keepers(dataset: Dataset) -> pd.DataFrame:
    """The rows of the keepers who face the shots."""
    return _summary(dataset).table("keepers")


def _summary(dataset: Dataset) -> Result:
    def gather() -> Output:
        frames = dataset.table("freeze_frames")
        shots = frames[["shot_id", "match_id"]].drop_duplicates()
        return Output({"framed": shots, "keepers": frames[frames["keeper"] & ~frames["teammate"]]})

    return dataset.at_once(results.key_for("frame-summary", METHOD_VERSION, dataset.version), gather)
