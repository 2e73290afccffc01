"""Reviewing shots: guessing their chance, finding odd ones in the video, and leaving errors out."""

import pandas as pd

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.features.trust.analysis import reviews
from fairshot.features.xg.analysis import xg
from fairshot.methods.validity import shot_checks
from fairshot.stats import folds
from fairshot.workspace.records import changes
from fairshot.workspace.records import reviews as stored
from fairshot.workspace.records.changes import Excluded
from fairshot.workspace.records.reviews import Guess

_IN_THE_QUIZ = 200
_CHANCES = (0, 0.04, 0.1, 0.25, 1)


def next_to_guess(dataset: Dataset, reviewer: str) -> pd.Series | None:
    """In one order for everyone, with as many big chances as long shots. Those with a freeze frame come first."""
    shots = xg.scored(dataset).shots
    framed = shots[shots["shot_id"].isin(freeze_frames.framed(dataset)["shot_id"])]
    shots = framed if len(framed) else shots
    drawn = shots.sample(min(len(shots), 10 * _IN_THE_QUIZ), random_state=0)
    quiz = drawn.groupby(pd.cut(drawn["xg"], _CHANCES)).head(_IN_THE_QUIZ // 4)
    done = {entry.answer.shot_id for entry in reviews.answers_of(dataset, reviewer, Guess)}
    left = quiz[~quiz["shot_id"].isin(done)].sort_values("shot_id", key=lambda ids: ids.map(folds.digest))
    return names.with_names(dataset, left[:1]).iloc[0] if len(left) else None


def queue(dataset: Dataset, errors: bool) -> pd.DataFrame:
    """Likely tagging errors, or else the model's surprises, with `why`."""
    scored = xg.scored(dataset).shots
    if not errors:
        return names.with_names(dataset, shot_checks.surprises(scored))
    shots = dataset.table("shots").merge(scored[["shot_id", "xg", "own_xg"]], how="left")
    return names.with_names(dataset, shot_checks.likely_errors(shots, freeze_frames.keepers(dataset)))


def frame_of(dataset: Dataset, shot_id: str) -> pd.DataFrame:
    return freeze_frames.of_shot(dataset, shot_id)


def leave_out(dataset: Dataset, shot_id: str, reason: str, reviewer: str) -> None:
    changes.record(dataset.workspace, dataset.id, Excluded(shot_id, reason.strip(), stored.checked_name(reviewer)))


def put_back(dataset: Dataset, shot_id: str) -> None:
    for entry in changes.log(dataset.workspace, dataset.id):
        if isinstance(entry.change, Excluded) and entry.change.shot_id == shot_id:
            changes.set_undone(dataset.workspace, dataset.id, entry.number, True)


def left_out(dataset: Dataset) -> pd.DataFrame:
    """With `reason` and `reviewer`."""
    why = {change.shot_id: change for change in dataset.changes if isinstance(change, Excluded)}
    shots = names.with_names(dataset, dataset.table("excluded_shots"))
    return shots.assign(
        reason=[why[shot].reason for shot in shots["shot_id"]],
        reviewer=[why[shot].reviewer for shot in shots["shot_id"]],
    )
