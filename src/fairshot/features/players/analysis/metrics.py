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
    """The quick metrics, those that are asked for by their keys, and those that cost no more than one of them."""
    offered, keys = families(dataset), set(asked)
    wanted = [family for family in offered if keys & {metric.key for metric in family.metrics}]
    most = max((family.cost for family in wanted if not family.alone), default=0)
    used = (family for family in offered if family in wanted or (family.cost <= most and not family.alone))
    return {metric.key: metric for family in used for metric in family.metrics}
