"""What must be said beside a model's xG. Pages and commands say the same."""

from datetime import datetime
from typing import Any

import pandas as pd

from fairshot import tables
from fairshot.features.xg.analysis import pinning, xg
from fairshot.features.xg.analysis.model_quality import Gain
from fairshot.features.xg.analysis.pinning import Moved, Pinned
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.second_step.steps import POST_SHOT
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.wording import count
from fairshot.workspace.records.models import Pin


def of_model(scored: Scored) -> list[str]:
    notes = []
    if scored.borrowed:
        borrowed = int((scored.brief["source"] != OWN).sum())
        why = (
            f"{scored.name} does not model such shots"
            if scored.name
            else f"a model of their own needs {ENOUGH_SHOTS:,} shots from many matches and there were fewer at the "
            "last fit"
        )
        joined = " and the provider's" * bool(scored.brief.loc[scored.brief["source"] != OWN, "combined"].any())
        notes.append(
            f"{count(borrowed, 'shot gets its', 'shots get their')} xG from a reference model{joined}, because {why}. "
            f"The reference was fitted on {' And on '.join(scored.borrowed)}"
        )
    if scored.origin:
        notes.append(f"xG comes from the model {scored.name}, which was fitted on {scored.origin}")
    if scored.outdated:
        notes.append(
            analyst_only("An earlier Fairshot fitted this xG model. The xG model page says what a refit would gain.")
        )
    if not scored.origin:
        notes += if_outgrown(xg.MODEL, scored.pin, len(scored.brief))
    notes += [
        f"The xG in the files ({tables.PROVIDERS[name]}) seems to know how each shot ended, as a post-shot "
        "figure does. Fairshot's xG does not use it."
        for name, how in scored.providers_xg.items()
        if how == POST_SHOT
    ]
    return notes + picked_by_outcome(scored)


def if_outgrown(model: Pinned[Any], pin: Pin, size: int) -> list[str]:
    return [
        f"The data has grown from {pin.size:,} to {size:,} {model.unit} since the {model.title} was fitted. "
        + analyst_only(f"Refit it on its page, or with “fairshot {model.option} --refit”.")
    ] * pinning.outgrown(pin, size)


def version(model: Pinned[Any], pin: Pin) -> str:
    day = datetime.fromtimestamp(pin.fitted_at)
    return f"Version {pin.number} of the {model.title}, pinned on {day:%d %b %Y} with {pin.size:,} {model.unit}."


def of_gain(gain: Gain) -> str:
    now, then = gain.pinned, gain.refitted
    ranking = f", and AUC from {now.auc:.3f} to {then.auc:.3f}" if now.auc and then.auc else ""
    verdict = "would be better" if gain.clear else "would not be clearly better"
    return (
        f"A refit {verdict} on held-out matches: log loss would go from {now.log_loss:.4f} to {then.log_loss:.4f}"
        f"{ranking}. A shot's xG would move by {gain.mean_shift:.3f} on average. Until you refit, nothing moves."
    )


def of_zones(off: pd.DataFrame) -> list[str]:
    return [
        f"{zone.label}: {count(zone.rows, 'shot')} worth {zone.expected:.1f} xG gave {count(zone.observed, 'goal')}, "
        f"{'more' if zone.ratio > 1 else 'fewer'} than luck explains."
        + " Crosses may have been recorded as shots only when they went in."
        * (zone.label == "Wings" and zone.ratio > 1)
        for zone in off.itertuples()
    ]


def what_moved(moved: Moved) -> str:
    if moved.largest_shift < 5e-4:
        return f"From version {moved.before} to version {moved.after}, {moved.what} did not move."
    return (
        f"From version {moved.before} to version {moved.after}, {moved.what} moved by {moved.mean_shift:.3f} "
        f"on average, and by {moved.largest_shift:.2f} at most."
    )


def picked_by_outcome(scored: Scored) -> list[str]:
    """Against outside xG, since a model fitted on such shots finds nothing odd in them."""
    goals, expected = scored.brief["goal"].sum(), scored.brief.loc[scored.brief["goal"].notna(), "outside_xg"].sum()
    if abs(goals - expected) <= max(4 * expected**0.5, 0.6 * expected):
        return []
    return [
        f"These shots gave {count(goals, 'goal')} where such shots usually give {expected:,.0f}. If they were picked "
        "by how they ended (only goals, or only shots on target), no xG, score or verdict here holds."
    ]
