"""The commands that rank keepers, teams and the actors of any table, forecast finishing, and test features."""

import argparse
import shlex

import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.any_sport import views as table_views
from fairshot.features.any_sport.analysis import any_sport, own_table
from fairshot.features.any_sport.analysis.own_table import OwnTable, Question
from fairshot.features.finishing.analysis import forecast, keepers, leaderboard, robustness, teams
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.features.finishing.views import board_notes, ranking
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.finishing.views import teams as team_views
from fairshot.features.xg.analysis import xg_features
from fairshot.methods.residual.intervals import Alternative
from fairshot.shell.cli.inputs import note_encoding, runner_in
from fairshot.shell.cli.output import among, note, notes, print_csv
from fairshot.workspace.disk import scratch

_WHO = ["id", "name", "team", "shots", "goals", "xg"]
_TEST = ["low", "high", "p", "q", "verdict"]
_FEATURE_TESTS = ["name", "group", "z", "of_level", "df", "p", "adjusted", "verdict", "no_verdict_because"]


def leaderboard_of_role(dataset: Dataset, arguments: argparse.Namespace) -> None:
    _refuse_strays(arguments)
    selection, shown = _settings(dataset, arguments)
    if arguments.role == "shooter":
        board = leaderboard.leaderboard(dataset, selection, shown)
        notes(board_notes.of_leaderboard(board))
        return _print_board(dataset, board.players, "player_id", ["gax", "rgax", *_TEST, "position"], "players")
    if arguments.role == "keeper":
        saves = keepers.keepers(dataset, selection, shown)
        notes(keeper_views.notes(saves))
        if saves.players.empty:
            note(ranking.nobody(saves.tested, selection.min_shots, "keeper", "shots on target"))
        return _print_board(dataset, saves.players, "player_id", ["gsax", "rgsax", *_TEST], "keepers")
    found = teams.teams(dataset, teams.Side(arguments.side or "attack"), selection, shown)
    notes(team_views.notes(found))
    if found.teams.empty:
        note(ranking.nobody(found.tested, selection.min_shots, "team"))
    sums = ["gax", "rgax"] if found.side == teams.Side.ATTACK else ["gsax", "rgsax"]
    return _print_board(dataset, found.teams, "team_id", [*sums, *_TEST], "teams")


def finishing_forecast(dataset: Dataset, arguments: argparse.Namespace) -> None:
    found = forecast.forecast(dataset, *_settings(dataset, arguments))
    notes(board_notes.of_leaderboard(found.board))
    columns = ["rgax", "skill", "per_100", "low", "high", "chance_above", "rank", "rank_best", "rank_worst"]
    players = found.shown.assign(id=names.public_ids(dataset, found.shown["player_id"]))
    print_csv(players[[*_WHO, *columns, "goals_low", "goals_high", "standing"]])


def xg_robustness(dataset: Dataset, arguments: argparse.Namespace) -> None:
    found = robustness.robustness(dataset)
    notes(f"Too few shots or goals to train on: {name}." for name in found.too_small)
    print_csv(found.moves)


def xg_feature_tests(dataset: Dataset, arguments: argparse.Namespace) -> None:
    print_csv(xg_features.xg_feature_tests(dataset).tests[_FEATURE_TESTS])


def residual(arguments: argparse.Namespace) -> int:
    with scratch.workspace() as workspace:
        name = arguments.file.name.encode(errors="replace").decode()
        table = own_table.add(runner_in(workspace), name, own_table.content_of(arguments.file), arguments.encoding)
        if not arguments.encoding and (read := table.read()).encoding:
            note_encoding(name, read.encoding, read.accented)
        question = Question(
            arguments.outcome,
            arguments.actor,
            arguments.event,
            tuple(arguments.success),
            _columns(table, arguments.context),
            _columns(table, arguments.ignore),
            arguments.group,
            _columns(table, arguments.beforehand),
        )
        if arguments.test_features or arguments.test_together:
            groups = {listed: _columns(table, [listed]) for listed in arguments.test_together}
            tested = any_sport.table_tests(table, question, groups)
            notes(table_views.of_setup(tested.setup))
            _ask_about_doubts(tested.setup)
            print_csv(tested.tests[_FEATURE_TESTS])
            return 0
        found = any_sport.residuals(table, question, arguments.min_rows)
    note(f"Outcome: {found.setup.kind}. Context: {', '.join(found.setup.context) or 'none'}.")
    notes(table_views.notes(found))
    _ask_about_doubts(found.setup)
    columns = ["name", "rows", "observed", "expected", "raw", "residual", *_TEST, "r", "no_verdict_because"]
    print_csv(found.actors.rename(columns={"R": "r"})[columns])
    return 0


def _ask_about_doubts(setup: any_sport.Setup) -> None:
    for name in table_views.in_doubt(setup):
        note(
            f"{name} {setup.objections[name]}. If it was known before the outcome, put it in: "
            f"--beforehand {shlex.quote(name)}"
        )


def _columns(table: OwnTable, lists: list[str]) -> tuple[str, ...]:
    """Each list is names with commas between them, unless the whole of it is a column's name."""
    headings = table.read().cells.columns
    asked = [name.strip() for text in lists for name in ([text] if text in headings else text.split(","))]
    return tuple(filter(None, asked))


def _settings(dataset: Dataset, arguments: argparse.Namespace) -> tuple[Selection, RowFilter]:
    matches = dataset.table("matches")
    selection = Selection(
        competitions=among("competition", arguments.competition, matches["competition"]),
        seasons=among("season", arguments.season, matches["season"]),
        provider_xg=arguments.xg == "provider",
        alternative=Alternative(arguments.alternative),
        min_shots=arguments.min_shots,
        opponents=arguments.opponents,
    )
    if arguments.position:
        dataset.require(tables.Has.MINUTES)
    shown = RowFilter(
        teams=among("team", arguments.team, names.teams(dataset)),
        positions=among("position", arguments.position, tables.POSITIONS),
    )
    return selection, shown


def _refuse_strays(arguments: argparse.Namespace) -> None:
    """An option that did nothing would leave a table that seems to allow for it."""
    strays = {
        "--side": arguments.side and arguments.role != "team",
        "--position": arguments.position and arguments.role != "shooter",
        "--xg provider": arguments.xg == "provider" and arguments.role == "keeper",
        "--opponents": arguments.opponents and (arguments.role == "keeper" or arguments.side == "defence"),
    }
    for option, stray in strays.items():
        if stray:
            raise FairshotError(f"{option} does not apply to this leaderboard (--role {arguments.role}).")


def _print_board(dataset: Dataset, rows: pd.DataFrame, id_column: str, columns: list[str], others: str) -> None:
    rows = rows.rename(columns={"R": "r"}).assign(
        id=names.public_ids(dataset, rows[id_column]),
        compared_with=rows["alone"].map({False: f"other {others}", True: "outside xG"}),
    )
    print_csv(rows[[*_WHO, *columns, "r", "compared_with"]])
