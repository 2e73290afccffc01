"""Some of a team's matches, set in their league."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from fairshot import needs
from fairshot.datasets import fixtures, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis.plays import Plays, Within
from fairshot.features.season.analysis.team_matches import team_matches
from fairshot.features.team_style.analysis import counted
from fairshot.methods.residual.verdicts import FALSE_DISCOVERY_RATE
from fairshot.methods.sequences.coding import Array
from fairshot.methods.style import chances, comparison
from fairshot.methods.style.comparison import League
from fairshot.methods.style.measures import MEASURES, STYLE, Measure
from fairshot.methods.style.play import Play
from fairshot.methods.style.sums import needed
from fairshot.methods.team import coverage
from fairshot.questions import STATES, Question, Step, these


@dataclass(frozen=True)
class Team:
    dataset: Dataset
    team_id: str
    league: League  # every match of that provider and competition, in those seasons
    own: Array  # by row of the league's sides: the matches that it is judged on
    second: bool = False  # in a match that is told from the other side
    within: Within = ()  # the matches whose actions have been counted for it

    @cached_property
    def matches(self) -> pd.DataFrame:
        """Oldest first."""
        return self.league.sides[self.own]

    @property
    def name(self) -> str:
        return str(self.matches["team"].iloc[0])

    @cached_property
    def season(self) -> Array:
        """By row, all of its matches in the latest of these seasons."""
        sides = self.league.sides
        return np.asarray((sides["team_id"] == self.team_id) & (sides["season"] == self.matches["season"].iloc[-1]))

    @cached_property
    def league_matches(self) -> int:
        """How many it is compared with, or 0 if they are too few for a league."""
        sides = self.league.sides
        others = sides[(sides["team_id"] != self.team_id) & (sides["opponent_id"] != self.team_id)]
        return len(sides) // 2 * coverage.is_a_league(others)

    @cached_property
    def play(self) -> Play:
        return counted.play_of(self.dataset, self.matches["match_id"], self.within)

    @cached_property
    def measured(self) -> pd.DataFrame:
        """As `comparison.profile`, of every measure. One of actions that never occur is not recorded."""
        table = (comparison.profile if self.league_matches else comparison.alone)(self.league, self.own)
        table = table.reindex(columns=["top", "bottom", "value", "low", "high", "league", "expected", "z", "p"])
        shares = [measure.is_share for measure in MEASURES.values()]
        floor = [-np.inf if measure.top.weight else 0 for measure in MEASURES.values()]
        return table.assign(low=table["low"].clip(floor), high=table["high"].clip(None, np.where(shares, 1, np.inf)))

    @cached_property
    def style(self) -> pd.DataFrame:
        return self.judged(STYLE)

    def judged(self, family: Mapping[str, Measure], rate: float = FALSE_DISCOVERY_RATE) -> pd.DataFrame:
        """Those that are recorded, with `q` and `clear` allowing for all of them."""
        return comparison.judged(comparison.of_measures(self.measured, family), rate)

    @cached_property
    def peers(self) -> pd.DataFrame:
        """By team of this season, its values over as many of its own last matches. Barely seen teams are left out."""
        sides, played = self.league.sides, len(self.matches)
        whole_season = (self.own == self.season).all()
        now = sides["season"] == self.matches["season"].iloc[-1]
        recent = now if whole_season else sides.groupby("team_id").cumcount(ascending=False) < played
        recent &= sides["team_id"].isin(sides.loc[now, "team_id"])
        enough = recent.groupby(sides["team_id"]).transform("sum") >= played / 2
        return comparison.by_team(self.league, np.asarray(recent & enough))

    def records(self, step: Step) -> bool:
        """Whether every one of the matches does."""
        return not self._unrecorded & needed(step)

    @cached_property
    def _unrecorded(self) -> set[str]:
        words = self.dataset.rows("matches", "match_id", self.matches["match_id"])["unrecorded"]
        return set(" ".join(words.fillna("")).split())

    def with_matches(self, own: Array) -> "Team":
        return replace(self, own=own)

    def mine(self, rows: pd.DataFrame, against: bool = False) -> pd.DataFrame:
        """Of both teams' actions, its own or its opponents'."""
        return rows[(rows["team_id"] == self.team_id) != against]

    def step(self, step: Step, against: bool = False) -> Step:
        return msgspec.structs.replace(step, **{"opponent" if against else "team": (self.team_id,)})

    def ask(self, title: str, first: Step, *later: Step, against: bool = False) -> Question:
        """In these matches, of its own actions or of its opponents'."""
        return Question((self.step(first, against), *later), title, tuple(self.matches["match_id"]))

    def clips(self, measure: Measure, state: str = "") -> Question | None:
        """The actions that a measure rests on, in the matches that record it; in a state, as this team saw it."""
        count, title = measure.shown, measure.label + f", when {state}" * bool(state)
        recorded = self.league.bottom[:, :, self.league.keys.get_loc(measure.key)].sum(1) > 0
        recorded |= self.league.top[:, :, self.league.keys.get_loc(measure.key)].sum(1) != 0
        against = count.by == "opponent"
        if count.picks:
            rows = self.mine(self.play.table(count.rows(self.play)), against)
            return these(title, rows.loc[rows["match_id"].isin(self.league.sides["match_id"][recorded]), "action_id"])
        if not (own := self.own & recorded).any():
            return None
        seen_as = (STATES[::-1] if against else STATES)[STATES.index(state)] if state else ()
        first = msgspec.structs.replace(count.steps[0], state=seen_as)
        return self.with_matches(own).ask(title, first, *count.steps[1:], against=against)

    def actions(self, measure: Measure, state: str = "") -> int:
        """How many those are."""
        sums = (self.league.bottom if measure.opens_bottom else self.league.top)[self.own]
        return round(
            sums[:, STATES.index(state) if state else slice(None), self.league.keys.get_loc(measure.key)].sum()
        )

    def names(self, player_ids: Iterable[str]) -> dict[str, str]:
        """By id, in their order."""
        return {it: self._names[it] for it in player_ids if isinstance(it, str)}

    @cached_property
    def squad(self) -> dict[str, str]:
        """The names of all who have played for it."""
        played = self.dataset.table("appearances", ["team_id", "player_id"])
        return self.names(played.loc[played["team_id"] == self.team_id, "player_id"].unique())

    @cached_property
    def _names(self) -> dict[str, str]:
        return _player_names(self.dataset, self.within)

    @cached_property
    def shots(self) -> pd.DataFrame:
        """Both teams', with their xG, by id."""
        return team_matches(self.dataset).shots_in(self.matches["match_id"]).set_index("shot_id")

    @cached_property
    def chances(self) -> pd.DataFrame:
        """Both teams', as `chances.described`, with `xg`."""
        rows = chances.described(self.play)
        return rows.assign(xg=rows["action_id"].map(self.shots["xg"]).astype(float))


def team(
    dataset: Dataset,
    team_id: str,
    last: int | None = None,
    season: tuple[str, str] | None = None,
) -> Team:
    """Its `last` matches with all events, or its latest season, in the competition where it has lately played most.

    A `season`, with its competition, holds it to that one. Without dates, `last` is not known and all are taken.
    """
    own = counted.sides(dataset).query("team_id == @team_id")
    own = own[(own["competition"] == season[0]) & (own["season"] == season[1])] if season else own
    if own.empty:
        raise NeedsData(
            f"{dataset.name} has no match of {names.teams(dataset).get(team_id, 'that team')} with all its events. "
            f"Add {needs.SUPPLIED_BY[needs.Has.ALL_EVENTS]}."
        )
    own = coverage.in_main_competition(own)
    own = own[own["provider"] == own["provider"].iloc[-1]]
    own = own[-last:] if last and own["date"].notna().all() else own[own["season"] == own["season"].iloc[-1]]
    return _of(dataset, own)


def in_match(dataset: Dataset, match_id: str, team_id: str) -> tuple[Team, Team] | None:
    """The team and its opponent; None unless the match has all their events."""
    both = counted.sides(dataset).query("match_id == @match_id")
    if (own := both["team_id"] == team_id).sum() != 1:
        return None
    within = counted.enough_for(dataset, both.iloc[0])
    return _of(dataset, both[own], within), replace(_of(dataset, both[~own], within), second=True)


def seasons(dataset: Dataset, team_id: str) -> dict[str, tuple[str, str]]:
    """Those in which it has all events, by name: the one that `team` takes, and then from the newest."""
    own = counted.sides(dataset).query("team_id == @team_id")
    own = pd.concat([coverage.in_main_competition(own)[-1:], own[::-1]]) if len(own) else own
    return {f"{competition} {name}": (competition, name) for competition, name in own[fixtures.SEASON].to_numpy()}


def called(dataset: Dataset, given: str) -> str:
    """The id of the team with this id or name."""
    plays = Plays(dataset)
    return str(plays.ids["id"][plays.codes("team", (given,))[0]])


def _of(dataset: Dataset, own: pd.DataFrame, within: Within = ()) -> Team:
    last = own.iloc[-1]
    [league] = _league(dataset, last["provider"], last["competition"], sorted(set(own["season"])), within)
    return Team(dataset, last["team_id"], league, league.sides.index.isin(own.index), within=within)


@stored()
def _player_names(dataset: Dataset, within: Within) -> dict[str, str]:
    ids = pd.concat(
        [
            dataset.table("players")["player_id"],
            dataset.table("appearances")["player_id"],
            Plays(dataset, within).ids["id"],
        ],
        ignore_index=True,
    ).drop_duplicates()
    return dict(zip(ids, names.of_players(dataset, ids), strict=True))


@stored()
def _league(dataset: Dataset, provider: str, competition: str, seasons: list[str], within: Within) -> tuple[League]:
    """In a tuple, so that every caller gets this very one, with what it has worked out."""
    sides = counted.sides(dataset)
    sides = sides[
        (sides["provider"] == provider) & (sides["competition"] == competition) & sides["season"].isin(seasons)
    ]
    return (league_of(counted.sums(dataset, within=within), sides),)


def league_of(sums: counted.Sums, sides: pd.DataFrame) -> League:
    at = pd.MultiIndex.from_frame(sums.sides).get_indexer(pd.MultiIndex.from_frame(sides[list(sums.sides)]))
    top, bottom = (
        it[list(MEASURES)].to_numpy().reshape(-1, len(STATES), len(MEASURES))[at] for it in (sums.top, sums.bottom)
    )
    # Not one in a whole league: the files do not tell that action apart.
    absent = (np.nansum(np.abs(top), axis=(0, 1)) == 0) & (len(sides) >= 2 * coverage.LEAGUE_MATCHES)
    return League(sides, np.nan_to_num(top), np.nan_to_num(bottom) * ~absent, pd.Index(list(MEASURES)))
