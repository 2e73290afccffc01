"""A real shot with its players moved. It is scored by the fit that scored the real one, and nothing is refitted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot import pitch
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.explain import Explanation, ShotExplanation
from fairshot.methods.xg.features import FROM_FRAMES, PROVIDER, shot_features, with_optional

SHOOTER, KEEPER, DEFENDER, MATE = "shooter", "keeper", "defender", "mate"


@dataclass(frozen=True)
class Piece:
    role: str
    x: float
    y: float


@dataclass(frozen=True)
class WhatIf:
    real: pd.Series
    changed: ShotExplanation
    low: float
    high: float
    features: pd.DataFrame  # one row
    blind: bool  # there are players on the board, and the model does not look at them


def pieces_of(shot: ShotExplanation) -> list[Piece]:
    """The shooter first."""
    roles = np.select([shot.frame["teammate"], shot.frame["keeper"]], [MATE, KEEPER], DEFENDER).tolist()
    shooter = Piece(SHOOTER, float(shot.shot["x"]), float(shot.shot["y"]))
    return [shooter, *map(Piece, roles, shot.frame["x"], shot.frame["y"])]


def what_if(explained: Explanation, shot_id: str, pieces: Sequence[Piece], body_part: str | None) -> WhatIf:
    shots, dataset = explained.shots, explained.dataset
    [row] = shots.index[shots["shot_id"] == shot_id]
    board = _on_pitch(pd.DataFrame(pieces))
    shot = shots.loc[[row]].assign(x=board["x"][0], y=board["y"][0])
    if body_part and body_part != explained.scored.features["body_part"][row]:  # a volley cannot be headed
        shot = shot.assign(body_part=body_part, technique=shot["technique"].where(shot["technique"].isna(), "normal"))
    others = board[1:]
    frame = others[["x", "y"]].assign(shot_id=shot_id, teammate=others["role"] == MATE, keeper=others["role"] == KEEPER)
    features = with_optional(shot_features(shot, frame), shot)

    match = shots["match_id"] == shots["match_id"][row]
    fitted = xg.pinned_model(dataset, explained.scored.pin)
    scorers = fitted.scorers(shots[match], explained.scored.features[match])
    fit, model = next((fit, model) for _, fit, model, rows in scorers if row in rows)
    values, half_width = model.explain(features).loc[row], float(fit.half_width(features)[0])
    # The provider has not seen the changed shot, so what it saw in the real one counts for the same.
    moves = fitted.second_step(pd.Series(values.sum(), [row]), shot, features).loc[row]
    moves[PROVIDER] = explained.shap.loc[row].get(PROVIDER, 0.0)
    values = values.add(moves, fill_value=0.0)
    shap = values.drop("base")
    changed = ShotExplanation(
        dataset, shot.assign(xg=expit(values.sum())).loc[row], features.loc[row], values["base"], shap[shap != 0], frame
    )
    low, high = expit(values.sum() - half_width), expit(values.sum() + half_width)
    return WhatIf(shots.loc[row], changed, low, high, features, len(frame) > 0 and model.uses.isdisjoint(FROM_FRAMES))


def _on_pitch(board: pd.DataFrame) -> pd.DataFrame:
    return board.assign(
        x=board["x"].astype(float).clip(0, pitch.LENGTH_M), y=board["y"].astype(float).clip(0, pitch.WIDTH_M)
    )
