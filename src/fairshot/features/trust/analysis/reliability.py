"""Will this metric hold next season?"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.methods.validity import meta_metrics, repeatability, retrieval
from fairshot.methods.validity.panel import Floats, Panel
from fairshot.workspace.results import Rows

_TARGET = "goals"
_BLUR = 0.05


@dataclass(frozen=True)
class Sample:
    """Whose seasons count. Keepers count only for a metric of their own: mixing them in would flatter any."""

    competitions: tuple[str, ...] = ()
    positions: tuple[str, ...] = ()
    min_minutes: int = 900
    min_shots: int = 20  # where minutes are unknown, and for metrics that are per shot


@dataclass(frozen=True)
class Reliability:
    dataset: Dataset
    sample: Sample
    keys: list[str]  # of the metrics
    summary: pd.DataFrame  # by metric
    overlap: pd.DataFrame  # rank correlations of each metric with the established ones, and with minutes
    real_minutes: bool
    spread_minutes: bool
    partly_recorded: bool  # some metric is recorded in only some of the matches
    without_minutes: int  # players' seasons left out for want of them
    by_season: bool  # whether the next period is a season, or the second half of one
    points: dict[str, Rows]

    @property
    def metrics(self) -> dict[str, Metric]:
        return metrics.in_use(self.dataset, self.keys)

    def halves(self, key: str) -> pd.DataFrame:
        """`label`, `first` and `second` for one deal of the matches."""
        return self._points("first", "second", key)

    def seasons(self, key: str) -> pd.DataFrame:
        return self._points("this", "next", key)

    def _points(self, first: str, second: str, key: str) -> pd.DataFrame:
        a, b = (self.points[name].arrow(["label", key]).to_pandas() for name in (first, second))
        scale = self.metrics[key].per
        return pd.DataFrame({"label": a["label"], "first": scale * a[key], "second": scale * b[key]}).dropna()


def reliability(dataset: Dataset, sample: Sample | None = None, asked: Iterable[str] = ()) -> Reliability:
    """Of the quick metrics, and of the action values that are `asked` for."""
    sample, known = sample or Sample(), metrics.in_use(dataset, asked)
    sums = player_matches.by_match(dataset, list(known.values()))
    return measure(dataset, sums, sample, list(known))


@stored(version=2, job="Dealing and resampling the matches")
def measure(dataset: Dataset, sums: Rows, sample: Sample, keys: list[str]) -> Reliability:
    known = metrics.in_use(dataset, keys)
    everyone = _chosen(sums.read(), sample, any(metric.keepers for metric in known.values()))
    rows, real_minutes = player_matches.with_minutes(everyone)
    totals = rows.groupby(["player_id", "period"])[[MINUTES, SHOTS]].transform("sum")
    enough = totals[MINUTES] >= sample.min_minutes if real_minutes else totals[SHOTS] >= sample.min_shots
    if rows.loc[enough, "player_id"].nunique() < repeatability.LEAST_PLAYERS:
        least = f"{sample.min_minutes:,} minutes" if real_minutes else f"{sample.min_shots} shots"
        raise NeedsData(
            f"Reliability takes {repeatability.LEAST_PLAYERS} players with {least} in a season. Add matches, or "
            "lower the minimum."
        )
    spread, unrecorded = bool(rows["spread"].any()), rows[[metric.value for metric in known.values()]].isna()
    panel, units, played = _panel(rows[enough], list(known.values()), sample, real_minutes)
    dataset.progress(0.2)

    rates = pd.DataFrame(panel.rates(), columns=panel.metrics)
    established = [key for key, metric in known.items() if metric.established]
    predicted, by_season = repeatability.prediction(panel, _TARGET, established)
    halves = repeatability.split_half(panel)
    parts = {"split_half": halves, "season_to_season": repeatability.season_to_season(panel), "next_goals": predicted}
    summary = pd.concat(
        [part.add_prefix(f"{name}_").rename(columns={f"{name}_r": name}) for name, part in parts.items()], axis=1
    )
    summary = summary.join([meta_metrics.discrimination_and_stability(panel), _half_signal(panel, played, halves)])
    summary["independence"] = meta_metrics.independence(rates, panel.metrics)
    summary["new_share"] = meta_metrics.independence(rates, established)
    summary = summary.join(retrieval.self_retrieval(panel, _BLUR * spread).add_prefix("retrieval_"), how="outer")
    indicators = rates[established].join(units[[MINUTES]]) if real_minutes else rates[established]
    overlap = (
        rates.join(indicators.filter([MINUTES]))
        .corr("spearman", min_periods=repeatability.LEAST_PLAYERS)
        .loc[panel.metrics, list(indicators)]
    )

    label = names.of_players(dataset, units["player_id"]) + " " + units["season"]
    first, second = next(panel.random_halves(1))
    this, following = panel.consecutive()
    points = {"first": first, "second": second, "this": rates.iloc[this], "next": rates.iloc[following]}
    return Reliability(
        dataset,
        sample,
        keys,
        summary.reindex([*known, retrieval.TOGETHER]).rename_axis("metric"),
        overlap.rename_axis("metric"),
        real_minutes,
        spread,
        partly_recorded=bool((unrecorded.any() & ~unrecorded.all()).any()),
        without_minutes=len(everyone.drop(rows.index).drop_duplicates(["player_id", "period"])),
        by_season=by_season,
        points={name: Rows(pd.DataFrame(it, columns=panel.metrics).assign(label=label)) for name, it in points.items()},
    )


def _chosen(rows: pd.DataFrame, sample: Sample, keepers: bool) -> pd.DataFrame:
    if sample.competitions:
        rows = rows[rows["competition"].isin(sample.competitions)]
    if sample.positions and not keepers:
        rows = rows[rows["position"].str.contains("|".join(sample.positions))]
    return rows[(rows["position"] == "Goalkeeper") == keepers]


def _panel(
    rows: pd.DataFrame, known: list[Metric], sample: Sample, real_minutes: bool
) -> tuple[Panel, pd.DataFrame, dict[str, Floats]]:
    """With its units, and their minutes and shots in the matches that record each metric."""
    seasons = rows.groupby(["player_id", "period"])
    units = seasons.agg(season=("season", "first"), minutes=(MINUTES, "sum"), shots=(SHOTS, "sum")).reset_index()
    value, exposure = (
        rows[[getattr(metric, part) for metric in known]].to_numpy(dtype=float) for part in ("value", "exposure")
    )
    missing = np.isnan(value + exposure)
    per_shot = np.array([metric.exposure == SHOTS for metric in known])
    played = {
        unit: pd.DataFrame(~np.isnan(value) * rows[[unit]].to_numpy())
        .groupby(seasons.ngroup().to_numpy())
        .sum()
        .to_numpy()
        for unit in (SHOTS, MINUTES)
    }
    enough_shots = played[SHOTS] >= sample.min_shots
    tries = pd.DataFrame(np.where(missing, 0, exposure)).groupby(seasons.ngroup().to_numpy()).sum().to_numpy()
    enough_tries = (tries >= sample.min_shots) | np.array([not metric.tries for metric in known])
    panel = Panel(
        [metric.key for metric in known],
        seasons.ngroup().to_numpy(),
        np.where(missing, 0, value),
        np.where(missing, 0, exposure),
        pd.factorize(units["player_id"])[0],
        units["period"].to_numpy(),
        enough_tries
        & ((played[MINUTES] >= sample.min_minutes) & (~per_shot | enough_shots) if real_minutes else enough_shots),
    )
    return panel, units, played


def _half_signal(panel: Panel, played: dict[str, Floats], halves: pd.DataFrame) -> pd.DataFrame:
    """In shots and in minutes, at the rate at which these players collect the metric's own exposure."""
    counted = np.isfinite(panel.rates())
    exposure = np.maximum((panel.sums()[1] * counted).sum(axis=0), 1e-12)
    return pd.DataFrame(
        {
            f"half_signal_{unit}{bound}": repeatability.half_signal(panel, halves[reliability])
            * (played[unit] * counted).sum(axis=0)
            / exposure
            for unit in (SHOTS, MINUTES)
            for bound, reliability in (("", "r"), ("_low", "high"), ("_high", "low"))
        }
    )
