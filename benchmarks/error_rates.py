"""How often the leaderboard is wrong, on real shots whose goals are drawn again from a known truth.

The true chance is the provider's xG, which our model can only approximate. It is combined with a noisy copy of
that, as no real provider knows the truth. Every league refits xG from scratch.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.methods.residual.binary import rank_actors
from fairshot.methods.residual.verdicts import CLEAR
from fairshot.methods.xg import features, model, reference

SKILL_SD = 0.25
SEEN = {"exact": 0.0, "noisy": 0.3, "none": np.nan}  # the standard deviation of its error, in log-odds
Sample = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]


def league(shots: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return shots


def one_match(shots: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return shots[shots["match_id"] == rng.choice(shots["match_id"].unique())]


def one_club(shots: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Its first 30 matches, with the opponents' shots."""
    club = rng.choice(shots["team_id"].unique())
    return shots[shots["match_id"].isin(shots.loc[shots["team_id"] == club, "match_id"].unique()[:30])]


def one_clubs_own_shots(shots: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    played = one_club(shots, rng)
    return played[played["team_id"] == played.groupby("team_id")["match_id"].nunique().idxmax()]


def one_player(shots: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return shots[shots["player_id"] == rng.choice(shots["player_id"].value_counts().index[:40])]


def replayed(
    shots: pd.DataFrame, known: pd.DataFrame, sample: Sample, leagues: int, skill_sd: float, min_shots: int
) -> pd.DataFrame:
    """Every listed player of every league, with the `truth`: the goals that their skill added."""
    rng = np.random.default_rng(0)
    references = reference.shipped()
    boards = []
    for number in range(leagues):
        drawn = sample(shots, rng)
        players = drawn["player_id"].unique()
        skill = drawn["player_id"].map(dict(zip(players, rng.normal(0, skill_sd, len(players)), strict=True)))
        plain = drawn["true_xg"]
        if sample is league:  # average means this league's average
            skill -= np.average(skill, weights=plain * (1 - plain))
        chance = expit(logit(plain) + skill)
        drawn = drawn.assign(goal=(rng.random(len(drawn)) < chance).astype(int))
        own = known.loc[drawn.index]
        fitted = model.fit(drawn, own, references)
        xg = fitted.predict(drawn, own)
        rows = pd.DataFrame(
            {
                "actor": drawn["player_id"],
                "outcome": drawn["goal"],
                "chance": xg["xg"],
                "borrowed": xg["source"] != model.OWN,
                "outside_chance": fitted.from_outside().predict(drawn, own)["xg"],
                "second_chance": drawn["provider_xg"],
            }
        )
        truth = (chance - plain).groupby(drawn["player_id"]).sum()
        board = rank_actors(rows, own, min_shots)
        boards.append(board.assign(league=number, truth=truth.reindex(board.index)))
    return pd.concat(boards)


def no_skill_line(name: str, boards: pd.DataFrame, leagues: int) -> str:
    with_star = boards.loc[boards["verdict"] == CLEAR, "league"].nunique() / leagues
    above, below = (boards["low"] > 0).mean(), (boards["high"] < 0).mean()
    return f"{name:20} {len(boards):7,} players {above:6.1%} above {below:6.1%} below {with_star:6.1%} with one clear"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=100)
    parser.add_argument("--understat", action="store_true", help="its eight Premier League seasons, pooled")
    parser.add_argument(
        "--provider",
        choices=SEEN,
        default="noisy",
        help="the provider's xG that the model is given, of the true chance",
    )
    arguments = parser.parse_args()
    with dataset_of(UNDERSTAT if arguments.understat else STATSBOMB) as dataset:
        all_shots = features.modelled(dataset.table("shots"))
        all_known = features.shot_features(all_shots, dataset.table("freeze_frames"))
    noise = np.random.default_rng(1).normal(0, 1, len(all_shots)) * SEEN[arguments.provider]
    truth = all_shots["provider_xg"]
    all_shots = all_shots.assign(true_xg=truth, provider_xg=expit(logit(truth) + noise))
    print("Simulated goals. With no skill (targets: at most 3.2% on either side, and 15% of leagues):")
    for case, times, least in (
        (league, 1, 20),
        (one_club, 4, 20),
        (one_clubs_own_shots, 4, 20),
        (one_player, 8, 20),
        (one_match, 4, 1),
    ):
        count = times * arguments.leagues
        print(no_skill_line(case.__name__, replayed(all_shots, all_known, case, count, 0, least), count), flush=True)
    skilled = replayed(all_shots, all_known, league, arguments.leagues, SKILL_SD, 20)
    covered = skilled["truth"].between(skilled["low"] - 1e-9, skilled["high"]).mean()
    print(f"With skill of sd {SKILL_SD} in log-odds, intervals cover it {covered:.1%} of the time (target: 94 to 98%).")
