"""Does the metric agree with people who know the game?"""

from dataclasses import replace
from datetime import datetime

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import Metric
from fairshot.features.action_values.analysis.action_values import METHODS, valued
from fairshot.features.action_values.analysis.metrics import NO_SHOTS
from fairshot.features.action_values.analysis.value_tables import Choice, ValueTables
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.finishing.views import board_notes
from fairshot.features.trust import charts
from fairshot.features.trust.analysis.reviews import Summary
from fairshot.features.trust.analysis.standings import Standings
from fairshot.features.xg.analysis import xg
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import shot_map, value_maps
from fairshot.presentation.view import PLAYER, RANGE, Block, Chart, Column, Figure, Figures, Table, View, stamp
from fairshot.presentation.wording import count, ordinal
from fairshot.workspace.records.reviews import MARKS

_INVITATIONS = {
    "Blind": (
        "Judge the players yourself first, before you see any number.",
        "The Summary tab says how far the reviewers agree with the metric.",
    ),
    "Shots": (
        "Does the xG of single shots agree with what you see?",
        "A shot that was tagged wrongly can be left out.",
    ),
    "Predictions": ("Record a prediction about some players now, and let later matches judge it.", ""),
}
_INTERVAL = [Column("low", "Likely low", "%+.2f"), Column("high", "Likely high", "%+.2f")]


def number(ranking: Standings, player_id: str) -> tuple[str, str]:
    """A player's value with its unit, and its interval, in words."""
    player, metric = ranking.players.loc[player_id], ranking.metric
    style = "+.1f" if metric.exact else ".2f"
    unit = "goals" if metric.exact else metric.unit(ranking.real_minutes)
    interval = "not known" if pd.isna(player["low"]) else f"{player['low']:{style}} to {player['high']:{style}}"
    return f"{player['value']:{style}} {unit}".strip(), interval


def invitation(dataset: Dataset, tab: str) -> View | None:
    """What a tab opens with, where the reviewers' running score does not belong."""
    return View(dataset, *_INVITATIONS[tab]) if tab in _INVITATIONS else None


def what_is_listed(ranking: Standings) -> list[str]:
    lacking = (
        f" Without known minutes, {count(ranking.without_minutes, 'player is', 'players are')} not listed."
        * bool(ranking.without_minutes)
    )
    board = leaderboard(ranking.dataset) if ranking.metric.exact else None
    return [
        f"{ranking.metric.meaning} Outfield players with {ranking.minimum} or more are listed.{lacking}".strip(),
        *(board_notes.of_leaderboard(board) if board else []),
    ]


def card(ranking: Standings, player_id: str, other: Standings | None = None) -> View:
    player, shots = ranking.players.loc[player_id], xg.scored(ranking.dataset).shots
    value, interval = number(ranking, player_id)
    figures = [Figure(ranking.metric.label, value), Figure("Likely range (95%)", interval)]
    if other and player_id in other.players.index:
        figures.append(Figure(f"Place for {other.metric.label}", _place(other, player_id)))
    luck = (
        " The range includes zero, so this could be luck."
        if ranking.metric.exact and player["low"] < 0 < player["high"]
        else ""
    )
    if (method := ranking.metric.key.removesuffix(NO_SHOTS)) in METHODS:
        sums = ValueTables(valued(ranking.dataset, method), Choice(without_shots=method != ranking.metric.key))
        picture = value_maps.where_added(sums.actions(player_id), 2, stamp(ranking.dataset))
        chart = Chart(
            "Where the value is added",
            picture,
            f"Total value in {METHODS[method].unit}, by the zone where each action starts.",
        )
    else:
        own = names.with_names(ranking.dataset, shots[shots["player_id"] == player_id])
        chart = Chart("Shot map", shot_map.shot_map(own, height=320), "A bigger marker is a better chance.")
    return View(
        ranking.dataset,
        f"{player['label']} is {_place(ranking, player_id)} for {ranking.metric.label}.",
        f"{player['sample']}, without penalties.{luck}",
        what_is_listed(ranking),
        blocks=[Figures(figures), chart],
    )


def summary(answers: Summary, metric: Metric) -> View:
    marks, tau = answers.marks, answers.overall
    tally = marks["mark"].value_counts().reindex(MARKS, fill_value=0)
    marked = (
        f"Players' cards so far: {tally['agree']} agree, {tally['unsure']} unsure and {tally['disagree']} disagree."
        if len(marks)
        else ""
    )
    if tau:
        how = "agree with" if tau.low > 0 else "disagree with" if tau.high < 0 else "cannot yet be said to agree with"
        headline = (
            f"Judging blind, reviewers {how} {metric.label}: they put {(1 + tau.tau) / 2:.0%} of pairs of players "
            "in the same order."
        )
        detail = (
            f"That is from {count(tau.pairs, 'pair')}, and guessing would give 50%. As a rank correlation it is "
            f"{tau.tau:z.2f} (likely {tau.low:z.2f} to {tau.high:z.2f}). {marked}"
        )
    else:
        headline = marked or f"No coach or scout has yet checked {metric.label} against their own judgement."
        detail = analyst_only(
            "To measure agreement with the metric's order, answer under Blind, or upload a scout's ranking there."
        )
    blocks: list[Block | tuple[Block, ...]] = []
    if len(judges := answers.reviewers.dropna(subset="tau")):
        rows = judges.set_index("reviewer").rename(columns={"tau": "value"})
        blocks.append(
            Chart(
                "Each reviewer against the metric",
                charts.intervals({"tau": rows}, "Rank correlation (Kendall)", (-1.05, 1.05)),
            )
        )
    tables = [
        Table(
            "Biggest disagreements",
            answers.disagreements,
            [
                Column("name", "Player", link=PLAYER),
                Column("reviewer", "Reviewer"),
                Column("said", "What they said"),
                Column("comment", "Comment"),
            ],
        ),
        Table(
            "Reviewers",
            answers.reviewers,
            [
                Column("reviewer", "Reviewer"),
                Column("pairs", "Pairs", "%d"),
                Column("tau", "Rank correlation", "%+.2f", bar=RANGE),
                *_INTERVAL,
                *(Column(mark, mark.title(), "%d") for mark in MARKS),
            ],
        ),
        _between(answers.between),
        _marks(marks),
        Table(
            "Comments on blind answers",
            answers.blind_comments,
            [Column("about", "About"), Column("reviewer", "Reviewer"), Column("comment", "Comment")],
        ),
        _guesses(answers.guesses),
    ]
    return View(
        answers.dataset,
        headline,
        detail,
        blocks=blocks + [table for table in tables if len(table.rows)],
        method="Each answer is compared with the numbers as they stood when it was given.",
    )


def without_reviewers(view: View) -> View:
    """A summary as it is shared. Reviewers gave their names and comments to the analyst, not to the next reader."""
    return replace(view, blocks=[], notes=["Reviewers' names and comments are left out."])


def _place(ranking: Standings, player_id: str) -> str:
    return f"{ordinal(ranking.players.index.get_loc(player_id) + 1)} of {len(ranking.players)}"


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
        Column("name", "Player", link=PLAYER),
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
