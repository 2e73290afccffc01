"""`fairshot kpis`."""

import argparse
import json

import msgspec
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.kpis.analysis import kpi_study, kpi_totals, kpis
from fairshot.features.kpis.analysis.kpis import KpiFilter, Kpis, KpiSettings
from fairshot.features.kpis.views import kpi_study as study_view
from fairshot.features.kpis.views.kpis import kpi_notes
from fairshot.methods.kpi.definitions import Kpi
from fairshot.shell.cli.output import among, notes, print_csv
from fairshot.workspace.records.changes import ColumnsChosen

_FIXED = [
    "id",
    "name",
    "team",
    "season",
    "match",
    "kpi",
    "count",
    "minutes",
    "possession",
    "per_90",
    "per_opportunity",
    "adjusted",
]
_MORE = [
    *("low", "high", "expected", "per_minute_in_play", "per_possession", "per_action", "per_opportunity_90"),
    *("padj_statsbomb", "padj_statsbomb_90", "padj_wyscout", "possession_passes", "possession_time"),
    *("competition", "opponent", "date", "position", "split", "blank_because"),
]


def run(dataset: Dataset, arguments: argparse.Namespace) -> None:
    sources = kpis.sources(dataset)
    source = arguments.source or sources[0]
    level = arguments.level or (kpi_totals.levels(dataset)[0] if source == "totals" else "team")
    columns = _columns(dataset, level, arguments) if source == "totals" else None
    adjust_for = kpis.USUAL_ADJUSTMENTS if arguments.adjust_for is None else tuple(arguments.adjust_for)
    found = kpis.kpis(dataset, KpiSettings(level, columns, arguments.possession, adjust_for))
    shown = KpiFilter(
        among("competition", arguments.competition, found.totals["competition"]),
        among("season", arguments.season, found.totals["season"]),
        min_minutes=arguments.min_minutes,
    )
    by_name = {kpi.key.removeprefix(kpi_totals.OWN_COLUMN): kpi for kpi in found.kpis}
    if columns and (arguments.defensive or arguments.attacking):  # a column that was asked for keeps its heading
        asked = zip((*columns.defensive, *columns.attacking), by_name.items(), strict=True)
        by_name = {name if heading == kpi.label else heading: kpi for heading, (name, kpi) in asked}
    notes([f"Taken as averages per 90 or per match already: {', '.join(found.averaged)}."] * bool(found.averaged))
    wanted = among("KPI", arguments.kpi, by_name)
    chosen = {name: kpi for name, kpi in by_name.items() if name in wanted or not wanted}
    notes(dict.fromkeys(note for kpi in chosen.values() for note in kpi_notes(found, kpi)))
    if arguments.study:
        return _study(found, shown, list(chosen.values()) if wanted else kpi_study.usual_kpis(found), arguments)

    rows = shown.of(found.totals)
    if arguments.split_by:
        parts = found.split(arguments.split_by)
        rows = parts[parts["label"].isin(rows["label"])]
    table = pd.concat([found.table(kpi, rows).assign(kpi=name) for name, kpi in chosen.items()]).sort_index(
        kind="stable"
    )
    if not columns:
        table = table.assign(
            id=names.public_ids(dataset, table["id"]), match=names.public_ids(dataset, table["match"].astype("str"))
        )
    return print_csv(table.reindex(columns=_FIXED + _MORE))


def _columns(dataset: Dataset, level: str, arguments: argparse.Namespace) -> ColumnsChosen:
    """As confirmed in the app, or else as proposed, with the options on top."""
    chosen = kpi_totals.confirmed(dataset, level) or kpi_totals.proposed(dataset, level)
    headings = list(kpi_totals.wide(dataset, level)[1])
    if arguments.defensive or arguments.attacking:
        counts = {side: among("column", getattr(arguments, side), headings) for side in ("defensive", "attacking")}
        chosen = msgspec.structs.replace(chosen, **counts)
    for field, heading, more in (
        ("minutes", arguments.minutes_column, {"minutes_each": 1}),
        ("minutes", arguments.matches_column, {"minutes_each": 90}),
        ("possession", arguments.possession_column, {}),
    ):
        if heading:
            chosen = msgspec.structs.replace(chosen, **{field: among("column", [heading], headings)[0]}, **more)
    time = f"{chosen.minutes} (x {chosen.minutes_each})" if chosen.minutes_each > 1 else chosen.minutes
    if arguments.averages is not None:
        chosen = msgspec.structs.replace(chosen, averages=arguments.averages, per_90=())
    notes([f"Minutes from: {time or 'no column'}. Possession from: {chosen.possession or 'no column'}."])
    return chosen


def _study(found: Kpis, shown: KpiFilter, chosen: list[Kpi], arguments: argparse.Namespace) -> None:
    outcome = kpi_study.usual_outcome(found)
    if arguments.outcome:
        spelt = arguments.outcome if arguments.outcome in found.outcomes else arguments.outcome.replace("_", " ")
        outcome = among("outcome", [spelt], found.outcomes)[0]
    done = kpi_study.kpi_study(found, shown, chosen, outcome, {"totals": False, "per-90": True}.get(arguments.scale))
    notes([*study_view.answer(done), *study_view.notes(done)])
    parts = {
        name: json.loads(part.to_json(orient="records")) if isinstance(part, pd.DataFrame) else part
        for name, part in vars(done.results).items()
    }
    print(
        json.dumps(
            {"outcome": done.outcome, "per_90": done.per_90, "simulated": found.dataset.simulated} | parts, indent=2
        )
    )
