"""A metric's players in order, as reviewers are shown them, and which of them to look at."""

import hashlib
import itertools
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpis
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.features.xg.analysis import xg
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.workspace.records.reviews import Snapshot, Standing

IN_A_QUEUE, IN_A_RANKING = 10, 8
_WELL_KNOWN = 60


@dataclass(frozen=True)
class Standings:
    dataset: Dataset
    metric: Metric
    players: pd.DataFrame  # by id, highest first
    snapshot: Snapshot
    real_minutes: bool
    without_minutes: int  # players left out for want of them
    minimum: str  # the sample that it takes to be listed


def standings(dataset: Dataset, metric: Metric) -> Standings:
    players, real_minutes, without_minutes, minimum = _standings(dataset, metric.key)
    if len(players) < 2:
        raise NeedsData(f"Too few players have a large enough sample of {metric.label} to review. Add matches.")
    listed = players.astype(object).where(players.notna(), None)
    seen = tuple(Standing(p.Index, p.name, p.team, p.value, p.low, p.high, p.sample) for p in listed.itertuples())
    snapshot = Snapshot(metric.key, xg.scored(dataset).pin.number, seen)
    return Standings(dataset, metric, players, snapshot, real_minutes, without_minutes, minimum)


def surprises(ranking: Standings, other: Standings) -> pd.Index:
    """The players whose places in the two orders are furthest apart."""
    both = ranking.players[["value"]].join(other.players["value"].rename("other"), how="inner").rank(pct=True)
    return (both["value"] - both["other"]).abs().nlargest(IN_A_QUEUE).index


def blind_pairs(ranking: Standings) -> list[tuple[str, str]]:
    """The same for every reviewer, so that they can be compared. Players meet others of their own position."""
    pool = _shuffled(ranking)
    lines = [list(group.index) for _, group in pool.groupby(pool["position"].fillna(""))]
    if max(map(len, lines)) < 2:
        lines = [list(pool.index)]
    # Everyone once before anyone twice: neighbours in the shuffled order, then those two apart, and so on.
    pairs = [
        (step, at // step % 2, at, (line[at], line[at + step]))
        for line, step in itertools.product(lines, range(1, 6))
        for at in range(len(line) - step)
    ]
    return [pair for *_, pair in sorted(pairs)]


def blind_sets(ranking: Standings) -> list[list[str]]:
    pool = _shuffled(ranking).sort_values("position", kind="stable", key=lambda line: -line.map(line.value_counts()))
    sets = [list(pool.index[at : at + IN_A_RANKING]) for at in range(0, len(pool), IN_A_RANKING)]
    return [players for players in sets if len(players) > 1]


def _shuffled(ranking: Standings) -> pd.DataFrame:
    """Those with most play, whom a reviewer will know, in an order that says nothing of the metric."""
    pool = ranking.players.sort_index().nlargest(_WELL_KNOWN, SHOTS if ranking.metric.exposure == SHOTS else MINUTES)
    return pool.sort_index(key=lambda ids: ids.map(lambda player: hashlib.sha256(player.encode()).hexdigest()))


@stored(version=1)
def _standings(dataset: Dataset, key: str) -> tuple[pd.DataFrame, bool, int, str]:
    metric = metrics.available(dataset)[key]
    everyone = player_matches.by_match(dataset, [metric]).read()
    rows, real_minutes = player_matches.for_metric(everyone, metric)
    without_minutes = player_matches.recording(everyone, metric)["player_id"].nunique() - rows["player_id"].nunique()
    rows = rows[(rows["position"] == "Goalkeeper") == metric.keepers]
    players = rows.groupby("player_id").agg(
        minutes=(MINUTES, "sum"), shots=(SHOTS, "sum"), goals=("goals", "sum"), position=("position", "first")
    )
    by_minutes = real_minutes and metric.exposure != SHOTS
    least, of = (kpis.usual_minimum(players, "player"), MINUTES) if by_minutes else (USUAL_MINIMUM, SHOTS)
    players = players[players[of] >= least]
    tries = rows.groupby("player_id")[metric.exposure].sum()
    players = players[tries[players.index] >= USUAL_MINIMUM] if metric.tries else players
    estimates = (
        metric.exact(dataset)
        if metric.exact
        else metric.rates(rows[metric.value], rows[metric.exposure], rows["player_id"])
    )
    players = players.join(estimates, how="inner").join(names.shooters(dataset, rows)[["name", "team", "label"]])
    players["sample"] = [
        (f"{tries[p.Index]:,.0f} {metric.tries}" if metric.tries else f"{p.goals:,.0f} goals from {p.shots:,.0f} shots")
        + (f" in {p.minutes:,.0f} minutes" if real_minutes else "")
        for p in players.itertuples()
    ]
    ordered = players.rename_axis("player_id").sort_values("value", ascending=False, kind="stable")
    return (
        ordered,
        real_minutes,
        without_minutes,
        f"{least:,} {of}" + f" and {USUAL_MINIMUM} {metric.tries}" * bool(metric.tries),
    )
