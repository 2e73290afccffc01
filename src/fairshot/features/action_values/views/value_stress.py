"""How far does VAEP move with the clock alone, and which of its biggest values rest on little?"""

import numpy as np
import pandas as pd

from fairshot.features.action_values.analysis.value_stress import ValueStress
from fairshot.features.action_values.views.action_values import ACTION_COLUMNS, action_table, in_words, sentence
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.view import Block, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count
from fairshot.stats.fitting import tree_bounds

BELIEVABLE = 0.02  # of a goal, from one minute to the next
_QUESTIONS = {"value": "an action's value", "scores": "the chance of scoring", "concedes": "the chance of conceding"}
_COLUMNS = [
    Column("question", "The most that one minute changes"),
    Column("found", "Worst found", "%.4f", "The worst among the real actions that were tried. There may be worse."),
    Column(
        "proven",
        "Proven limit",
        "%.4f",
        "No state does worse, even one that could never occur. From Veritas, for a model with a clock.",
    ),
    Column("believable", "Acceptable up to", "%.4f", "A judgement of what a coach would accept."),
    Column("verdict", "Verdict"),
]


def value_stress_test(stressed: ValueStress, model: str) -> View:
    clock, in_use = stressed.clock, stressed.tested.in_use
    rows = pd.DataFrame({"found": clock.largest, "proven": clock.proven}, list(_QUESTIONS), dtype=float)
    rows["question"] = pd.Series(_QUESTIONS).str.capitalize() + ", if it knew the minute" * in_use
    worst, name = (
        in_words(stressed.worst.to_frame().T.infer_objects()).iloc[0],
        "If it knew the minute" if in_use else "Value",
    )
    curves = {name: pd.Series(clock.curve, clock.minutes).repeat(2).set_axis([*np.repeat(clock.minutes, 2)[1:], 90])}
    step = f"one minute moves a value by up to {clock.largest['value']:.3f} goals"
    detail = (
        f"Over a whole match that moves an ordinary action by {clock.usual_swing:.4f}, and the worst of "
        f"{clock.tried:,} from {min(clock.curve):.3f} to {max(clock.curve):.3f}."
    )
    notes, strange = [], stressed.biggest
    if in_use:
        rows = pd.concat([pd.DataFrame([{"question": "Anything, as it is used", "proven": 0.0}]), rows])
        curves = {"In use": pd.Series(worst["value"], [0, 90])} | curves
        strange = strange[strange["unfamiliar"]]
        headline = (
            f"{model} gives an action the same value in any minute of the match. Of its {len(stressed.biggest)} most "
            f"valuable actions, goals apart, {count(len(strange), 'is', 'are')} so unusual that the value is less sure."
        )
        detail = f"If it were told the minute, {step}. {detail}"
    else:
        verdict = "looks wrong" if max(clock.largest.values()) > BELIEVABLE else "looks sound"
        headline = f"{model} {verdict}: in a search, {step}."
        notes.append("This model is for comparison. Those in use do not see the clock.")
        if not tree_bounds.available():
            notes.append("Veritas (dtai-veritas) is not installed here, so these are searches and not proofs.")
    sound = np.where(rows["proven"] <= BELIEVABLE, "Sound: proven", "Nothing found by search")
    rows = rows.assign(believable=BELIEVABLE, verdict=np.where(rows["found"] > BELIEVABLE, "Suspect", sound))
    figure = lines(curves, "Minute", "Value in goals", ("", ".3f"), from_zero=True)
    blocks: list[Block] = [
        Chart("The action that the clock moves most", figure, f"Only the clock is changed: {sentence(worst)}."),
        Table("Questions and answers", rows, _COLUMNS),
        *([action_table("Valuable and unfamiliar", strange, ACTION_COLUMNS)] if len(strange) else []),
    ]
    return View(
        stressed.dataset,
        headline,
        detail,
        notes,
        blocks,
        "Real actions, half of them near a goal, are valued again at every time of the match by models that did not "
        "see them. A proof covers the models of all five folds.",
        scope_of(stressed.dataset),
    )
