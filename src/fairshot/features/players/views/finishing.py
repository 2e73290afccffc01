"""What is behind this player's number, and how do several players compare?"""

from dataclasses import replace

import pandas as pd

from fairshot import questions
from fairshot.features.finishing.analysis.forecast import ABOVE, AVERAGE, BELOW, Forecast
from fairshot.features.finishing.views import board_notes, forecast, ranking
from fairshot.features.players.analysis import player as player_analysis
from fairshot.features.players.analysis.player import Comparison, Profile
from fairshot.features.xg.views import model_notes
from fairshot.methods.residual.skill import AHEAD, MARGIN
from fairshot.presentation import doors
from fairshot.presentation.charts import bands, forest, shot_map
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import PERCENT, PLAYER, RANGE, Chart, Column, Figure, Figures, Table, View, scope_of
from fairshot.presentation.wording import count, listed

_BEYOND_A_CAREER = 5_000
_DRAWN_FROM_X = 62
_SAID = {
    ABOVE: "clearly finishes better than expected",
    BELOW: "clearly finishes worse than expected",
    AVERAGE: "is shown to be about an average finisher",
    "Possibly above average": "may finish better than expected, but it is a hint, not proof",
    "Possibly below average": "may finish worse than expected, but it is a hint, not proof",
}
_SPLIT = [
    Column("shots", "Shots", "%d"),
    Column("goals", "Goals", "%d"),
    Column("xg", "xG", "%.1f"),
    Column("value", "Goals minus xG", "%+.1f", bar=RANGE),
    *ranking.limit_columns("the goals that skill added"),
]
_RATE = f"Goals above xG per {AHEAD} shots"


def profile(record: Profile) -> View:
    player, board = forecast.in_words(record.player.to_frame().T.infer_objects()).iloc[0], record.forecast.board
    said = _SAID.get(player["standing"], "has not taken enough shots for us to tell finishing skill from luck")
    figures = [
        Figure(
            "Goals above xG (rGAX)",
            f"{player['rgax']:+.1f}",
            "Goals above expectation so far, corrected for the kind of shots.",
        ),
        Figure(f"Forecast per {AHEAD} shots", f"{player['per_100']:+.1f}", forecast.PER_100.help),
        Figure(
            "Chance above average", forecast.chance(player["chance_above"]), "That the true level is above average."
        ),
        Figure(f"Goals from the next {AHEAD} shots", player["goals_range"], "Luck included, 9 times in 10."),
    ]
    if player["rank_range"]:
        figures.append(
            Figure(f"Likely rank of {len(board.tested):,}", player["rank_range"], "By true level, 9 times in 10.")
        )
    far = (record.shots["x"] < _DRAWN_FROM_X) & (record.shots["goal"] == 0)  # one would shrink the whole map
    parts = record.body_parts.assign(part=_in_words(record.body_parts["part"]))
    body_parts = _in_words(player_analysis.body_parts(record.shots))

    def split_by(part: pd.Series) -> list[Column]:
        return doors.to_shots(_SPLIT, board.dataset, lambda row: record.shots[part == row["part"]])

    return View(
        board.dataset,
        f"{player['name']} {said}.",
        f"{count(player['goals'], 'goal')} from {count(player['shots'], 'shot')} worth {player['xg']:.1f} xG. "
        f"Corrected for the kind of shots, that is {player['rgax']:+.1f} goals above xG (likely "
        f"{player['record_low']:+.1f} to {player['record_high']:+.1f}). Over the next {AHEAD} shots, expect "
        f"{player['per_100']:+.1f} (likely {player['low']:+.1f} to {player['high']:+.1f}). "
        f"{_to_know(record)}",
        _notes(record.forecast, [str(record.player.name)]),
        [
            (
                Chart(
                    "Shot map",
                    shot_map.shot_map(record.shots[~far], 340),
                    "A bigger marker is a better chance. Penalties are left out."
                    + f" Not drawn: {count(far.sum(), 'shot')} from far out." * bool(far.any()),
                    clips=doors.of_shots(board.dataset, record.shots, "Non-penalty shots"),
                    door=questions.of_action,
                ),
                Chart(
                    "Goals and xG, shot by shot",
                    bands.running_goals(record.shots),
                    "At any one point, an average finisher is inside the band 19 times in 20. Many leave "
                    "it for a while.",
                ),
            ),
            Figures(figures),
            (
                Table("By season", record.seasons, [Column("part", "Season"), *split_by(record.shots["season"])]),
                Table("By foot and head", parts, [Column("part", "Body part"), *split_by(body_parts)]),
            ),
        ],
        forecast.method(record.forecast),
        _scope(record.forecast),
    )


def comparison(compared: Comparison) -> View:
    players, pairs = forecast.in_words(compared.players), compared.pairs
    board = compared.forecast.board
    apart = pairs[pairs["low"] > 0]
    pair = pairs.loc[pairs["low"].idxmax()]
    headline = (
        f"{pair['first']} has finished better than {pair['second']}, by more than luck explains."
        if len(apart)
        else f"{listed(list(players['name']))} do not clearly differ as finishers."
    )
    record = players.assign(
        low=players["rate_low"], high=players["rate_high"], hover=[count(shots, "shot") for shots in players["shots"]]
    )
    columns = [
        Column("label", "Player", link=PLAYER),
        Column("shots", "Shots", "%d"),
        Column("goals", "Goals", "%d"),
        Column("xg", "xG", "%.1f"),
        Column("rate", _RATE, "%+.1f", "The record so far, luck included."),
        forecast.PER_100,
        forecast.STANDING,
    ]
    differences = [
        Column("first", "Player", link=PLAYER),
        Column("second", "Against", link=PLAYER),
        Column("difference", "Difference", "%+.1f", f"{_RATE}, so far.", bar=RANGE),
        *ranking.limit_columns("the difference, allowing for the number of pairs"),
        Column(
            "forecast", "Forecast difference", "%+.1f", f"The difference between their forecasts, per {AHEAD} shots."
        ),
        Column(
            "percent",
            "Chance of being better",
            "%.0f%%",
            "That the first would score more from the same shots.",
            bar=PERCENT,
        ),
    ]
    return View(
        compared.forecast.board.dataset,
        headline,
        f"{pair['first']} is {pair['difference']:.1f} goals per {AHEAD} shots ahead of {pair['second']} so "
        f"far (likely {pair['low']:+.1f} to {pair['high']:+.1f}). From here on, expect "
        f"{pair['forecast']:+.1f}; the chance that "
        f"{pair['first']} is truly the better is {forecast.chance(pair['chance_better'])}. Players who were picked for "
        "their records look further apart than they are, which only the forecast allows for.",
        _notes(compared.forecast, list(players["player_id"])),
        [
            (
                Chart(
                    "So far, with likely ranges (95%)", forest.forest_plot(record, Scale("player_id", "rate", _RATE))
                ),
                Chart("Forecast, with likely ranges (90%)", forest.forest_plot(players, forecast.SCALE)),
            ),
            Table("Differences", pairs.assign(percent=(100 * pairs["chance_better"]).clip(1, 99)), differences),
            Table("Players", players, doors.to_shots(columns, board.dataset, doors.by(board.shots, "player_id"))),
        ],
        forecast.method(compared.forecast),
        _scope(compared.forecast),
    )


def _in_words(body_parts: pd.Series) -> pd.Series:
    return body_parts.str.replace("_", " ").str.capitalize()


def _to_know(record: Profile) -> str:
    player = record.player
    if player["standing"] == AVERAGE:
        return f"About average means that the true level is shown to lie within {MARGIN:.0%} of xG."
    if player["standing"] in (ABOVE, BELOW):
        return ""
    words = []
    if (more := record.shots_to_tell - player["shots"]) > 0:
        seasons = more / (player["shots"] / len(record.seasons))
        pace = f", or {count(max(round(seasons), 1), 'season')} like those here" * bool(seasons < 20)
        words.append(
            f"A finisher who truly scores {MARGIN:.0%} more than xG would need about {_roughly(more)} more shots like "
            f"these to prove it{pace}."
        )
    holds_zero = player["record_low"] <= 0 <= player["record_high"]
    if (
        holds_zero
        and player["shots"] >= 20
        and 0 < (more := record.shots_at_this_rate - player["shots"]) < _BEYOND_A_CAREER
    ):
        words.append(
            f"This player's own rate, kept up exactly, would stop looking like luck after about {_roughly(more)} "
            "more shots."
        )
    return " ".join(words)


def _roughly(number: float) -> str:
    return f"{max(float(f'{number:.2g}'), 1):,.0f}"


def _notes(expected: Forecast, player_ids: list[str]) -> list[str]:
    board = expected.board
    chosen = expected.players[expected.players["player_id"].isin(player_ids)]
    theirs = replace(board, players=chosen.join(board.tested.set_index("player_id")["verdict"], on="player_id"))
    return [*model_notes.of_model(board.scored), *board_notes.of_comparison(theirs)]


def _scope(expected: Forecast) -> list[str]:
    return scope_of(expected.board.dataset, expected.board.selection.competitions, expected.board.selection.seasons)
