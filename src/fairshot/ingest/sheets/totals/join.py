"""Several tables of totals, joined on team (or player) and season."""

import os

import pandas as pd

from fairshot import tables
from fairshot.ingest.sheets.totals.table import IDENTITY

_ROUNDING = 0.005  # two sources' figures that differ by less than this share are one figure


def join_totals(totals: pd.DataFrame, file_names: pd.Series) -> pd.DataFrame:
    """One value per row and column, from long rows that come best file first.

    Files with the same columns are versions or continuations of one table, so the best one wins. Two different
    tables can use one heading for different things, so where they disagree both columns are kept.
    """
    totals = totals.fillna({"season": tables.UNKNOWN_SEASON}).assign(file=totals["source"].map(file_names))
    _name_match_logs(totals)
    # A table without a competition column joins the others wherever they leave no doubt.
    for column in ("competition", "named_competition"):
        totals["competition"] = totals["competition"].fillna(totals[column])
        stated = totals.groupby(["level", "who", "season", "match"])["competition"]
        totals["competition"] = totals["competition"].fillna(
            stated.transform("first").where(stated.transform("nunique") == 1)
        )
    totals = totals.fillna({"competition": tables.UNKNOWN_COMPETITION})
    described = ["name", "team", "opponent", "venue", "position"]
    totals[described] = totals.groupby(IDENTITY)[described].transform("first")

    cell = [*IDENTITY, "column"]
    totals = totals.sort_values("value", key=pd.isna, kind="stable").drop_duplicates([*cell, "layout"])
    values = totals.groupby(cell)["value"]
    clash = values.transform("max") - values.transform("min") > _ROUNDING * totals["value"].abs()
    disputed = clash.groupby([totals["level"], totals["column"], totals["layout"]]).transform("any")
    named_after = totals.sort_values("file").groupby("layout")["file"].transform("first")
    totals["column"] = totals["column"].mask(disputed, totals["column"] + " [" + named_after + "]")
    return totals.drop_duplicates(cell)


def _name_match_logs(totals: pd.DataFrame) -> None:
    """A match log names its team only in its file's name. Logs that share a day and opponent are one team's."""
    logs = totals[totals["named_by_file"].astype(bool)]
    first = logs.groupby("match")["who"].transform("min").groupby(logs["who"]).transform("min")
    for who, same in logs.groupby(first):
        name = os.path.commonprefix(list(same["name"].unique())).strip(" -_") or same["name"].min()  # noqa: RUF071
        totals.loc[same.index, ["who", "name", "team"]] = who, name, name
        if len(seasons := set(same["season"]) - {tables.UNKNOWN_SEASON}) == 1:
            totals.loc[same.index, "season"] = seasons.pop()
