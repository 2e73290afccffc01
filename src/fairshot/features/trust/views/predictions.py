"""How a frozen prediction is doing."""

from datetime import datetime

import pandas as pd

from fairshot.datasets.metric_types import SHOTS
from fairshot.features.trust import charts
from fairshot.features.trust.analysis.predictions import NAIVE, OTHERS, OUTSCORE_XG, PICKS, Scorecard
from fairshot.presentation.view import PLAYER, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed


def scorecard(card: Scorecard) -> View:
    claim, groups = card.entry.answer, card.groups
    label = card.metric.label if card.metric else card.seen.metric
    against_xg = claim.kind == OUTSCORE_XG
    promise = "outscore their xG" if against_xg else f"stay ahead of the rest on {label}"
    said = (
        f"On {datetime.fromtimestamp(card.entry.made_at):%d %b %Y}, {card.entry.reviewer} claimed that "
        f"{listed(list(card.players['name']), 10)} would {promise}."
    )
    if pd.isna(groups.loc[PICKS, "value"]):
        if card.later_matches:
            why = (
                "They have no shots there."
                if against_xg
                else "They have not played there, or the files lack their minutes."
            )
            later = count(card.later_matches, "later match", "later matches")
            return View(card.dataset, f"Prediction {card.number} cannot be scored on the {later}.", f"{said} {why}")
        after = f" played after {claim.last_day}" if claim.last_day else ""
        return View(card.dataset, f"Prediction {card.number}: waiting for matches{after}.", said)

    picks = groups.loc[PICKS]
    bar = pd.Series(0.0, picks.index) if against_xg else groups.loc[OTHERS]
    above, below = picks["low"] > bar["high"], picks["high"] < bar["low"]
    outcome = "it has held" if above else "it has failed" if below else "too close to call"
    hits = (card.players["value"] > bar["value"]).sum()
    unit = (
        "goals above xG per 100 shots"
        if against_xg or not card.metric
        else f"{label} {card.metric.unit(card.real_minutes)}".strip()
    )
    style = "+.2f" if against_xg or groups["value"].min() < 0 else ".2f"
    naive = _against_naive(groups, style) + (
        "" if against_xg else f" Everyone else listed is at {bar['value']:{style}}."
    )
    notes = [
        "These matches had been played by the day of the claim, so it is a test of the metric only if nobody knew them."
    ] * card.played_already
    notes += ["The matches had no dates when this was frozen, so every match added since counts as later."] * (
        claim.last_day is None
    )
    by_shots = against_xg or (card.metric and card.metric.exposure == SHOTS)
    sample = "Shots" if by_shots else "Minutes" if card.real_minutes else "Team matches"
    columns = [
        Column("name", "Player", link=PLAYER),
        Column("sample", sample, "%,.0f"),
        *(Column(key, name, f"%{style}") for key, name in (("value", "Since then"), ("low", "Low"), ("high", "High"))),
    ]
    return View(
        card.dataset,
        f"Prediction {card.number}, after {count(card.later_matches, 'later match', 'later matches')}: {outcome}.",
        f"{said} {hits} of the {card.players['value'].count()} with a record since have done so. "
        f"Together they are at {picks['value']:{style}} ({picks['low']:{style}} to "
        f"{picks['high']:{style}}), in {unit}.{naive}",
        notes,
        [
            (
                Chart(
                    f"Prediction {card.number} against the baselines",
                    charts.intervals({"groups": groups}, unit),
                ),
                Table(f"Picks of prediction {card.number}", card.players, columns),
            )
        ],
        "Scored only on matches that were added after the claim, and are dated after those it knew. Intervals are 95%.",
    )


def _against_naive(groups: pd.DataFrame, style: str) -> str:
    picks, naive = groups.loc[PICKS], groups.loc[NAIVE]
    if pd.isna(naive["value"]):
        return ""
    how = (
        "beats"
        if picks["low"] > naive["high"]
        else "is behind"
        if picks["high"] < naive["low"]
        else "is not clearly different from"
    )
    return f" That {how} simply picking the top scorers of the day, who are at {naive['value']:{style}}."
