"""Wyscout's lists joined with its events: line-ups become appearances, and score sheets settle doubtful goals.

The lists may be uploaded before the events or after them, so this waits until a dataset is assembled.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.ingest.assembly.duplicates import from_kept

Tables = Mapping[str, pd.DataFrame]


def joined(result: Tables, read: Tables, kept: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`appearances`, `matches`, `players` and `shots` anew, and what the lists do to the actions.

    `overruled` has the `result` of those that a score sheet has changed, and `listed_actions` the substitutions.

    `result` has the assembled matches, appearances, shots and own goals, and `read` the readers' rows, best first.
    """
    verdicts = _verdicts(from_kept(read["doubtful_goals"], kept), result)
    shots = result["shots"].copy()
    for verdict in verdicts.itertuples():
        shots.loc[shots["shot_id"] == verdict.shot_id, ["goal", "outcome"]] = [int(verdict.goal), verdict.outcome]
    overruled = {"action_id": verdicts["shot_id"], "result": np.where(verdicts["goal"], "success", "fail")}
    appearances, spells = result["appearances"], _spells(result, read, kept)
    changes = tables.SCHEMAS["actions"].empty_table().to_pandas()
    matches = result["matches"]
    if spells is not None:
        appearances = pd.concat(
            [appearances, spells[appearances.columns.intersection(spells.columns)]], ignore_index=True
        )
        changes = _substitutions(spells[~spells["starter"]], matches)
        added = matches["match_id"].map(changes["match_id"].value_counts()).fillna(0)
        unrecorded = matches["unrecorded"].str.replace(r" ?\bsubstitution\b", "", regex=True)
        matches = matches.assign(
            actions=matches["actions"] + added,
            context_actions=matches["context_actions"] + added,
            unrecorded=unrecorded.where(matches["match_id"].isin(spells["match_id"]), matches["unrecorded"]),
        )
    unseen = appearances.loc[~appearances["player_id"].isin(read["players"]["player_id"]), ["player_id"]]
    return {
        "appearances": appearances,
        "matches": matches,
        "listed_actions": changes,
        # A late substitute may have no event, and gets a name from the list of players.
        "players": pd.concat([read["players"], unseen.drop_duplicates()], ignore_index=True),
        "shots": shots,
        "overruled": pd.DataFrame(overruled, dtype="str"),
    }


def with_listed(actions: pd.DataFrame, listed: pd.DataFrame) -> pd.DataFrame:
    """Some matches' actions, with their `listed_actions` among them."""
    if listed.empty or (listed := listed[listed["match_id"].isin(actions["match_id"].unique())]).empty:
        return actions
    both = pd.concat([listed[listed.columns.intersection(actions.columns)], actions], ignore_index=True)
    match = pd.factorize(both["match_id"])[0]
    rows = np.lexsort((both["order"], both["elapsed_s"], both["period"], match))
    both = both.iloc[rows].reset_index(drop=True)
    return both.assign(order=both.groupby(match[rows]).cumcount())


def _spells(result: Tables, read: Tables, kept: pd.DataFrame) -> pd.DataFrame | None:
    listed, timed = read["team_sheets"], result["appearances"]
    if listed.empty:
        return None
    listed = listed[listed["source"] == listed.groupby("match_id")["source"].transform("first")]
    listed = listed[~listed["match_id"].isin(timed["match_id"])].drop_duplicates(["match_id", "player_id"])
    matches = result["matches"][["match_id", "home_id", "away_id", "length_s"]]
    spells = listed.merge(matches).query("team_id == home_id or team_id == away_id").reset_index(drop=True)
    if spells.empty:
        return None
    periods = from_kept(read["periods"], kept).sort_values(["match_id", "period"])
    periods["start_s"] = periods.groupby("match_id")["length_s"].cumsum() - periods["length_s"]
    on_s, off_s, red_s = (_elapsed_s(spells, f"{what}_minute", periods) for what in ("on", "off", "red"))
    # A card's event has its second, and tells first-half stoppage time from the second half.
    cards = from_kept(read["sendings_off"], kept).groupby(["match_id", "player_id"])["elapsed_s"].min()
    red_s = spells.join(cards, on=["match_id", "player_id"])["elapsed_s"].fillna(red_s)
    on_s, off_s = on_s.fillna(0.0), off_s.fillna(np.inf)
    sent_off = (on_s <= red_s) & (red_s < off_s)  # a card on the bench costs nothing
    roles = read["roles"].dropna().drop_duplicates("player_id").set_index("player_id")["position"]
    return spells.assign(
        position=spells["player_id"].map(roles).astype("str"),
        starter=spells["on_minute"].isna(),
        on_s=on_s,
        off_s=off_s.mask(sent_off, red_s).clip(on_s, spells["length_s"]),
        sent_off=sent_off,
    )


def _substitutions(newcomers: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    rows = newcomers.merge(matches[["match_id", *tables.KICK_OFFS.values()]])
    kick_offs = rows[list(tables.KICK_OFFS.values())]
    begun = kick_offs.le(rows["on_s"], axis=0) & kick_offs.lt(rows["length_s"], axis=0)
    changes = rows[["match_id", "team_id"]].assign(
        action_id=rows["match_id"] + "-" + tables.without_provider(rows["player_id"]) + "-on",
        period=1 + begun.sum(axis=1),
        elapsed_s=rows["on_s"],
        player_id=rows["replaces_id"],
        recipient_id=rows["player_id"],
    )
    return tables.conform("actions", changes.assign(order=0, type="substitution", tags=""))


def _elapsed_s(spells: pd.DataFrame, column: str, periods: pd.DataFrame) -> pd.Series:
    """The middle of a minute as people count them. The 46th, the 91st and the 106th stand for the interval before.

    A minute is in the last period to have begun by then, so the 93rd is stoppage time unless there was extra time.
    """
    within = spells[["match_id", column]].dropna().reset_index().merge(periods)
    within["nth"] = within[column] - within["period"].map(tables.KICK_OFF_MINUTE)
    within = within[(within["nth"] >= 1) | (within["period"] == 1)].sort_values("period").groupby("index").last()
    period_s = (60 * within["nth"] - 30).mask(within["nth"] <= 1, 0).clip(upper=within["length_s"])
    return (within["start_s"] + period_s).reindex(spells.index).astype(float)


def _verdicts(doubtful: pd.DataFrame, result: Tables) -> pd.DataFrame:
    """The doubtful goals that a score sheet overrules, with whether each is a `goal` and its `outcome`.

    A team's likeliest are goals, as many as make up its score. If no number of them would, the events stand.
    """
    shots, team = result["shots"], ["match_id", "team_id"]
    if doubtful.empty:
        return doubtful.assign(goal=False)
    doubtful = doubtful[["shot_id", "signs", "outcome"]].merge(shots[["shot_id", *team, "goal"]])
    sure = shots[(shots["goal"] == 1) & ~shots["shot_id"].isin(doubtful["shot_id"])]
    counted = pd.concat([sure[team], result["own_goals"][team]]).value_counts()
    doubtful = doubtful.join(counted, on=team).merge(result["matches"], on="match_id")
    doubtful = doubtful.sort_values(["signs", "shot_id"], ascending=[False, True])
    score = doubtful["home_score"].where(doubtful["team_id"] == doubtful["home_id"], doubtful["away_score"])
    lacking, alike = score - doubtful["count"].fillna(0), doubtful.groupby(team)["shot_id"]
    goal = alike.cumcount() < lacking
    changed = lacking.between(0, alike.transform("size")) & (goal != (doubtful["goal"] == 1))
    return doubtful.assign(goal=goal, outcome=doubtful["outcome"].mask(goal, "goal"))[changed]
