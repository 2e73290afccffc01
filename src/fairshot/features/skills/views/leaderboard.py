"""Who does it better than expected, and is it more than luck?"""

from functools import partial

import numpy as np
import pandas as pd

from fairshot.features.finishing.views import ranking
from fairshot.features.skills.analysis import leaderboard as analysis
from fairshot.features.skills.analysis.leaderboard import Board
from fairshot.methods.residual.verdicts import CLEAR
from fairshot.presentation.charts import forest, marks, theme
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec
from fairshot.presentation.view import PLAYER, RANGE, TEAM, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count, lower
from fairshot.questions import Question

_BRIEF = ("name", "team", "attempts", "per_90", "ease", "rate", "per_100", "low", "high", "in_words")
_MOST_DOTS = 600


def leaderboard(board: Board, teams: tuple[str, ...] = (), positions: tuple[str, ...] = ()) -> View:
    """Teams and positions only hide rows. No positions means all but keepers, unless the skill is theirs."""
    skill, chosen = board.skill, board.selection
    scale = Scale("player_id", "per_100", f"Above expected, per 100 {skill.tries}")
    does = skill.does, skill.comes_off
    measure = ranking.Measure(
        scale,
        "player",
        (f"{does[0]} more {skill.tries}", f"{does[1]} more {skill.tries}"),
        (f"{does[0]} fewer {skill.tries}", f"{does[1]} fewer {skill.tries}"),
        "",
        deed=(f"{does[0]} {{}} more in every 100 than expected", f"{does[0]} {{}} fewer in every 100 than expected"),
        consolation="",
    )
    rows = board.tested[board.tested["attempts"] >= chosen.least].dropna(subset="residual")
    rows = rows[rows["position"].isin(positions) if positions else (rows["position"] == "Goalkeeper") == skill.keepers]
    rows = rows[[not teams or not set(teams).isdisjoint(own) for own in rows["teams"]]] if len(rows) else rows
    narrowed = teams, positions, [f"players with {count(chosen.least, 'attempt')} or more"]
    scope = scope_of(board.dataset, chosen.competitions, chosen.seasons, *narrowed)
    if rows.empty:
        return View(
            board.dataset, f"No player here has {chosen.least:,} {skill.tries}.", notes=notes(board), scope=scope
        )
    rows = rows.assign(low=rows["per_100_low"], high=rows["per_100_high"]).reset_index()
    rows = rows.sort_values("per_100", ascending=False, kind="stable")
    records = [f"{it.successes:,} of {it.attempts:,}, against {it.expected:,.0f} expected" for it in rows.itertuples()]
    rows = ranking.described(rows, measure, records)

    def door(successes: bool, row: pd.Series) -> Question | None:
        return analysis.actions(board.dataset, chosen, row["player_id"], successes)

    columns = [
        Column("name", "Player", link=PLAYER),
        Column("team", "Team", link=TEAM),
        Column("position", "Position"),
        Column("attempts", "Attempts", "%,d", door=partial(door, False)),
        Column("per_90", "Per 90", "%.1f", "How often they try."),
        Column(
            "ease",
            "Expected success",
            "%.1f%%",
            "How many of these an average player in that position would complete. Lower means harder attempts.",
        ),
        Column("rate", "Success rate", "%.1f%%", door=partial(door, True)),
        Column(
            "per_100",
            "Above expected, per 100",
            "%+.1f",
            "Corrected for what the model gets wrong about this player's kind of attempts.",
            bar=RANGE,
        ),
        *ranking.limit_columns("that"),
        Column(
            "shrunk",
            "Forecast, per 100",
            "%+.1f",
            "The record pulled towards average, by as much as could be luck.",
            technical=True,
        ),
        Column("residual", "Above expected, total", "%+.0f", technical=True),
        *ranking.TEST_COLUMNS,
    ]
    return View(
        board.dataset,
        *ranking.answer(rows, board.tested.dropna(subset="verdict"), measure),
        [f"What counts: {lower(skill.meaning)}", *notes(board)],
        [
            (
                Chart(
                    f"{skill.label}, with likely ranges (95%)",
                    forest.forest_plot(rows, scale, ends=(12, 6)),
                    "Where the line crosses zero, the player could be average.",
                ),
                Chart(
                    "Difficulty against success",
                    _scatter(rows, scale.title),
                    "Further left, harder attempts. Higher up, better than expected. A bigger dot attempts more.",
                ),
            ),
            Table(
                skill.label,
                rows,
                [it for it in columns if rows[it.key].notna().any()],
                id_column="player_id",
                brief=_BRIEF,
            ),
        ],
        f"Residualised successes (Bajons and Kook) in {count(board.matches, 'match', 'matches')}, against a held-out "
        "expectation that knows the position and the opponent, and not the player or their team-mates. "
        "Players are compared "
        "within a league's season. Two-sided tests, clustered by match and adjusted over "
        f"{count(len(board.tested), 'player')}.",
        scope,
    )


def notes(board: Board) -> list[str]:
    alone = int(board.tested["residual"].isna().sum())
    said = {
        (
            "Left out, since their files do not record it, or are too few: "
            f"{count(board.left_out, 'match', 'matches')}."
        ): board.left_out,
        f"No figure, since nobody else has attempts like theirs: {count(alone, 'player')}.": alone,
    }
    return [words for words, number in said.items() if number]


def _scatter(rows: pd.DataFrame, title: str) -> Spec:
    rows = rows.nlargest(_MOST_DOTS, "attempts")
    often = rows["per_90"].fillna(rows["attempts"] * rows["per_90"].isna().all())
    styles = [Style(theme.GREY, "Not clear"), Style(theme.BLUE, "Clearly above"), Style(theme.ORANGE, "Clearly below")]
    kinds = (rows["verdict"] == CLEAR) * np.where(rows["per_100"] > 0, 1, 2)
    px, told = (
        4 + 10 * np.sqrt(often / often.max()),
        {name: marks.written("{}", rows[key]) for name, key in (("heading", "label"), ("hover", "hover"))},
    )
    dots = marks.dots(
        rows["ease"], rows["per_100"], [styles[it] for it in kinds], px, 0.7, id=rows["player_id"], **told
    )
    return theme.figure([marks.rule(y=0), dots], 520, Axis("Expected success rate, %"), Axis(title))
