"""The little that a page needs of the freeze frames, which have a dozen rows for every shot."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.workspace.results import Rows


def of_shot(dataset: Dataset, shot_id: str) -> pd.DataFrame:
    return dataset.rows("freeze_frames", "shot_id", [shot_id])


def framed(dataset: Dataset) -> pd.DataFrame:
    """The `shot_id` and `match_id` of each shot that has a frame."""
    return _framed_and_keepers(dataset)[0].read()


def keepers(dataset: Dataset) -> pd.DataFrame:
    """The rows of the keepers who face the shots."""
    return _framed_and_keepers(dataset)[1].read()


@stored(version=1)
def _framed_and_keepers(dataset: Dataset) -> tuple[Rows, Rows]:
    frames = dataset.table("freeze_frames")
    return Rows(frames[["shot_id", "match_id"]].drop_duplicates()), Rows(frames[frames["keeper"] & ~frames["teammate"]])
