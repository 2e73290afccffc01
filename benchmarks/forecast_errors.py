"""The finishing forecast against the raw rate and against zero: on Understat's next seasons, and on simulated skill."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.real_data import FOLDER, UNDERSTAT, dataset_of
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis.forecast import forecast
from fairshot.features.finishing.analysis.leaderboard import Selection
from fairshot.features.xg.analysis import xg
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.skill import AHEAD, MARGIN, forecasts

RUNS = 100


def next_seasons(dataset: Dataset, pooled: bool) -> pd.DataFrame:
    """Squared errors in goals above xG, for players with 20 shots in one season and any in the next.

    The `forecast` and the `raw` rate both know that season alone, or if `pooled` every season up to it.
    """
    shots = names.with_names(dataset, xg.scored(dataset).shots)
    totals = shots.assign(gax=shots["goal"] - shots["xg"]).groupby(["season", "player_id"])["gax"].agg(["sum", "size"])
    seasons, errors = sorted(shots["season"].unique()), []
    for at in range(1, len(seasons)):
        known = forecast(dataset, Selection(seasons=tuple(seasons[0 if pooled else at - 1 : at]))).players
        regulars = totals.loc[seasons[at - 1]].query("size >= @USUAL_MINIMUM").index
        both = known[known["player_id"].isin(regulars)].join(totals.loc[seasons[at]], on="player_id", how="inner")
        rates = {"forecast": both["per_100"] / AHEAD, "raw": (both["goals"] - both["xg"]) / both["shots"], "zero": 0}
        errors.append(pd.DataFrame({name: (both["sum"] - rate * both["size"]) ** 2 for name, rate in rates.items()}))
    return pd.concat(errors)


def simulated(players: int, most_shots: int, skill_sd: float, seed: int) -> pd.DataFrame:
    """The forecasts of a simulated league with each player's `truth`, per 100 shots, and `true_rank`."""
    rng = np.random.default_rng(seed)
    actor = np.repeat(np.arange(players), np.geomspace(USUAL_MINIMUM, most_shots, players).astype(int))
    distance = rng.uniform(5, 30, len(actor)) + rng.normal(0, 2, players)[actor]
    log_odds = 0.3 - 0.16 * distance
    chance = expit(log_odds + rng.normal(0, skill_sd, players)[actor])
    plain = expit(log_odds + logit(chance.mean()) - logit(expit(log_odds).mean()))  # this league's average finisher
    rows = pd.DataFrame({"actor": actor, "outcome": (rng.random(len(actor)) < chance).astype(int), "chance": plain})
    found, _ = forecasts(rows.assign(outside_chance=plain, borrowed=False), pd.DataFrame({"distance": distance}))
    truth = AHEAD * pd.Series(chance - plain).groupby(actor).mean()
    return found.assign(truth=truth, true_rank=truth.rank(ascending=False))


def summary(found: pd.DataFrame) -> dict[str, float]:
    beyond = found["truth"].abs() >= MARGIN * AHEAD * found["expected"] / found["rows"]
    return {
        "error against zero's": ((found["per_100"] - found["truth"]) ** 2).sum() / (found["truth"] ** 2).sum(),
        "covered": found["truth"].between(found["low"], found["high"]).mean(),
        "rank covered": found["true_rank"].between(found["rank_best"], found["rank_worst"]).mean(),
        "wrongly about average": found["about_average"][beyond].mean(),
    }


if __name__ == "__main__":
    print("Simulated skill (targets: under 1, and 85 to 95% covered)")
    for shape in ((150, 130, 0.2), (150, 130, 0.35), (400, 800, 0.2)):
        runs = pd.concat(simulated(*shape, seed) for seed in range(RUNS))
        print("{} players, up to {} shots, sd {}:".format(*shape), {k: f"{v:.3f}" for k, v in summary(runs).items()})
    for title, files in (("Premier League", UNDERSTAT), ("three leagues", sorted(FOLDER.glob("understat/*")))):
        with dataset_of(files) as understat:
            alone = next_seasons(understat, pooled=False)
            for pool, errors in ((False, alone), (True, next_seasons(understat, pooled=True))):
                ours, raw, zero = errors.mean()
                print(
                    f"{title}, {'pooled' if pool else 'one season'}, {len(errors):,} player-seasons: {ours:.2f}, which "
                    f"is {ours / alone['raw'].mean():.1%} of that of last season's raw rate (target: 55%), "
                    f"{ours / raw:.1%} of that of the same seasons', and {ours / zero:.1%} of zero's (target: 101%)"
                )
