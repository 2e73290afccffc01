"""Reference models: xG from other data, for datasets too small to train their own.

They are cross-fitted like any other, so even a match that went into one is scored by a part that never saw it.
"""

from dataclasses import dataclass
from importlib import resources

import pandas as pd

from fairshot.errors import NeedsData
from fairshot.methods.xg import stored_format
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit, can_train, cross_fit
from fairshot.methods.xg.features import has_frame

WITH_FRAMES, WITHOUT_FRAMES = KINDS = ("with_freeze_frames", "without_freeze_frames")


@dataclass(frozen=True)
class Reference:
    trained_on: str
    credit: str
    model: CrossFit

    def to_json(self) -> bytes:
        return stored_format.encode(self) + b"\n"

    @staticmethod
    def from_json(content: bytes) -> "Reference":
        return stored_format.decode(content, Reference)


def shipped(kind: str) -> Reference:
    return Reference.from_json(
        (resources.files("fairshot.methods.xg") / "reference_models" / f"{kind}.json").read_bytes()
    )


def fit_reference(kind: str, shots: pd.DataFrame, features: pd.DataFrame, trained_on: str, credit: str) -> Reference:
    """The smooth part alone, which travels to other leagues best and stays small."""
    if kind == WITH_FRAMES:
        shots, features = shots[has_frame(features)], features[has_frame(features)]
    if not can_train(shots):
        raise NeedsData(f"A reference model needs {ENOUGH_SHOTS:,} shots from many matches; there are {len(shots):,}.")
    return Reference(trained_on, credit, cross_fit(shots, features, trees=False))
