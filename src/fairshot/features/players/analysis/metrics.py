"""Every player metric, as per-match sums and an exposure.

A metric added to `FAMILIES` appears on the Reliability and Face validity pages with no code there.
"""

from collections.abc import Iterable

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import SHOTS, Family, Metric
from fairshot.features.action_values.analysis.metrics import _value_family
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.finishing.analysis.metrics import _BEYOND, _FINISHER, _rgax, _shooting
from fairshot.features.kpis.analysis import kpis
from fairshot.features.kpis.analysis.metrics import _COUNTED, _counts
from fairshot.methods.kpi.definitions import KPIS
from fairshot.tables import Has

FAMILIES = [
    Family(
        Has.SHOTS,
        _shooting,
        (
            Metric(
                "rgax",
                "Finishing (rGAX)",
                _FINISHER,
                "rgax",
                SHOTS,
                100,
                meaning=f"rGAX is {_BEYOND}. Even the top of this list is often luck.",
                exact=_rgax,
            ),
            Metric(
                "gax",
                "Goals minus xG (GAX)",
                _FINISHER,
                "gax",
                SHOTS,
                100,
                meaning=f"GAX is {_BEYOND}.",
                exact=leaderboard.plain_gax,
            ),
            Metric("goals", "Goals", "Who scores more often?", "goals", established=True),
            Metric("shots", "Shots", "Who shoots more often?", "shots", established=True),
            Metric("xg", "xG", "Who gets more and better chances?", "xg", established=True),
            Metric("xg_per_shot", "xG per shot", "Who shoots from better positions?", "xg", SHOTS, 1),
        ),
    ),
    Family(
        Has.ALL_EVENTS,
        _counts,
        tuple(
            metric
            for key, label in ((key, KPIS[key].label) for key in _COUNTED)
            for metric in (
                Metric(key, label, f"{label}: who has more, for the time they play?", key),
                Metric(
                    f"{key}_adjusted",
                    f"{label}, adjusted",
                    f"{label}: who has more, for their position and team?",
                    key,
                    kpis.EXPECTED + key,
                    1,
                    "1 is what is expected of that position, with that much of the ball.",
                ),
            )
        ),
    ),
    _value_family(1, "xt"),
    _value_family(2, "vaep", "atomic"),
    _value_family(3, "wpa"),
]


def families(dataset: Dataset) -> list[Family]:
    dataset.require(Has.SHOTS)
    return [family for family in FAMILIES if family.needs in dataset.has]


def available(dataset: Dataset) -> dict[str, Metric]:
    return {metric.key: metric for family in families(dataset) for metric in family.metrics}


def in_use(dataset: Dataset, asked: Iterable[str] = ()) -> dict[str, Metric]:
    """The quick metrics, and those that cost no more than one that is asked for by its key."""
    offered, keys = families(dataset), set(asked)
    most = max((family.cost for family in offered if keys & {metric.key for metric in family.metrics}), default=0)
    return {metric.key: metric for family in offered if family.cost <= most for metric in family.metrics}
