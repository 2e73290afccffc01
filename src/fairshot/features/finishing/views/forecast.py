"""What should we expect of each finisher from here on?"""

from dataclasses import replace

import pandas as pd

from fairshot.features.finishing.analysis.forecast import AVERAGE, UNKNOWN, Forecast
from fairshot.features.finishing.views import board_notes, ranking
from fairshot.methods.residual.skill import AHEAD, MARGIN
from fairshot.presentation import doors
from fairshot.presentation.charts import forest
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import PLAYER, RANGE, TEAM, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count, ordinal

SCALE = Scale("player_id", "per_100", f"Goals above xG, next {AHEAD} shots")
STANDING = Column(
    "standing",
    "Verdict so far",
    None,
    f"About average: shown to lie within {MARGIN:.0%} of their xG. Too few shots: could still be good or poor.",
)
PER_100 = Column(
    "per_100", "Forecast", "%+.1f", f"Goals above xG to expect from the next {AHEAD} shots like their own."
)
_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("shots", "Shots", "%,d", "Without penalties."),
    Column("rgax", "Goals above xG so far", "%+.1f", "The goals above expectation on record, luck included."),
    replace(PER_100, bar=RANGE),
    *ranking.limit_columns("the player's true level", level="90%"),
    Column(
        "percent_above", "Chance above average", "%.0f%%", "The chance that the player is truly better than average."
    ),
    Column("rank_range", "Likely rank", None, "Where the player truly ranks among all those tested, 9 times in 10."),
    Column(
        "goals_range",
        f"Likely goals from {AHEAD} shots",
        None,
        f"From the next {AHEAD} shots, luck included, 9 times in 10.",
    ),
    STANDING,
]
_POSSIBLY = {"Suggestive: above": "Possibly above average", "Suggestive: below": "Possibly below average"}
_BRIEF = ("name", "team", "shots", "per_100", "low", "high", "percent_above", "standing")


def forecast(outlook: Forecast) -> View:
    board = outlook.board
    notes = [*ranking.in_force(board.selection, board.shown), *board_notes.of_leaderboard(board)]
    if outlook.shown.empty:
        return View(board.dataset, ranking.nobody(board.tested, board.selection.min_shots, "player"), notes=notes)
    rows = in_words(outlook.shown)
    first, standings = rows.iloc[0], rows["standing"].value_counts()
    average = standings.get(AVERAGE, 0)
    columns = doors.to_shots(_COLUMNS, board.dataset, doors.by(board.shots, "player_id"))
    return View(
        board.dataset,
        (
            f"{first['name']} "
            f"{'has the best finishing forecast here' if len(rows) > 1 else 'has a finishing forecast'}: "
            f"{first['per_100']:+.1f} goals above xG over their next {AHEAD} shots."
        ),
        (
            f"Their true level is likely {first['low']:+.1f} to {first['high']:+.1f}, which could put them "
            f"anywhere from {first['rank_range']} of {len(board.tested):,}. The chance that they finish "
            f"better than average is {chance(first['chance_above'])}. Hot and cold runs are mostly luck, so a "
            f"forecast is closer to zero than the record. Of {count(len(rows), 'player')} listed, "
            f"{count(standings.get(UNKNOWN, 0), 'has', 'have')} too few shots to judge"
            + f", and {count(average, 'is', 'are')} shown to be about average" * bool(average)
            + "."
        ),
        notes,
        [
            Chart(
                "Forecast, with likely ranges (90%)",
                forest.forest_plot(rows, SCALE),
                "Each line is where the player's true level may lie. The next shots add their own luck.",
            ),
            Table("Forecast", rows, columns, id_column="player_id", brief=_BRIEF),
        ],
        method(outlook),
        scope_of(
            board.dataset,
            board.selection.competitions,
            board.selection.seasons,
            board.shown.teams,
            board.shown.positions,
        ),
    )


def in_words(players: pd.DataFrame) -> pd.DataFrame:
    rows = list(players.itertuples())
    return players.assign(
        standing=players["standing"].replace(_POSSIBLY),
        percent_above=(100 * players["chance_above"]).clip(1, 99),
        rank_range=[
            "" if pd.isna(r.rank_best) else f"{ordinal(int(r.rank_best))} to {ordinal(int(r.rank_worst))}" for r in rows
        ],
        goals_range=[f"{r.goals_low:.0f} to {r.goals_high:.0f}" for r in rows],
        hover=[f"{r.per_100:+.1f} ({r.low:+.1f} to {r.high:+.1f}), from {count(r.shots, 'shot')}" for r in rows],
    )


def chance(probability: float) -> str:
    """Never a certainty."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"


def method(outlook: Forecast) -> str:
    return (
        f"Records on {count(len(outlook.board.shots), 'non-penalty shot')} are shrunk towards the average, by how much "
        f"finishers differ in them (a standard deviation of about {outlook.spread:.2f} in log-odds). Age is "
        f"not allowed for."
    )
