"""A team's set pieces and its opponents', with what came of them."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.team_style.analysis import squad
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.style import set_pieces
from fairshot.methods.style.measures import SET_PIECES


@dataclass(frozen=True)
class SetPieces:
    team: Team

    @cached_property
    def taken(self) -> pd.DataFrame:
        """Both teams', as `set_pieces.described`."""
        return set_pieces.described(self.team.play, _feet(self.team.dataset)["foot"])

    @cached_property
    def shots(self) -> pd.DataFrame:
        """Those that came of them, with `xg`. A shot's `origin` is the row of its set piece."""
        return self.team.chances[self.team.chances["origin"].isin(self.taken.index)]

    @cached_property
    def habits(self) -> pd.DataFrame:
        return self.team.judged(SET_PIECES)

    def of(self, *kinds: str, against: bool = False) -> pd.DataFrame:
        return self.team.mine(self.taken[self.taken["kind"].isin(kinds)], against)

    def counted(self, taken: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The actions behind each count that is made of some set pieces."""
        shots = self.shots[self.shots["origin"].isin(taken.index)]
        return {
            "taken": taken,
            **{target: taken[taken["target"] == target] for target in ("short", *set_pieces.TARGETS, "elsewhere")},
            **{side: taken[taken["contact"] == side] for side in ("attack", "defence")},
            "shots": shots,
            "goals": shots[shots["result"] == "success"],
        }

    def penalties(self, against: bool = False) -> pd.DataFrame:
        """With `placed`. Those for are all that the data has by anyone who played in these matches, for any team."""
        team = self.team
        shots = team.dataset.rows("shots", "situation", ["penalty"])
        own = shots["match_id"].isin(team.matches["match_id"]) & (
            shots["opponent_id" if against else "team_id"] == team.team_id
        )
        shots = shots[own if against else own | shots["player_id"].isin(squad.appearances(team)["player_id"])]
        return names.with_names(team.dataset, shots).assign(placed=set_pieces.placement(shots))


@stored()
def _feet(dataset: Dataset) -> pd.DataFrame:
    shots = dataset.table("shots", ["shot_id", "player_id", "body_part", "body_part_known"])
    return set_pieces.stronger_feet(shots).to_frame("foot")
