"""Does normalising these KPIs help to explain that outcome?"""

from dataclasses import dataclass, fields

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpis import KpiFilter, Kpis
from fairshot.methods.kpi import study
from fairshot.methods.kpi.definitions import Kpi
from fairshot.methods.kpi.study import Study
from fairshot.workspace import results
from fairshot.workspace.results import Output

METHOD_VERSION = 2
_PAPERS_KPIS = ("blocks", "tackles_plus_interceptions")
# Beyond this, rows differ more in how long they played than in how they played, and every total predicts every other.
_UNEVEN_MINUTES = 1.5


@dataclass(frozen=True)
class KpiStudy:
    found: Kpis
    shown: KpiFilter
    kpis: list[Kpi]
    outcome: str
    per_90: bool
    outcome_per_90: bool
    left_out: int  # rows with something missing
    results: Study


def usual_kpis(found: Kpis) -> list[Kpi]:
    """The paper's, or else the first two that have numbers."""
    filled = [kpi for kpi in found.kpis if kpi.label != usual_outcome(found) and found.totals[kpi.key].notna().any()]
    return [kpi for kpi in filled if kpi.key in _PAPERS_KPIS] or filled[:2]


def usual_outcome(found: Kpis) -> str | None:
    return found.settings.columns.outcome if found.settings.columns else "xG against"


def kpi_study(
    found: Kpis, shown: KpiFilter, kpis: list[Kpi], outcome: str | None, per_90: bool | None = None
) -> KpiStudy:
    """On totals, as in the paper, unless `per_90` or the rows' very different minutes say otherwise."""
    kpis = [kpi for kpi in kpis if kpi.label != outcome]
    if outcome is None or not kpis:
        raise NeedsData("The study needs an outcome, and at least one other column as a KPI.")
    rows = shown.of(found.totals)
    table = rows[["team_id", "possession", *(kpi.key for kpi in kpis)]]
    target = found.outcomes.loc[rows.index, outcome]
    minutes = rows["minutes"].where(rows["minutes"] > 0)
    if per_90 is None:
        usable = minutes[table.notna().all(axis=1) & target.notna()]
        per_90 = bool(found.averaged or usable.max() > _UNEVEN_MINUTES * usable.min())
    if per_90:
        table = table.assign(**{kpi.key: 90 * table[kpi.key] / minutes for kpi in kpis})
    # A total grows with the minutes. A rate, such as a share of wins, would only start to if it were divided.
    divided = per_90 and (not found.settings.columns or _link(target / minutes, minutes) <= _link(target, minutes))
    columns = found.settings.columns
    if columns and outcome in kpi_totals.averaged(found.outcomes, columns):
        divided = True
    elif divided:
        target = 90 * target / minutes

    key = results.key_for(
        "study", METHOD_VERSION, found.key, found.settings.level, shown, [k.key for k in kpis], outcome, per_90
    )
    stored = found.dataset.in_job(key, "Running the study", _run, table, kpis, target)
    if "needs" in stored.facts:
        raise NeedsData(stored.facts["needs"])
    parts = {f.name: stored.facts[f.name] if f.name in stored.facts else stored.table(f.name) for f in fields(Study)}
    return KpiStudy(found, shown, kpis, outcome, per_90, divided, len(rows) - stored.facts["rows"], Study(**parts))


def _link(values: pd.Series, minutes: pd.Series) -> float:
    return float(abs(values.corr(minutes))) if minutes.nunique() > 1 and values.nunique() > 1 else 0.0


def _run(dataset: Dataset, table: pd.DataFrame, kpis: list[Kpi], outcome: pd.Series) -> Output:
    dataset.runner.report(0.2)
    try:
        parts = vars(study.study(table, kpis, outcome))
    except NeedsData as why:  # an answer about these rows, not a failure to try again
        return Output(facts={"needs": str(why)})
    frames = {name: part for name, part in parts.items() if isinstance(part, pd.DataFrame)}
    return Output(frames, {name: part for name, part in parts.items() if name not in frames})
