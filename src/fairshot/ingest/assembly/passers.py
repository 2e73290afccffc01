"""Understat names the player who set up a shot, and gives no id. The whole dataset is asked who that is."""

import pandas as pd


def with_passers(
    shots: pd.DataFrame, passers: pd.DataFrame, squads: pd.DataFrame, matches: pd.DataFrame, totals: pd.DataFrame
) -> pd.DataFrame:
    """The one player of that name in the team that season or, if there is none, the only one anywhere, if ever in it.

    A row of `squads` has its season from its match or else from its player file, which is a `source` of `totals`.
    """
    if passers.empty:
        return shots
    seasons = matches[["match_id", "season"]]
    members = pd.concat([squads.merge(seasons), squads.merge(totals[["source", "player_id", "season"]])])
    members = members.drop_duplicates(["name", "team_id", "season", "player_id"])
    that_season = members.assign(alone=~members.duplicated(["name", "team_id", "season"], keep=False))
    ever = squads[squads.groupby("name")["player_id"].transform("nunique") == 1]

    asked = shots[["source", "shot_id", "match_id", "team_id"]].merge(passers, how="left").merge(seasons, how="left")
    first, second = (
        asked.join(known.drop_duplicates(key).set_index(key)["player_id"], on=key)["player_id"].set_axis(shots.index)
        for known, key in ((that_season.query("alone"), ["name", "team_id", "season"]), (ever, ["name", "team_id"]))
    )
    passer = first.fillna(second)
    # Nobody sets up their own shot, so that is a namesake whom no file lists.
    return shots.assign(assist_player_id=shots["assist_player_id"].fillna(passer.mask(passer == shots["player_id"])))
