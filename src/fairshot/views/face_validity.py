"""Does the metric agree with people who know the game?"""

from datetime import datetime

import pandas as pd

from fairshot.analysis import names, xg
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.metrics import MINUTES, SHOTS, Metric
from fairshot.analysis.predictions import NAIVE, OTHERS, OUTSCORE_XG, PICKS, Scorecard
from fairshot.analysis.reviews import Summary
from fairshot.analysis.standings import Standings
from fairshot.charts import reliability_charts, shot_map
from fairshot.views.view import Block, Chart, Column, Figure, Figures, Table, View
from fairshot.views.wording import count, listed, ordinal
from fairshot.workspace.reviews import MARKS

_INTERVAL = [Column("low", "Low", "%+.2f"), Column("high", "High", "%+.2f")]


def number(found: Standings, player_id: str) -> tuple[str, str]:
    """A player's value with its unit, and its interval, in words."""
    player, metric = found.players.loc[player_id], found.metric
    style = "+.1f" if metric.exact else ".2f"
    unit = (
        "goals"
        if metric.exact
        else "per team match"
        if metric.exposure == MINUTES and not found.real_minutes
        else metric.unit
    )
    interval = "not known" if pd.isna(player["low"]) else f"{player['low']:{style}} to {player['high']:{style}}"
    return f"{player['value']:{style}} {unit}".strip(), interval


def blind(dataset: Dataset) -> View:
    return View(
        dataset,
        "Give your own view first, before you see any number.",
        "The Summary tab says how far the reviewers agree with the metric.",
    )


def unrated(found: Standings) -> list[str]:
    lacking = f"Not listed, for want of their minutes: {count(found.without_minutes, 'player')}."
    return [f"{lacking} Understat's player files would supply them."] * bool(found.without_minutes)


def card(found: Standings, player_id: str, other: Standings | None = None) -> View:
    player, shots = found.players.loc[player_id], xg.scored(found.dataset).shots
    value, interval = number(found, player_id)
    figures = [Figure(found.metric.label, value), Figure("95% interval", interval)]
    if other and player_id in other.players.index:
        figures.append(Figure(f"Place for {other.metric.label}", _place(other, player_id)))
    own = names.with_names(found.dataset, shots[shots["player_id"] == player_id])
    return View(
        found.dataset,
        f"{player['label']} is {_place(found, player_id)} for {found.metric.label}.",
        f"{player['sample']}, without penalties.",
        unrated(found),
        blocks=[
            Figures(figures),
            Chart("Shot map", shot_map.shot_map(own, height=320), "A bigger marker is a better chance."),
        ],
    )


def summary(found: Summary, metric: Metric) -> View:
    marks, tau = found.marks, found.overall
    tally = marks["mark"].value_counts().reindex(MARKS, fill_value=0)
    marked = (
        f"Players' cards so far: {tally['agree']} agree, {tally['unsure']} unsure and {tally['disagree']} disagree."
        if len(marks)
        else ""
    )
    if tau:
        how = "agree with" if tau.low > 0 else "disagree with" if tau.high < 0 else "cannot yet be said to agree with"
        headline = (
            f"Judging blind, reviewers {how} {metric.label}: rank correlation {tau.tau:z.2f} ({tau.low:z.2f} "
            f"to {tau.high:z.2f})."
        )
        detail = (
            f"That is from {count(tau.pairs, 'pair')} of players, of which they put {(1 + tau.tau) / 2:.0%} "
            f"in the metric's order. {marked}"
        )
    else:
        headline = marked or f"Nobody has reviewed {metric.label} yet."
        detail = "A rank correlation needs blind answers, or a scout's ranking."
    blocks: list[Block | tuple[Block, ...]] = []
    if len(judges := found.reviewers.dropna(subset="tau")):
        rows = judges.set_index("reviewer").rename(columns={"tau": "value"})
        blocks.append(
            Chart(
                "Each reviewer against the metric",
                reliability_charts.intervals({"tau": rows}, "Rank correlation (Kendall)", (-1.05, 1.05)),
            )
        )
    tables = [
        Table(
            "Biggest disagreements",
            found.disagreements,
            [
                Column("name", "Player"),
                Column("reviewer", "Reviewer"),
                Column("said", "What they said"),
                Column("comment", "Comment"),
            ],
        ),
        Table(
            "Reviewers",
            found.reviewers,
            [
                Column("reviewer", "Reviewer"),
                Column("pairs", "Pairs", "%d"),
                Column("tau", "Rank correlation", "%+.2f"),
                *_INTERVAL,
                *(Column(mark, mark.title(), "%d") for mark in MARKS),
            ],
        ),
        _between(found.between),
        _marks(marks),
        _guesses(found.guesses),
    ]
    return View(
        found.dataset,
        headline,
        detail,
        blocks=blocks + [table for table in tables if len(table.rows)],
        method="Each answer is compared with the numbers as they stood when it was given.",
    )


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
    unit = "goals above xG per 100 shots" if against_xg or not card.metric else f"{label} {card.metric.unit}".strip()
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
    sample = "Shots" if against_xg or (card.metric and card.metric.exposure == SHOTS) else "Minutes"
    columns = [
        Column("name", "Player"),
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
                    reliability_charts.intervals({"groups": groups}, unit),
                ),
                Table(f"Picks of prediction {card.number}", card.players, columns),
            )
        ],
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
        else "cannot be told from"
    )
    return f" That {how} the naive pick, the top scorers of the day, at {naive['value']:{style}}."


def _place(found: Standings, player_id: str) -> str:
    return f"{ordinal(found.players.index.get_loc(player_id) + 1)} of {len(found.players)}"


def _between(between: pd.DataFrame) -> Table:
    columns = [
        Column("first", "Reviewer"),
        Column("second", "And"),
        Column("pairs", "Pairs in common", "%d"),
        Column("tau", "Rank correlation", "%+.2f"),
        Column("players", "Cards in common", "%d"),
        Column("same_mark", "Same mark", "%.2f", "The share of those cards that they marked alike."),
        Column("kappa", "Kappa", "%+.2f", "Cohen's kappa: 0 is what chance would give, and 1 is full agreement."),
    ]
    return Table("Agreement among reviewers", between, columns)


def _marks(marks: pd.DataFrame) -> Table:
    columns = [
        Column("name", "Player"),
        Column("reviewer", "Reviewer"),
        Column("mark", "Mark"),
        Column("comment", "Comment"),
        Column("value", "Value seen", "%+.2f"),
        Column("place", "Place seen", "%d"),
        Column("model_version", "Model version", "%d"),
        Column("day", "Date"),
    ]
    return Table(
        "Every mark",
        marks.assign(day=[f"{datetime.fromtimestamp(at):%Y-%m-%d}" for at in marks["made_at"]])[::-1],
        columns,
    )


def _guesses(guesses: pd.DataFrame) -> Table:
    errors = guesses.assign(
        gap=guesses["chance"] - guesses["xg"],
        own=(guesses["chance"] - guesses["goal"]) ** 2,
        model=(guesses["xg"] - guesses["goal"]) ** 2,
    )
    rows = (
        errors.assign(size=errors["gap"].abs())
        .groupby("reviewer")
        .agg(
            shots=("gap", "size"),
            gap=("gap", "mean"),
            apart=("size", "mean"),
            own=("own", "mean"),
            model=("model", "mean"),
        )
    )
    columns = [
        Column("reviewer", "Reviewer"),
        Column("shots", "Shots", "%d"),
        Column("gap", "Guess minus xG", "%+.2f", "Above zero, the reviewer rates chances higher than the model does."),
        Column("apart", "Typical gap", "%.2f"),
        Column(
            "own", "Their Brier", "%.3f", "Against what happened. Lower is better; it takes hundreds of shots to tell."
        ),
        Column("model", "Model's Brier", "%.3f"),
    ]
    return Table("Guessing the chance", rows.reset_index(), columns)
