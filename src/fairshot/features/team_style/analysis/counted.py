"""The play of any matches, and what is summed once for all of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis.plays import Plays, Within
from fairshot.features.players.analysis import positions
from fairshot.methods.style.measures import MEASURES
from fairshot.methods.style.play import Play
from fairshot.methods.style.sums import sums as summed
from fairshot.needs import Has

_MATCHES_AT_ONCE = 80


@dataclass(frozen=True)
class Sums:
    """As from `methods.style.sums`."""

    top: pd.DataFrame
    bottom: pd.DataFrame
    sides: pd.DataFrame  # `match_id` and `team_id`, in the order of their rows


def play_of(dataset: Dataset, match_ids: Sequence[str], within: Within = ()) -> Play:
    return _play(Plays(dataset, within), _coded(dataset, tuple(match_ids), within))


def enough_for(dataset: Dataset, side: pd.Series) -> Within:
    """The matches to count for one side's report: its league's season, until all of them have been counted.

    The figures are the same either way. So a match that joins many seasons is told as soon as one that joins one.
    """
    rows, league = sides(dataset), ["provider", *fixtures.SEASON]
    own = rows.loc[(rows[league] == side[league]).all(axis=1), "match_id"]
    if 2 * len(own) > len(rows) or (sums.on_disk(dataset) and positions.played.on_disk(dataset)):
        return ()
    return tuple(own.unique())


@stored()
def sides(dataset: Dataset) -> pd.DataFrame:
    """As `fixtures.sides`, of the matches with all their events and both teams; with `provider` and `venue`."""
    rows = fixtures.sides(dataset)
    rows = rows[rows["match_id"].isin(dataset.fully_recorded()["match_id"]) & rows["opponent_id"].notna()]
    venue = np.where(rows["home"], 1, -1) * rows["home_known"]
    return rows.assign(provider=tables.provider_of(rows["match_id"]), venue=venue).reset_index(drop=True)


@stored(version=1, job="Counting how the teams play")
def sums(dataset: Dataset, keys: tuple[str, ...] = tuple(MEASURES), within: Within = ()) -> Sums:
    dataset.require(Has.ALL_EVENTS)
    parts, counted = [], []
    for play, matches in _in_parts(Plays(dataset, within), sides(dataset)["match_id"]):
        minutes = match_clock.match_minutes(matches).fillna(90)
        parts.append(summed(play, matches.assign(minutes=minutes), [MEASURES[key] for key in keys]))
        teams = matches[["home_id", "away_id"]].to_numpy().ravel()
        counted.append(pd.DataFrame({"match_id": matches["match_id"].repeat(2), "team_id": teams}))
    if not parts:
        raise NeedsData(f"No match of {dataset.name} has the events of both its teams. Add one that does.")
    return Sums(*(pd.concat(frames, ignore_index=True) for frames in (*zip(*parts, strict=True), counted)))


@stored()
def played(dataset: Dataset, within: Within = ()) -> pd.DataFrame:
    """As `positions.played`, of those in the line-ups, oldest match first."""
    listed = dataset.table("appearances", ["match_id", "team_id", "player_id"]).drop_duplicates()
    return sides(dataset)[["match_id", "team_id"]].merge(listed).merge(positions.played(dataset, within))


@stored()
def _coded(dataset: Dataset, match_ids: tuple[str, ...], within: Within) -> pd.DataFrame:
    return Plays(dataset, within).of_matches(match_ids)


def _play(plays: Plays, coded: pd.DataFrame) -> Play:
    return Play(coded, plays.ids["id"], plays.matches["match_id"])


def _in_parts(plays: Plays, match_ids: Collection[str]) -> Iterator[tuple[Play, pd.DataFrame]]:
    """A few matches at a time, taken as they lie, each time with their rows of the matches."""
    matches = plays.matches.loc[pd.unique(plays.column("match"))]
    matches = matches[matches["match_id"].isin(match_ids)]
    for start in range(0, len(matches), _MATCHES_AT_ONCE):
        plays.dataset.progress(start / len(matches))
        part = matches[start : start + _MATCHES_AT_ONCE]
        yield _play(plays, plays.of_matches(part["match_id"])), part
