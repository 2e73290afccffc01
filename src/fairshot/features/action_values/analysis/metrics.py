"""The player metrics of action values."""

from functools import partial

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import PLAYER_MATCH, Family, Metric
from fairshot.features.action_values.analysis import action_values
from fairshot.needs import Has


def _values(methods: tuple[str, ...], dataset: Dataset) -> pd.DataFrame:
    sums = {}
    for key in methods:
        cells = action_values.valued(dataset, key).cells.read()
        sums[key] = cells.groupby(PLAYER_MATCH)["value"].sum()
        sums[key + NO_SHOTS] = cells[cells["kind"] != "Shots"].groupby(PLAYER_MATCH)["value"].sum()
    return pd.DataFrame(sums).fillna(0.0)


def _value_family(cost: int, *methods: str) -> Family:
    metrics = []
    for method in (action_values.METHODS[key] for key in methods):
        key, asks = method.key, "Who does more with the ball to bring a goal closer, for the time they play"
        metrics.append(Metric(key, method.label, f"{asks}?", key, meaning=method.meaning, resampled=True))
        if key in ("vaep", "atomic"):
            key, label = key + NO_SHOTS, f"{method.label} without shots"
            meaning = f"{method.label} of every action but shots."
            metrics.append(Metric(key, label, f"{asks}, shots apart?", key, meaning=meaning, resampled=True))

    def prepare(dataset: Dataset) -> object:
        return [action_values.valued(dataset, key) for key in methods]

    return Family(Has.ALL_EVENTS, partial(_values, methods), tuple(metrics), cost, prepare)


NO_SHOTS = "_without_shots"


FAMILIES = [_value_family(1, "xt"), _value_family(2, "vaep", "atomic"), _value_family(3, "wpa")]
