"""The player metrics that count actions."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import PLAYER_MATCH
from fairshot.features.kpis.analysis import kpis
from fairshot.methods.kpi.definitions import KPIS


def _counts(dataset: Dataset) -> pd.DataFrame:
    found = kpis.kpis(dataset, kpis.KpiSettings("player"))
    columns = [prefix + key for key in _COUNTED for prefix in ("", kpis.EXPECTED)]
    return found.cells.groupby(PLAYER_MATCH)[columns].sum(skipna=False)


_COUNTED = [key for key in KPIS if key not in ("shots", "xg")]
