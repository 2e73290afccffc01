"""Is the model any good, and are its probabilities right?"""

from dataclasses import asdict
from datetime import datetime

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import model_quality
from fairshot.features.xg.analysis.model_quality import Movement, Quality
from fairshot.features.xg.views import model_notes
from fairshot.presentation.charts import calibration, pitch_images
from fairshot.presentation.view import Chart, Column, Table, View, provider_name, stamp
from fairshot.presentation.wording import count

_GOALS_TO_JUDGE = 30
SCORES = [
    Column("name", "Model"),
    Column("shots", "Shots", "%,d"),
    Column("auc", "AUC", "%.3f", "How often a goal is rated above a miss. 0.5 is a coin toss; higher is better."),
    Column("brier", "Brier", "%.4f", "The mean squared error of the probabilities. Lower is better."),
    Column("log_loss", "Log loss", "%.4f", "Like Brier, but harder on confident mistakes. Lower is better."),
    Column("ece", "ECE", "%.4f", "The mean gap between xG and the share scored, over ten bins of equal size."),
]
_BINS = [
    Column("least", "xG from", "%.3f"),
    Column("most", "xG to", "%.3f"),
    Column("count", "Shots", "%,d"),
    Column("successes", "Goals", "%,d"),
    Column("predicted", "Mean xG", "%.3f"),
    Column("observed", "Share scored", "%.3f"),
    Column("low", "Low", "%.3f", "The lower end of the share's 95% interval."),
    Column("high", "High", "%.3f", "The upper end of the share's 95% interval."),
]


def model_report(quality: Quality) -> View:
    dataset, scored = quality.dataset, quality.scored
    diagram = calibration.calibration_diagram(
        quality.calibration, quality.provider_calibration, provider_label(dataset)
    )
    zones = model_quality.xg_by_zone(scored.shots)
    return View(
        dataset,
        *answer(quality),
        model_notes.of_model(scored),
        [
            (
                Chart(
                    "Calibration", diagram, "Where the band covers the dotted line, shots go in as often as xG says."
                ),
                Chart(
                    "xG across the pitch",
                    pitch_images.xg_map(zones, model_quality.ZONE_M, stamp(dataset)),
                    "Blank squares have too few shots.",
                ),
            ),
            Table(
                "Scores on held-out matches",
                _scores(quality),
                SCORES,
                "The base rate gives every shot the same chance.",
            ),
            Table("Calibration bins", quality.calibration, _BINS),
        ],
        f"M{scored.title[1:]}, pinned on {datetime.fromtimestamp(scored.pin.fitted_at):%d %b %Y} "
        f"with {count(scored.pin.shots, 'non-penalty shot')}. No shot is scored by a fit that saw its match.",
    )


def answer(quality: Quality) -> tuple[str, str]:
    shots, auc = quality.scored.shots, quality.model.auc
    goals = int(shots["goal"].sum())
    totals = f"{count(len(shots), 'non-penalty shot')} worth {shots['xg'].sum():,.1f} xG gave {count(goals, 'goal')}."
    if auc is None or goals < _GOALS_TO_JUDGE:
        return totals, "That is too few to judge a model by: its scores are mostly luck."
    if quality.calibration_p >= 0.01:
        verdict = "its probabilities come true about as often as they say"
    else:
        verdict = f"its probabilities are measurably off, by {100 * quality.model.ece:.1f} points on average"
    ours = quality.model_on_provider_shots or quality.model
    rival = ""
    if quality.provider and quality.provider.brier:
        gap = ours.brier / quality.provider.brier - 1
        side = "above" if gap > 0 else "below"
        rival = f" Its error (Brier) is {abs(gap):.1%} {side} that of {provider_label(quality.dataset)}."
    return f"The model rates a goal above a miss {auc:.0%} of the time, and {verdict}.", totals + rival


def what_moved(dataset: Dataset, moved: Movement) -> View:
    columns = [
        Column("name", "Player"),
        Column("team", "Team"),
        Column("shots", "Shots", "%d"),
        Column("before", f"xG, version {moved.before}", "%.2f"),
        Column("after", f"xG, version {moved.after}", "%.2f"),
        Column("change", "Change", "%+.2f"),
    ]
    return View(dataset, model_notes.what_moved(moved), blocks=[Table("What the refit moved", moved.players, columns)])


def provider_label(dataset: Dataset) -> str:
    return "the true chances" if dataset.simulated else f"{provider_name(dataset)}'s xG"


def provider_row(dataset: Dataset) -> str:
    """As it heads a row of a table."""
    label = provider_label(dataset)
    return label[0].upper() + label[1:]


def _scores(quality: Quality) -> pd.DataFrame:
    shots = len(quality.scored.shots)
    rows = [
        ("Fairshot", shots, quality.model),
        ("Base rate", shots, quality.base_rate),
        (provider_row(quality.dataset), quality.provider_shots, quality.provider),
        ("Fairshot, on the provider's shots", quality.provider_shots, quality.model_on_provider_shots),
    ]
    table = pd.DataFrame([{"name": name, "shots": size} | asdict(scores) for name, size, scores in rows if scores])
    return table.astype({"auc": float})
