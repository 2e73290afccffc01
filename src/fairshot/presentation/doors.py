"""From a count of shots to the question that finds exactly those shots."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.presentation.view import Column
from fairshot.questions import Question, Step, these

_FIELDS = {"player_id": "player", "team_id": "team", "opponent_id": "opponent"}
_COUNTING_SHOTS = ("shots", "xg", "goals")


def of_shots(dataset: Dataset, shots: pd.DataFrame, title: str, goals_only: bool = False) -> Question | None:
    """Of non-penalty shots. It names their player or team and their seasons, and then the exceptions to that."""
    counted = shots.loc[shots["goal"] == 1, "shot_id"] if goals_only else shots["shot_id"]
    if counted.empty:
        return None
    every = dataset.table("shots", ["shot_id", "match_id", "situation", "goal", *_FIELDS])
    own = every[every["shot_id"].isin(shots["shot_id"])]
    whose = next((column for column in _FIELDS if own[column].notna().all() and own[column].nunique() == 1), None)
    if whose is None:
        return these(title, counted)
    who, matches = {_FIELDS[whose]: own[whose].iloc[0]}, dataset.table("matches")
    seasons = matches.loc[matches["match_id"].isin(own["match_id"]), ["competition", "season"]]
    scope = {column: tuple(sorted(set(values))) for column, values in seasons.items()}
    matches = matches[matches[list(scope)].isin(scope).all(axis=1)]
    every = every[(every[whose] == own[whose].iloc[0]) & every["match_id"].isin(matches["match_id"])]
    every = every[(every["situation"] != "penalty") & ((every["goal"] == 1) | (not goals_only))]
    others = every.loc[~every["shot_id"].isin(counted), "shot_id"]
    if len(others) > len(counted) / 2:
        return Question((Step(ids=tuple(counted), **who),), title)
    step = Step(type=("shot", "shot_freekick"), result=("success",) * goals_only, without_ids=tuple(others), **who)
    return Question((step,), title, competitions=scope["competition"], seasons=scope["season"])


def to_shots(
    columns: Sequence[Column], dataset: Dataset, shots_of: Callable[[pd.Series], pd.DataFrame], which: str = ""
) -> list[Column]:
    """With doors on `shots`, `xg` and `goals`. `shots_of` gives those of a row, and `which` says more about them."""

    def opened(column: Column) -> Column:
        goals = column.key == "goals"
        title = f"Non-penalty {'goals' if goals else 'shots'} {which}".strip()
        return replace(column, door=lambda row: of_shots(dataset, shots_of(row), title, goals))

    return [opened(column) if column.key in _COUNTING_SHOTS else column for column in columns]


def by(shots: pd.DataFrame, column: str, id_column: str = "") -> Callable[[pd.Series], pd.DataFrame]:
    """For `to_shots`: those whose `column` has the row's id."""
    return lambda row: shots[shots[column] == row[id_column or column]]
