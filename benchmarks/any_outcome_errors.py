"""How often each kind of outcome, and each feature test, is wrong on simulated tables."""

import argparse

import pandas as pd

from fairshot.methods.residual.any_outcome import rank_any
from fairshot.methods.residual.expectation import Context, Kind, Outcome, expected
from fairshot.methods.residual.feature_tests import ADDS, feature_tests
from fairshot.methods.residual.verdicts import CLEAR
from fairshot.simulation.any_table import OUTCOMES, any_table
from fairshot.stats import folds

DRIVERS, IDLE = ["range", "load", "kind"], ["echo", "flag", "side"]
SKILL_SD = 0.3
SHAPES = ((40, 100), (60, 20), (40, 8), (12, 8))  # actors, and rows each


def prepared(kind: str, table: pd.DataFrame) -> tuple[Outcome, pd.DataFrame, pd.Series]:
    y = table["y"].to_numpy()
    if kind == "time":
        outcome = Outcome(Kind.TIME, table["event"].to_numpy(), y)
    else:
        outcome = Outcome(Kind.BINARY if kind in ("binary", "rare") else Kind.NUMERIC, y)
    return outcome, table[DRIVERS + IDLE], folds.dealt(table.index.to_series())


def boards(kind: str, actors: int, rows_each: int, runs: int, skill_sd: float = 0) -> pd.DataFrame:
    found = []
    for run in range(runs):
        table = any_table(kind, actors, rows_each, run, skill_sd)
        outcome, features, fold = prepared(kind, table)
        context = Context.of(features, fold)
        board = rank_any(outcome, expected(outcome, context), table["actor"], context, 1)
        found.append(board.join(table.filter(["added"]).groupby(table["actor"]).sum()).assign(run=run))
    return pd.concat(found)


def tests(kind: str, rows: int, runs: int, lift: float = 0) -> pd.DataFrame:
    """Actors differ in skill here, which must not be put down to their age."""
    found = []
    for run in range(runs):
        table = any_table(kind, rows // 20, 20, run, SKILL_SD, lift)
        outcome, features, fold = prepared(kind, table)
        found.append(
            feature_tests(outcome, features.join(table["age"]), fold, table["actor"], {"idle": IDLE}).assign(run=run)
        )
    return pd.concat(found)


def _leaderboards(kind: str, runs: int) -> None:
    for actors, rows_each in SHAPES:
        times = runs * (3 if actors * rows_each < 500 else 1)
        null = boards(kind, actors, rows_each, times)
        judged = null.dropna(subset="p")
        starred = null.loc[null["verdict"] == CLEAR, "run"].nunique() / times
        print(
            f"{kind:7} {actors} x {rows_each:<4} {len(judged) / len(null):5.0%} judged "
            f"{(judged['low'] > 0).mean():6.1%} "
            f"above {(judged['high'] < 0).mean():6.1%} below {starred:6.1%} of tables with one clear",
            flush=True,
        )
    if kind != "time":
        skilled = boards(kind, 40, 100, runs // 4, SKILL_SD)
        print(f"{kind:7} with skill: {skilled['added'].between(skilled['low'], skilled['high']).mean():.1%} covered")


def _feature_tests(kind: str, runs: int) -> None:
    for rows in (300, 1_500):
        null = tests(kind, rows, runs).query("name not in @DRIVERS")
        judged = null.dropna(subset="p")
        rates = ", ".join(
            f"{name} {rate:.1%}" for name, rate in (judged["p"] < 0.05).groupby(judged["name"]).mean().items()
        )
        wrong = null.loc[null["verdict"] == ADDS, "run"].nunique() / runs
        print(
            f"{kind:7} {rows:5} rows {len(judged) / len(null):5.0%} judged, p < 0.05 for "
            f"{(judged['p'] < 0.05).mean():.1%} "
            f"({rates}); {wrong:.1%} of tables with a false finding",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["leaderboards", "features"])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--outcomes", nargs="*", choices=OUTCOMES, default=OUTCOMES)
    arguments = parser.parse_args()
    print("Simulated tables. Targets: about 2.5% on each side, at most 15% of tables with one clear, 5% for features.")
    for name in arguments.outcomes:
        (_leaderboards if arguments.part == "leaderboards" else _feature_tests)(name, arguments.runs)
