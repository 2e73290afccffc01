"""The player metrics of shots."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import PLAYER_MATCH, SHOTS, Family, Metric
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has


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


_BEYOND = "the goals scored beyond what an average finisher would score from the same shots"

_FINISHER = "Who has added more goals by their finishing, beyond what their chances were worth?"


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
                meaning=f"Finishing (rGAX) is {_BEYOND}. Even the top of this list is often luck.",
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
    )
]
