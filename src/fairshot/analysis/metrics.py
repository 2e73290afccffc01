"""Every player metric, as per-match sums and an exposure.

A metric added to `FAMILIES` appears on the Reliability and Face validity pages with no code there.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from fairshot.analysis import action_values, kpi_events, kpis, leaderboard, xg
from fairshot.analysis.dataset import Dataset
from fairshot.kpi.definitions import KPIS
from fairshot.tables import Has
from fairshot.validity.estimates import estimates
from fairshot.values import totals

PLAYER_MATCH = ["player_id", "match_id"]
MINUTES, SHOTS = "minutes", "shots"


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    question: str  # what a reviewer is asked of two players; the one who is chosen should have more
    value: str  # a column of its family's sums
    exposure: str = MINUTES  # likewise, or the minutes played
    per: float = 90  # it is shown per this much exposure
    meaning: str = ""  # where its name does not say
    established: bool = False  # one of the indicators that a new metric has to improve on
    # Totals in goals with exact intervals, by player id, where it has something better than the usual estimate.
    exact: Callable[[Dataset], pd.DataFrame] | None = None
    resampled: bool = False  # its noise differs too much between players to be pooled

    def rates(self, value: pd.Series, exposure: pd.Series, who: pd.Series) -> pd.DataFrame:
        """`value`, `low` and `high` in its own unit, from a row per match."""
        found = totals.rates(value, exposure, who) if self.resampled else estimates(value, exposure, who)
        return self.per * found.rename(columns={"rate": "value"})

    def unit(self, real_minutes: bool) -> str:
        """Of its rate. Where minutes are not known, matches stand in for them."""
        if self.exposure == MINUTES:
            return "per 90" if real_minutes else "per match"
        return f"per {self.per:g} shots" if self.exposure == SHOTS and self.per > 1 else ""


@dataclass(frozen=True)
class Family:
    needs: Has
    sums: Callable[[Dataset], pd.DataFrame]  # by player and match; a missing row is all zeros, if its match is recorded
    version: tuple[int, ...]  # of the methods behind it
    metrics: tuple[Metric, ...]
    # Above 0, it is worked out only when it or a costlier one is asked for.
    cost: int = 0
    prepare: Callable[[Dataset], object] = lambda _: None  # its own jobs, or the word that the data is too little


def _shooting(dataset: Dataset) -> pd.DataFrame:
    scored = xg.scored(dataset)
    shots = scored.brief.assign(shots=1.0, goals=scored.brief["goal"], rgax=leaderboard.rgax_by_shot(scored))
    return (
        shots.assign(gax=shots["goals"] - shots["xg"])
        .groupby(PLAYER_MATCH)[["shots", "goals", "xg", "gax", "rgax"]]
        .sum()
    )


def _rgax(dataset: Dataset) -> pd.DataFrame:
    return (
        leaderboard.leaderboard(dataset)
        .tested.set_index("player_id")[["rgax", "low", "high"]]
        .rename(columns={"rgax": "value"})
    )


def _counts(dataset: Dataset) -> pd.DataFrame:
    found = kpis.kpis(dataset, kpis.KpiSettings("player"))
    columns = [prefix + key for key in _COUNTED for prefix in ("", kpis.EXPECTED)]
    return found.cells.groupby(PLAYER_MATCH)[columns].sum(skipna=False)


def _values(methods: tuple[str, ...], dataset: Dataset) -> pd.DataFrame:
    sums = {}
    for key in methods:
        cells = action_values.valued(dataset, key).stored.table("cells")
        sums[key] = cells.groupby(PLAYER_MATCH)["value"].sum()
        sums[key + NO_SHOTS] = cells[cells["kind"] != "Shots"].groupby(PLAYER_MATCH)["value"].sum()
    return pd.DataFrame(sums).fillna(0.0)


def _value_family(cost: int, *methods: str) -> Family:
    found = []
    for method in (action_values.METHODS[key] for key in methods):
        key, asks = method.key, "Who does more with the ball to bring a goal closer, for the time they play"
        found.append(Metric(key, method.label, f"{asks}?", key, meaning=method.meaning, resampled=True))
        if key in ("vaep", "atomic"):
            key, label = key + NO_SHOTS, f"{method.label} without shots"
            meaning = f"{method.label} of every action but shots."
            found.append(Metric(key, label, f"{asks}, shots apart?", key, meaning=meaning, resampled=True))

    def prepare(dataset: Dataset) -> object:
        return [action_values.valued(dataset, key) for key in methods]

    return Family(Has.ALL_EVENTS, partial(_values, methods), action_values.VERSIONS, tuple(found), cost, prepare)


NO_SHOTS = "_without_shots"
_COUNTED = [key for key in KPIS if key not in ("shots", "xg")]
_BEYOND = "the goals scored beyond what an average finisher would score from the same shots"
_FINISHER = "Who has added more goals by their finishing, beyond what their chances were worth?"
FAMILIES = [
    Family(
        Has.SHOTS,
        _shooting,
        (leaderboard.METHOD_VERSION,),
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
        (kpis.METHOD_VERSION, kpi_events.METHOD_VERSION),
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
