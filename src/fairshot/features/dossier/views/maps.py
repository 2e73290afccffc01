"""Where a player passes, carries, defends and shoots."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from fairshot import questions
from fairshot.datasets import names
from fairshot.errors import NeedsData
from fairshot.features.dossier.analysis import KEEPER, Dossier
from fairshot.features.finder.analysis import finding
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.finder.views import charts
from fairshot.features.finishing.analysis import keepers, leaderboard
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.xg.analysis import xg
from fairshot.presentation import doors
from fairshot.presentation.charts import shot_map
from fairshot.presentation.view import Chart
from fairshot.presentation.wording import count
from fairshot.questions import Question, Step

_MOST_ARROWS, _HEIGHT = 150, 300
_OUTFIELD = {
    "Progressive passes": Step(type=("pass", "cross"), tags="progressive"),
    "Progressive carries": Step(type="dribble", tags="progressive"),
    "Defensive actions": Step(type="defensive"),
}
_IN_GOAL = {
    "Goal kicks": Step(type="goalkick"),
    "Passes": Step(type="pass"),
    "Catches, punches and sweeping": Step(type=("keeper_claim", "keeper_punch", "clearance", "interception", "tackle")),
}


def maps(dossier: Dossier) -> Iterator[Chart]:
    """Those that have something to show."""
    in_goal, matches = dossier.player["position"] == KEEPER, tuple(dossier.matches["match_id"])
    for title, step in (_IN_GOAL if in_goal else _OUTFIELD).items():
        question = Question((step,), title, matches).with_step(player=dossier.player_id)
        with suppress(NeedsData):
            found = finding.find(dossier.dataset, question)
            if len(found.steps):
                yield _map(found.plays, found.steps[:, 0], question)
    with suppress(NeedsData):
        yield from _shots_faced(dossier) if in_goal else _shots(dossier, matches)


def _map(plays: Plays, rows: np.ndarray, question: Question) -> Chart:
    if len(rows) > _MOST_ARROWS and np.isnan(plays.column("end_x")[rows]).all():
        figure, said = (
            charts.density(plays.column("x")[rows], plays.column("y")[rows]),
            f"{len(rows):,} in all. Stronger colour is more. Attacking to the right.",
        )
        return Chart(question.title, figure | {"height": _HEIGHT}, said, clips=question)
    drawn = plays.described(rows[-_MOST_ARROWS:])
    figure = charts.each(
        drawn.assign(id=drawn["row"].astype("str"), heading=drawn["match"], hover=drawn["minute"] + "′")
    )
    said = f"The last {_MOST_ARROWS} of {len(rows):,}." if len(rows) > _MOST_ARROWS else f"All {len(rows):,}."
    return Chart(
        question.title,
        figure | {"height": _HEIGHT},
        f"{said} Attacking to the right.",
        clips=question,
        door=partial(_door, plays),
    )


def _door(plays: Plays, row: str) -> Question:
    return questions.of_action(plays.action_ids(np.array([int(row)]))[0])


def _shots(dossier: Dossier, matches: tuple[str, ...]) -> Iterator[Chart]:
    shots = xg.rated(dossier.dataset).shot_rows.where("player_id", [dossier.player_id])
    if len(shots := shots[shots["match_id"].isin(matches)]):
        said = (
            f"{count(shots['goal'].sum(), 'goal')} from {count(len(shots), 'shot')} worth {shots['xg'].sum():.1f} "
            "xG, without penalties."
        )
        figure = shot_map.shot_map(names.with_names(dossier.dataset, shots), _HEIGHT)
        yield Chart(
            "Shots",
            figure,
            said,
            clips=doors.of_shots(dossier.dataset, shots, "Non-penalty shots"),
            door=questions.of_action,
        )


def _shots_faced(dossier: Dossier) -> Iterator[Chart]:
    board = keepers.keepers(dossier.dataset, leaderboard.Selection(dossier.season[1:2], dossier.season[2:]))
    if dossier.player_id in set(board.tested["player_id"]):
        yield from (
            it for it in keeper_views.keeper_shots(board, dossier.player_id).every_block if isinstance(it, Chart)
        )
