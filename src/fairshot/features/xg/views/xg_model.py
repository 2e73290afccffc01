"""Is the model any good, and are its probabilities right?"""

from dataclasses import asdict
from datetime import datetime

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import model_quality
from fairshot.features.xg.analysis.model_quality import Quality
from fairshot.features.xg.analysis.pinning import Moved
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg.second_step import steps
from fairshot.presentation.charts import calibration, pitch_images
from fairshot.presentation.view import BAR, PLAYER, RANGE, TEAM, Chart, Column, Table, View, provider_name, stamp
from fairshot.presentation.wording import count, upper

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
    Column("observed", "Went in", "%.3f", bar=RANGE),
    Column("low", "Likely low", "%.3f", "The lower end of the share's 95% interval."),
    Column("high", "Likely high", "%.3f", "The upper end of the share's 95% interval."),
]
_POCKETS = [
    Column("kind", "Kind of shot"),
    Column("shots", "Shots", "%,d"),
    Column("goals", "Goals", "%,d"),
    Column("before", "xG before", "%.1f"),
    Column("xg", "xG now", "%.1f", "Held out, so it goes only as far as the other matches bear out."),
]
_ABOUT_POCKETS = (
    "A pocket is a kind of shot whose goals were far from its xG, which the model has corrected. The data can be "
    "the cause: a cross from the wing is often recorded as a shot only when it goes in."
)
_PROVIDERS_XG = {
    steps.COMBINED: "The xG in use combines our own model with {}'s, which sees things that the files leave out.",
    steps.ALONE: "The xG in use rests on {}'s xG, to which our own model adds nothing on held-out matches.",
    steps.NO_BETTER: "Adding {}'s xG does not help on held-out matches, so it is left out.",
    steps.UNTRIED: "The xG in use leaves out {}'s xG until there are goals enough to try that on.",
}


def model_report(quality: Quality) -> View:
    dataset, scored = quality.dataset, quality.scored
    diagram = calibration.calibration_diagram(
        quality.calibration, quality.provider_calibration, provider_label(dataset)
    )
    zones = model_quality.xg_by_zone(scored.shots)
    pockets = model_quality.pockets(dataset)
    pockets = pockets.assign(kind=pockets["kind"].map(upper))
    return View(
        dataset,
        *answer(quality),
        model_notes.of_model(scored),
        [
            (
                Chart(
                    "xG across the pitch",
                    pitch_images.xg_map(zones, model_quality.ZONE_M, stamp(dataset)),
                    "Blank squares have too few shots.",
                ),
                Chart(
                    "Calibration", diagram, "Where the band covers the dotted line, shots go in as often as xG says."
                ),
            ),
            Table(
                "Scores on held-out matches",
                _scores(quality),
                SCORES,
                "The base rate gives every shot the same chance."
                + " The provider may have trained on these very shots, which would flatter its xG and any that uses it."
                * bool(quality.provider and not dataset.simulated),
            ),
            *[Table("Pockets", pockets, _POCKETS, _ABOUT_POCKETS)] * bool(len(pockets)),
            Table("Calibration bins", quality.calibration, _BINS),
        ],
        f"{upper(scored.title)}, pinned on {datetime.fromtimestamp(scored.pin.fitted_at):%d %b %Y} "
        f"with {count(scored.pin.size, 'non-penalty shot')}. No shot is scored by a fit that saw its match."
        + "".join(f" The fit started from a model of {it}" for it in scored.pooled),
    )


def answer(quality: Quality) -> tuple[str, str]:
    shots, auc = quality.scored.shots, quality.model.auc
    goals = int(shots["goal"].sum())
    totals = f"{count(len(shots), 'non-penalty shot')} worth {shots['xg'].sum():,.1f} xG gave {count(goals, 'goal')}."
    made_of = "".join(
        " " + _PROVIDERS_XG[how].format("the sheet" if name == tables.OWN_SHEET else tables.PROVIDERS[name])
        for name, how in quality.scored.providers_xg.items()
        if how in _PROVIDERS_XG
    )
    if auc is None or goals < _GOALS_TO_JUDGE:
        return totals, "That is too few to judge a model by: its scores are mostly luck." + made_of
    if quality.calibration_p >= 0.01:
        verdict = "Shots go in about as often as their xG says"
    else:
        verdict = f"xG is measurably off, by {100 * quality.model.ece:.1f} percentage points on average"
    rival, own = "", ((shots["goal"] - shots["own_xg"]) ** 2)[shots["provider_xg"].notna()].mean()
    if quality.provider and quality.provider.brier:
        gap = own / quality.provider.brier - 1
        side = "above" if gap > 0 else "below"
        rival = f" Our own model's error is {abs(gap):.1%} {side} that of {provider_label(quality.dataset)}."
    return (
        f"{verdict}. Shown one goal and one miss, the model picks the goal {auc:.0%} of the time.",
        totals + made_of + rival,
    )


def what_moved(dataset: Dataset, moved: Moved) -> View:
    columns = [
        Column("name", "Player", link=PLAYER),
        Column("team", "Team", link=TEAM),
        Column("shots", "Shots", "%d"),
        Column("before", f"xG, version {moved.before}", "%.2f"),
        Column("after", f"xG, version {moved.after}", "%.2f"),
        Column("change", "Change", "%+.2f", bar=BAR),
    ]
    return View(
        dataset,
        model_notes.what_moved(moved),
        blocks=[Table("What the refit moved", model_quality.players_moved(dataset), columns)],
    )


def provider_label(dataset: Dataset) -> str:
    return "the true chances" if dataset.simulated else f"{provider_name(dataset)}'s xG"


def provider_row(dataset: Dataset) -> str:
    """As it heads a row of a table."""
    return upper(provider_label(dataset))


def _scores(quality: Quality) -> pd.DataFrame:
    shots = len(quality.scored.shots)
    combined = quality.scored.brief["combined"].any()
    name = "In use" if combined else "Fairshot"
    rows = [
        (name, shots, quality.model),
        ("Fairshot's own", shots, quality.own if combined else None),
        ("Base rate", shots, quality.base_rate),
        (provider_row(quality.dataset), quality.provider_shots, quality.provider),
        (f"{name}, on the provider's shots", quality.provider_shots, quality.model_on_provider_shots),
    ]
    table = pd.DataFrame([{"name": name, "shots": size} | asdict(scores) for name, size, scores in rows if scores])
    return table.astype({"auc": float})
