"""What the KPIs page needs, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.kpis.analysis import kpis


def of_teams(dataset: Dataset) -> None:
    counted = kpis.kpis(dataset, kpis.KpiSettings())
    counted.table(counted.kpis[0], counted.totals)
