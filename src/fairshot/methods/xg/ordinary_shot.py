"""An ordinary shot that can be put anywhere on the pitch, and the bounds on its xG over a patch of grass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot import pitch
from fairshot.methods.xg.features import with_levels
from fairshot.stats.fitting import tree_bounds
from fairshot.stats.fitting.boosted import Boosted, dummies

Floats = NDArray[np.float64]

_BY_PLACE = ("distance_m", "angle_deg", "off_centre_deg", "open_angle_deg", "keeper_to_ball_m")
_PLAIN = {"body_part": "foot", "situation": "open_play", "technique": "normal", "lead_up": "none"}
_HALF_GOAL_M = pitch.GOAL_WIDTH_M / 2


@dataclass(frozen=True)
class OrdinaryShot:
    """Kicked in open play, with every other feature at its usual value. The same share of the goal is always open."""

    model: Boosted
    usual: dict[str, Any]
    open_share: float

    @staticmethod
    def among(features: pd.DataFrame, model: Boosted) -> "OrdinaryShot":
        usual: dict[str, Any] = {}
        for name, column in features.items():
            known = column.dropna()
            if len(known) < len(column) / 2:
                usual[name] = np.nan
            else:
                usual[name] = (
                    float(known.quantile(0.5, "nearest"))
                    if column.dtype.kind == "f"
                    else _PLAIN.get(name, known.mode().iloc[0])
                )
        shares = (features["open_angle_deg"] / features["angle_deg"]).where(features["angle_deg"] > 0)
        return OrdinaryShot(model, usual, float(shares.median()) if pd.notna(usual["open_angle_deg"]) else np.nan)

    def at(self, x: Floats, y: Floats) -> pd.DataFrame:
        off_centre = np.abs(pitch.bearing(x, y, pitch.LENGTH_M, pitch.CENTRE_Y))
        return self._features(pitch.distance_to_goal_m(x, y), pitch.goal_angle(x, y), off_centre)

    def log_odds(self, x: Floats, y: Floats) -> Floats:
        return self.model.log_odds(self.at(x, y))

    @property
    def provable(self) -> bool:
        return self.model.trees is not None and self.model.recalibration is None and tree_bounds.available()

    def bounds(self, depth_m: Floats, aside_m: Floats) -> tuple[Floats, Floats]:
        """The lowest and the highest log-odds in each rectangle, given as rows of (nearest, farthest).

        The smooth part is bounded term by term, and the trees by Veritas.
        """
        (near, far), (inner, outer) = depth_m.T, aside_m.T

        def angle(depth: Floats, aside: Floats) -> Floats:
            return pitch.goal_angle(pitch.LENGTH_M - depth, pitch.CENTRE_Y + aside)

        # The places that see the goal under at least some angle form a disc, so the least angle is at a corner.
        narrowest = np.minimum(angle(near, outer), angle(far, outer))
        widest = angle(np.clip(np.sqrt(np.maximum(inner**2 - _HALF_GOAL_M**2, 0)), near, far), inner)
        low = self._features(np.hypot(near, inner), narrowest, np.arctan2(inner, far))
        high = self._features(np.hypot(far, outer), widest, np.arctan2(outer, near))
        free = [name for name in _BY_PLACE if low[name].notna().all()]
        ranges = zip(low[free].to_numpy().tolist(), high[free].to_numpy().tolist(), strict=True)
        trees = np.array(
            [self._ensemble.extremes(dict(zip(free, zip(*ends, strict=True), strict=True))) for ends in ranges]
        )
        least, most = self.model.smooth.bounds(low, high)
        return least + trees[:, 0], most + trees[:, 1]

    @cached_property
    def _ensemble(self) -> tree_bounds.Ensemble:
        row = dummies(self.at(np.array([90.0]), np.array([30.0]))).iloc[0]
        return tree_bounds.Ensemble(
            str(self.model.trees),
            {name: value for name, value in row.items() if name not in _BY_PLACE or pd.isna(value)},
        )

    def _features(self, distance_m: Floats, angle: Floats, off_centre: Floats) -> pd.DataFrame:
        keeper_m = np.maximum(distance_m - self.usual["keeper_to_goal_m"], 0.5)
        by_place = (
            distance_m,
            np.degrees(angle),
            np.degrees(off_centre),
            self.open_share * np.degrees(angle),
            keeper_m,
        )
        return with_levels(pd.DataFrame(self.usual | dict(zip(_BY_PLACE, by_place, strict=True))))
