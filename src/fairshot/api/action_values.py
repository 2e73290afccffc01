"""xT and VAEP on data frames of actions. A match is always rated by a model that did not learn from it."""

from typing import Self, TypeAlias

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.action_values.analysis.action_values import METHODS
from fairshot.methods.values import states, stream, threat, vaep

Actions: TypeAlias = pd.DataFrame | Dataset
_MOST_MISSING = 5  # of a match's actions: the shots that an analyst has excluded as errors leave gaps


class ExpectedThreat:
    """Singh's expected threat. `fit` and `rate` take a dataset, or its `actions` for any choice of whole matches."""

    surface: pd.DataFrame
    """xT at each zone's centre, from all the matches: a row for each y and a column for each x, in metres."""

    def fit(self, actions: Actions) -> Self:
        plays = threat.open_play(_enough(_stream(_frame(actions)), "xt"))
        self._surfaces, self.surface = threat.by_fold(plays), threat.fit(plays, threat.grid_for(plays)).table()
        return self

    def rate(self, actions: Actions) -> pd.Series:
        """xT(end) - xT(start) of each completed pass and carry in open play. Other actions have no value."""
        _require_fitted(self, "_surfaces")
        rows = _stream(frame := _frame(actions))
        return _as_given(threat.rate(rows, self._surfaces), rows, frame)["value"].rename("xt_value")


class VAEP:
    """Decroos et al.'s VAEP. `fit` and `rate` take a dataset, or its `actions` for any choice of whole matches."""

    def fit(self, actions: Actions) -> Self:
        rows = _enough(_stream(_frame(actions)), "vaep")
        self._models = dict(vaep.by_fold(rows, states.features(rows)))
        return self

    def rate(self, actions: Actions) -> pd.DataFrame:
        """`offensive_value`, `defensive_value`, and their sum `vaep_value`, for each on-ball action.

        Penalties have a value here, though the app leaves them out of players' sums.
        """
        _require_fitted(self, "_models")
        rows = _stream(frame := _frame(actions))
        rated = _as_given(vaep.rate(rows, states.features(rows), self._models.items()), rows, frame)
        parts = {"offensive": rated["scores_change"], "defensive": -rated["concedes_change"], "vaep": rated["value"]}
        return pd.DataFrame(parts).add_suffix("_value")


def _frame(actions: Actions) -> pd.DataFrame:
    if isinstance(actions, Dataset):
        return actions.actions
    frame = actions
    if lacking := [name for name in stream.READS if name not in frame]:
        raise FairshotError(
            f"The actions have no {lacking[0]}. Give a dataset's actions; from_spadl and from_kloppy make a dataset."
        )
    for name in ("x", "y", "end_x", "end_y"):
        size = pitch.LENGTH_M if name.endswith("x") else pitch.WIDTH_M
        for wrong in frame.loc[(frame[name] < 0) | (frame[name] > size), name]:
            raise FairshotError(f"{name} must be in metres, from 0 to {size:g}, not {wrong}.")
    _require_whole(frame)
    return frame


def _require_whole(frame: pd.DataFrame) -> None:
    """A value rests on the actions around it. Fitted on completed passes alone, every zone would be worth a goal."""
    for match, order in frame.groupby("match_id", observed=True)["order"]:
        if order.duplicated().any():
            raise FairshotError(f"Match {match} has actions that are given twice.")
        if len(order) < (least := order.max() + 1) - _MOST_MISSING:
            raise FairshotError(
                f"Match {match} has only {len(order):,} of its {least:,.0f} or more actions. "
                "Give all the actions of whole matches, and filter the values afterwards."
            )


def _stream(frame: pd.DataFrame) -> pd.DataFrame:
    """A match's fold follows from its id with its provider's name, as in the app."""
    match = frame["match_id"].astype("str")
    if "provider" in frame:
        match = frame["provider"] + ":" + tables.without_provider(match)
    rows = stream.on_ball(frame[list(stream.READS)].assign(match_id=match.array, given=np.arange(len(frame))))
    if rows.empty:
        raise NeedsData("No match there has its passes and where they went. Give all the actions of whole matches.")
    return stream.in_order(rows)


def _enough(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    method, matches, goals = METHODS[key], rows["match_id"].nunique(), rows["goal"].abs().sum()
    if matches < method.least_matches or goals < method.least_goals:
        raise NeedsData(
            f"{method.label} takes {method.least_matches} whole matches and {method.least_goals} goals to learn from, "
            f"and there are {matches} and {goals}."
        )
    return rows


def _require_fitted(model: object, part: str) -> None:
    if not hasattr(model, part):
        raise FairshotError(f"Call {type(model).__name__}.fit before rate.")


def _as_given(rated: pd.DataFrame, rows: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    return rated.set_axis(rows["given"].to_numpy()).reindex(range(len(frame))).set_axis(frame.index)
