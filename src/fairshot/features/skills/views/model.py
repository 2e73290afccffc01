"""Can the expectation be trusted, and what makes an attempt hard?"""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.finder.analysis.plays import type_name
from fairshot.features.skills.analysis import model_quality, rating
from fairshot.methods.skills.context import LABELS
from fairshot.methods.skills.definitions import SKILLS
from fairshot.presentation.charts import bands, shap_plots
from fairshot.presentation.view import Chart, Figure, Figures, View
from fairshot.presentation.wording import listed

_FEATURES_DRAWN = 10


def model(dataset: Dataset, key: str) -> View:
    skill, rated, quality = SKILLS[key], rating.rated(dataset, key), model_quality.quality(dataset, key)
    order = rated.shap.abs().mean().loc[lambda it: it > 0].nlargest(_FEATURES_DRAWN).index
    values = rated.explained.assign(opponent=pd.Categorical(["as met"] * len(rated.shap)))[order]
    described = values.apply(_described).rename(columns=LABELS)
    figures = [
        Figure("AUC", f"{quality.scores.auc:.3f}", "How often a success is rated above a failure."),
        Figure(
            "Log loss", f"{quality.scores.log_loss:.4f}", f"One rate for all would get {quality.base_log_loss:.4f}."
        ),
        Figure("Calibration error", f"{100 * quality.scores.ece:.1f} points", "The mean gap over ten bins."),
    ]
    detail = f"What most decides how hard one is: {listed([LABELS[name].lower() for name in order[:3]])}." * bool(
        len(order)
    )
    if quality.repeats is not None:
        why = f"Among {quality.regulars:,} regulars, between their odd and even matches of a season."
        figures.append(Figure("Repeatability", f"{quality.repeats:z.2f}", why))
        figures.append(
            Figure(
                "Link with playing safe", f"{quality.with_ease:+z.2f}", "Near zero, safe play does not pass for skill."
            )
        )
        detail += (
            f" Do the same players do well in one half of their matches and in the other? {quality.repeats:z.2f}, "
            "where 0 is not at all and 1 is always."
        )
    calibration = bands.expected_and_observed(quality.bins, "Expected (mean of the bin)", "Succeeded", ".0%")
    charts = [Chart("Calibration", calibration, "Where the band covers the dotted line, the expectation is right.")]
    if len(order):
        swarm = shap_plots.beeswarm(
            rated.shap[order].rename(columns=LABELS), values.rename(columns=LABELS), described, "attempt"
        )
        charts.append(
            Chart("What makes an attempt hard", swarm, "A dot for each of a sample. Further right is easier.")
        )
    return View(
        dataset,
        (
            f"Shown two {skill.tries}, of which one came off, our rating of how hard they were picks that one "
            f"{quality.scores.auc:.0%} of the time. Its expected success rates are off by "
            f"{100 * quality.scores.ece:.1f} in 100 on average."
        ),
        detail,
        ["A duel counts once here, as the player nearer their own goal saw it."] * (key == "aerial"),
        [Figures(figures), tuple(charts)],
        f"LightGBM on {quality.attempts:,} {skill.tries}, with a model for each provider. No attempt is "
        "scored or explained "
        "by a fit that saw its match.",
    )


def _described(values: pd.Series) -> list[str]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return [type_name(it) if isinstance(it, str) else "none" for it in values]
    return [f"{it:z.3g}" if pd.notna(it) else "not known" for it in values]
