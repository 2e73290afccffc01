"""One season of a league: its table, its coming matches, and how it may end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec.structs import replace

from fairshot import tables
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.season.analysis.ratings import ratings
from fairshot.methods.ratings import league, scores
from fairshot.methods.ratings.league import Endings
from fairshot.presentation.wording import count, told_apart
from fairshot.stats.folds import digest
from fairshot.workspace.records.saved import LeagueRules

RESULTS_FILE = "a file of results, as from football-data.co.uk"
_LEAST_TEAMS, _MOST_TEAMS = 4, 40


@dataclass(frozen=True)
class League:
    dataset: Dataset
    competition: str
    season: str
    rules: LeagueRules
    played: pd.DataFrame  # as `Ratings.matches`
    listed: pd.DataFrame  # likewise, the fixtures that a file gives
    table: pd.DataFrame  # as `league.table`, with each `team`'s name
    first: bool  # of its competition
    latest: bool

    @property
    def zones(self) -> dict[str, tuple[int, int]]:
        """The first and last place of each."""
        rules, size = self.rules, len(self.table)
        zones = {"title": (1, 1), "promoted": (1, rules.promoted), "europe": (1, rules.europe)}
        zones["relegated"] = (max(size - rules.relegated + 1, 1), size)
        return {name: (first, last) for name, (first, last) in zones.items() if 0 <= last - first < size - 1}

    @property
    def doubt(self) -> str:
        """Why this is not the league's real table, if it is not."""
        fewest, most = self.table["played"].min(), self.table["played"].max()
        if unsure := (~self.played["true_score"]).sum():
            return (
                f"The score of {count(unsure, 'match', 'matches')} is not known, since their files have neither a "
                f"score sheet nor own goals. Add {RESULTS_FILE}."
            )
        if not _LEAST_TEAMS <= len(self.table) <= _MOST_TEAMS or _uneven(self.table["played"]):
            return (
                f"{self.competition} {self.season} is not a whole league here: its {count(len(self.table), 'team')} "
                f"have played {' to '.join(map(str, sorted({fewest, most})))}. Add {RESULTS_FILE}."
            )
        whole = pd.concat(
            [self.played, self.listed[tables.provider_of(self.listed["match_id"]) != tables.RESULTS_ALONE]]
        )
        if _uneven(pd.concat([whole["home_id"], whole["away_id"]]).value_counts()):  # a provider lists every match
            return f"{self.competition} {self.season} is not a league: some teams have far more matches. Add a league."
        if not league.hangs_together(pd.concat([self.played, self.listed])):
            return (
                f"Who is in {self.competition} {self.season} cannot be told: its teams fall into groups that have not "
                "met, as in a cup or a league's first rounds. Add results, or the season's fixtures."
            )
        return ""


@dataclass(frozen=True)
class Outlook:
    league: League
    # By date where that is known, with `scores.RESULTS`, each side's `_mean`, and the likeliest `score`.
    coming: pd.DataFrame
    endings: Endings  # its teams are in the table's order, and its matches are `coming`'s by their index

    def chance(self, first: int, last: int) -> np.ndarray:
        """By season and team, whether it ends in these places."""
        return (self.endings.places >= first) & (self.endings.places <= last)

    @property
    def teams(self) -> pd.DataFrame:
        """The table with `final_points`, their 80% `low` and `high`, the likely places, and each zone's chance."""
        points, places = self.endings.points, self.endings.places
        ends = np.quantile(np.stack([points, places]), [0.1, 0.9], axis=1, method="nearest")
        return self.league.table.assign(
            final_points=points.mean(axis=0),
            low=ends[0, 0],
            high=ends[1, 0],
            best=ends[0, 1],
            worst=ends[1, 1],
            mean_place=places.mean(axis=0),
            **{name: self.chance(*zone).mean(axis=0) for name, zone in self.league.zones.items()},
        ).sort_values("mean_place", kind="stable")

    def matches_of(self, team_id: str) -> pd.DataFrame:
        return self.coming[(self.coming[["home_id", "away_id"]] == team_id).any(axis=1)]

    def stakes(self, team_id: str, match: int) -> pd.DataFrame:
        """By this team's result, 1, 0 or -1: the team's `final_points` and each zone's chance."""
        at = self.league.table.index.get_loc(team_id)
        ends = pd.DataFrame({name: self.chance(*zone)[:, at] for name, zone in self.league.zones.items()})
        result = self.endings.margins[:, match] * (1 if self.coming.at[match, "home_id"] == team_id else -1)
        return ends.assign(final_points=self.endings.points[:, at]).groupby(result).mean()[::-1]


def seasons(dataset: Dataset) -> dict[str, list[str]]:
    """By competition, the newest first."""
    matches = ratings(dataset).matches
    if matches["home_goals"].isna().all():
        raise NeedsData(f"{dataset.name} has no match with both its teams and its goals. Add some, or {RESULTS_FILE}.")
    return {name: list(own.unique()[::-1]) for name, own in matches.groupby("competition")["season"]}


@stored()
def league_of(dataset: Dataset, competition: str, season: str) -> League:
    rows = ratings(dataset).matches.query("competition == @competition")
    own, rules = rows[rows["season"] == season], _rules(dataset, competition, season)
    ids = pd.Series(sorted({*own["home_id"], *own["away_id"]}), dtype="str")
    called = ids.map(fixtures.listed_names(dataset)).astype("str").fillna(tables.without_provider(ids))
    called, played = told_apart(called).set_axis(ids).sort_values(), own["home_goals"].notna()
    deductions = {fixtures.now_called(dataset, team): points for team, points in rules.deductions.items()}
    table = league.table(own[played], list(called.index), deductions).assign(team=called)
    return League(
        dataset,
        competition,
        season,
        rules,
        own[played],
        league.without_moved(own[~played]),
        table,
        *(season == rows["season"].iloc[at] for at in (0, -1)),
    )


@stored()
def outlook(dataset: Dataset, competition: str, season: str) -> Outlook:
    own = league_of(dataset, competition, season)
    if own.doubt:
        raise NeedsData(own.doubt)
    if not own.latest:
        raise NeedsData(
            f"{season} is over, since a later season has begun. Choose a day under As of to go back into it."
        )
    now, rest = (
        ratings(dataset).now[competition],
        league.unlisted(pd.concat([own.played, own.listed]), list(own.table.index)),
    )
    days = fixtures.dated_fixtures(dataset).query("competition == @competition and season == @season")
    rest = rest.join(days.groupby(["home_id", "away_id"])["date"].min(), on=["home_id", "away_id"])
    coming = pd.concat([own.listed[["home_id", "away_id", "venue", "date"]], rest])
    coming = coming.sort_values(["home_id", "away_id", "date"], ignore_index=True)  # so that dates change no figure
    home, away = now.goals(coming)
    each = scores.chances(home, away)
    likeliest = np.unravel_index(each.reshape(-1, each.shape[1] ** 2).argmax(axis=1), each.shape[1:])
    coming = coming.join(scores.results(home, away)).assign(
        home_mean=home,
        away_mean=away,
        score=[f"{a}–{b}" for a, b in zip(*likeliest, strict=True)],
        **{side: coming[f"{side}_id"].map(own.table["team"]) for side in ("home", "away")},
    )
    return Outlook(own, coming.sort_values("date", kind="stable"), league.simulate(now, own.table, coming))


def set_rules(own: League, **changes: object) -> None:
    rules = replace(own.rules, **changes)
    if max(rules.promoted, rules.europe, rules.relegated) >= len(own.table):
        raise FairshotError(f"The league has {len(own.table)} teams, so a zone takes fewer places than that.")
    own.dataset.save(rules)


def _uneven(matches: pd.Series) -> bool:
    return bool(matches.min() < 2 * matches.max() / 3 - 1)


@tracked
def _all_rules(dataset: Dataset) -> dict[str, LeagueRules]:
    return {it.name: it for it in dataset.saved(LeagueRules)}


def _rules(dataset: Dataset, competition: str, season: str) -> LeagueRules:
    """A season starts with the places of the one before, and no deductions."""
    known, in_order = _all_rules(dataset), seasons(dataset)[competition]
    own, *earlier = (digest(repr((competition, it))) for it in in_order[in_order.index(season) :])
    before = next((known[it] for it in earlier if it in known), LeagueRules(own))
    return known.get(own, replace(before, name=own, deductions={}))
