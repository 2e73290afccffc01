"""A metric's players in order, as reviewers are shown them, and which of them to look at."""

import hashlib
import itertools
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpis
from fairshot.features.players.analysis import player_matches
from fairshot.features.xg.analysis import xg
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.workspace import results
from fairshot.workspace.records.reviews import Snapshot, Standing
from fairshot.workspace.results import Output

METHOD_VERSION = 1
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
    sums = player_matches.stored(dataset, [metric])
    key = results.key_for("standings", METHOD_VERSION, sums.key, metric.key)
    stored = dataset.at_once(key, lambda: _rank(dataset, metric, sums.table("rows")))
    players = stored.table("players").set_index("player_id")
    if len(players) < 2:
        raise NeedsData(f"Too few players have a large enough sample of {metric.label} to review. Add matches.")
    listed = players.astype(object).where(players.notna(), None)
    seen = tuple(Standing(p.Index, p.name, p.team, p.value, p.low, p.high, p.sample) for p in listed.itertuples())
    return Standings(
        dataset,
        metric,
        players,
        Snapshot(metric.key, xg.scored(dataset).pin.number, seen),
        **stored.facts,
    )


def surprises(found: Standings, other: Standings) -> pd.Index:
    """The players whose places in the two orders are furthest apart."""
    both = found.players[["value"]].join(other.players["value"].rename("other"), how="inner").rank(pct=True)
    return (both["value"] - both["other"]).abs().nlargest(IN_A_QUEUE).index


def blind_pairs(found: Standings) -> list[tuple[str, str]]:
    """The same for every reviewer, so that they can be compared. Players meet others of their own position."""
    pool = _shuffled(found)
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


def blind_sets(found: Standings) -> list[list[str]]:
    pool = _shuffled(found).sort_values("position", kind="stable", key=lambda line: -line.map(line.value_counts()))
    sets = [list(pool.index[at : at + IN_A_RANKING]) for at in range(0, len(pool), IN_A_RANKING)]
    return [players for players in sets if len(players) > 1]


def _shuffled(found: Standings) -> pd.DataFrame:
    """Those with most play, whom a reviewer will know, in an order that says nothing of the metric."""
    pool = found.players.sort_index().nlargest(_WELL_KNOWN, SHOTS if found.metric.exposure == SHOTS else MINUTES)
    return pool.sort_index(key=lambda ids: ids.map(lambda player: hashlib.sha256(player.encode()).hexdigest()))


def _rank(dataset: Dataset, metric: Metric, everyone: pd.DataFrame) -> Output:
    rows, real_minutes = player_matches.for_metric(everyone, metric)
    without_minutes = player_matches.recording(everyone, metric)["player_id"].nunique() - rows["player_id"].nunique()
    rows = rows[rows["position"] != "Goalkeeper"]
    players = rows.groupby("player_id").agg(
        minutes=(MINUTES, "sum"), shots=(SHOTS, "sum"), goals=("goals", "sum"), position=("position", "first")
    )
    by_minutes = real_minutes and metric.exposure != SHOTS
    least, of = (kpis.usual_minimum(players, "player"), MINUTES) if by_minutes else (USUAL_MINIMUM, SHOTS)
    players = players[players[of] >= least]
    found = (
        metric.exact(dataset)
        if metric.exact
        else metric.rates(rows[metric.value], rows[metric.exposure], rows["player_id"])
    )
    players = players.join(found, how="inner").join(names.shooters(dataset, rows)[["name", "team", "label"]])
    players["sample"] = [
        f"{p.goals:,.0f} goals from {p.shots:,.0f} shots" + (f" in {p.minutes:,.0f} minutes" if real_minutes else "")
        for p in players.itertuples()
    ]
    ordered = players.rename_axis("player_id").sort_values("value", ascending=False, kind="stable").reset_index()
    return Output(
        {"players": ordered},
        {"real_minutes": real_minutes, "without_minutes": without_minutes, "minimum": f"{least:,} {of}"},
    )
