"""An own sheet's ids come from what its rows say. When a change gives them other ids, the analyst's edits follow."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.workspace.records import changes

_SAME_SHOT = ["team_id", "player_id", "minute", "x", "y", "goal"]
_SAME_ROW = ["sha256", "file", "row"]


def has_edits(dataset: Dataset) -> bool:
    return bool(changes.excluded(dataset.changes) or changes.labels(dataset.changes))


def of_repeated_shots(before: Dataset, after: Dataset) -> dict[str, str]:
    """For a sheet that replaces another: a shot follows its unchanged twin, and a match follows its shots."""
    then, now = (dataset.table("origins") for dataset in (before, after))
    then, now = then[~then["shot_id"].isin(now["shot_id"])], now[~now["shot_id"].isin(then["shot_id"])]
    then, now = (rows.assign(nth=rows.groupby(_SAME_SHOT, dropna=False).cumcount()) for rows in (then, now))
    return _of_edits(before, then.merge(now, on=[*_SAME_SHOT, "nth"], suffixes=("", "_now")))


def of_reread_rows(before: Dataset, after: Dataset) -> tuple[dict[str, str], dict[str, str]]:
    """For a sheet that is read in another way: the shots and matches, and then the players and teams."""
    then, now = (dataset.table("origins") for dataset in (before, after))
    rows = then.merge(now, on=_SAME_ROW, suffixes=("", "_now"))
    people: dict[str, str] = {}
    for column in ("player_id", "team_id"):
        gone = rows[~rows[column].isin(now[column])].dropna(subset=[column, f"{column}_now"])
        # An id that has become several was not one person's.
        gone = gone[gone.groupby(column)[f"{column}_now"].transform("nunique") == 1]
        people |= dict(zip(gone[column], gone[f"{column}_now"], strict=True))
    return _of_edits(before, rows), people


def _of_edits(before: Dataset, pairs: pd.DataFrame) -> dict[str, str]:
    edited = {*changes.excluded(before.changes), *changes.labels(before.changes)}
    return {
        old: new
        for column in ("shot_id", "match_id")
        for old, new in pairs.value_counts([column, f"{column}_now"], ascending=True).index
        if old in edited and old != new
    }
