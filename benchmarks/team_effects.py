"""The Bayesian mixed model: `python -m benchmarks.team_effects [season] [coverage] [women] [speed]`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import real_data
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.team_effects.analysis import bayes_plan, bayes_use, team_effects
from fairshot.features.team_effects.analysis.bayes_plan import Settings, Shots
from fairshot.methods.xg.bayes import design, posterior, priors
from fairshot.methods.xg.bayes.design import INTERCEPT
from fairshot.simulation import team_effects as simulated
from fairshot.stats import scores

TEAMS = [("team", INTERCEPT)]


def season_and_transfer(draws: int = 20) -> None:
    with real_data.dataset_of(real_data.STATSBOMB) as dataset:
        found = team_effects.team_effects(bayes_plan.plan(dataset, Settings(prior="weak")))
        print(
            "StatsBomb season", found.diagnosis, team_effects.scored_beside_others(found).round(4).to_string(), sep="\n"
        )
    bench, names, rows = found.plan.bench, found.plan.features, []
    for seed in range(draws):
        order = np.random.default_rng(seed).permutation(bench.shots["match_id"].unique().tolist())
        source = bench.among(bench.shots["match_id"].isin(order[60:]))
        target = bench.among(bench.shots["match_id"].isin(order[:60]))
        taught = target.shots["match_id"].isin(order[:10]).to_numpy()
        shots = design.design(target.shots, target.features, names, TEAMS)
        tried = {
            "weak": priors.weak(names),
            "skew-normal": priors.skew_normal(names),
            "transferred": priors.transferred(names, design.matrix(source.features, names), source.goal),
        }
        losses = {}
        for name, prior in tried.items():
            fitted = posterior.sample(shots, prior, posterior.QUICK, taught)
            chance = posterior.held_out(shots, fitted, taught, np.zeros(len(taught), dtype=np.int64))[0]["xg"]
            losses[name] = scores.score(shots.goal[~taught], chance).log_loss
        rows.append(losses)
    table = pd.DataFrame(rows)
    gain = table["weak"] - table["transferred"]
    print(f"Log loss on 50 matches after learning from 10, over {draws} draws:\n{table.mean().round(4).to_string()}")
    print(f"Transferred gains {gain.mean():.4f} (SE {gain.sem():.4f}) on weak, and wins {(gain > 0).sum()} draws.")


def coverage(runs: int = 60) -> None:
    for spread in (0.0, 0.1, 0.2, 0.3, 0.5):
        covered, standing_out = [], []
        for seed in range(runs):
            shots, truth = simulated.shots(seed + round(10_000 * spread), spread)
            rows = design.design(shots, shots, ["distance_m"], TEAMS)
            drawn = posterior.sample(rows, priors.weak(["distance_m"]), posterior.QUICK).effects
            low, high = np.quantile(drawn, posterior.TAILS, axis=0)
            covered.append(((low <= truth[INTERCEPT]) & (truth[INTERCEPT] <= high)).mean())
            standing_out.append(((low > 0) | (high < 0)).mean())
        print(
            f"Simulated SD between teams {spread}: intervals "
            f"cover {np.mean(covered):.1%} (SE {np.std(covered) / runs**0.5:.1%}), and "
            f"{np.mean(standing_out):.1%} of teams stand out"
        )


def women() -> None:
    with real_data.dataset_of(real_data.WOMEN) as dataset, real_data.dataset_of(real_data.STATSBOMB) as men:
        for settings in (Settings(prior="weak"), Settings(prior="dataset", source=men)):
            found = team_effects.team_effects(bayes_plan.plan(dataset, settings))
            print(f"Women, prior: {settings.prior}. `xg` is the one in use, `outside_xg` the men's.")
            print(team_effects.scored_beside_others(found).round(4).to_string())
        bayes_use.use_as_xg(found, "Transferred")
        columns = ["name", "shots", "goals", "xg", "rgax", "low", "high", "verdict"]
        print(leaderboard(dataset).players[columns].head(8).round(2).to_string())


def speed() -> None:
    """Each process is new, and the first has an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            command = [sys.executable, "-m", "benchmarks.team_effects", "one-process"]
            subprocess.run(command, env=os.environ | {"JAX_COMPILATION_CACHE_DIR": cache}, check=True)
            print(f"Compiled programs on disk: {len(list(Path(cache).glob('*-cache')))}", flush=True)


def one_process() -> None:
    with real_data.dataset_of(real_data.EURO) as dataset:
        plan = bayes_plan.plan(dataset, Settings(Shots()))
    rows = bayes_plan.design_of(plan.bench, plan.spec)
    for fit in ("first", "second"):
        start = time.perf_counter()
        least = posterior.sample(rows, plan.spec.prior).diagnosis.min_ess
        took = time.perf_counter() - start
        print(f"Euro 2024, {fit} fit of this process: {took:.1f} s, {least / took:,.0f} effective draws a second")


if __name__ == "__main__":
    parts = {"season": season_and_transfer, "coverage": coverage, "women": women, "speed": speed}
    for part in sys.argv[1:] or parts:
        (parts | {"one-process": one_process})[part]()
