"""The player metrics that count actions."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import PLAYER_MATCH, Family, Metric
from fairshot.features.kpis.analysis import kpis
from fairshot.methods.kpi.definitions import KPIS
from fairshot.needs import Has


def _counts(dataset: Dataset) -> pd.DataFrame:
    counted = kpis.kpis(dataset, kpis.KpiSettings("player"))
    columns = [prefix + key for key in _COUNTED for prefix in ("", kpis.EXPECTED)]
    return counted.cells.groupby(PLAYER_MATCH)[columns].sum(skipna=False)


_COUNTED = [key for key in KPIS if key not in ("shots", "xg")]


FAMILIES = [
    Family(
        Has.ALL_EVENTS,
        _counts,
        tuple(
            metric
            for key, label in ((key, KPIS[key].label) for key in _COUNTED)
            for metric in (
                Metric(key, label, f"{label}: who has more, for the time they play?", key, actions=KPIS[key].actions),
                Metric(
                    f"{key}_adjusted",
                    f"{label}, adjusted",
                    f"{label}: who has more, for their position and team?",
                    key,
                    kpis.EXPECTED + key,
                    1,
                    "1 is what is expected of that position, with that much of the ball.",
                    actions=KPIS[key].actions,
                ),
            )
        ),
    )
]
