"""KPIs in context, and the study of whether that helps."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.kpis.analysis import kpi_study, kpi_totals
from fairshot.features.kpis.analysis import kpis as analysis
from fairshot.features.kpis.analysis.kpis import KpiFilter, Kpis, KpiSettings
from fairshot.features.kpis.views import kpi_study as study_view
from fairshot.features.kpis.views.kpis import kpi_notes
from fairshot.methods.kpi.definitions import Kpi
from fairshot.presentation.commands import Only, Option, Record, among, command, note, seasons_among
from fairshot.workspace.records.changes import ColumnsChosen

_FIXED = ["id", "name", "team", "season", "match", "kpi", "count", "minutes", "possession", "per_90"]
_MORE = [
    *("per_opportunity", "adjusted"),
    *("low", "high", "expected", "per_minute_in_play", "per_possession", "per_action", "per_opportunity_90"),
    *("padj_statsbomb", "padj_statsbomb_90", "padj_wyscout", "possession_passes", "possession_time"),
    *("competition", "opponent", "date", "position", "split", "blank_because"),
]


_Column = Annotated[str | None, Option("of a table of totals; default: recognised by its heading", "COLUMN")]
_Counts = Annotated[Sequence[str], Option("a count in a table of totals", "COLUMN")]
_Circumstance = Literal["opponent", "venue", "state", "role", "phase"]


@command
def kpis(
    dataset: Dataset,
    *,
    level: Annotated[Literal["team", "match", "player"] | None, Option("default: team, or what a table has")] = None,
    source: Annotated[Literal["events", "totals"] | None, Option("of a dataset with both; default: events")] = None,
    kpi: Only = (),
    competition: Only = (),
    season: Only = (),
    min_minutes: Annotated[int, Option("leaves out rows with fewer", "N", between=(0, 10**6))] = 0,
    possession: Annotated[Literal["passes", "time"], Option("in events, the share of what")] = "passes",
    adjust_for: Annotated[Sequence[_Circumstance] | None, Option("default: all but phase", nargs="*")] = None,
    split_by: Annotated[
        Literal["state", "venue", "opponent_strength", "role", "phase"] | None, Option("a row for each")
    ] = None,
    defensive: _Counts = (),
    attacking: _Counts = (),
    minutes_column: _Column = None,
    matches_column: _Column = None,
    possession_column: _Column = None,
    averages: Annotated[bool | None, Option("a table's counts are per match or per 90")] = None,
    study: Annotated[bool, Option("whether normalising helps, as JSON, in place of the table")] = False,
    outcome: Annotated[str | None, Option("of the study; default: xG against")] = None,
    scale: Annotated[
        Literal["totals", "per-90"] | None, Option("of the study; default: totals, unless minutes are very uneven")
    ] = None,
) -> pd.DataFrame | Record:
    """Counts under every normalisation, from events or from tables of totals."""
    offered = analysis.sources(dataset)
    of_totals = (source or offered[0]) == "totals"
    rows_of = level or (kpi_totals.levels(dataset)[0] if of_totals else "team")
    headings = minutes_column, matches_column, possession_column
    idle = {  # unmentioned, each would leave an answer that seems to allow for it
        "--outcome and --scale have no effect without --study.": (outcome or scale) and not study,
        "--split-by has no effect on the study.": split_by and study,
        "The options that describe a table's columns have no effect on events.": not of_totals
        and (any([defensive, attacking, *headings]) or averages is not None),
    }
    note(*filter(idle.get, idle))
    columns = _columns(dataset, rows_of, defensive, attacking, headings, averages) if of_totals else None
    adjusted = analysis.USUAL_ADJUSTMENTS if adjust_for is None else tuple(adjust_for)
    counted = analysis.kpis(dataset, KpiSettings(rows_of, columns, possession, adjusted))
    shown = KpiFilter(*seasons_among(counted.totals, competition, season), min_minutes=min_minutes)
    by_name = {kpi.key.removeprefix(kpi_totals.OWN_COLUMN): kpi for kpi in counted.kpis}
    if columns and (defensive or attacking):  # a column that was asked for keeps its heading
        asked = zip((*columns.defensive, *columns.attacking), by_name.items(), strict=True)
        by_name = {name if heading == kpi.label else heading: kpi for heading, (name, kpi) in asked}
    note(f"Taken as averages per 90 or per match already: {', '.join(counted.averaged)}." * bool(counted.averaged))
    wanted = among("KPI", kpi, by_name)
    chosen = {name: kpi for name, kpi in by_name.items() if name in wanted or not wanted}
    note(*dict.fromkeys(text for it in chosen.values() for text in kpi_notes(counted, it)))
    if study:
        return _study(
            counted, shown, list(chosen.values()) if wanted else kpi_study.usual_kpis(counted), outcome, scale
        )

    rows = shown.of(counted.totals)
    if split_by:
        parts = counted.split(split_by)
        rows = parts[parts["label"].isin(rows["label"])]
    table = pd.concat([counted.table(kpi, rows).assign(kpi=name) for name, kpi in chosen.items()]).sort_index(
        kind="stable"
    )
    if not columns:
        table = table.assign(
            id=names.public_ids(dataset, table["id"]), match=names.public_ids(dataset, table["match"].astype("str"))
        )
    return table.reindex(columns=_FIXED + _MORE)


def _columns(
    dataset: Dataset,
    level: str,
    defensive: _Counts,
    attacking: _Counts,
    named: Sequence[_Column],
    averages: bool | None,
) -> ColumnsChosen:
    """As confirmed in the app, or else as proposed, with the options on top."""
    chosen = kpi_totals.confirmed(dataset, level) or kpi_totals.proposed(dataset, level)
    headings = list(kpi_totals.wide(dataset, level)[1])
    if defensive or attacking:
        defensive, attacking = among("column", defensive, headings), among("column", attacking, headings)
        chosen = msgspec.structs.replace(chosen, defensive=defensive, attacking=attacking)
    for heading, field, each in zip(named, ("minutes", "minutes", "possession"), (1, 90, None), strict=True):
        if heading:
            more = {"minutes_each": each or chosen.minutes_each}
            chosen = msgspec.structs.replace(chosen, **{field: among("column", [heading], headings)[0]}, **more)
    time = f"{chosen.minutes} (x {chosen.minutes_each})" if chosen.minutes_each > 1 else chosen.minutes
    if averages is not None:
        chosen = msgspec.structs.replace(chosen, averages=averages, per_90=())
    note(f"Minutes from: {time or 'no column'}. Possession from: {chosen.possession or 'no column'}.")
    return chosen


def _study(counted: Kpis, shown: KpiFilter, chosen: list[Kpi], outcome: str | None, scale: str | None) -> Record:
    if outcome:
        outcome = among(
            "outcome", [outcome if outcome in counted.outcomes else outcome.replace("_", " ")], counted.outcomes
        )[0]
    per_90 = None if scale is None else scale == "per-90"
    done = kpi_study.kpi_study(counted, shown, chosen, outcome or kpi_study.usual_outcome(counted), per_90)
    note(*study_view.answer(done), *study_view.notes(done))
    parts = {
        name: json.loads(part.to_json(orient="records")) if isinstance(part, pd.DataFrame) else part
        for name, part in vars(done.results).items()
    }
    return Record(outcome=done.outcome, per_90=done.per_90, simulated=counted.dataset.simulated, **parts)
