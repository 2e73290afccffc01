"""A row for each player in each match, with the minutes played and every metric's sums."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets import metric_types
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, PLAYER_MATCH, Metric
from fairshot.datasets.stored import stored
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.players.analysis import metrics
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has
from fairshot.workspace.results import Rows

_LEAST_SHARE, _FEW = 0.85, 2
_SEASON = ["competition", "season"]


def by_match(dataset: Dataset, wanted: Sequence[Metric]) -> Rows:
    """The sums of the shooting metrics, and of the family of each metric that is wanted.

    `minutes` is missing where nothing gives it, and `spread` is true where a season's were shared out evenly.
    A sum is missing in a match whose files do not record it.
    """
    families = metrics.families(dataset)
    chosen = [family for family in families if family.needs == Has.SHOTS or set(family.metrics) & set(wanted)]
    xg.scored(dataset)
    for family in reversed(chosen):  # the one that needs most says so first
        family.prepare(dataset)
    return _player_matches(dataset, [metric.key for family in chosen for metric in family.metrics])


def with_minutes(rows: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """Rows on one footing, and whether that is real minutes. Otherwise each match of a player's team counts as 90."""
    known = rows[MINUTES].notna()
    if rows.loc[known, "shots"].sum() >= rows["shots"].sum() / 2 and known.any():
        return rows[known], True
    return rows.assign(minutes=90.0), False


def recording(rows: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    return rows[rows[metric.value].notna()]


def for_metric(rows: pd.DataFrame, metric: Metric) -> tuple[pd.DataFrame, bool]:
    """As `with_minutes`, of the matches that record the metric. A rate per shot needs no minutes."""
    rows = recording(rows, metric)
    return (rows, bool(rows[MINUTES].notna().all())) if metric.exposure == metric_types.SHOTS else with_minutes(rows)


def share_held(held: pd.Series, listed: pd.Series) -> pd.Series:
    """The share of a player file's minutes that goes with the events in the data, going by their number.

    A file can be a round older or newer than the shots, and its own rate per 90 must then still hold. The share is
    missing where they are further apart: a whole season's minutes say little about a part of it.
    """
    share = (held / listed).mask((held == 0) & (listed == 0), 1.0)
    near = share.between(_LEAST_SHARE, 1 / _LEAST_SHARE) | ((held - listed).abs().le(_FEW) & (held * listed > 0))
    return share.where(near)


@stored(version=4, job="Adding up each player's matches")
def _player_matches(dataset: Dataset, metric_keys: list[str]) -> Rows:
    chosen = [family for family in metrics.families(dataset) if family.metrics[0].key in metric_keys]
    shots, matches = xg.scored(dataset).brief, dataset.table("matches")
    spells = dataset.table("appearances")
    played = spells.assign(minutes=match_clock.minutes_played(spells, matches), spread=False)
    without_line_ups = shots[~shots["match_id"].isin(spells["match_id"].unique())].dropna(subset="player_id")
    rows = pd.concat([played[[*PLAYER_MATCH, "team_id", MINUTES, "spread"]], _from_shots(dataset, without_line_ups)])
    rows = rows.drop_duplicates(PLAYER_MATCH).merge(matches[["match_id", *_SEASON, "date"]])
    for done, family in enumerate(chosen):
        sums = family.sums(dataset)
        own = sums.reindex(pd.MultiIndex.from_frame(rows[PLAYER_MATCH]), fill_value=0.0).set_axis(rows.index)
        if family.needs != Has.SHOTS:
            in_match = sums.notna().groupby("match_id").any()
            own = own.where(in_match.reindex(rows["match_id"], fill_value=False).set_axis(rows.index))
        rows = rows.join(own)
        dataset.progress((done + 1) / len(chosen))
    rows = rows.join(leaderboard.positions(dataset, shots), on="player_id").assign(period=_periods(rows["season"]))
    return Rows(rows.sort_values(["player_id", "period", "date", "match_id"]))


def _from_shots(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """Without line-ups, a player is taken to be at each match of their club's season, and shot in none of the rest."""
    matches = dataset.table("matches")
    matches = matches[matches["provider"].isin(tables.provider_of(shots["match_id"]).unique())]
    fixtures = matches.melt(["match_id", *_SEASON, "date"], ["home_id", "away_id"], value_name="team_id")
    dated = shots[[*PLAYER_MATCH, "team_id"]].merge(matches[["match_id", *_SEASON, "date"]])
    stints = dated.groupby(["player_id", *_SEASON, "team_id"], as_index=False)["date"].agg(["min", "max"])
    stints["moved"] = stints.duplicated(["player_id", *_SEASON], keep=False)
    rows = stints.merge(fixtures)
    # Someone who changed clubs was at each from their first shot for it to their last.
    rows = rows[~rows["moved"] | ~((rows["date"] < rows["min"]) | (rows["date"] > rows["max"]))]
    rows = rows.merge(dated[[*PLAYER_MATCH, "team_id"]].drop_duplicates(), how="left", indicator="shot").sort_values(
        "shot", ascending=False, kind="stable"
    )
    rows = rows.merge(dataset.table("player_seasons")[["player_id", *_SEASON, MINUTES, "shots"]], how="left")
    season = rows.groupby(["player_id", *_SEASON])
    held = (
        dataset.table("shots", PLAYER_MATCH)
        .merge(matches[["match_id", *_SEASON]])
        .value_counts(["player_id", *_SEASON])
    )
    share = share_held(rows.join(held, on=["player_id", *_SEASON])["count"], rows["shots"])
    return rows[[*PLAYER_MATCH, "team_id"]].assign(
        minutes=rows[MINUTES] * share / season["match_id"].transform("size"), spread=True
    )


def _periods(seasons: pd.Series) -> pd.Series:
    """A season's first year. Seasons without one follow no other."""
    years = tables.first_year(seasons)
    return years.fillna(pd.Series(-2 * np.array(pd.factorize(seasons, sort=True)[0]), seasons.index)).astype(int)
