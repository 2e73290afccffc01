"""How good is a model where it will be used?"""

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.model_lab.analysis.lab import Trial
from fairshot.features.model_lab.charts.split_picture import split_picture
from fairshot.features.model_lab.views import lab
from fairshot.features.xg.views import xg_model
from fairshot.methods.xg.recipe import Recipe
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.charts.theme import Spec
from fairshot.presentation.view import Block, Chart, Column, Table, View
from fairshot.presentation.wording import count, lower
from fairshot.stats import comparison, scores, splits
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.stats.splits import SPLITS

_ORDERS = {
    "player": ("player_id", "by player"),
    "team": ("team_id", "by team"),
    "competition": ("competition", "by competition"),
    "season": ("season", "by season"),
}
_AT_THRESHOLD = [
    Column("name", "Rule"),
    Column("called", "Called goals", "%,d"),
    Column("accuracy", "Accuracy", "%.3f", "The share of all shots that are called right."),
    Column("precision", "Precision", "%.3f", "The share of the shots called goals that were."),
    Column("recall", "Recall", "%.3f", "The share of the goals that were called."),
    Column("f1", "F1", "%.3f", "The harmonic mean of precision and recall."),
]
_PARTS = [
    Column("name", "Model"),
    Column("uncertainty", "Uncertainty", "%.4f", "The Brier score of giving every shot the base rate."),
    Column("discrimination", "− Discrimination", "%.4f", "What telling good chances from poor ones gains."),
    Column(
        "miscalibration",
        "+ Miscalibration",
        "%.4f",
        "What a perfect recalibration of these very shots would gain. Luck keeps it above zero.",
    ),
    Column("brier", "= Brier", "%.4f"),
]


def validation(trial: Trial, threshold: float) -> View:
    shots, (name, question) = trial.shots, SPLITS[trial.split]
    goal, learner = shots["goal"], LEARNERS[trial.recipe.learner]
    chances = {learner: shots["xg"]}
    if shots["provider_xg"].notna().all():
        chances[lab.model_names(trial.dataset)["provider"]] = shots["provider_xg"]
    overall, flat = scores.score(goal, shots["xg"]), scores.score(goal, shots["base_rate"])
    ranking = (
        f"picks the goal out of one goal and one miss {overall.auc:.0%} of the time, and "
        if overall.auc is not None
        else ""
    )
    gain = 1 - overall.brier / flat.brier
    rounds = pd.DataFrame(
        {"name": label, "shots": len(own)} | vars(scores.score(own["goal"], own["xg"]))
        for label, own in (
            ("All", shots),
            *(
                (turn.name, shots[shots["round"] == turn.name])
                for turn in splits.rounds(trial.bench.shots, trial.split)
            ),
        )
    ).astype({"auc": float})
    rules = {f"{model}: xG of {threshold:g} or more": chance for model, chance in chances.items()} | {
        "Base rate: never a goal": goal * 0.0,
        "Base rate: always a goal": goal * 0 + 1.0,
    }
    blocks: list[Block | tuple[Block, ...]] = [
        (
            Chart("The split", _picture(trial)),
            Table("Scores by round", rounds, [Column("name", "Scored"), *xg_model.SCORES[1:5]]),
        )
    ]
    if overall.auc is not None:
        blocks.append(_curves(goal, chances))
    blocks += [
        Table(
            "Calling goals at a threshold",
            pd.DataFrame(
                {"name": rule} | comparison.at_threshold(goal, chance, threshold) for rule, chance in rules.items()
            ),
            _AT_THRESHOLD,
            f"{goal.mean():.1%} of these shots were goals, so never calling one is right "
            f"{1 - goal.mean():.1%} of the time. xG is a probability, and the scores above judge it better.",
        ),
        Table(
            "The Brier score's parts",
            pd.DataFrame({"name": model} | comparison.brier_parts(goal, chance) for model, chance in chances.items()),
            _PARTS,
        ),
    ]
    return View(
        trial.dataset,
        (
            f"On shots that it never saw (split {lower(name)}), the model {ranking}has {abs(gain):.0%} "
            f"{'less' if gain > 0 else 'more'} error than giving every shot the same xG."
        ),
        f"This split answers the question: {lower(question)}",
        lab.notes(trial.dataset, trial.recipe),
        blocks,
        f"{learner}, on {count(len(shots), 'held-out shot')} of {len(trial.bench.shots):,}. Error is the Brier score.",
    )


def learning_curves(
    dataset: Dataset, recipe: Recipe, amount: pd.DataFrame, age: pd.DataFrame | None, why_not: str
) -> View:
    def chart(rows: pd.DataFrame, along: str, title: str, against: str) -> Spec:
        rows = rows.set_index(along)
        band = (rows["low"], rows["high"]) if rows["low"].notna().all() else None
        return lines({"Log loss": rows["value"]}, title, f"Log loss, less {against}", dots=True, band=band)

    headline = "There are too few shots to see what more would bring."
    if len(amount) > 1:
        half = amount.iloc[-2]
        headline = (
            f"More data is still helping: with half of it, the error (log loss) is {half['value']:.4f} higher."
            if half["low"] > 0
            else "A model trained on half of this data does about as well as one trained on all of it."
        )
    charts = [
        Chart(
            "By amount",
            chart(amount, "shots", "Training shots", "that of all"),
            "The same held-out shots, from more and more matches.",
        )
    ]
    detail = analyst_only(f"By age: {why_not}") if why_not else ""
    if age is not None:
        oldest = age.iloc[-1]
        detail = (
            f"Trained on shots from {oldest['age_days']:,.0f} days earlier, it is "
            f"{'clearly worse than' if oldest['low'] > 0 else 'not clearly worse than'} on the most recent ones."
        )
        charts.append(
            Chart(
                "By age",
                chart(age, "age_days", "Days before the scored shots", "the newest's"),
                "The latest fifth of the shots, from each earlier fifth alone.",
            )
        )
    rows = pd.concat([amount, *([] if isinstance(age, str) else [age])])
    table = Table(
        "Learning curves",
        rows,
        [Column("label", "Learnt from"), Column("shots", "Training shots", "%,d"), *xg_model.SCORES[2:5]],
    )
    return View(
        dataset,
        headline,
        detail,
        blocks=[tuple(charts), table],
        method=f"{LEARNERS[recipe.learner]}. Bands are from a paired bootstrap of the scored matches.",
    )


def _picture(trial: Trial) -> Spec:
    shots = trial.bench.shots
    column, title = _ORDERS.get(trial.split, ("date", "by date" if shots["date"].count() else "by match"))
    order = np.asarray(shots.reset_index(drop=True).sort_values([column, "match_id"]).index)
    return split_picture(splits.rounds(shots, trial.split), order, f"Shots, {title}")


def _curves(goal: pd.Series, chances: dict[str, pd.Series]) -> tuple[Chart, Chart]:
    points = {name: comparison.curves(goal, chance) for name, chance in chances.items()}
    roc = {name: own.set_index("false_rate")["recall"] for name, own in points.items()}
    precision = {name: own[own["recall"] > 0].set_index("recall")["precision"] for name, own in points.items()}
    shares = (".0%", ".0%")
    return (
        Chart(
            "ROC curve",
            lines(
                roc,
                "Misses called goals",
                "Goals called goals",
                shares,
                guide=("A coin toss", pd.Series([0, 1], [0, 1])),
            ),
        ),
        Chart(
            "Precision and recall",
            lines(precision, "Recall", "Precision", shares, guide=("Base rate", pd.Series(goal.mean(), [0, 1]))),
        ),
    )
