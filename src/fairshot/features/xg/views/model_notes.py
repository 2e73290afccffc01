"""What must be said beside a model's xG. Pages and commands say the same."""

import pandas as pd

from fairshot.features.xg.analysis.model_quality import Movement
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS
from fairshot.methods.xg.model import OWN
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.wording import count


def of_model(scored: Scored) -> list[str]:
    notes = []
    if scored.borrowed:
        borrowed = int((scored.brief["source"] != OWN).sum())
        why = (
            f"{scored.name} does not model such shots"
            if scored.name
            else f"a model of their own takes {ENOUGH_SHOTS:,} shots from many matches and there were fewer at the "
            "last fit"
        )
        notes.append(
            f"{count(borrowed, 'shot gets its', 'shots get their')} xG from a reference model, because {why}. "
            f"{'The reference' if scored.name else 'It'} was fitted on {' And on '.join(scored.borrowed)}"
        )
    if scored.origin:
        notes.append(f"xG comes from the model {scored.name}, which was fitted on {scored.origin}")
    if scored.outgrown:
        notes.append(
            f"The data has grown from {scored.pin.shots:,} to {len(scored.brief):,} shots since the xG model was "
            "fitted. " + analyst_only("Refit it on the xG model page, or with the xg command's --refit.")
        )
    return notes + picked_by_outcome(scored)


def of_zones(off: pd.DataFrame) -> list[str]:
    return [
        f"{zone.label}: {count(zone.rows, 'shot')} worth {zone.expected:.1f} xG gave {count(zone.observed, 'goal')}, "
        f"{'more' if zone.ratio > 1 else 'fewer'} than luck explains."
        + " Crosses may have been recorded as shots only when they went in."
        * (zone.label == "Wings" and zone.ratio > 1)
        for zone in off.itertuples()
    ]


def what_moved(moved: Movement) -> str:
    if moved.largest_shift < 5e-4:
        return f"Version {moved.after} of the model gives the same xG as version {moved.before}."
    return (
        f"From version {moved.before} to version {moved.after}, a shot's xG moved by {moved.mean_shift:.3f} "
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
