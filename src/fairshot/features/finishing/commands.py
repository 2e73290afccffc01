"""Ranking shooters, keepers and teams, and forecasting finishing."""

from dataclasses import replace
from typing import Annotated, Literal

import pandas as pd

from fairshot import needs, tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.finishing.analysis import forecast as forecasts
from fairshot.features.finishing.analysis import keepers, teams
from fairshot.features.finishing.analysis import leaderboard as shooters
from fairshot.features.finishing.analysis import robustness as retraining
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.features.finishing.views import board_notes, ranking
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.finishing.views import teams as team_views
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.intervals import Alternative
from fairshot.presentation.commands import Only, Option, among, command, note, seasons_among

_WHO = ["id", "name", "team", "shots", "goals", "xg"]
_MinShots = Annotated[int, Option(metavar="N", between=(1, 10**6))]
_WhoseXg = Annotated[Literal["fairshot", "provider"], Option("whose xG to use")]
_Opponents = Annotated[bool, Option("allow for the opponents' defensive strength")]


@command
def leaderboard(
    dataset: Dataset,
    *,
    role: Literal["shooter", "keeper", "team"] = "shooter",
    side: Annotated[Literal["attack", "defence"] | None, Option("of a team; default: attack")] = None,
    alternative: Literal["two-sided", "greater", "less"] = "two-sided",
    min_shots: _MinShots = USUAL_MINIMUM,
    xg: _WhoseXg = "fairshot",
    opponents: _Opponents = False,
    competition: Only = (),
    season: Only = (),
    team: Only = (),
    position: Only = (),
) -> pd.DataFrame:
    """rGAX with its 95% interval and a verdict, for each shooter, keeper or team.

    `competition` and `season` choose the shots. `team` and `position` only hide rows.
    """
    strays = {  # an option that did nothing would leave a table that seems to allow for it
        "--side": side and role != "team",
        "--position": position and role != "shooter",
        "--xg provider": xg == "provider" and role == "keeper",
        "--opponents": opponents and (role == "keeper" or side == "defence"),
    }
    for option in filter(strays.get, strays):
        raise FairshotError(f"{option} does not apply to this leaderboard (--role {role}).")
    selection, shown = _settings(dataset, min_shots, xg, opponents, competition, season, team, position)
    selection = replace(selection, alternative=Alternative(alternative))
    if role == "shooter":
        board = shooters.leaderboard(dataset, selection, shown)
        note(*board_notes.of_leaderboard(board))
        rows, others = board.players, "players"
    elif role == "keeper":
        saves = keepers.keepers(dataset, selection, shown)
        rows, others = saves.players, "keepers"
        note(
            *keeper_views.notes(saves),
            ranking.nobody(saves.tested, min_shots, role, "shots on target") if rows.empty else "",
        )
    else:
        sides = teams.teams(dataset, teams.Side(side or "attack"), selection, shown)
        rows, others = sides.teams, "teams"
        note(*team_views.notes(sides), ranking.nobody(sides.tested, min_shots, role) if rows.empty else "")
    rows = rows.rename(columns={"R": "r"}).assign(
        id=names.public_ids(dataset, rows["team_id" if role == "team" else "player_id"]),
        compared_with=rows["alone"].map({False: f"other {others}", True: "outside xG"}),
    )
    sums = ["gax", "rgax"] if "rgax" in rows else ["gsax", "rgsax"]
    return rows[[*_WHO, *sums, *ranking.PRINTED, *["position"] * (role == "shooter"), "r", "compared_with"]]


rgax = leaderboard


@command
def forecast(
    dataset: Dataset,
    *,
    min_shots: _MinShots = USUAL_MINIMUM,
    xg: _WhoseXg = "fairshot",
    opponents: _Opponents = False,
    competition: Only = (),
    season: Only = (),
    team: Only = (),
    position: Only = (),
) -> pd.DataFrame:
    """The goals above xG to expect from each player's next 100 shots, with a 90% interval."""
    expected = forecasts.forecast(
        dataset, *_settings(dataset, min_shots, xg, opponents, competition, season, team, position)
    )
    note(*board_notes.of_leaderboard(expected.board))
    columns = ["rgax", "skill", "per_100", "low", "high", "chance_above", "rank", "rank_best", "rank_worst"]
    players = expected.shown.assign(id=names.public_ids(dataset, expected.shown["player_id"]))
    return players[[*_WHO, *columns, "goals_low", "goals_high", "standing"]]


@command
def robustness(dataset: Dataset) -> pd.DataFrame:
    """How far GAX and rGAX move when xG is trained on other selections of shots."""
    experiment = retraining.robustness(dataset)
    note(*(f"Too few shots or goals to train on: {name}." for name in experiment.too_small))
    return experiment.moves


def _settings(
    dataset: Dataset,
    min_shots: int,
    xg: str,
    opponents: bool,
    competition: Only,
    season: Only,
    team: Only,
    position: Only,
) -> tuple[Selection, RowFilter]:
    chosen = seasons_among(dataset.table("matches"), competition, season)
    if position:
        dataset.require(needs.Has.MINUTES)
    return (
        Selection(*chosen, provider_xg=xg == "provider", min_shots=min_shots, opponents=opponents),
        RowFilter(among("team", team, names.teams(dataset)), among("position", position, tables.POSITIONS)),
    )
