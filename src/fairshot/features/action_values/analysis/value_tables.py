"""Action values by player and by team, and the actions behind them."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairshot import match_clock
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import action_values
from fairshot.features.action_values.analysis.action_values import Valued
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.kpis.analysis import kpis
from fairshot.methods.values import stream, stress, totals
from fairshot.workspace.results import Rows

SHOTS = "Shots"
_KEEPER = "Goalkeeper"


@dataclass(frozen=True)
class Choice:
    """Which actions are added up; none means all. Nothing here changes an action's value."""

    competitions: tuple[str, ...] = ()
    seasons: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    without_shots: bool = False


@dataclass(frozen=True)
class Shown:
    """These only hide rows."""

    teams: tuple[str, ...] = ()  # by name
    positions: tuple[str, ...] = ()  # none means all but keepers
    min_minutes: int | None = None  # None for the usual


def kinds_of(valued: Valued) -> tuple[str, ...]:
    present = set(valued.cells.read(["kind"])["kind"].unique())
    return tuple(kind for kind in stream.KINDS if kind in present)


@dataclass(frozen=True)
class ValueTables:
    valued: Valued
    choice: Choice

    @cached_property
    def kinds(self) -> list[str]:
        wanted = [kind for kind in kinds_of(self.valued) if kind in (self.choice.kinds or stream.KINDS)]
        if not (kinds := [kind for kind in wanted if kind != SHOTS or not self.choice.without_shots]):
            raise NeedsData("That leaves no actions. Add a type of action, or put shots back in.")
        return kinds

    @cached_property
    def matches(self) -> pd.DataFrame:
        matches = self.valued.dataset.table("matches")
        for column, wanted in (("competition", self.choice.competitions), ("season", self.choice.seasons)):
            matches = matches[matches[column].isin(wanted)] if wanted else matches
        matches = matches[matches["match_id"].isin(self.valued.matches.read()["match_id"])]
        if matches.empty:
            raise NeedsData("No match there has all its events. Add event files, or widen the choice.")
        return matches

    @cached_property
    def timed(self) -> bool:
        """Whether most matches have line-ups. Otherwise players are ordered by their totals."""
        return bool(
            self.matches["match_id"]
            .isin(self.valued.dataset.table("appearances", ["match_id"])["match_id"].unique())
            .mean()
            >= 0.5
        )

    def table(self, level: str) -> pd.DataFrame:
        """By `id`, highest first: `value` in all and `per_90`, and the `estimate` with its interval and its kinds.

        The estimate is per 90, or the total for players without line-ups. `level` is player or team.
        """
        return _value_table(self.valued.dataset, self.valued.method.key, self.choice, level)

    def least_minutes(self, shown: Shown) -> int:
        return (shown.min_minutes or kpis.usual_minimum(self.table("player"), "player")) * self.timed

    def players(self, shown: Shown) -> pd.DataFrame:
        rows = self.table("player").dropna(subset="estimate")
        if self.timed:
            rows = rows[rows["minutes"] >= self.least_minutes(shown)]
        if self.choice.kinds:
            rows = rows[rows["value"] != 0]  # they made no such action
        if shown.teams:
            rows = rows[[not set(shown.teams).isdisjoint(teams) for teams in rows["teams"]]]
        return rows[rows["position"].isin(shown.positions) if shown.positions else rows["position"] != _KEEPER]

    def by_kind(self, player_id: str) -> pd.DataFrame:
        rows = _by_match(self.valued.dataset, self.valued.method.key, self.choice, "player")
        return pd.concat({kind: self._estimates(rows, kind, self.timed, player_id) for kind in self.kinds}).droplevel(1)

    def actions(self, player_id: str | None = None, shown: Shown | None = None) -> pd.DataFrame:
        rows = self.valued.actions.where("player_id", [player_id]) if player_id else self.valued.actions.read()
        if shown and shown.positions:
            players = self.table("player")
            rows = rows[rows["player_id"].isin(players.index[players["position"].isin(shown.positions)])]
        if shown and (teams := shown.teams):
            called = names.teams(self.valued.dataset)
            rows = rows[rows["team_id"].isin(called.index[called.isin(teams)])]
        return rows[rows["match_id"].isin(self.matches["match_id"]) & rows["kind"].isin(self.kinds)]

    def top(self, actions: pd.DataFrame, most: int) -> pd.DataFrame:
        """The most valuable of them, `described`, and whether each is `unfamiliar`."""
        best = actions.nlargest(most, "value")
        peers, limits = _peers(self.valued.dataset, self.valued.actions)
        flagged = best.assign(unfamiliar=stress.unfamiliar(best, peers, limits["limit"]))
        return described(self.valued.dataset, flagged)

    def _by_match(self, level: str) -> pd.DataFrame:
        """A row for each match that they played in, whether or not they touched the ball."""
        dataset, who, ids = self.valued.dataset, f"{level}_id", self.matches["match_id"]
        keys = list(dict.fromkeys([who, "match_id", "team_id"]))
        cells = self.valued.cells.read().merge(ids)
        sums = cells.groupby([*keys, "kind"])["value"].sum().unstack().reindex(columns=self.kinds).reset_index()
        if level == "team":
            whole = self.matches[["match_id"]].assign(minutes=match_clock.match_minutes(self.matches))
            played = self.valued.matches.read().merge(whole)
        else:
            played = dataset.table("appearances").merge(ids)
            played["minutes"] = match_clock.minutes_played(played, self.matches)
        rows = sums.merge(played[[*keys, "minutes"]], "outer", keys).fillna(dict.fromkeys(self.kinds, 0.0))
        return rows.assign(id=rows[who], value=rows[self.kinds].sum(axis=1))

    @staticmethod
    def _estimates(rows: pd.DataFrame, column: str, timed: bool, only: str | None = None) -> pd.DataFrame:
        exposure = rows["minutes"] / 90 if timed else 1 / rows.groupby("id")["id"].transform("size")
        return totals.rates(rows[column], exposure, rows["id"], only).rename(columns={"rate": "estimate"})

    def _table(self, level: str) -> pd.DataFrame:
        dataset, rows, timed = self.valued.dataset, self._by_match(level), self.timed or level == "team"
        grouped, clocked = rows.groupby("id"), rows[rows["minutes"] > 0].groupby("id")
        table = grouped.agg(matches=("match_id", "nunique"), value=("value", "sum"))
        table["minutes"] = grouped["minutes"].sum(min_count=1)
        per_90 = clocked[["value", *self.kinds]].sum().div(clocked["minutes"].sum() / 90, axis=0)
        parts = (per_90 if timed else grouped[self.kinds].sum())[self.kinds]
        table = table.join([per_90["value"].rename("per_90"), self._estimates(rows, "value", timed), parts])
        if level == "team":
            table["name"] = table["team"] = table["label"] = names.teams(dataset).reindex(table.index)
        else:
            table = table.join([names.shooters(dataset, rows), leaderboard.positions(dataset, rows)])
        table = table.fillna(dict.fromkeys(("name", "label"), table.index.to_series()))
        return table.sort_values("estimate", ascending=False, kind="stable").rename_axis("id")


def described(dataset: Dataset, actions: pd.DataFrame) -> pd.DataFrame:
    """With the `player`, `team`, `match`, `date` and the minute to show, `clock`."""
    rows = actions.astype(dict.fromkeys(("match_id", "team_id", "player_id", "type", "result"), "str"))
    teams, matches = names.teams(dataset), dataset.table("matches").set_index("match_id").reindex(rows["match_id"])
    home, away = (matches[side].map(teams).astype("str").fillna(names.NO_OPPONENT) for side in ("home_id", "away_id"))
    minute = match_clock.minute_at(rows, dataset.table("matches"))
    return rows.assign(
        clock=match_clock.minute_labels(rows.assign(minute=minute)),
        player=names.of_players(dataset, rows["player_id"]),
        team=rows["team_id"].map(teams),
        match=(home + " v " + away).to_numpy(),
        date=matches["date"].to_numpy(),
    )


@stored(version=2)
def _value_table(dataset: Dataset, method: str, choice: Choice, level: str) -> pd.DataFrame:
    return ValueTables(action_values.valued(dataset, method), choice)._table(level)


@stored(version=3)
def _peers(_dataset: Dataset, actions: Rows) -> tuple[pd.DataFrame, pd.DataFrame]:
    peers = stress.peers_among(actions.arrow(["type", "fold", *stress.GEOMETRY]).to_pandas())
    return peers, stress.limits(peers).rename_axis("type").to_frame("limit")


@stored(version=1)
def _by_match(dataset: Dataset, method: str, choice: Choice, level: str) -> pd.DataFrame:
    return ValueTables(action_values.valued(dataset, method), choice)._by_match(level)
