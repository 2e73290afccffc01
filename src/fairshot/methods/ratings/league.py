"""A league's table, what is left to play, and the many ways in which that could go."""

import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.methods.ratings import scores
from fairshot.methods.ratings.tracking import USUAL, Floats, Now

SEASONS, _AT_ONCE = 10_000, 1_000


@dataclass(frozen=True)
class Endings:
    """A row for each simulated season."""

    points: NDArray[np.int16]  # by team
    places: NDArray[np.int16]  # from 1
    margins: NDArray[np.int8]  # by match: 1 for a home win, and -1 for an away win


def table(played: pd.DataFrame, teams: list[str], deductions: dict[str, int]) -> pd.DataFrame:
    """By team, in order of points, goal difference and goals."""
    rows = pd.concat(
        pd.DataFrame({"team_id": played[f"{a}_id"], "scored": played[f"{a}_goals"], "conceded": played[f"{b}_goals"]})
        for a, b in (("home", "away"), ("away", "home"))
    ).eval("difference = scored - conceded")
    rows = rows.assign(played=1, won=rows["difference"] > 0, drawn=rows["difference"] == 0, lost=rows["difference"] < 0)
    sums = rows.groupby("team_id").sum().reindex(teams, fill_value=0).astype(int)
    sums["deducted"] = [deductions.get(team, 0) for team in teams]
    sums = sums.eval("points = 3 * won + drawn - deducted")
    sums = sums.sort_values(["points", "difference", "scored"], ascending=False, kind="stable")
    return sums.assign(place=np.arange(len(sums)) + 1)


def hangs_together(matches: pd.DataFrame) -> bool:
    """Whether each team has two matches, and a chain of them joins it to every other."""
    from scipy.sparse.csgraph import connected_components

    sides, teams = pd.factorize(matches[["home_id", "away_id"]].to_numpy().ravel())
    met = np.zeros((len(teams), len(teams)))
    met[sides[::2], sides[1::2]] = 1
    return bool(np.bincount(sides).min() >= 2 and connected_components(met, directed=False)[0] == 1)


def without_moved(fixtures: pd.DataFrame) -> pd.DataFrame:
    """A pairing that is listed twice has been moved to the later day, unless most teams have such a one."""
    earlier = fixtures.duplicated(["home_id", "away_id"], keep="last")
    most = 2 * fixtures["home_id"][earlier].nunique() > fixtures["home_id"].nunique() > 2
    return fixtures if most else fixtures[~earlier]


def unlisted(known: pd.DataFrame, teams: list[str]) -> pd.DataFrame:
    """What a double round-robin has besides the `known` matches."""
    met = Counter(zip(known["home_id"], known["away_id"], strict=True))
    pairs = [(a, b) for a, b in itertools.permutations(teams, 2) if not met[a, b] and met[b, a] < 2]
    return pd.DataFrame(pairs, columns=["home_id", "away_id"], dtype="str").assign(venue=1)


def simulate(now: Now, standing: pd.DataFrame, coming: pd.DataFrame) -> Endings:
    """Each season draws its own ratings, from the doubt about them and from how far they may yet drift.

    Teams are in the order of `standing`. Those level on points, goal difference and goals draw lots.
    """
    rng, size = np.random.default_rng(0), len(now.teams)
    left = len(coming) / max(len(coming) + standing["played"].sum() / 2, 1)
    drift = np.kron(USUAL.of_a_team(USUAL.reach * USUAL.drift, 0)[:2, :2], np.eye(size)) * left / 3  # of their mean
    root = np.linalg.cholesky(now.covariance + np.pad(drift, (2, 0)) + 1e-8 * np.eye(len(now.mean)))
    at_home, away = (np.eye(size)[standing.index.get_indexer(coming[f"{side}_id"])] for side in ("home", "away"))

    def summed(so_far: str, home: Floats, visitors: Floats) -> Floats:
        return np.asarray(standing[so_far].to_numpy() + home @ at_home + visitors @ away)

    parts = []
    for _ in range(SEASONS // _AT_ONCE):
        ours, theirs = scores.drawn(
            *now.goals(coming, now.mean + rng.standard_normal((_AT_ONCE, len(root))) @ root.T), rng
        )
        margin = ours - theirs
        points = summed("points", 3.0 * (margin > 0) + (margin == 0), 3.0 * (margin < 0) + (margin == 0))
        order = np.lexsort(
            [rng.random(points.shape), summed("scored", ours, theirs), summed("difference", margin, -margin), points]
        )
        parts.append((points, size - order.argsort(axis=1), np.sign(margin)))
    points, places, margins = map(np.concatenate, zip(*parts, strict=True))
    return Endings(points.astype(np.int16), places.astype(np.int16), margins.astype(np.int8))
