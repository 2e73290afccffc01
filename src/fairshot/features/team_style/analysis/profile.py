"""How a team has moved through its season, and who plays like it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fairshot.datasets import fixtures
from fairshot.features.season.analysis.ratings import strengths
from fairshot.features.season.analysis.team_matches import team_matches
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.style import comparison
from fairshot.methods.team.coverage import USUAL_MATCHES

WINDOW, ALIKE = 5, 4


@dataclass(frozen=True)
class Record:
    """A team's mean xG for minus against, in matches with some teams and with the rest.

    `gap` is their difference once each opponent's strength is allowed for.
    """

    matches: pd.DataFrame  # with those teams, as `TeamMatches.sides`
    balance: float
    rest: float
    gap: float
    reach: float  # of its 95% interval; missing if there are too few


def through_season(team: Team, key: str) -> pd.DataFrame:
    """Its matches of that season, with each one's `value` and that of the last `WINDOW`, `rolling`."""
    league, at = team.league, team.league.keys.get_loc(key)
    top, bottom = (pd.Series(it[team.season, :, at].sum(1)) for it in (league.top, league.bottom))
    rolling = top.rolling(WINDOW).sum() / bottom.rolling(WINDOW).sum().replace(0, np.nan)
    return (
        league.sides[team.season].reset_index(drop=True).assign(value=top / bottom.replace(0, np.nan), rolling=rolling)
    )


def moved(team: Team) -> tuple[Team, pd.DataFrame] | None:
    """Its last ten matches of the season, or its later half, and their `comparison.change` from those before."""
    rows = np.flatnonzero(team.season)
    if len(rows) < 2 * WINDOW or team.league.sides["date"][team.season].isna().any():
        return None
    now = np.isin(range(len(team.season)), rows[-min(USUAL_MATCHES, len(rows) // 2) :])
    table = comparison.change(team.league, now, team.season & ~now)
    return team.with_matches(now), comparison.judged(table.loc[team.style.index])


def alike(team: Team) -> pd.DataFrame:
    """By team of that season, the nearest first: its `distance`, and the measures that both stand out on, `shared`."""
    sides = team.league.sides
    season = sides["season"] == team.matches["season"].iloc[-1]
    others = season & (sides["team_id"] != team.team_id) & (season.groupby(sides["team_id"]).transform("sum") >= WINDOW)
    if not team.league_matches or sides["team_id"][others].nunique() <= ALIKE:
        return pd.DataFrame(columns=["distance", "shared"])
    values = comparison.by_team(team.league, np.asarray(others | team.own), adjusted=True)[team.style.index]
    nearest, scores = comparison.distances(values, team.team_id)[:ALIKE], values / values.std()
    own = scores.loc[team.team_id]

    def shared(other: str) -> dict[str, float]:
        both = np.minimum(own.abs(), scores.loc[other].abs()).where(own * scores.loc[other] > 0)
        return {key: own[key] for key in comparison.leading(team.league, both[both > 0.5], 2)}

    return pd.DataFrame({"distance": nearest, "shared": list(map(shared, nearest.index))})


def record(team: Team, our_id: str, against: list[str]) -> Record:
    """In that competition and season."""
    last, sides = team.matches.iloc[-1], team_matches(team.dataset).sides
    sides = sides[
        sides["gap"].isna() & (sides["competition"] == last["competition"]) & (sides["season"] == last["season"])
    ]
    sides = sides.assign(balance=sides["xg"] - sides["xg_against"])
    strength = strengths(team.dataset).merge(sides[fixtures.SEASON][:1]).set_index("team_id")["strength"]
    ours = sides[sides["team_id"] == our_id]
    level, met = ours["balance"] + ours["opponent_id"].map(strength).fillna(0), ours["opponent_id"].isin(against)
    reach = np.nan
    if min(met.sum(), (~met).sum()) >= comparison.LEAST_MATCHES:
        variance = ((level - level.groupby(met).transform("mean")) ** 2).sum() / (len(ours) - 2)
        reach = stdtrit(len(ours) - 2, 0.975) * np.sqrt(variance * (1 / met.sum() + 1 / (~met).sum()))
    means = (it[rows].mean() for it in (ours["balance"], level) for rows in (met, ~met))
    balance, rest, adjusted, adjusted_rest = means
    return Record(ours[met], balance, rest, adjusted - adjusted_rest, reach)
