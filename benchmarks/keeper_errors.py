"""How often keepers and teams are wrongly singled out, on real shots whose goals are drawn again with no skill."""

import argparse

import numpy as np
import pandas as pd

from benchmarks.error_rates import league, no_skill_line, one_club
from benchmarks.real_data import STATSBOMB, dataset_of
from fairshot.features.finishing.analysis import keepers
from fairshot.features.xg.analysis import post_shot, xg
from fairshot.methods.residual.binary import rank_actors, rank_stoppers
from fairshot.methods.xg import model, reference
from fairshot.methods.xg import post_shot as post_shot_model

REFERENCES = reference.shipped([reference.POST_SHOT])


def _keepers(shots: pd.DataFrame, known: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The truth is the xGOT of the real goals, and the model is fitted again on the drawn ones."""
    drawn = shots.assign(goal=(rng.random(len(shots)) < shots["xgot"]).astype(int))
    own = known.loc[drawn.index]
    rated = post_shot_model.fit(drawn, own, REFERENCES[reference.POST_SHOT]).predict(drawn, own)
    return rank_stoppers(*post_shot_model.as_faced(drawn.assign(**rated), known))


def _teams(shots: pd.DataFrame, known: pd.DataFrame, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    drawn = shots.assign(goal=(rng.random(len(shots)) < shots["provider_xg"]).astype(int))
    fitted = model.fit(drawn, known, reference.shipped())
    chances = {"chance": fitted.predict(drawn, known)["xg"], "outside_chance": drawn["outside_xg"]}
    rows = pd.DataFrame(chances).assign(outcome=drawn["goal"], borrowed=False)
    return (
        rank_actors(rows.assign(actor=drawn["team_id"]), known),
        rank_stoppers(rows.assign(actor=drawn["opponent_id"]), known),
    )


def _report(name: str, boards: list[pd.DataFrame]) -> None:
    every = pd.concat(board.assign(league=number) for number, board in enumerate(boards))
    print(no_skill_line(name, every, len(boards)), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=100)
    runs, generator = range(parser.parse_args().leagues), np.random.default_rng(0)
    with dataset_of(STATSBOMB) as dataset:
        faced, features = keepers.keepers(dataset).shots, post_shot.on_target(dataset).features
        scored = xg.scored(dataset)
        all_shots, all_known = scored.shots, scored.features
    for sample in (league, one_club):
        _report(f"keepers, {sample.__name__}", [_keepers(sample(faced, generator), features, generator) for _ in runs])
    sides = [_teams(all_shots, all_known, generator) for _ in runs]
    _report("attacks", [attacks for attacks, _ in sides])
    _report("defences", [defences for _, defences in sides])
