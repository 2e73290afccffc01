"""Every shot with its attack and game state, and every team's match with its xG and the chances of each result."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import fixtures, own_goals
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.team import game_state, result_chances
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.workspace.results import Rows

ONE_SIDED, GOALS_DIFFER, UNPLACED = "one side", "goals differ", "unplaced"
_MOSTLY = 0.9


@dataclass(frozen=True)
class TeamMatches:
    dataset: Dataset
    shot_rows: Rows
    # As `fixtures.sides`. `gap` says why a match's shots are not all there, and then it has no result chances.
    # Where `own_goals_unknown`, the goals are those of the shots, and the true score may be another.
    sides: pd.DataFrame

    @property
    def rated(self) -> Scored:
        return xg.rated(self.dataset)

    @property
    def shots(self) -> pd.DataFrame:
        """With penalties. `xg` is missing for a shot without a location, and `state` where the score is not known."""
        return self.shot_rows.read()

    def shots_in(self, match_ids: Iterable[str]) -> pd.DataFrame:
        """As `shots`, of these matches alone."""
        return self.shot_rows.where("match_id", match_ids)


@stored(version=3)
def team_matches(dataset: Dataset) -> TeamMatches:
    rated = xg.rated(dataset)
    shots = dataset.table("shots")
    shots["xg"] = rated.shots.set_index("shot_id")["xg"].reindex(shots["shot_id"]).to_numpy()
    shots["xg"] = shots["xg"].mask(shots["situation"] == "penalty", PENALTY_XG)
    shots["attack"] = result_chances.attacks(shots)
    sides, other_goals = summed(dataset, shots), goals_without_shots(dataset)
    whole = sides[sides["gap"].isna()]
    sides = sides.join(result_chances.result_chances(whole, shots.dropna(subset="xg")))

    events = pd.concat([shots, other_goals.assign(goal=1)])
    untimed = events.loc[game_state.clock_min(events).isna() | events["goal"].isna(), "match_id"]
    timed = whole[~whole["match_id"].isin(untimed)]
    in_timed, others = (table[table["match_id"].isin(timed["match_id"])] for table in (shots, other_goals))
    shots["state"] = game_state.states(in_timed, others)
    return TeamMatches(dataset, Rows(shots), sides.join(game_state.minutes_in_states(timed, in_timed, others)))


def summed(dataset: Dataset, shots: pd.DataFrame) -> pd.DataFrame:
    """`fixtures.sides` with their goals, the sum of these shots' `xg`, `gap` and `own_goals_unknown`."""
    sides = _with_sums(fixtures.sides(dataset), shots, goals_without_shots(dataset))
    sides["gap"] = _gaps(dataset, sides, shots)
    sides["own_goals_unknown"] = sides["match_id"].isin(own_goals.unknown_in(dataset)) & sides["goals"].notna()
    return sides


def goals_without_shots(dataset: Dataset) -> pd.DataFrame:
    """A goal that was left out as a badly tagged shot still moved the score."""
    return pd.concat([dataset.table("own_goals"), dataset.table("excluded_shots").query("goal == 1")])


def _with_sums(sides: pd.DataFrame, shots: pd.DataFrame, other_goals: pd.DataFrame) -> pd.DataFrame:
    events = pd.concat(
        [shots.assign(shots=1, shot_goals=shots["goal"]), other_goals.assign(goal=1, shots=0)], ignore_index=True
    )
    sums = events.groupby(["match_id", "team_id"])[["shots", "xg", "goal", "shot_goals"]].sum()
    judged = ~sides["match_id"].isin(shots.loc[shots["goal"].isna(), "match_id"])
    for team, end in (("team_id", ""), ("opponent_id", "_against")):
        own = sides[["match_id", team]].join(sums, on=["match_id", team]).fillna(dict.fromkeys(sums, 0))
        sides[f"shots{end}"], sides[f"xg{end}"] = own["shots"], own["xg"]
        sides[f"counted{end}"] = own["goal"].where(judged)
        sides[f"shot_goals{end}"] = own["shot_goals"].where(judged)
    return sides


def _gaps(dataset: Dataset, sides: pd.DataFrame, shots: pd.DataFrame) -> pd.Series:
    """Also fills in `goals` and `goals_against`: the score sheet's, or those counted where no shots are missing."""
    both = (sides["shots"] > 0) & (sides["shots_against"] > 0)
    # A side can go a match without a shot. In a file of one club's or one player's shots, it only seems to.
    usually_both = both.groupby([sides[key] for key in (*fixtures.SEASON, "team_id")]).transform("mean") >= _MOSTLY
    believed = sides["match_id"].isin(dataset.fully_recorded()["match_id"]) | (
        usually_both.groupby(sides["match_id"]).transform("all") & sides["score"].notna()
    )
    off = (sides["counted"] - sides["score"]).abs() + (sides["counted_against"] - sides["score_against"]).abs()
    placed = (shots["xg"].notna() & shots["team_id"].notna()).groupby(shots["match_id"]).mean()
    gap = pd.Series(index=sides.index, dtype="str").case_when(
        [
            (sides["opponent_id"].isna() | ~(both | believed), ONE_SIDED),
            (off > 0, GOALS_DIFFER),
            (sides["match_id"].map(placed) < _MOSTLY, UNPLACED),
        ]
    )
    for end in ("", "_against"):
        sides[f"goals{end}"] = sides[f"score{end}"].fillna(sides[f"counted{end}"].where(gap != ONE_SIDED))
    return gap
