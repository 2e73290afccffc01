"""One competition's attack and defence ratings, followed from day to day by an extended Kalman filter.

log(a side's xG) = level + venue + its attack + the opponent's leak, and its goals are that xG times a finishing factor
of the same form. xG is steadier than goals, so it moves the first pair quickly; the second pair moves slowly. A match
without xG is evidence on their sum. Every rating drifts between matches, and more over a summer.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
SEASON_DAYS = 280
_LEVEL, _VENUE, _CONVERSION, _SHARED = 0, 1, 2, 3  # places in the state; then come the origins, then the teams
_AT_ONCE = 12  # matches in one step
_AFTER = [f"{side}_{it}" for side in ("home", "away") for it in ("attack", "leak", "attack_sd", "leak_sd")]
NOTHING = pd.DataFrame(columns=["home_mean", "away_mean", *_AFTER, "goals"], dtype=float)


@dataclass(frozen=True)
class Settings:
    """Standard deviations in log goals. They were chosen on the Premier League and Ligue 1."""

    spread: float = 0.2  # of attacks, and of leaks, before anything is known
    together: float = 0.6  # a better attack goes with a better defence
    finishing: float = 0.04
    reach: float = 1.2  # of the chance ratings into goals: sides that make more also take them better
    drift: float = 0.075  # in a season
    summer: float = 0.09
    kept: float = 0.98  # the share of a rating that outlasts a summer
    newcomer: float = 0.13
    promoted: float = 0.14  # how far below the middle a club from outside the data starts
    venue_drift: float = 0.035
    xg_noise: float = 0.4  # the variance of a side's xG, over its mean

    def of_a_team(self, chances: float, finishing: float) -> Floats:
        """The covariance of its attack, leak, finishing, and the finishing that it allows."""
        return np.kron(np.diag([chances**2, finishing**2]), [[1, -self.together], [-self.together, 1]]).astype(float)


USUAL = Settings()


@dataclass(frozen=True)
class Now:
    """The latest season's teams: level, venue, each attack and then each leak, in log goals."""

    teams: list[str]
    mean: list[float]
    covariance: list[list[float]]

    def goals(self, matches: pd.DataFrame, ratings: Floats | None = None) -> tuple[Floats, Floats]:
        """The home and the away sides' means, from the usual ratings or from each row of others."""
        given, size = np.array(self.mean) if ratings is None else ratings, len(self.teams)
        home, away = (2 + pd.Index(self.teams).get_indexer(matches[f"{side}_id"]) for side in ("home", "away"))
        level, venue = given[..., :1], given[..., 1:2] * matches["venue"].to_numpy()
        return (
            np.exp(level + venue + given[..., home] + given[..., size + away]),
            np.exp(level - venue + given[..., away] + given[..., size + home]),
        )


@dataclass(frozen=True)
class Tracked:
    # Row for row with the matches. `home_mean` and `away_mean` are the goals that were expected from earlier days.
    # After the day, for each side: `attack` and `leak` against the season's mean, their `_sd`, and `goals`, the mean.
    matches: pd.DataFrame
    now: Now


def track(matches: pd.DataFrame, origins: Mapping[tuple[str, str], str], settings: Settings = USUAL) -> Tracked:
    """`matches` is in order, with `season`, `date`, `home_id`, `away_id`, `venue` (0 if not known), and each side's
    `_goals` and `_xg`. One without goals only brings in its teams. `origins` names, by season and team, the other
    competition that a newcomer has come from.
    """
    teams = pd.Index(pd.unique(matches[["home_id", "away_id"]].to_numpy().ravel()))
    state = _State(len(teams), ["", *dict.fromkeys(origins.values())], settings)
    sides = np.column_stack([teams.get_indexer(matches[f"{side}_id"]) for side in ("home", "away")])
    goals, xg = (matches[[f"home_{it}", f"away_{it}"]].to_numpy(float) for it in ("goals", "xg"))
    days = (matches["date"].dt.normalize() - pd.Timestamp(0)).dt.days.to_numpy(float)
    venue, expected, after = (
        matches["venue"].to_numpy(float),
        np.full(goals.shape, np.nan),
        np.full((len(goals), 9), np.nan),
    )
    for season, rows in matches.groupby("season", sort=False).indices.items():
        playing = np.unique(sides[rows])
        state.begin(playing, [origins.get((season, team), "") for team in teams[playing]])
        played, before = rows[~np.isnan(goals[rows]).any(axis=1)], np.nan
        for day in np.split(played, np.flatnonzero(np.diff(np.nan_to_num(days[played]))) + 1) if len(played) else []:
            state.drift(np.nan_to_num(days[day[0]] - before) / SEASON_DAYS)
            expected[day], before = (
                np.exp(state.rows(sides[day], venue[day])[1] @ state.mean).reshape(-1, 2),
                days[day[0]],
            )
            for part in (day[at : at + _AT_ONCE] for at in range(0, len(day), _AT_ONCE)):
                state.learn(sides[part], venue[part], goals[part].ravel(), xg[part].ravel())
            after[day] = state.ratings(sides[day])
    table = pd.DataFrame(np.column_stack([expected, after]), matches.index, NOTHING.columns)
    mean, covariance = state.summary @ state.mean, state.summary @ state.covariance @ state.summary.T
    return Tracked(table, Now(list(teams[state.playing]), mean.tolist(), covariance.tolist()))


class _State:
    def __init__(self, teams: int, origins: list[str], settings: Settings) -> None:
        self.settings, self.origins, self.first = settings, origins, _SHARED + len(origins)
        size = self.first + 4 * teams
        self.mean, self.covariance, self.playing = np.zeros(size), np.zeros((size, size)), np.zeros(0, int)
        self.mean[: _SHARED + 1] = np.log(1.35), 0.12, 0, settings.promoted
        sd = [0.15, 0.05, 0.1, 0.06, *[0.2] * (len(origins) - 1)]
        self.covariance[: self.first, : self.first] = np.diag(np.square(sd))

    def places(self, teams: Places) -> Places:
        return self.first + 4 * teams[..., None] + np.arange(4)

    def begin(self, playing: Places, origins: list[str]) -> None:
        """A newcomer starts as far from last season's middle as earlier ones from the same origin turned out to be."""
        how, move, noise = self.settings, np.eye(len(self.mean)), np.zeros(self.covariance.shape)
        settled = np.sqrt(1 - how.kept**2) * how.finishing
        for team, own, origin in zip(playing, self.places(playing), origins, strict=True):
            stays = team in self.playing
            move[own, own] = how.kept * stays
            move[own[:, None], self.places(self.playing).T] += (1 - how.kept * stays) / max(len(self.playing), 1)
            if len(self.playing) and not stays:
                move[own[:2], _SHARED + self.origins.index(origin)] = -1, 1
            sd = how.summer if stays else how.newcomer if len(self.playing) else how.spread
            noise[np.ix_(own, own)] = how.of_a_team(sd, settled if stays else how.finishing)
        self.mean, self.covariance, self.playing = move @ self.mean, move @ self.covariance @ move.T + noise, playing
        own, self.step = self.places(playing), np.zeros(noise.shape)
        self.step[np.ix_(own.ravel(), own.ravel())] = np.kron(np.eye(len(playing)), how.of_a_team(how.drift, 0))
        self.step[[_LEVEL, _VENUE], [_LEVEL, _VENUE]] = how.venue_drift**2
        unit = np.eye(len(self.mean))
        attack, leak = (how.reach * unit[own[:, at]] + unit[own[:, at + 2]] for at in (0, 1))
        level = unit[_LEVEL] + unit[_CONVERSION] + attack.mean(axis=0) + leak.mean(axis=0)
        self.summary = np.vstack([level, unit[_VENUE], attack - attack.mean(axis=0), leak - leak.mean(axis=0)])

    def drift(self, seasons: float) -> None:
        self.covariance += seasons * self.step

    def rows(self, sides: Places, venue: Floats) -> tuple[Floats, Floats]:
        """For each side in turn, what gives the log of its xG, and of its goals."""
        own, other, at = self.places(sides.ravel()), self.places(sides[:, ::-1].ravel()), np.arange(sides.size)
        chances = np.zeros((sides.size, len(self.mean)))
        chances[:, _LEVEL] = chances[at, own[:, 0]] = chances[at, other[:, 1]] = 1
        chances[:, _VENUE] = np.outer(venue, [1, -1]).ravel()
        goals = chances.copy()
        goals[at, own[:, 0]] = goals[at, other[:, 1]] = self.settings.reach
        goals[:, _CONVERSION] = goals[at, own[:, 2]] = goals[at, other[:, 3]] = 1
        return chances, goals

    def learn(self, sides: Places, venue: Floats, goals: Floats, xg: Floats) -> None:
        chances, scoring = self.rows(sides, venue)
        known = ~np.isnan(xg)
        rows = np.vstack([chances[known], scoring - chances * known[:, None]])
        mean = np.exp(rows @ self.mean) * np.concatenate([np.ones(known.sum()), np.where(known, xg, 1)])
        noise = np.repeat([self.settings.xg_noise, 1], [known.sum(), len(goals)]) / mean
        surprise, across = np.concatenate([xg[known], goals]) / mean - 1, rows @ self.covariance
        gain = np.linalg.solve(across @ rows.T + np.diag(noise), across)
        self.mean += surprise @ gain
        self.covariance -= across.T @ gain
        self.covariance = (self.covariance + self.covariance.T) / 2

    def ratings(self, sides: Places) -> Floats:
        rows = self.summary[2 + np.add.outer(np.searchsorted(self.playing, sides), [0, len(self.playing)])]
        both = np.concatenate([rows @ self.mean, np.sqrt((rows @ self.covariance * rows).sum(axis=-1))], axis=-1)
        return np.column_stack([both.reshape(-1, 8), np.full(len(sides), np.exp(self.summary[0] @ self.mean))])
