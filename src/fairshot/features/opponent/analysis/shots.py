"""Where a team makes and concedes its shots, over its last matches and against its league."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairshot import tables
from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis.keepers import keepers
from fairshot.features.season.analysis.team_matches import TeamMatches, team_matches
from fairshot.methods.team import coverage, differences, game_state, traits
from fairshot.methods.team.coverage import USUAL_MATCHES

FINDINGS = 3


@dataclass(frozen=True)
class Opponent:
    every: TeamMatches
    team_id: str
    matches: pd.DataFrame  # its rows of `TeamMatches.sides`, oldest first
    skipped: int  # matches in that time whose shots are not all there
    league_matches: int  # those that it is compared with; 0 if there are too few
    traits: pd.DataFrame  # as `Differences.table`, by side, trait and measure
    findings: pd.DataFrame  # the few of them to lead with

    @property
    def dataset(self) -> Dataset:
        return self.every.dataset

    @property
    def name(self) -> str:
        return str(self.matches["team"].iloc[0])

    @property
    def dated(self) -> bool:
        return bool(self.matches["date"].notna().all())

    @property
    def one_sided(self) -> bool:
        """Whether the files lack the other teams' shots, so that what it conceded is not known."""
        return bool(self.matches["gap"].notna().any())

    @cached_property
    def shots(self) -> pd.DataFrame:
        """Of both sides, with penalties."""
        return self.every.shots_in(self.matches["match_id"])

    @property
    def own_shots(self) -> pd.DataFrame:
        """Without penalties."""
        return _open(self.shots[self.shots["team_id"] == self.team_id])

    def shots_of(self, side: str, trait: str) -> pd.DataFrame:
        """Those that a row of `traits` counts."""
        seen = traits.by_side(_open(self.shots))[side]
        return seen[(seen["team_id"] == self.team_id) & (seen[traits.TRAITS[trait].family] == trait)]

    @property
    def players(self) -> pd.DataFrame:
        """Its shooters and creators, without penalties, by their xG and xG assisted together."""
        own = self.own_shots
        shooting = own.groupby("player_id").agg(shots=("xg", "size"), xg=("xg", "sum"))
        creating = own.groupby("assist_player_id").agg(created=("xg", "size"), xg_assisted=("xg", "sum"))
        table = shooting.join(creating.rename_axis("player_id"), how="outer") if len(creating) else shooting
        table = table.fillna(0).assign(goals=own.groupby("player_id")["goal"].sum().reindex(table.index, fill_value=0))
        table = table.assign(
            name=names.of_players(self.dataset, table.index.to_series()),
            share=table.filter(["xg", "xg_assisted"]).sum(axis=1) / own["xg"].sum(),
        )
        table = table.drop(columns="goals") if own["goal"].isna().any() else table
        return table.sort_values("share", ascending=False, kind="stable").rename_axis("player_id").reset_index()

    @property
    def unnamed_passers(self) -> int:
        own = self.shots[(self.shots["team_id"] == self.team_id) & self.shots["assist"].notna()]
        return int(((own["assist"] != "none") & own["assist_player_id"].isna()).sum())

    @property
    def coverage(self) -> pd.DataFrame:
        """Its row of `fixtures.covered` for each of these matches' seasons."""
        seasons = self.every.sides.merge(self.matches[fixtures.SEASON].drop_duplicates()).groupby("season")
        rows = {
            name: fixtures.covered(self.dataset, of, of["match_id"].notna()).loc[self.team_id] for name, of in seasons
        }
        return pd.DataFrame(rows).T


def opponent(dataset: Dataset, team_id: str, last: int = USUAL_MATCHES) -> Opponent:
    """Its last matches in the competition where it has lately played most. Without dates, all of them."""
    every = team_matches(dataset)
    sides = every.sides
    own = coverage.in_main_competition(sides[sides["team_id"] == team_id])
    usable = own[own["gap"].isna()] if own["gap"].isna().any() else own[own["shots"] > 0]
    matches = usable[-last:] if usable["date"].notna().all() else usable
    if not (matches["shots"] + matches["shots_against"]).sum():
        raise NeedsData(f"{dataset.name} has no shots by {own['team'].iloc[0]}. Add their matches.")
    same_season = pd.MultiIndex.from_frame(sides[fixtures.SEASON]).isin(matches.set_index(fixtures.SEASON).index)
    league = sides[same_season & sides["gap"].isna() & ~sides["match_id"].isin(own["match_id"])]
    league = league[tables.provider_of(league["match_id"]).isin(tables.provider_of(matches["match_id"]))]
    if not coverage.is_a_league(league) or matches["gap"].notna().any():
        league = league[:0]
    table, lead = _compared(dataset, matches, league)
    skipped = len(own.loc[matches.index[0] :]) - len(matches)
    return Opponent(every, team_id, matches, skipped, league["match_id"].nunique(), table, lead)


def in_goal(dataset: Dataset, team_id: str, match_ids: pd.Series) -> pd.DataFrame:
    """Who faced shots on target in these matches (`lately`), with their rows of the keepers' leaderboard."""
    board = keepers(dataset)
    faced = board.shots[board.shots["match_id"].isin(match_ids)]
    lately = faced.loc[faced["opponent_id"] == team_id, "keeper_id"].value_counts().rename("lately")
    record = board.shots.groupby("keeper_id").agg(shots=("goal", "size"), goals=("goal", "sum"))
    judged = board.tested.set_index("player_id")[["rgsax", "low", "high", "verdict"]]
    rows = lately.to_frame().join(record).join(judged)
    return rows.assign(name=names.of_players(dataset, rows.index.to_series()), verdict=rows["verdict"].astype("str"))


def _open(shots: pd.DataFrame) -> pd.DataFrame:
    return shots[(shots["situation"] != "penalty") & shots["xg"].notna()]


@stored(version=1)
def _compared(dataset: Dataset, matches: pd.DataFrame, league: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = pd.concat([matches, league])
    shots = _open(team_matches(dataset).shots_in(rows["match_id"]))
    if shots.empty:
        raise NeedsData("These matches have only penalties, or shots without a location. Add matches.")
    sums, exposures = traits.by_match(rows, shots, rows[list(game_state.STATES)])
    if league.empty:
        time = exposures.sum()
        table = pd.DataFrame({"rate": sums.sum() / time.where(time >= differences.LEAST_EXPOSURE), "exposure": time})
        table = table.reindex(columns=["rate", "exposure", "league", "low", "high", "z", "p"])
        table = table.drop(traits.CONCEDED, level="side", errors="ignore") if matches["gap"].notna().any() else table
        return table, table[:0].assign(clear=False)
    compared = differences.differences(sums, exposures, rows["match_id"].isin(matches["match_id"]))
    return compared.table, differences.standing_out(compared, FINDINGS)
