"""Matches cut into spells, in each of which the score and the 22 players stay the same."""

import numpy as np
import pandas as pd

STATES = ("Trailing", "Level", "Leading")


def spells(matches: pd.DataFrame, appearances: pd.DataFrame, goals: pd.DataFrame) -> pd.DataFrame:
    """Two rows per `spell`, one for each team, with `start_s`, `end_s` and the team's game `state`.

    `goals` has `match_id`, `elapsed_s` and the `team_id` that was given the goal.
    """
    moments = [(matches, "length_s"), (appearances, "on_s"), (appearances, "off_s"), (goals, "elapsed_s")]
    cuts = pd.concat(
        [pd.DataFrame({"match_id": table["match_id"], "end_s": table[column]}) for table, column in moments]
    )
    cuts = cuts[cuts["end_s"] > 0].drop_duplicates().merge(matches[["match_id", "home_id", "away_id"]])
    cuts = cuts.sort_values(["match_id", "end_s"], ignore_index=True).rename_axis("spell").reset_index()
    cuts["start_s"] = cuts.groupby("match_id")["end_s"].shift(fill_value=0.0)

    scored = cuts.merge(goals[["match_id", "team_id", "elapsed_s"]]).query("elapsed_s <= start_s")
    margin = (2 * (scored["team_id"] == scored["home_id"]) - 1).groupby(scored["spell"]).sum()
    home_ahead = np.sign(margin.reindex(cuts["spell"], fill_value=0).to_numpy(dtype=int))
    sides = [
        cuts.assign(team_id=cuts[own], opponent_id=cuts[other], state=np.array(STATES)[1 + sign * home_ahead])
        for own, other, sign in (("home_id", "away_id", 1), ("away_id", "home_id", -1))
    ]
    return pd.concat(sides, ignore_index=True).drop(columns=["home_id", "away_id"])


def in_spells(events: pd.DataFrame, cut: pd.DataFrame) -> pd.DataFrame:
    """Events with their `spell`. A goal, or the foul for a red card, belongs to the spell that it ends."""
    ends = cut.drop_duplicates("spell")[["match_id", "end_s", "spell"]].sort_values("end_s")
    ordered = events.sort_values("elapsed_s", kind="stable")
    return pd.merge_asof(ordered, ends, left_on="elapsed_s", right_on="end_s", by="match_id", direction="forward")
