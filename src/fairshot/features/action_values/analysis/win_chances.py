"""Win probability through a dataset's matches, and how well it foretold the later ones."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairshot.datasets import own_goals
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.season.analysis.ratings import ratings
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.methods.values import evaluation, win_probability
from fairshot.methods.values.timelines import Timelines, timelines
from fairshot.methods.values.win_probability import FORECAST, RESULTS, Rates
from fairshot.stats import folds
from fairshot.workspace.records.models import Pin

LEAST_MATCHES = 30
_JUST_AFTER_MIN = 1e-3


@dataclass(frozen=True)
class WinModel:
    rates: list[Rates]
    forecasts: dict[str, list[float]]  # by match. An earlier match that is added later would move them


@dataclass(frozen=True)
class WinChances:
    dataset: Dataset
    played: Timelines
    rates: list[Rates]  # for each fold, fitted on the others
    pin: Pin

    @property
    def quality(self) -> dict[str, float] | None:
        """On later matches, which takes dates."""
        return _on_later_matches(self.dataset).quality

    @property
    def calibration(self) -> pd.DataFrame | None:
        return _on_later_matches(self.dataset).calibration

    def through(self, match_id: str, home: bool) -> pd.DataFrame:
        """One team's `win`, `draw` and `loss` `at` each minute and on both sides of each event, then the result."""
        played = self.played
        match, events = played.matches.query("match_id == @match_id"), played.events.query("match_id == @match_id")
        if match.empty:
            raise NeedsData("Win probability needs a whole match, with each goal and its minute. Add its full file.")
        end = match["full_time"].iloc[0]
        moments = np.unique([*np.arange(0, end), *events["at"], *(events["at"] + _JUST_AFTER_MIN), end])
        states = played.states(pd.DataFrame({"match_id": match_id, "at": moments[moments <= end]}))
        rows = states.join(self.rates[folds.fold_of(match_id)].chances(states))
        whistle = dict(zip(RESULTS, (np.sign(match["margin"].iloc[0]) == [1, 0, -1]).astype(float), strict=True))
        rows = pd.concat([rows, rows[-1:].assign(**whistle, lead=match["margin"].iloc[0])], ignore_index=True)
        if home:
            return rows
        return rows.assign(win=rows["loss"], loss=rows["win"], lead=-rows["lead"], players=-rows["players"])


@dataclass(frozen=True)
class _Judged:
    quality: dict[str, float] | None = None
    calibration: pd.DataFrame | None = None


def win_chances(dataset: Dataset) -> WinChances:
    _played(dataset)  # what it lacks comes first
    return _win_chances(dataset, _pin_in_use(dataset))


@tracked
def _pin_in_use(dataset: Dataset) -> Pin:
    return MODEL.in_use(dataset)


@stored(version=1)
def _played(dataset: Dataset) -> Timelines:
    shots = pd.concat([dataset.table("shots"), dataset.table("excluded_shots")], ignore_index=True)
    matches = dataset.table("matches")
    matches = matches[~matches["match_id"].isin(own_goals.unknown_in(dataset))]
    matches = matches.merge(ratings(dataset).matches[["match_id", *FORECAST]].dropna(), "left")
    played = timelines(matches, shots, dataset.table("own_goals"), dataset.table("appearances"))
    if len(played.matches) < LEAST_MATCHES:
        raise NeedsData(
            f"Win probability is learnt from {LEAST_MATCHES} whole matches with the minute of each goal and own goal, "
            f"and the data has {len(played.matches)}. Add matches."
        )
    return played


@stored(version=2)
def _refit(dataset: Dataset, version: int) -> Pin:
    played = _played(dataset)
    fold = folds.folds((stretches := played.stretches())["match_id"])
    rates = [win_probability.fit(stretches[fold != own]) for own in range(folds.FOLDS)]
    forecasts = played.matches.set_index("match_id")[FORECAST].dropna().T.to_dict("list")
    return MODEL.add(dataset, version, WinModel(rates, forecasts), len(played.matches))


@stored(version=1)
def _on_later_matches(dataset: Dataset) -> _Judged:
    played = _played(dataset)
    later = played.matches["date"].count() >= LEAST_MATCHES and evaluation.on_later_matches(played)
    return _Judged(*later or ())


@stored(version=2)
def _win_chances(dataset: Dataset, pin: Pin) -> WinChances:
    played, fitted = _played(dataset), MODEL.load(dataset, pin)
    then = pd.DataFrame.from_dict(fitted.forecasts, "index", float, FORECAST).reindex(played.matches["match_id"])
    matches = played.matches.assign(**then.set_axis(played.matches.index).fillna(played.matches[FORECAST]))
    return WinChances(dataset, replace(played, matches=matches), fitted.rates, pin)


def _figures(dataset: Dataset, pin: Pin) -> pd.Series:
    chances = _win_chances(dataset, pin)
    states = chances.played.every(15)
    by_fold = states.groupby(folds.folds(states["match_id"]))
    return pd.concat(chances.rates[fold].chances(own)["win"] for fold, own in by_fold)


MODEL: Pinned[WinModel] = Pinned(
    "win", WinModel, "win-probability model", "matches", "values --method wpa", _refit, "a chance of winning", _figures
)
