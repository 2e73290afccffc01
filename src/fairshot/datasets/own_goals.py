"""Which matches' goals are only those of their shots."""

import pandas as pd

from fairshot.datasets.dataset import Dataset


def unknown_in(dataset: Dataset) -> pd.Series:
    """The ids of the matches with neither a score sheet nor all events, from files that list no own goal at all."""
    matches, copies, recorded = (
        dataset.table("matches"),
        dataset.table("copies").query("kept"),
        dataset.fully_recorded(),
    )
    # An own goal is a bad touch, which events that were filtered by type can lack.
    unfiltered = recorded.loc[~recorded["unrecorded"].fillna("").str.contains("bad_touch"), "match_id"]
    lists_them = (
        copies["match_id"].isin(dataset.table("own_goals")["match_id"]).groupby(copies["source"]).transform("any")
    )
    ids = matches.loc[matches["home_score"].isna(), "match_id"]
    return ids[~ids.isin(unfiltered) & ~ids.isin(copies.loc[lists_them, "match_id"])]
