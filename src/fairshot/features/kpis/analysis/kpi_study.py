"""Does normalising these KPIs help to explain that outcome?"""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpis import KpiFilter, Kpis
from fairshot.methods.kpi import study
from fairshot.methods.kpi.definitions import Kpi
from fairshot.methods.kpi.study import Study

_PAPERS_KPIS = ("blocks", "tackles_plus_interceptions")
# Beyond this, rows differ more in how long they played than in how they played, and every total predicts every other.
_UNEVEN_MINUTES = 1.5


@dataclass(frozen=True)
class KpiStudy:
    counted: Kpis
    shown: KpiFilter
    kpis: list[Kpi]
    outcome: str
    per_90: bool
    outcome_per_90: bool
    left_out: int  # rows with something missing
    results: Study


def usual_kpis(counted: Kpis) -> list[Kpi]:
    """The paper's, or else the first two that have numbers."""
    filled = [
        kpi for kpi in counted.kpis if kpi.label != usual_outcome(counted) and counted.totals[kpi.key].notna().any()
    ]
    return [kpi for kpi in filled if kpi.key in _PAPERS_KPIS] or filled[:2]


def usual_outcome(counted: Kpis) -> str | None:
    return counted.settings.columns.outcome if counted.settings.columns else "xG against"


def kpi_study(
    counted: Kpis, shown: KpiFilter, kpis: list[Kpi], outcome: str | None, per_90: bool | None = None
) -> KpiStudy:
    """On totals, as in the paper, unless `per_90` or the rows' very different minutes say otherwise."""
    kpis = [kpi for kpi in kpis if kpi.label != outcome]
    if outcome is None or not kpis:
        raise NeedsData("The study needs an outcome, and at least one other column as a KPI.")
    rows = shown.of(counted.totals)
    table = rows[["team_id", "possession", *(kpi.key for kpi in kpis)]]
    target = counted.outcomes.loc[rows.index, outcome]
    minutes = rows["minutes"].where(rows["minutes"] > 0)
    if per_90 is None:
        usable = minutes[table.notna().all(axis=1) & target.notna()]
        per_90 = bool(counted.averaged or usable.max() > _UNEVEN_MINUTES * usable.min())
    if per_90:
        table = table.assign(**{kpi.key: 90 * table[kpi.key] / minutes for kpi in kpis})
    # A total grows with the minutes. A rate, such as a share of wins, would only start to if it were divided.
    divided = per_90 and (not counted.settings.columns or _link(target / minutes, minutes) <= _link(target, minutes))
    columns = counted.settings.columns
    if columns and outcome in kpi_totals.averaged(counted.outcomes, columns):
        divided = True
    elif divided:
        target = 90 * target / minutes

    done = _study(counted.dataset, table, kpis, target)
    return KpiStudy(counted, shown, kpis, outcome, per_90, divided, len(rows) - done.rows, done)


def _link(values: pd.Series, minutes: pd.Series) -> float:
    return float(abs(values.corr(minutes))) if minutes.nunique() > 1 and values.nunique() > 1 else 0.0


@stored(version=2, job="Running the study")
def _study(dataset: Dataset, table: pd.DataFrame, kpis: list[Kpi], outcome: pd.Series) -> Study:
    dataset.progress(0.2)
    return study.study(table, kpis, outcome)
