"""rGAX for every player from one shared smoother, against a cross-fitted LightGBM for each, on the paper's shots."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import paper_table
from benchmarks.measured import Measured
from fairshot.methods.residual.propensity import Learner, own_propensity, own_residual

SAMPLE = 40  # every player's model is fitted on all the shots, so each takes about as long as the next


def measure() -> Iterator[Measured]:
    ready = paper_table.shots()
    xg = paper_table.xg_from(ready, list(ready.features))
    start = time.process_time()
    board = paper_table.board_with(ready, xg)
    shared_s = time.process_time() - start

    goal, gaps = pd.Series(ready.outcome.observed), []
    start = time.process_time()
    for name, estimate in board["residual"].sample(SAMPLE, random_state=0).items():
        f = own_propensity(ready.actor == name, ready.features, ready.fold, Learner.LIGHTGBM)
        own, se = own_residual(ready.actor == name, goal, pd.Series(xg), f)
        gaps.append(abs(own - estimate) / se)
    each_s = (time.process_time() - start) / SAMPLE

    yield Measured(
        f"rGAX of {len(board)} players, times as fast",
        "a model per player",
        each_s * len(board) / shared_s,
        at_least=1_000,
        detail=f"{shared_s:.2f} s for all against {each_s:.2f} s each",
    )
    yield Measured(
        f"Share of {SAMPLE} players within 0.3 standard errors",
        "a model per player",
        float(np.mean(np.array(gaps) <= 0.3)),
        at_least=0.95,
        detail=f"the widest gap is {max(gaps):.2f}",
    )
