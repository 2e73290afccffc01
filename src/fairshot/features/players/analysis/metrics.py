"""Every player metric, as per-match sums and an exposure.

A metric that a feature declares appears on the Reliability and Face validity pages with no code there.
"""

from collections.abc import Iterable

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import Family, Metric
from fairshot.features import declaration
from fairshot.needs import Has


def families(dataset: Dataset) -> list[Family]:
    dataset.require(Has.SHOTS)
    declared = (family for families in declaration.of_all("metrics") for family in families)
    return sorted((it for it in declared if it.needs in dataset.has), key=lambda it: (it.needs != Has.SHOTS, it.cost))


def available(dataset: Dataset) -> dict[str, Metric]:
    return {metric.key: metric for family in families(dataset) for metric in family.metrics}


def in_use(dataset: Dataset, asked: Iterable[str] = ()) -> dict[str, Metric]:
    """The quick metrics, and those that cost no more than one that is asked for by its key."""
    offered, keys = families(dataset), set(asked)
    most = max((family.cost for family in offered if keys & {metric.key for metric in family.metrics}), default=0)
    return {metric.key: metric for family in offered if family.cost <= most for metric in family.metrics}
