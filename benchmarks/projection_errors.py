"""The projections, walking forward on Understat's and FBref's tables: `python -m benchmarks.projection_errors`."""

import pandas as pd

import fairshot
from benchmarks import real_data

_UNDERSTAT = real_data.FOLDER / "understat"
CASES = {
    "Understat": ([*_UNDERSTAT.glob("players_*.csv"), *_UNDERSTAT.glob("*-players.zip")], ["npxg_xa"]),
    "FBref": (
        list(real_data.FOLDER.glob("fbref-players.zip")),
        ["npxg", "tackles", "interceptions", "blocks", "recoveries", "aerials_won", "passes", "passes_completed"],
    ),
}


def backtest(source: str) -> pd.DataFrame:
    files, metrics = CASES[source]
    with real_data.dataset_of(files) as dataset:
        return fairshot.project(dataset, metric=metrics, backtest=True)


if __name__ == "__main__":
    print(pd.concat({source: backtest(source) for source in CASES}).round(3).to_string())
