"""Reference models: xG from other data, for datasets too small to train their own.

They are cross-fitted like any other, so even a match that went into one is scored by a part that never saw it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import resources

import pandas as pd

from fairshot import tables
from fairshot.errors import NeedsData
from fairshot.methods.xg import stored_format
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit, can_train, cross_fit
from fairshot.methods.xg.features import FROM_FRAMES, TERMS, has_frame

WITH_FRAMES, WITHOUT_FRAMES = KINDS = ("with_freeze_frames", "without_freeze_frames")
POST_SHOT = "post_shot"
# The data behind those that come with Fairshot. Only the default's terms allow a club to use it.
DEFAULT = "wyscout"
SOURCES = {DEFAULT: (WITHOUT_FRAMES, POST_SHOT), "statsbomb": (WITH_FRAMES, POST_SHOT), "understat": (WITHOUT_FRAMES,)}
# What exports of shots have, and providers mean alike. Features that only some have distort the rest where they lack.
_PORTABLE = (
    *("distance_m", "angle_deg", "off_centre_deg", "body_part", "inside_foot", "situation", "assist"),
    *("technique", "first_time", "under_pressure", *FROM_FRAMES),
)
# Wyscout records a tenth fewer shots than the others, and from further out, so a shot of theirs is worth less.
_ELSEWHERE = {"wyscout": -0.3}


@dataclass(frozen=True)
class Reference:
    trained_on: str
    credit: str
    model: CrossFit
    provider: str = ""
    elsewhere: float = 0.0  # added to the log-odds of other providers' shots

    def model_for(self, provider: str) -> CrossFit:
        if provider == self.provider or not self.elsewhere:
            return self.model
        *without_fold, of_all = (
            replace(it, smooth=replace(it.smooth, intercept=it.smooth.intercept + self.elsewhere))
            for it in self.model.models
        )
        return replace(self.model, without_fold=tuple(without_fold), of_all=of_all)

    @property
    def described(self) -> str:
        return f"{self.trained_on}. {self.credit}".strip()

    def to_json(self) -> bytes:
        return stored_format.encode(self) + b"\n"

    @staticmethod
    def from_json(content: bytes) -> "Reference":
        return stored_format.decode(content, Reference)


def shipped(kinds: Sequence[str] = KINDS, chosen: Sequence[str] = ()) -> dict[str, Reference]:
    """From the `chosen` sources where they have one, and otherwise the default's, which has none with frames."""
    source_of = {kind: source for source in (DEFAULT, *chosen) for kind in SOURCES[source] if kind in kinds}
    folder = resources.files("fairshot.methods.xg") / "reference_models"
    return {kind: Reference.from_json((folder / it / f"{kind}.json").read_bytes()) for kind, it in source_of.items()}


def fit_reference(kind: str, shots: pd.DataFrame, features: pd.DataFrame, trained_on: str, credit: str) -> Reference:
    """The smooth part alone, which travels to other leagues best and stays small."""
    if kind == WITH_FRAMES:
        shots, features = shots[has_frame(features)], features[has_frame(features)]
    if not can_train(shots):
        raise NeedsData(f"A reference model needs {ENOUGH_SHOTS:,} shots from many matches; there are {len(shots):,}.")
    terms = [term for term in TERMS if all(factor.feature in _PORTABLE for factor in term)]
    fitted, provider = cross_fit(shots, features, trees=False, terms=terms), tables.main_provider(shots)
    return Reference(trained_on, credit, fitted, provider, _ELSEWHERE.get(provider, 0.0))
