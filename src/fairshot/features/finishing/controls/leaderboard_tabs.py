"""The tabs of the Leaderboard page. Each puts its answer into `top`, above the filters."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis import forecast, keepers, leaderboard, placement, robustness, teams
from fairshot.features.finishing.controls import board_filters
from fairshot.features.finishing.views import forecast as forecast_views
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.finishing.views import leaderboard as shooter_views
from fairshot.features.finishing.views import placement as placement_views
from fairshot.features.finishing.views import robustness as robustness_views
from fairshot.features.finishing.views import teams as team_views
from fairshot.methods.residual.propensity import Learner
from fairshot.presentation.view import View
from fairshot.ui import choices, draw, progress, share

_MOST_CHECKED = 10


def _shooters(dataset: Dataset, top: DeltaGenerator) -> None:
    board = leaderboard.leaderboard(dataset, *board_filters.leaderboard_settings(dataset))
    view = shooter_views.leaderboard(board)
    _with_one_in_detail(view, top, "Player", board.players, lambda player: shooter_views.player_shots(board, player))


def _keepers(dataset: Dataset, top: DeltaGenerator) -> None:
    board = keepers.keepers(
        dataset, *board_filters.leaderboard_settings(dataset, without=("position", "xg", "opponents"))
    )
    view = keeper_views.leaderboard(board)
    _with_one_in_detail(view, top, "Keeper", board.players, lambda keeper: keeper_views.keeper_shots(board, keeper))


def _teams(dataset: Dataset, top: DeltaGenerator) -> None:
    side = teams.Side(choices.one_of("Side", {"attack": "Attack", "defence": "Defence"}, radio=True))
    without = ("position",) if side == teams.Side.ATTACK else ("position", "opponents")
    draw.present(
        team_views.leaderboard(teams.teams(dataset, side, *board_filters.leaderboard_settings(dataset, without))), top
    )


def _forecast(dataset: Dataset, top: DeltaGenerator) -> None:
    draw.present(
        forecast_views.forecast(forecast.forecast(dataset, *board_filters.leaderboard_settings(dataset, ("test",)))),
        top,
    )


def _placement(dataset: Dataset, top: DeltaGenerator) -> None:
    settings = board_filters.leaderboard_settings(dataset, without=("test", "opponents"))
    deflected = choices.yes_no("Include deflected shots", "deflected", True)
    draw.present(placement_views.placement(placement.placement(dataset, *settings, deflected)), top)


def _robustness(dataset: Dataset, top: DeltaGenerator) -> None:
    views = []
    with progress.guarded():
        views.append(robustness_views.experiment(robustness.robustness(dataset)))
        with top:
            draw.answer(views[0])
        draw.blocks(views[0])
        draw.footer(views[0])
    st.header("Cross-check", anchor=False, divider="gray")
    tested = leaderboard.leaderboard(dataset).tested
    labels = tested[~tested["alone"]].set_index("player_id")["label"]
    with st.container(horizontal=True):
        why = "The paper fits a model of each player's shots. It takes a few seconds each."
        chosen = choices.several(
            "Players to check", tuple(labels.index), why, labels.__getitem__, "Choose", _MOST_CHECKED
        )
        learner = Learner(choices.one_of("Method", {learner.value: learner.value for learner in Learner}))
    if chosen:
        with progress.guarded():
            views.append(
                robustness_views.cross_check(dataset, robustness.cross_check(dataset, chosen, learner), learner)
            )
            draw.show(views[-1])
    if views:
        share.share(*views)


def _with_one_in_detail(
    view: View, top: DeltaGenerator, label: str, rows: pd.DataFrame, detail_of: Callable[[str], View]
) -> None:
    with top:
        draw.answer(view)
    if rows.empty:
        return
    forest, table = view.blocks
    left, right = st.columns([3, 2], gap="large")
    with left:
        draw.blocks(view, [forest], on_pick=choices.choose(label))
    shown = [view]
    with right, progress.guarded():  # it follows the top of the list until somebody is chosen
        shown.append(detail_of(choices.one_of(label, rows.set_index("player_id")["label"])))
        draw.show(shown[1])
    draw.blocks(view, [table], on_pick=choices.choose(label))
    draw.footer(view)
    share.share(*shown)


TABS = {
    "Shooters": _shooters,
    "Forecast": _forecast,
    "Placement": _placement,
    "Keepers": _keepers,
    "Teams": _teams,
    "Robustness": _robustness,
}
