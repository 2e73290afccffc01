"""Will this metric hold next season?"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.errors import NeedsData
from fairshot.features.players.analysis import metrics, player_matches
from fairshot.methods.validity import meta_metrics, repeatability, retrieval
from fairshot.methods.validity.panel import Floats, Panel
from fairshot.workspace import results
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 2
_TARGET = "goals"
_BLUR = 0.05


@dataclass(frozen=True)
class Sample:
    """Whose seasons count. Goalkeepers never do: telling them from the rest would flatter every metric."""

    competitions: tuple[str, ...] = ()
    positions: tuple[str, ...] = ()
    min_minutes: int = 900
    min_shots: int = 20  # where minutes are unknown, and for metrics that are per shot


@dataclass(frozen=True)
class Reliability:
    dataset: Dataset
    sample: Sample
    metrics: dict[str, Metric]
    summary: pd.DataFrame  # by metric
    overlap: pd.DataFrame  # rank correlations of each metric with the established ones, and with minutes
    real_minutes: bool
    spread_minutes: bool
    partly_recorded: bool  # some metric is recorded in only some of the matches
    without_minutes: int  # players' seasons left out for want of them
    by_season: bool  # whether the next period is a season, or the second half of one
    stored: Result

    def halves(self, key: str) -> pd.DataFrame:
        """`label`, `first` and `second` for one deal of the matches."""
        return self._points("first", "second", key)

    def seasons(self, key: str) -> pd.DataFrame:
        return self._points("this", "next", key)

    def _points(self, first: str, second: str, key: str) -> pd.DataFrame:
        a, b = (self.stored.arrow(name, ["label", key]).to_pandas() for name in (first, second))
        scale = self.metrics[key].per
        return pd.DataFrame({"label": a["label"], "first": scale * a[key], "second": scale * b[key]}).dropna()


def reliability(dataset: Dataset, sample: Sample | None = None, asked: Iterable[str] = ()) -> Reliability:
    """Of the quick metrics, and of the action values that are `asked` for."""
    sample, known = sample or Sample(), metrics.in_use(dataset, asked)
    sums = player_matches.stored(dataset, list(known.values()))
    key = results.key_for("reliability", METHOD_VERSION, sums.key, sample)
    stored = dataset.in_job(key, "Dealing and resampling the matches", measure, sums, sample, list(known))
    if "needs" in stored.facts:
        raise NeedsData(stored.facts["needs"])
    summary, overlap = (stored.table(name).set_index("metric") for name in ("summary", "overlap"))
    return Reliability(dataset, sample, known, summary, overlap, stored=stored, **stored.facts)


def measure(dataset: Dataset, sums: Result, sample: Sample, keys: list[str]) -> Output:
    known = metrics.in_use(dataset, keys)
    everyone = _chosen(sums.table("rows"), sample)
    rows, real_minutes = player_matches.with_minutes(everyone)
    totals = rows.groupby(["player_id", "period"])[[MINUTES, SHOTS]].transform("sum")
    enough = totals[MINUTES] >= sample.min_minutes if real_minutes else totals[SHOTS] >= sample.min_shots
    if rows.loc[enough, "player_id"].nunique() < repeatability.LEAST_PLAYERS:
        least = f"{sample.min_minutes:,} minutes" if real_minutes else f"{sample.min_shots} shots"
        return Output(
            facts={
                "needs": (
                    f"Reliability takes {repeatability.LEAST_PLAYERS} players with {least} in a season. Add "
                    "matches, or lower the minimum."
                )
            }
        )
    spread, unrecorded = bool(rows["spread"].any()), rows[[metric.value for metric in known.values()]].isna()
    panel, units, played = _panel(rows[enough], list(known.values()), sample, real_minutes)
    dataset.runner.report(0.2)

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
    return Output(
        {
            "summary": summary.reindex([*known, retrieval.TOGETHER]).rename_axis("metric").reset_index(),
            "overlap": overlap.rename_axis("metric").reset_index(),
            **{name: pd.DataFrame(table, columns=panel.metrics).assign(label=label) for name, table in points.items()},
        },
        {
            "real_minutes": real_minutes,
            "spread_minutes": spread,
            "partly_recorded": bool((unrecorded.any() & ~unrecorded.all()).any()),
            "without_minutes": len(everyone.drop(rows.index).drop_duplicates(["player_id", "period"])),
            "by_season": by_season,
        },
    )


def _chosen(rows: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    if sample.competitions:
        rows = rows[rows["competition"].isin(sample.competitions)]
    if sample.positions:
        rows = rows[rows["position"].str.contains("|".join(sample.positions))]
    return rows[rows["position"] != "Goalkeeper"]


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
    panel = Panel(
        [metric.key for metric in known],
        seasons.ngroup().to_numpy(),
        np.where(missing, 0, value),
        np.where(missing, 0, exposure),
        pd.factorize(units["player_id"])[0],
        units["period"].to_numpy(),
        (played[MINUTES] >= sample.min_minutes) & (~per_shot | enough_shots) if real_minutes else enough_shots,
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
