"""Frozen predictions: a claim made today, and scored on later matches alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.fixtures import now_called
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.errors import FairshotError
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.features.trust.analysis import reviews
from fairshot.features.trust.analysis.standings import Standings
from fairshot.features.xg.analysis import xg
from fairshot.methods.residual.intervals import plain_intervals
from fairshot.methods.validity.estimates import estimates
from fairshot.workspace.records import models
from fairshot.workspace.records import reviews as stored
from fairshot.workspace.records.reviews import Claim, Entered, Snapshot

OUTSCORE_XG, STAY_AHEAD = "outscore xG", "stay ahead"
PICKS, NAIVE, OTHERS = "The picks", "The top scorers then", "Everyone else listed"


@dataclass(frozen=True)
class Scorecard:
    dataset: Dataset
    number: int
    entry: Entered[Claim]
    seen: Snapshot
    metric: Metric | None  # None if the dataset no longer has what it needs
    real_minutes: bool  # otherwise a rate is per match, and its `sample` counts those
    later_matches: int
    played_already: bool  # some of them had been played by the day of the claim
    groups: pd.DataFrame  # `value`, `low`, `high` and `sample`, on later matches
    players: pd.DataFrame  # the same, for each pick


def freeze(ranking: Standings, reviewer: str, kind: str, players: Sequence[str]) -> None:
    ranking.dataset.require_today("Freezing a claim")
    if not players:
        raise FairshotError("Choose at least one player.")
    matches = ranking.dataset.table("matches")
    last_day = matches["date"].max()
    naive = ranking.players["goals"].sort_index().nlargest(len(players)).index
    claim = Claim(
        kind,
        tuple(players),
        tuple(naive),
        tuple(matches["match_id"]),
        None if pd.isna(last_day) else f"{last_day:%Y-%m-%d}",
    )
    if (claim, ranking.snapshot.id) not in [
        (it.answer, it.snapshot_id) for it in reviews.answers_of(ranking.dataset, reviewer, Claim)
    ]:
        reviews.save(ranking.dataset, reviewer, claim, ranking.snapshot)


def scorecards(dataset: Dataset) -> list[Scorecard]:
    """The newest first."""
    dataset.require_today("The record of claims")
    claims = stored.entered(dataset.workspace, dataset.id, Claim)
    return [_score(dataset, number, entry) for number, entry in enumerate(claims, start=1)][::-1]


def _score(dataset: Dataset, number: int, entry: Entered[Claim]) -> Scorecard:
    claim, seen = entry.answer, stored.snapshot(dataset.workspace, dataset.id, entry.snapshot_id)
    metric, matches = metrics.available(dataset).get(seen.metric), dataset.table("matches")
    later = matches[~matches["match_id"].isin(claim.known_matches)]
    if claim.last_day:  # an older match that is uploaded afterwards is no test of a prediction
        later = later[later["date"] > pd.Timestamp(claim.last_day)]
    others = {player.player_id for player in seen.players} - set(claim.players)
    groups = {PICKS: set(claim.players), NAIVE: set(claim.naive), OTHERS: others} | {
        player: {player} for player in claim.players
    }
    groups = {name: {now_called(dataset, player) for player in players} for name, players in groups.items()}

    scores = pd.DataFrame(columns=["value", "low", "high", "sample"], dtype=float)
    real_minutes = False
    if len(later) and claim.kind == OUTSCORE_XG:
        scores = _against_xg(dataset, seen.model_version, later["match_id"], groups)
    elif len(later) and metric:
        rows, real_minutes = player_matches.for_metric(player_matches.by_match(dataset, [metric]).read(), metric)
        scores = _on_metric(rows[rows["match_id"].isin(later["match_id"])], metric, real_minutes, groups)
    names = {player.player_id: player.name for player in seen.players}
    picks = scores.reindex(list(claim.players)).assign(name=[names[player] for player in claim.players])
    early = (
        bool((later["date"].dt.date.fillna(date.min) <= date.fromtimestamp(entry.made_at)).any())
        if len(later)
        else False
    )
    return Scorecard(
        dataset,
        number,
        entry,
        seen,
        metric,
        real_minutes,
        len(later),
        early,
        scores.reindex([PICKS, NAIVE, OTHERS]),
        picks,
    )


def _against_xg(dataset: Dataset, version: int, later: pd.Series, groups: dict[str, set[str]]) -> pd.DataFrame:
    """Goals above xG per 100 shots, by the model of the day, which has never seen these matches."""
    shots = xg.scored_by(dataset, models.pins(dataset.workspace, dataset.id)[version - 1]).shots
    shots = shots[shots["match_id"].isin(later)]
    taken = pd.concat([shots[shots["player_id"].isin(players)].assign(group=name) for name, players in groups.items()])
    size = taken.groupby("group").size()
    return (100 * plain_intervals(taken["goal"], taken["xg"], taken["group"]).div(size, axis=0)).assign(sample=size)


def _on_metric(rows: pd.DataFrame, metric: Metric, real_minutes: bool, groups: dict[str, set[str]]) -> pd.DataFrame:
    taken = pd.concat(
        [rows[rows["player_id"].isin(players)].assign(group=name) for name, players in groups.items()],
        ignore_index=True,
    )
    rates = metric.per * estimates(taken[metric.value], taken[metric.exposure], taken["group"])
    by_group = taken.groupby("group")
    sample = (
        by_group[SHOTS].sum()
        if metric.exposure == SHOTS
        else by_group[MINUTES].sum()
        if real_minutes
        else by_group.size()
    )
    return rates.assign(sample=sample.replace(0, np.nan))
