"""How far does VAEP move with the clock alone, and which of its biggest values rest on little?"""

import pandas as pd

from fairshot.analysis.value_stress import ValueStress
from fairshot.charts.lines import lines
from fairshot.stats import tree_bounds
from fairshot.values.states import CLOCK_STEP_MIN
from fairshot.views.action_values import ACTION_COLUMNS, action_table, in_words, sentence
from fairshot.views.view import Block, Chart, Column, Table, View, scope_of

BELIEVABLE = 0.02  # of a goal, from one minute to the next
_QUESTIONS = {"value": "an action's value", "scores": "the chance of scoring", "concedes": "the chance of conceding"}
_COLUMNS = [
    Column("question", "The most that a minute moves", width_px=260),
    Column("found", "Found by search", "%.4f", "The worst among the real actions that were tried. There may be worse."),
    Column("proven", "Proven at most", "%.4f", "From Veritas: no state does worse, even one that could never occur."),
    Column("believable", "Believable up to", "%.4f", "A judgement of what a coach would accept."),
    Column("verdict", "Verdict"),
]


def value_stress_test(found: ValueStress, model: str) -> View:
    clock, exact = found.clock, found.tested.exact_clock
    rows = pd.DataFrame({"found": clock.found, "proven": clock.proven}, list(_QUESTIONS), dtype=float)
    verdict = pd.Series("Nothing found by search", rows.index).mask(rows["proven"] <= BELIEVABLE, "Sound: proven")
    verdict = verdict.mask(rows["found"] > BELIEVABLE, "Suspect")
    worst, swing = in_words(found.worst.to_frame().T.infer_objects()).iloc[0], max(clock.curve) - min(clock.curve)
    steps = pd.Series(clock.curve, clock.minutes).repeat(2).set_axis([*pd.Series(clock.minutes).repeat(2)[1:], 90])
    figure = lines({"Value": steps}, "Minute", "Value in goals", ("", ".3f")).update_yaxes(rangemode="tozero")
    blocks: list[Block] = [
        Chart("The action that the clock moves most", figure, f"Only the clock is changed: {sentence(worst)}."),
        Table(
            "Questions and answers",
            rows.assign(question=pd.Series(_QUESTIONS).str.capitalize(), believable=BELIEVABLE, verdict=verdict),
            _COLUMNS,
        ),
    ]
    detail = (
        f"Over a whole match it moves an ordinary action by {clock.usual_swing:.4f} goals, and the worst of "
        f"{clock.tried:,} by {swing:.3f}, from {min(clock.curve):.3f} to {max(clock.curve):.3f}."
    )
    if len(found.biggest):
        strange = found.biggest[found.biggest["unfamiliar"]]
        detail += f" Unfamiliar among its {len(found.biggest)} most valuable actions, goals apart: {len(strange)}."
        if len(strange):
            blocks.append(action_table("Valuable and unfamiliar", strange, ACTION_COLUMNS))
    notes = []
    if exact:
        notes.append(
            f"This model is for comparison, and is searched without a proof. Those in use see the clock in steps of "
            f"{CLOCK_STEP_MIN} minutes."
        )
    elif not tree_bounds.available():
        notes.append("Veritas (dtai-veritas) is not installed here, so these are searches and not proofs.")
    opening = (
        f"{model} is suspect on the clock:" if (verdict == "Suspect").any() else f"{model} is steady on the clock:"
    )
    return View(
        found.dataset,
        f"{opening} one minute moves a value by up to {clock.found['value']:.3f} goals in a search.",
        detail,
        notes,
        blocks,
        "Real actions, half of them near a goal, are valued again at every time of the match by the models that did "
        "not see them. The proof covers the models of all five folds.",
        scope_of(found.dataset),
    )
