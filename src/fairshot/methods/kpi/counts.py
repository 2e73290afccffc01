"""Events to cells: a team's or a player's counts and exposures in one game state of one match.

Every table on the KPIs page is a sum of cells, so nothing after this looks at an event again.
"""

import pandas as pd

from fairshot import match_clock, tables
from fairshot.methods.kpi.ball_in_play import seconds_in_play
from fairshot.methods.kpi.definitions import KPIS
from fairshot.methods.kpi.spells import in_spells, spells

# Each has an `own_` and a `rival_` column: the team's and its opponent's, while the team or the player was playing.
SHARED = ("passes", "ball_minutes", "possessions", "touches", "goals")
_TOUCHES = (*tables.PASS_TYPES, *tables.SHOT_TYPES, "dribble", "take_on", "bad_touch")
_COUNTED = {key: kpi.counts for key, kpi in KPIS.items() if kpi.actions}
_PERSONAL = [*_COUNTED, "xg", "touches"]


def cells(
    matches: pd.DataFrame,
    appearances: pd.DataFrame,
    actions: pd.DataFrame,
    shots: pd.DataFrame,
    own_goals: pd.DataFrame,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The teams' cells and the players', for `matches`. `shots` carries `xg`.

    `clock_minutes` are those that passed. `minutes` share out the 90 that providers count in proportion to them.
    """
    actions = actions[~actions["type"].isin(tables.CONTEXT_TYPES)]
    goals = pd.concat([shots[shots["goal"] == 1], own_goals])[["match_id", "team_id", "elapsed_s"]]
    cut = spells(matches, appearances, goals)
    counted = actions.assign(
        **{key: counts(actions) for key, counts in _COUNTED.items()},
        touches=actions["type"].isin(_TOUCHES),
        ball_minutes=seconds_in_play(actions) / 60,
        possessions=actions["possession"].notna() & ~actions.duplicated(["match_id", "possession"]),
    )
    who_when = ["match_id", "team_id", "player_id", "elapsed_s"]
    flags = counted[[*_COUNTED, "touches", "ball_minutes", "possessions"]].astype(float)
    events = pd.concat(
        [counted[[*who_when, "possession_team_id"]].join(flags), shots[[*who_when, "xg"]], goals.assign(goals=1.0)]
    )
    events = in_spells(events, cut).dropna(subset="spell")

    by_spell = _team_spells(cut, events)
    exposures = ["clock_minutes", "xg_against", *(f"{side}_{what}" for side in ("own", "rival") for what in SHARED)]
    keys = ["match_id", "team_id", "opponent_id", "state"]
    teams = by_spell.groupby(keys, as_index=False)[[*exposures, *_PERSONAL]].sum()

    present = appearances.merge(by_spell[[*keys, "start_s", "end_s", *exposures]]).query(
        "on_s <= start_s and end_s <= off_s"
    )
    exposed = present.groupby([*keys, "player_id"])[exposures].sum()
    made = (
        events.merge(cut[["spell", *keys]], on=["spell", "match_id", "team_id"])
        .groupby([*keys, "player_id"])[_PERSONAL]
        .sum()
    )
    players = exposed.join(made, how="outer").fillna(0.0).reset_index()
    players = players.merge(appearances[["match_id", "team_id", "player_id", "position", "starter"]], how="left")
    # Someone who acts without being in a line-up played for an unknown time, not for none.
    players.loc[players["starter"].isna(), exposures] = float("nan")
    whole = matches.assign(minutes=match_clock.match_minutes(matches))
    teams["minutes"] = _shared_out(teams, whole, ["match_id"], "team_id")
    played = appearances.assign(minutes=match_clock.minutes_played(appearances, matches))
    players["minutes"] = _shared_out(players, played, ["match_id", "team_id", "player_id"], "player_id")
    unrecorded = matches.set_index("match_id")["unrecorded"].fillna("").str.split().map(set)
    for key in _COUNTED:
        # Of a family of types, such as passes, a short match can lack some.
        lacking = unrecorded.index[
            unrecorded.map(
                lambda absent, needs=KPIS[key].needs: (
                    needs <= absent or (len(needs) <= 2 and "cross" not in needs and bool(needs & absent))
                )
            )
        ]
        for table in (teams, players):
            table.loc[table["match_id"].isin(lacking), key] = float("nan")
    return teams, players.assign(
        role=players["starter"].map({True: "Starter", False: "Substitute"}).astype("str")
    ).drop(columns="starter")


def _shared_out(cells: pd.DataFrame, played: pd.DataFrame, keys: list[str], who: str) -> pd.Series:
    own = cells.groupby(["match_id", who])["clock_minutes"]
    share = (cells["clock_minutes"] / own.transform("sum")).fillna(1 / own.transform("size"))
    return share * cells[keys].join(played.set_index(keys)["minutes"], on=keys)["minutes"]


def _team_spells(cut: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    acted = events.groupby(["spell", "team_id"])[[*_PERSONAL, "goals"]].sum()
    held = events.groupby(["spell", "possession_team_id"])[["ball_minutes", "possessions"]].sum()
    sums = acted.join(held.rename_axis(["spell", "team_id"]), how="outer")
    own, rival = (
        cut[["spell", side]].join(sums, on=["spell", side])[sums.columns].fillna(0.0)
        for side in ("team_id", "opponent_id")
    )
    shared = [own[list(SHARED)].add_prefix("own_"), rival[list(SHARED)].add_prefix("rival_")]
    return cut.join([own[_PERSONAL], *shared]).assign(
        clock_minutes=(cut["end_s"] - cut["start_s"]) / 60, xg_against=rival["xg"]
    )
