"""The filters that several pages share: which shots, and whose rows."""

from collections.abc import Mapping

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import Metric
from fairshot.ui import address, choices


def competitions_and_seasons(rows: pd.DataFrame, help: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return some_of("Competition", rows["competition"], help), some_of("Season", rows["season"], help)


def some_of(label: str, values: pd.Series, help: str) -> tuple[str, ...]:
    """Where there is only one value there is no control, unless the address asks for another."""
    options = sorted(values.dropna().unique())
    return choices.several(label, options, help) if len({*options, *address.get(label.lower())}) > 1 else ()


def teams(dataset: Dataset, help: str) -> tuple[str, ...]:
    """The names of those that were chosen."""
    known = names.teams(dataset).sort_values()
    return tuple(sorted(known[team] for team in choices.several("Team", tuple(known.index), help, known.__getitem__)))


def metric(label: str, known: Mapping[str, Metric], default: str = "", resets: tuple[str, ...] = ()) -> Metric:
    labels = {key: metric.label for key, metric in known.items()}
    return known[choices.one_of(label, labels, list(known).index(default) if default in known else 0, resets=resets)]


def at_least(label: str, default: int, step: int, help: str, disabled: bool = False) -> int:
    name = label.lower().replace("minimum ", "min_")
    return int(choices.number(label, name, default, 1, step=step, help=help, disabled=disabled, width=150))
