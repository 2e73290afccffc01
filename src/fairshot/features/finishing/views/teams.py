"""Which teams score more than their chances were worth, and which concede less?"""

from fairshot.features.finishing.analysis.teams import Side, Teams
from fairshot.features.finishing.views import ranking
from fairshot.features.finishing.views.leaderboard import record_of
from fairshot.features.finishing.views.ranking import Measure
from fairshot.features.xg.views import model_notes
from fairshot.presentation import doors
from fairshot.presentation.charts import forest
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import RANGE, TEAM, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count, listed

_MEASURES = {
    Side.ATTACK: Measure(
        Scale("team_id", "rgax", "Goals above xG (rGAX)", "gax", "Goals minus xG"),
        "team",
        ("score more", "score more"),
        ("score less", "score less"),
        deed=("have scored {} more than expected", "have scored {} fewer than expected"),
    ),
    Side.DEFENCE: Measure(
        Scale("team_id", "rgsax", "Goals prevented above expectation", "gsax", "xG minus goals"),
        "team",
        ("concede less", "concede less"),
        ("concede more", "concede more"),
        deed=("have conceded {} fewer than expected", "have conceded {} more than expected"),
    ),
}
_SUMS = {
    Side.ATTACK: [
        Column("shots", "Shots", "%,d", "Without penalties."),
        Column("goals", "Goals", "%d", "Without penalties and own goals."),
        Column("xg", "xG", "%.1f", "What average finishers would score from these shots."),
        Column("gax", "GAX", "%+.1f", "Goals minus xG.", technical=True),
        Column(
            "rgax",
            "Goals above xG (rGAX)",
            "%+.1f",
            "Goals minus xG, corrected for what xG gets wrong about this team's kind of shots.",
            bar=RANGE,
        ),
    ],
    Side.DEFENCE: [
        Column("shots", "Shots against", "%,d", "Without penalties."),
        Column("goals", "Conceded", "%d", "Without penalties and own goals."),
        Column("xg", "xG against", "%.1f", "What an average team would concede from these shots."),
        Column("gsax", "xG minus goals", "%+.1f", "xG against minus goals conceded.", technical=True),
        Column(
            "rgsax",
            "Goals prevented",
            "%+.1f",
            "xG against minus goals conceded, corrected for what xG gets wrong about these shots.",
            bar=RANGE,
        ),
    ],
}
_MEANS = {
    Side.ATTACK: "It is about finishing the chances, not about creating them.",
    Side.DEFENCE: "It is about what becomes of the shots allowed (keeper, blocks, pressure), not about allowing few.",
}


def leaderboard(board: Teams) -> View:
    selection, measure = board.selection, _MEASURES[board.side]
    said = [*ranking.in_force(selection, board.shown), *notes(board)]
    if board.teams.empty:
        return View(board.dataset, ranking.nobody(board.tested, selection.min_shots, "team"), notes=said)
    rows = ranking.described(board.teams, measure, record_of(board.teams))
    whose = "team_id" if board.side == Side.ATTACK else "opponent_id"
    columns = [
        Column("name", "Team", link=TEAM),
        *doors.to_shots(_SUMS[board.side], board.dataset, doors.by(board.shots, whose, "team_id")),
        *ranking.limit_columns("the goals that skill added"),
        *ranking.TEST_COLUMNS,
    ]
    brief = ("name", "shots", "goals", "xg", measure.scale.estimate, "low", "high", "in_words")
    source = "the provider's xG" if selection.provider_xg else f"held-out xG from {board.scored.title}"
    return View(
        board.dataset,
        *ranking.answer(board.teams, board.tested, measure, selection.alternative),
        said,
        [
            Chart(
                f"Teams in {board.side}, with likely ranges (95%)",
                forest.forest_plot(rows, measure.scale, selection.alternative),
                f"Further right is better. {_MEANS[board.side]}",
            ),
            Table(f"Teams in {board.side}", rows, columns, id_column="team_id", brief=brief),
        ],
        f"Residualised goals (Bajons and Kook) on {count(len(board.shots), 'non-penalty shot')}, with {source}. "
        f"{ranking.SIDES[selection.alternative]}, adjusted over {count(len(board.tested), 'team')}.",
        scope_of(board.dataset, selection.competitions, selection.seasons, board.shown.teams),
    )


def notes(board: Teams) -> list[str]:
    said = [] if board.selection.provider_xg else model_notes.of_model(board.scored)
    if alone := list(board.teams.loc[board.teams["alone"], "name"]):
        trusted = (
            "the provider's xG."
            if board.selection.provider_xg
            else f"the reference model, fitted on {' And on '.join(board.scored.outside)}"
        )
        said.append(
            f"There are too few other teams here to compare {listed(alone)} with. So the figure is the plain "
            f"gap between goals and xG, which trusts {trusted}"
        )
    return said
