"""Who is likely to start a team's next match, and where.

`played` is as from `players.positions`, oldest match first, with each appearance's `share` of its match.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from fairshot.formations import KEEPER, PLACES

RECENT = 10  # matches, without one of which a player is taken to be gone
LEAST_LINE_UPS = 60  # to learn from
SIGNS = ("started", "last", "before", "lately", "missed", "came_on", "sent_off", "in_goal")
_HALF_LIFE = 3
_OUT_OF_PLACE_M, _OUT_OF_PLACE = 30, 0.3  # standing this far from any place that they have had costs this much chance


def signs(played: pd.DataFrame) -> pd.DataFrame:
    """For each player in the running for each of their team's matches, `SIGNS` from the earlier ones alone.

    `starts` is what then happened. The rows of the match to come have neither that nor a `match_id`.
    """
    tables = []
    for team_id, own in played.groupby("team_id", sort=False):
        (match, match_ids), (player, player_ids) = pd.factorize(own["match_id"]), pd.factorize(own["player_id"])
        share, started, sent_off, in_goal = grid = np.zeros((4, len(match_ids), len(player_ids)))
        grid[:, match, player] = np.c_[own[["share", "starter", "sent_off"]].fillna(0), own["position"] == KEEPER].T
        lately = pd.DataFrame(share).ewm(halflife=_HALF_LIFE).mean().to_numpy()
        before = np.vstack([share[:1], share[:-1]])
        values = (started, share, before, lately, lately * (share == 0), (share > 0) > started, sent_off, in_goal)
        at, who = np.nonzero(pd.DataFrame(share).rolling(RECENT, 1).max().to_numpy())
        then = {
            "team_id": team_id,
            "match_id": pd.array([*match_ids[1:], None], "str")[at],
            "player_id": player_ids[who],
            "starts": np.vstack([started[1:], np.full(len(player_ids), np.nan)])[at, who],
        }
        tables.append(
            pd.DataFrame(then | {name: it[at, who].astype(float) for name, it in zip(SIGNS, values, strict=True)})
        )
    return pd.concat(tables, ignore_index=True)


def learned(rows: pd.DataFrame) -> list[float]:
    """A logistic regression's intercept and weights, or none if there are too few line-ups."""
    rows = rows.dropna(subset="starts")
    if rows.groupby(["match_id", "team_id"]).ngroups < LEAST_LINE_UPS or rows["starts"].nunique() < 2:
        return []
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=10, solver="newton-cholesky").fit(rows[list(SIGNS)].to_numpy(), rows["starts"])
    return [*model.intercept_.tolist(), *model.coef_[0].tolist()]


def chances(rows: pd.DataFrame, weights: Sequence[float]) -> pd.Series:
    """Of starting. Without weights it is only an order: by the last match and by minutes lately, unless sent off."""
    if not weights:
        return (rows["started"] + rows["last"] + 2 * rows["lately"]) / 4 * (1 - rows["sent_off"])
    return pd.Series(expit(weights[0] + rows[list(SIGNS)].to_numpy() @ weights[1:]), rows.index)


def eleven(own: pd.DataFrame, chance: pd.Series) -> tuple[str, pd.DataFrame]:
    """The formation that one team has used most of late, and by player the `position` and `chance` that fill it best.

    `own` is the team's rows of `played`, and `chance` is by player. Without a known shape both are empty.
    """
    from scipy.optimize import linear_sum_assignment

    match = pd.factorize(own["match_id"])[0]
    own = own.assign(weight=0.5 ** ((match.max() - match) / _HALF_LIFE))[own["position"].notna()]
    shapes = own[own["starter"] & own["formation"].notna()]
    if shapes.empty:
        return "", pd.DataFrame(columns=["position", "chance"])
    formation = shapes.groupby("formation")["weight"].sum().idxmax()
    shapes = shapes[shapes["formation"] == formation]
    slots = shapes.loc[shapes["match_id"] == shapes["match_id"].iloc[-1], "position"].to_numpy(object)
    had = own[own["player_id"].isin(chance.index)]
    player, player_ids = pd.factorize(had["player_id"])
    gaps, weight = _apart_m(had["position"].to_numpy(object), slots), (had["weight"] * had["share"]).to_numpy()[:, None]
    gaps += _OUT_OF_PLACE_M * np.outer(had["line"] != "Defender", [slot.endswith("CB") for slot in slots])
    nearest, usual = np.full((len(player_ids), len(slots)), np.inf), np.zeros((len(player_ids), len(slots)))
    np.minimum.at(nearest, player, gaps)
    np.add.at(usual, player, gaps * weight / np.bincount(player, weight[:, 0])[player, None])
    # Whoever has played there will do. Where they usually play only settles who goes where.
    costs = _OUT_OF_PLACE * ((nearest + usual / 10) / _OUT_OF_PLACE_M) - chance[player_ids].to_numpy()[:, None]
    who, where = linear_sum_assignment(costs)
    return str(formation), pd.DataFrame({"position": slots[where], "chance": chance[player_ids[who]]}, player_ids[who])


def in_places(positions: Sequence[str], slots: Sequence[str]) -> NDArray[np.intp]:
    """For each of a line-up's positions, which of another's it stands for; -1 for any that are over."""
    from scipy.optimize import linear_sum_assignment

    who, where = linear_sum_assignment(_apart_m(np.array(positions, object), np.array(slots, object)) ** 2)
    places = np.full(len(positions), -1)
    places[who] = where
    return places


def named_right(played: pd.DataFrame, rows: pd.DataFrame, weights: Sequence[float]) -> pd.DataFrame:
    """For each match and team of these `signs`: how many starters the `likely` eleven has, and the `last` one."""
    rows, by_team, scores = rows.assign(chance=chances(rows, weights)), dict(list(played.groupby("team_id"))), {}
    for (match_id, team_id), running in rows.groupby(["match_id", "team_id"], sort=False):
        own, running = by_team[team_id], running.set_index("player_id")
        _, likely = eleven(own.iloc[: np.argmax(own["match_id"] == match_id)], running["chance"])
        if len(likely):
            scores[match_id, team_id] = (
                running.loc[likely.index, "starts"].sum(),
                running["starts"] @ running["started"],
            )
    return pd.DataFrame(list(scores.values()), list(scores), ["likely", "last"])


def _apart_m(positions: NDArray[np.object_], slots: NDArray[np.object_]) -> NDArray[np.float64]:
    """Nobody goes into goal, or comes out of it, while there is anyone else."""
    one, other = (np.array([PLACES[it] for it in names]) for names in (positions, slots))
    return np.asarray(
        np.linalg.norm(one[:, None] - other, axis=2) + 1000 * ((positions == KEEPER)[:, None] != (slots == KEEPER))
    )
