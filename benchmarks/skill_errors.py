"""The skills, roles and likeness against their targets, on three providers' seasons.

`python -m benchmarks.skill_errors [PROVIDER...]`. Settings were chosen on the StatsBomb season.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from benchmarks import real_data
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.players.analysis import alike, profiles
from fairshot.features.skills.analysis import rating
from fairshot.methods.players import likeness, rates
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.intervals import ALPHA
from fairshot.methods.skills import ranking
from fairshot.methods.skills.definitions import SKILLS, Skill

SEASONS = {"statsbomb": real_data.STATSBOMB, "wyscout": [real_data.WYSCOUT], "whoscored": [real_data.WHOSCORED]}
_MOST_DRAWS, _REFITS, _DEALS = 80, 2, 3
_LEAST_PASSES = (150, 250, 400)  # in each half


def board_of(
    plays: Plays, skill: Skill, table: pd.DataFrame, features: pd.DataFrame, refit: bool = True
) -> pd.DataFrame:
    table = rating.with_chances(plays, skill, table, features, lambda _: None)[0] if refit else table
    sums = rating.summed(plays.matches, table, features)[0].groupby("player")[ranking.SUMS].sum()
    board = ranking.board(sums[sums["attempts"] >= USUAL_MINIMUM], table["chance"], table["player"])
    return board.assign(
        position=features["position"].groupby(table["player"]).agg(lambda it: it.value_counts().idxmax())
    )


def redrawn(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each row from its own chance, so that nobody has any skill."""
    return table.assign(success=rng.random(len(table)) < table["chance"])


def false_flags(dataset: Dataset) -> Iterator[dict[str, object]]:
    """In per cent. The expectation is fitted afresh to the first draws, and the rest keep the one they came from."""
    plays, rng = Plays(dataset), np.random.default_rng(0)
    for skill in SKILLS.values():
        with suppress(NeedsData):
            rating.rated(dataset, skill.key)
            table, features = rating.attempts_at(plays, skill)
            table = rating.with_chances(plays, skill, table, features, lambda _: None)[0]
            refits = _REFITS if len(table) > 50_000 else 5 * _REFITS
            draws = int(np.clip(2e6 // len(table), 12, _MOST_DRAWS))
            boards = pd.concat(
                board_of(plays, skill, redrawn(table, rng), features, at < refits).assign(refit=at < refits)
                for at in range(draws)
            )
            boards = boards.dropna(subset="p")
            flags = pd.DataFrame({"above": boards["residual"] > 0, "below": boards["residual"] < 0}).mul(
                100 * (boards["p"] < ALPHA), axis=0
            )
            by_position = flags.groupby(boards["position"].to_numpy()).agg(["mean", "size"])
            worst = by_position.loc[by_position["above", "size"] >= 300].xs("mean", axis=1, level=1).stack()
            yield {
                "skill": skill.key,
                "tests": len(flags),
                **flags.mean(),
                **flags[boards["refit"].to_numpy()].mean().add_prefix("refitted "),
                "worst position": worst.max(),
                "where": f"{' '.join(worst.idxmax())}, of {by_position['above', 'size'][worst.idxmax()[0]]:,}",
            }


def passing(dataset: Dataset) -> Iterator[dict[str, object]]:
    """Each half of the matches, dealt at random, gets a model and a leaderboard of its own."""
    plays, skill, rows = Plays(dataset), SKILLS["pass"], []
    table, features = rating.attempts_at(plays, skill)
    for deal in range(_DEALS):
        half = (np.random.default_rng(deal).permutation(len(plays.matches)) % 2)[table["match"]]
        boards = [board_of(plays, skill, table[half == it], features).dropna(subset="residual") for it in (0, 1)]
        for least in _LEAST_PASSES:
            both = (
                boards[0]
                .index[boards[0]["attempts"] >= least]
                .intersection(boards[1].index[boards[1]["attempts"] >= least])
            )
            one, other = (
                it.loc[both, ["residual", "expected", "successes"]].div(it["attempts"], axis=0).loc[both]
                for it in boards
            )
            noise = (boards[0]["variance"] / boards[0]["attempts"] ** 2)[both].to_frame("residual")
            believed = rates.shrunk(one[["residual"]], noise, pd.Series("", both), pd.Series(True, both))["residual"]
            rows.append(
                {
                    "passes in each half": least,
                    "players": len(both),
                    "repeats": one["residual"].corr(other["residual"]),
                    "with ease": (one + other)["residual"].corr((one + other)["expected"]),
                    "error, points": 100 * np.sqrt(((other["expected"] + believed - other["successes"]) ** 2).mean()),
                    "raw completion's": 100 * np.sqrt(((one["successes"] - other["successes"]) ** 2).mean()),
                }
            )
    yield from pd.DataFrame(rows).groupby("passes in each half", as_index=False).mean().to_dict("records")


def finding_themselves(dataset: Dataset) -> Iterator[dict[str, object]]:
    """Weights come from the first half alone. A regular has 900 minutes in all, and 270 in each half."""
    rows = profiles.by_match(dataset).read().query("minutes > 0")
    halves = {"alternate matches": rows.groupby("player_id").cumcount() % 2}
    halves["earlier and later"] = (
        2 * rows.groupby("player_id").cumcount() // rows.groupby("player_id")["minutes"].transform("size")
    )
    for name, half in halves.items():
        one, other = (profiles.of_rows(rows[half == it]) for it in (0, 1))
        minutes = pd.concat([one.players["minutes"], other.players["minutes"]], axis=1)
        regulars = minutes.index[(minutes.sum(axis=1) >= 900) & (minutes.min(axis=1, skipna=False) >= 270)]
        first = []
        for player_id in regulars:
            scales = alike.weights(one, player_id, alike.Matters())
            gaps = likeness.gaps(one.rates.value.loc[player_id], other.rates.value.loc[regulars], scales)
            first.append(likeness.distance(gaps).idxmin() == player_id)
        same_role = (one.players["role"][regulars] == other.players["role"][regulars]).mean()
        yield {
            "halves": name,
            "regulars": len(regulars),
            "first, %": 100 * np.mean(first),
            "by plain shares, %": 100 * _by_plain_shares(dataset, rows.assign(half=half), regulars),
            "same role, %": 100 * same_role,
        }


def _by_plain_shares(dataset: Dataset, rows: pd.DataFrame, regulars: pd.Index) -> float:
    """Each player's shares of actions by type, zone and direction, by the distance between their roots."""
    actions = pd.concat(dataset.action_parts()).dropna(subset="x").merge(rows[["player_id", "match_id", "half"]])
    turn = np.arctan2(actions["end_y"] - actions["y"], actions["end_x"] - actions["x"]) / (np.pi / 2)
    kinds = [actions["type"], actions["x"] // 26.3, actions["y"] // 22.7, (turn.round() % 4).fillna(-1)]
    cell = actions.groupby(kinds).ngroup()
    shares = np.sqrt(pd.crosstab([actions["half"], actions["player_id"]], cell, normalize="index"))
    alike = shares.loc[0].loc[regulars].to_numpy() @ shares.loc[1].loc[regulars].to_numpy().T
    return float((alike.argmax(axis=1) == np.arange(len(regulars))).mean())


if __name__ == "__main__":
    for provider in sys.argv[1:] or SEASONS:
        with real_data.dataset_of(SEASONS[provider]) as season:
            for measure in (false_flags, passing, finding_themselves):
                print(
                    f"\n{provider}: {measure.__name__}\n{pd.DataFrame(measure(season)).round(2).to_string(index=False)}"
                )
