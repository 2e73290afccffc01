"""Which model is best, and which features does it need?"""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.model_lab.analysis import lab
from fairshot.features.model_lab.analysis.lab import Comparison
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.views import xg_model
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS
from fairshot.methods.xg.features import LABELS, NAMES
from fairshot.methods.xg.recipe import Recipe
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import Chart, Column, Table, View
from fairshot.presentation.wording import count, listed
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.stats.recalibration import METHODS
from fairshot.stats.splits import SPLITS

SITUATIONS = {
    "open_play": "Open play",
    "counter": "Counter-attacks",
    "corner": "Corners",
    "set_piece": "From free kicks",
    "throw_in": "From throw-ins",
    "free_kick": "Direct free kicks",
}
_GAPS = {"auc": ("AUC", "%+.4f"), "brier": ("Brier", "%+.5f"), "log_loss": ("Log loss", "%+.4f")}


def comparison(compared: Comparison) -> View:
    names = model_names(compared.dataset)
    rivals = compared.gaps[compared.gaps["model"] != "default"].assign(label=lambda gaps: gaps["model"].map(names))
    loss = rivals[rivals["measure"] == "log_loss"].sort_values("value")
    own = loss[loss["model"].isin(list(LEARNERS))]
    better, worse = list(own.loc[own["high"] < 0, "label"]), list(own.loc[own["low"] > 0, "label"])
    if own["low"].isna().all():
        headline = "There are too few matches to tell these models apart."
    elif better:
        headline = (
            f"{listed(better)} {'beats' if len(better) == 1 else 'beat'} the default xG model here, by more than luck."
        )
    else:
        headline = "No other kind of model clearly beats the default xG model" + (
            f"; {listed(worse)} {'is' if len(worse) == 1 else 'are'} clearly worse." if worse else "."
        )
    charts = tuple(
        Chart(
            f"{_GAPS[measure][0]}, compared with the default",
            ranges(rows.set_index("model").loc[loss["model"]], axis, "Difference", "Likely range (95%)", 0, ".3f"),
            caption,
        )
        for measure, axis, caption in (
            ("log_loss", "Further left is better", "A range that crosses zero could be luck."),
            ("auc", "Further right is better", "The same matches are resampled for every model."),
        )
        if (rows := rivals[rivals["measure"] == measure])["value"].notna().any()
    )
    differences = rivals.assign(measure=rivals["measure"].map({key: label for key, (label, _) in _GAPS.items()}))
    return View(
        compared.dataset,
        headline,
        _provider_gap(compared, names[lab.PROVIDER]),
        notes(compared.dataset, compared.recipe),
        [
            charts,
            Table(
                "Held-out scores",
                compared.scores.assign(name=compared.scores["model"].map(names), shots=compared.shots),
                xg_model.SCORES,
            ),
            Table(
                "Differences from the default",
                differences,
                [
                    Column("label", "Model"),
                    Column("measure", "Score"),
                    *(
                        Column(key, key.capitalize() if key != "value" else "Difference", "%+.5f")
                        for key in ("value", "low", "high")
                    ),
                ],
            ),
        ],
        f"{count(compared.shots, 'non-penalty shot')}, held out {SPLITS[compared.split][0].lower()}. Tuning and "
        "recalibration happen inside the folds. Intervals are from a paired bootstrap of matches.",
    )


def selection(dataset: Dataset, steps: pd.DataFrame) -> View:
    enough = len(chosen_features(steps))
    rows = steps.assign(step=range(1, len(steps) + 1), name=steps["feature"].map(LABELS))
    chart = lines(
        {"Log loss": rows.set_index("step")["log_loss"]}, "Features", "Held-out log loss", dots=True, whole_x=True
    )
    columns = [
        Column("step", "Step", "%d"),
        Column("name", "Feature added"),
        *xg_model.SCORES[2:5],
        Column("agreeing", "Folds agreeing", "%d", "Of five, those that had chosen it by this step."),
    ]
    return View(
        dataset,
        (
            "A simple model (logistic regression) gets nearly all of its accuracy from "
            f"{count(enough, 'feature')}: {listed([name.lower() for name in rows['name'][:enough]], 6)}."
        ),
        "Features are chosen afresh inside each fold, so these scores are held out. Once this list is "
        "adopted, the comparison's scores flatter it a little: it was chosen on those shots.",
        blocks=[
            (Chart("As features are added", chart, "Lower is better."), Table("In the order chosen", rows, columns))
        ],
        method="Forward selection by cross-validated log loss, by match.",
    )


def chosen_features(steps: pd.DataFrame) -> list[str]:
    """The fewest whose log loss is within a quarter of a per cent of the best."""
    return list(steps["feature"][: int((steps["log_loss"] <= 1.0025 * steps["log_loss"].min()).argmax()) + 1])


def model_names(dataset: Dataset) -> dict[str, str]:
    return {
        **{str(key): name for key, name in LEARNERS.items()},
        lab.IN_USE: "The model in use",
        lab.PROVIDER: xg_model.provider_row(dataset),
        lab.BASE_RATE: "Base rate",
    }


def in_words(recipe: Recipe) -> list[str]:
    """How it differs from the default, apart from its learner."""
    if recipe.prior:
        return ["Bayesian, without its team and player effects", "no direct free kicks"]
    left_out, added = (
        [name for name in NAMES if name not in recipe.features],
        [name for name in recipe.features if name not in NAMES],
    )
    if len(left_out) > len(recipe.features):
        parts = [f"only {listed([LABELS[name].lower() for name in recipe.features], 8)}"]
    else:
        parts = [
            f"{word} {listed([LABELS[name].lower() for name in names], 8)}"
            for word, names in (("without", left_out), ("with", added))
            if names
        ]
    if recipe.situations:
        parts.append(f"{listed([SITUATIONS[name].lower() for name in recipe.situations], 6)} only")
    return (
        parts
        + ["no monotone constraints"] * (not recipe.monotone)
        + ([METHODS[recipe.recalibration].lower()] if recipe.recalibration else [])
    )


def notes(dataset: Dataset, recipe: Recipe) -> list[str]:
    said = [f"Settings: {'; '.join(in_words(recipe))}."] if in_words(recipe) else []
    if len(lab.bench(dataset).shots) < ENOUGH_SHOTS:
        in_use = xg.scored(dataset).name or "a reference model"
        said.append(
            f"With under {ENOUGH_SHOTS:,} shots the xG in use is from {in_use}. These are fitted on these "
            "shots alone, to show what that would give."
        )
    if len(dataset.providers) > 1:
        said.append("Only the shots of the provider with the most are used here.")
    return said


def _provider_gap(compared: Comparison, provider: str) -> str:
    gaps = compared.gaps[compared.gaps["model"] == lab.PROVIDER].set_index("measure")
    if gaps.empty or gaps["low"].isna().any():
        return ""
    auc, brier = (
        gaps.loc["auc"],
        gaps.loc["brier", ["value", "low", "high"]] / compared.scores.set_index("model")["brier"]["default"],
    )
    how = "better than" if auc["low"] > 0 else "worse than" if auc["high"] < 0 else "not clearly better or worse than"
    return (
        f"{provider} is {how} the default at telling goals from misses (AUC {auc['value']:+.4f}, likely "
        f"{auc['low']:+.4f} to {auc['high']:+.4f}). Its error is {abs(brier['value']):.1%} "
        f"{'higher' if brier['value'] > 0 else 'lower'} (Brier; likely {brier['low']:+.1%} to {brier['high']:+.1%})."
    )
