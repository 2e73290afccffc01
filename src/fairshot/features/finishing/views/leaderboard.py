"""Who finishes better than expected, and is it more than luck?"""

from collections.abc import Sequence

import pandas as pd

from fairshot import questions
from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis import leaderboard as analysis
from fairshot.features.finishing.analysis.leaderboard import Leaderboard
from fairshot.features.finishing.views import board_notes, ranking
from fairshot.features.finishing.views.ranking import Measure
from fairshot.presentation import doors
from fairshot.presentation.charts import forest, shot_map
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.reports import report
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import PLAYER, RANGE, TEAM, Chart, Column, Table, View, provider_name, scope_of
from fairshot.presentation.wording import count

_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("shots", "Shots", "%d", "Without penalties."),
    Column("goals", "Goals", "%d", "Without penalties."),
    Column("xg", "xG", "%.1f", "Expected goals: what an average finisher would score from these shots."),
    Column("gax", "GAX", "%+.1f", "Goals above expectation: goals minus xG.", technical=True),
    Column(
        "rgax",
        "Goals above xG (rGAX)",
        "%+.1f",
        "Goals minus xG, corrected for what xG gets wrong about this player's kind of shots.",
        bar=RANGE,
    ),
    *ranking.limit_columns("the goals that skill added"),
    *ranking.TEST_COLUMNS,
    Column("position", "Position"),
]
_BRIEF = ("name", "team", "shots", "goals", "xg", "rgax", "low", "high", "in_words")
_TRUTH = Column("true_rgax", "True value", "%+.1f", "The goals that skill really added. Only a simulation knows it.")
FINISHING = Measure(
    Scale("player_id", "rgax", "Goals above xG (rGAX)", "gax", "Goals minus xG"),
    "player",
    ("finishes better", "finish better"),
    ("finishes worse", "finish worse"),
)


def leaderboard(board: Leaderboard) -> View:
    players, notes = (
        board.players,
        [*ranking.in_force(board.selection, board.shown), *board_notes.of_leaderboard(board)],
    )
    if players.empty:
        headline = (
            "No player matches these filters."
            if (board.tested["shots"] >= board.selection.min_shots).any()
            else "Nobody has enough shots to be judged."
        )
        return View(board.dataset, headline, notes=notes)
    rows = described(board)
    columns = [c for c in [*_COLUMNS, _TRUTH] if c.key in rows and rows[c.key].notna().any()]
    columns = doors.to_shots(columns, board.dataset, doors.by(board.shots, "player_id"))
    return View(
        board.dataset,
        *answer(board),
        notes,
        [finishing_chart(board, rows), Table("Leaderboard", rows, columns, id_column="player_id", brief=_BRIEF)],
        _method(board),
        _scope(
            board, board.shown.teams, board.shown.positions, [f"players with {board.selection.min_shots} shots or more"]
        ),
    )


def answer(board: Leaderboard) -> tuple[str, str]:
    """The finding in a sentence, and how much to make of it."""
    return ranking.answer(board.players, board.tested, FINISHING, board.selection.alternative)


def finishing_chart(board: Leaderboard, described: pd.DataFrame, ends: tuple[int, int] = forest.ENDS) -> Chart:
    return Chart(
        "Finishing, with likely ranges (95%)",
        forest.forest_plot(described, FINISHING.scale, board.selection.alternative, ends),
        "Where the line crosses zero, the player could be an average finisher.",
    )


def described(board: Leaderboard) -> pd.DataFrame:
    return ranking.described(board.players, FINISHING, record_of(board.players))


def record_of(rows: pd.DataFrame) -> list[str]:
    return [
        f"{count(row.goals, 'goal')} from {count(row.shots, 'shot')} worth {row.xg:.1f} xG" for row in rows.itertuples()
    ]


def player_shots(board: Leaderboard, player_id: str) -> View:
    player = board.tested.set_index("player_id").loc[player_id]
    return View(
        board.dataset,
        f"{player['name']}: {count(player['goals'], 'goal')} "
        f"from {count(player['shots'], 'shot')} worth {player['xg']:.1f} xG.",
        f"Goals above xG: {player['rgax']:+.1f} (likely "
        f"{ranking.interval(player, FINISHING, board.selection.alternative)}). "
        f"{ranking.in_words(player)}.",
        blocks=[
            Chart(
                "Shot map",
                shot_map.shot_map(board.shots_of(player_id), height=310),
                "A bigger marker is a better chance. Penalties are left out.",
                door=questions.of_action,
            )
        ],
        scope=[*_scope(board), *ranking.in_force(board.selection, board.shown)],
    )


def _scope(board: Leaderboard, *narrowed_to: Sequence[str]) -> list[str]:
    return scope_of(board.dataset, board.selection.competitions, board.selection.seasons, *narrowed_to)


def _method(board: Leaderboard) -> str:
    xg = (
        f"{provider_name(board.dataset)}'s own xG"
        if board.selection.provider_xg
        else f"held-out xG from {board.scored.title}"
    )
    return (
        f"rGAX (Bajons and Kook) on {count(len(board.shots), 'non-penalty shot')}, with {xg}. "
        f"{ranking.SIDES[board.selection.alternative]}, adjusted over {count(len(board.tested), 'player')}."
    )


def draft(dataset: Dataset) -> Draft:
    return Draft(dataset, [report.freeze(leaderboard(analysis.leaderboard(dataset)))], "Leaderboard")
