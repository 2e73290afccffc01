"""Will this metric hold next season?"""

import numpy as np
import pandas as pd

from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.features.trust import charts
from fairshot.features.trust.analysis.reliability import Reliability
from fairshot.methods.validity.retrieval import TOGETHER
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.view import Bar, Block, Chart, Column, Figure, Figures, Table, View, scope_of
from fairshot.presentation.wording import count, listed, lower

_WELL, _BARELY = 0.5, 0.25
_MEANINGS = {
    "split_half": (
        "Within a season",
        "The share of a season's differences between players that is real and not luck (split-half).",
    ),
    "season_to_season": ("Season to season", "The correlation between a player's season and their next."),
    "discrimination": ("Discrimination", "The share of the differences between players that is not sampling noise."),
    "stability": ("Stability", "The share of the real differences that lasts from season to season."),
    "independence": (
        "Independence",
        "The share that all the other metrics here do not explain. Near twins have little.",
    ),
}
_COLUMNS = [
    Column("label", "Metric"),
    *(
        Column(key, name, "%.2f", meaning, bar=Bar(most=1) if key in ("split_half", "season_to_season") else None)
        for key, (name, meaning) in _MEANINGS.items()
    ),
    Column("new_share", "New information", "%.2f", "The share that goals, shots and xG do not explain."),
    Column("next_goals", "Predicts goals", "%+.2f", "The correlation with goals in the next period."),
    Column(
        "retrieval_found",
        "Identifies the player",
        "%.3f",
        "How often a player's nearest neighbour in the other half is themself.",
    ),
    Column(
        "half_signal_shots",
        "Shots until half skill",
        "%,.0f",
        "The shots after which it is half real level and half luck. Blank where it is all luck.",
    ),
]


def of_metric(measured: Reliability, key: str) -> View:
    metric, row = measured.metrics[key], measured.summary.loc[key]
    table = _all_metrics(measured)
    if pd.isna(row["split_half"]):
        return View(
            measured.dataset,
            f"Too few players have a large enough sample of {metric.label}.",
            analyst_only("Add matches, or lower the minimums."),
            notes(measured),
            [table],
        )
    unit = _with_unit(measured, metric)
    scatters = [
        Chart(
            "Two halves of a season",
            charts.twice(measured.halves(key), "One half of the matches", "The other half"),
            f"{unit}. Each player's matches are split into halves at random. This is one split of many.",
        )
    ]
    if pd.notna(row["season_to_season"]):
        scatters.append(
            Chart(
                "One season and the next",
                charts.twice(measured.seasons(key), "One season", "The next"),
                f"{unit}.",
            )
        )
    figures = [
        Figure(name, f"{row[key]:z.2f}", meaning)
        for key, (name, meaning) in _MEANINGS.items()
        if pd.notna(row[key]) and key != "independence"
    ]
    blocks: list[Block | tuple[Block, ...]] = [
        Figures(figures),
        tuple(scatters),
        (_overview(measured, key), _against_others(measured, key)),
        table,
    ]
    return View(
        measured.dataset,
        verdict(measured, key),
        " ".join(
            filter(
                None,
                [
                    _sample_needed(measured, metric, row),
                    _contrast(measured, key),
                    _prediction(measured, row),
                ],
            )
        ),
        notes(measured),
        blocks,
        f"{count(row['split_half_rows'], 'season')} of {'keepers' if metric.keepers else 'outfield players'} "
        f"with {_minimum(measured, metric)}. "
        "Shots and goals are without penalties. Intervals are 95%, by resampling players. "
        f"{_retrieval(measured, row)}".strip(),
        scope_of(measured.dataset, measured.sample.competitions, (), measured.sample.positions),
    )


def verdict(measured: Reliability, key: str) -> str:
    row, label = measured.summary.loc[key], measured.metrics[key].label
    measure = "season_to_season" if pd.notna(row["season_to_season"]) else "split_half"
    when = "from season to season" if measure == "season_to_season" else "from one half of their matches to the other"
    r, low, high = row[measure], row[f"{measure}_low"], row[f"{measure}_high"]
    figures = f"{r:z.2f} (likely {low:z.2f} to {high:z.2f}), where 1 is a perfect repeat and 0 is none"
    if low < _BARELY and high > _WELL:
        return f"{label}: too few players to say whether it repeats {when}. The correlation is {figures}."
    how = "repeats well" if r >= _WELL else "partly repeats" if r >= _BARELY else "barely repeats"
    return f"A player's figure for {lower(label)} {how} {when}: the correlation is {figures}."


def notes(measured: Reliability) -> list[str]:
    said = []
    if not measured.real_minutes:
        said.append(
            "Minutes are not known for most of these players, so rates are per match of their team, or per "
            "appearance where there are line-ups. Playing time then counts as part of a metric, and "
            "lowers how well it repeats. "
            + analyst_only("Add Understat's player files, or choose competitions that have them.")
        )
    elif measured.spread_minutes:
        said.append(
            "Where minutes are known only by season, matches that a player missed count as noise within it: "
            "those figures are on the low side."
        )
    if measured.partly_recorded:
        said.append(
            "Not every match records every metric. Each is measured on the matches that do, so two metrics can be of "
            "different players."
        )
    if measured.without_minutes:
        said.append(f"Left out, with no minutes recorded: {count(measured.without_minutes, 'player-season')}.")
    if measured.summary["season_to_season"].isna().all():
        said.append("Season-to-season figures and stability need two seasons running, with the same players.")
    return said


def _with_unit(measured: Reliability, metric: Metric) -> str:
    return f"{metric.label} {metric.unit(measured.real_minutes)}".strip()


def _minimum(measured: Reliability, metric: Metric) -> str:
    least = {
        f"{measured.sample.min_minutes:,} minutes": measured.real_minutes,
        f"{measured.sample.min_shots} shots": metric.exposure == SHOTS or not measured.real_minutes,
        f"{measured.sample.min_shots} {metric.tries}": bool(metric.tries),
    }
    return listed([words for words, applies in least.items() if applies])


def _sample_needed(measured: Reliability, metric: Metric, row: pd.Series) -> str:
    unit = MINUTES if measured.real_minutes and metric.exposure != SHOTS else SHOTS
    needed, least, most = (row[f"half_signal_{unit}{bound}"] for bound in ("", "_low", "_high"))
    if not np.isfinite(least):
        return "In this data, the differences between players look like luck."
    if not np.isfinite(most):
        return (
            f"It takes at least {_rounded(least, unit)}, and maybe far more, before it is half real level "
            "and half luck."
        )
    shots = (
        f", in which these players take about {_rounded(row['half_signal_shots'], SHOTS)}"
        if unit == MINUTES and metric.established
        else ""
    )
    between = f" ({_round(least):,.0f} to {_round(most):,.0f})" * (_round(least) != _round(most))
    return f"It is half real level and half luck after about {_rounded(needed, unit)}{between}{shots}."


def _round(number: float) -> int:
    return max(round(float(f"{number:.2g}")), 1)


def _rounded(number: float, units: str) -> str:
    return count(_round(number), units.removesuffix("s"))


def _contrast(measured: Reliability, key: str) -> str:
    measure = "season_to_season" if pd.notna(measured.summary.loc[key, "season_to_season"]) else "split_half"
    steady = [
        f"{metric.label} ({r:.2f})"
        for other, metric in measured.metrics.items()
        if metric.established and other != key and (r := measured.summary.loc[other, measure]) >= _WELL
    ]
    return f"By comparison, {listed(steady)} {'repeats' if len(steady) == 1 else 'repeat'} well." if steady else ""


def _prediction(measured: Reliability, row: pd.Series) -> str:
    if pd.isna(row["next_goals_edge"]):
        return ""
    how = (
        "better than"
        if row["next_goals_edge_low"] > 0
        else "worse than"
        if row["next_goals_edge_high"] < 0
        else "about as well as"
    )
    period = "next season's goals" if measured.by_season else "goals in the second half of the season"
    new = (
        f" Goals, shots and xG explain all but {row['new_share']:.0%} of this figure."
        if pd.notna(row["new_share"])
        else ""
    )
    return f"As a guide to {period}, it does {how} {measured.metrics[row['next_goals_rival']].label}.{new}"


def _retrieval(measured: Reliability, row: pd.Series) -> str:
    if pd.isna(row["retrieval_found"]):
        return ""
    together = measured.summary.loc[TOGETHER, "retrieval_found"]
    everything = f"; all metrics together, {together:.0%}" if pd.notna(together) else ""
    return (
        f"It picks a player out from the other half of their matches {row['retrieval_found']:.1%} of the time "
        f"(chance: {row['retrieval_chance']:.1%}{everything})."
    )


def _with_limits(measured: Reliability, measure: str, keys: list[str]) -> pd.DataFrame:
    rows = measured.summary.loc[keys, [measure, f"{measure}_low", f"{measure}_high"]]
    return rows.set_axis(["value", "low", "high"], axis=1).rename(lambda key: measured.metrics[key].label)


def _overview(measured: Reliability, key: str) -> Chart:
    keys = list(dict.fromkeys([key, *(other for other, metric in measured.metrics.items() if metric.established)]))
    series = {
        _MEANINGS[measure][0]: _with_limits(measured, measure, keys) for measure in ("split_half", "season_to_season")
    }
    series = {name: rows for name, rows in series.items() if rows["value"].notna().any()}
    caption = (
        "With all positions together, a metric repeats partly because players keep their positions. "
        + analyst_only("Choose one position to remove that.")
    )
    return Chart(
        "How well it repeats, beside the usual metrics",
        charts.intervals(series, "Correlation with itself", (-0.4, 1.02)),
        caption,
    )


def _against_others(measured: Reliability, key: str) -> Table:
    others = list(dict.fromkeys([key, *measured.overlap.columns]))
    rows = measured.summary.reindex(others).assign(
        label=[measured.metrics[other].label if other in measured.metrics else other.title() for other in others],
        overlap=measured.overlap.loc[key].drop(key, errors="ignore"),
    )
    columns = [
        Column("label", "Indicator"),
        Column(
            "overlap", "Overlap", "%+.2f", "Its rank correlation with the chosen metric. Near 1, that says nothing new."
        ),
        Column("next_goals", "Predicts goals", "%+.2f", "Its correlation with goals in the next period."),
        Column("next_goals_low", "Likely low", "%+.2f"),
        Column("next_goals_high", "Likely high", "%+.2f"),
        Column("next_goals_rows", "Seasons", "%,d", "Metrics per shot are measured on fewer players than the others."),
    ]
    return Table("Does it say anything new?", rows, columns, brief=("label", "overlap", "next_goals"))


def _all_metrics(measured: Reliability) -> Table:
    rows = measured.summary.drop(TOGETHER).replace(np.inf, np.nan)
    rows["label"] = [_with_unit(measured, measured.metrics[key]) for key in rows.index]
    return Table("Every metric", rows, [column for column in _COLUMNS if rows[column.key].notna().any()])
