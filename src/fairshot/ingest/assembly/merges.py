"""Ids that the analyst found to be one player's, or one team's."""

from collections.abc import Mapping

import pandas as pd

_WHO = (
    "player_id",
    "assist_player_id",
    "recipient_id",
    "replaces_id",
    "team_id",
    "opponent_id",
    "possession_team_id",
    "home_id",
    "away_id",
)


def with_merges(table: pd.DataFrame, final: Mapping[str, str]) -> pd.DataFrame:
    columns = table.columns.intersection(_WHO) if final else ()
    return table.assign(**{name: table[name].map(final).astype("str").fillna(table[name]) for name in columns})
