"""One pool of players from every file, each once."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.players.analysis import profiles
from fairshot.features.recruitment.analysis import ages, sources
from fairshot.features.recruitment.analysis.sources import ABOUT, SEASON
from fairshot.methods.projection.history import Seasons
from fairshot.methods.projection.metrics import METRICS, SUMS, of_key
from fairshot.needs import Has
from fairshot.presentation.wording import told_apart

NO_MINUTES, GONE = "Their minutes are not known", "Not in their league's latest season"


@dataclass(frozen=True)
class Pool:
    seasons: pd.DataFrame  # a row for each player, competition and season: `sources.ABOUT`, `year` and `age`
    totals: pd.DataFrame  # row for row, by metric
    minutes: pd.DataFrame  # behind each total
    # By id, as of their latest season, with `foot`, `height_cm`, `contract_until`, `market_value`, and why they are
    # `left_out`, if they are. A player's number is their place here.
    players: pd.DataFrame
    aliases: dict[str, str]  # ids that a player has also gone by
    year: int  # in which the latest season began

    @property
    def leagues(self) -> list[str]:
        return sorted(self.seasons["competition"].unique())

    @property
    def labels(self) -> dict[str, str]:
        """By key. A metric names its source only if several count it, each in its own way."""
        kinds = [key.partition(":")[0] for key in self.totals]
        return {
            key: of_key(key).label + f" ({key.partition(':')[2]})" * (kinds.count(kind) > 1)
            for key, kind in zip(self.totals, kinds, strict=True)
        }

    def team_number(self, league: str, team: str | None) -> int | None:
        own = self.seasons.loc[(self.seasons["competition"] == league) & (self.seasons["team"] == team), "team_number"]
        return int(own.iloc[0]) if len(own) else None

    def of(self, key: str, until: int | None = None) -> Seasons | None:
        """One metric's rows, up to a year. None if there are none."""
        rows, first = self.seasons, self.seasons["year"].min()
        table = pd.DataFrame(
            {
                "player": rows["player"],
                "year": rows["year"] - first,
                "league": pd.Index(self.leagues).get_indexer(rows["competition"]),
                "team": rows["team_number"],
                "position": pd.factorize(rows["position"].fillna(rows["line"]))[0],
                "keeper": rows["line"] == "Goalkeeper",
                "age": rows["age"],
                "nineties": self.minutes[key] / 90,
                "total": self.totals[key],
            }
        )
        used = table["total"].notna() & (table["nineties"] > 0) & (rows["year"] <= (until or self.year))
        used &= table["keeper"] if of_key(key).keepers else True
        return (
            Seasons(table[used], (len(self.players), self.year - first + 1), len(self.leagues)) if used.any() else None
        )


def pool(dataset: Dataset) -> Pool:
    if Has.ALL_EVENTS in dataset.has:
        profiles.by_match(dataset)
    return _pool(dataset)


@tracked
def _this_season(_: Dataset) -> int:
    """The year in which it began.

    A table that names no season is taken to be of this one, if no other file names any.
    """
    return date.today().year - (date.today().month < 7)


@tracked
def _ages_given(dataset: Dataset) -> pd.DataFrame:
    return ages.as_given(dataset)


@stored(version=3, job="Gathering the players")
def _pool(dataset: Dataset) -> Pool:
    parts = [_by_season(part) for part in sources.every(dataset)]
    if not any(len(part) for part in parts):
        raise NeedsData(
            f"Recruitment needs players' minutes, and {dataset.name} has none. Add event files with line-ups, "
            "Understat's "
            "player files, or a table of players from FBref or Wyscout."
        )
    rows = pd.concat(parts, ignore_index=True)
    keys = sorted(
        (
            key
            for key in rows
            if key.partition(":")[0] in METRICS and not key.endswith(" minutes") and rows[key].sum() > 0
        ),
        key=lambda key: list(METRICS).index(key.partition(":")[0]),
    )
    merged = rows.groupby(SEASON, as_index=False).first()  # each metric with its own minutes, from the best source
    seasons, totals = merged[[*SEASON, *ABOUT]], merged[keys]
    year = tables.first_year(seasons["season"])
    latest = int(year.max()) if year.notna().any() else _this_season(dataset)
    one_team = seasons["team"].where(~seasons["team"].str.contains(", "))
    seasons = seasons.assign(
        year=year.fillna(latest).astype(int), team_number=pd.factorize(seasons["competition"] + "/" + one_team)[0]
    )
    people = sources.people(dataset)
    players = _players(dataset, seasons, people, latest)
    seasons = seasons.assign(player=players.index.get_indexer(seasons["player_id"]))
    seasons["age"] = seasons["year"] + 1 - players["born"].to_numpy()[seasons["player"]]
    aliases = {
        old: new
        for column in ("alias", "unlinked")
        for old, new in people[[column, "player_id"]].to_numpy()
        if old != new
    }
    minutes = merged[[f"{key} minutes" for key in keys]].set_axis(keys, axis=1)
    return Pool(seasons, totals, minutes, players, aliases | dataset.merges, latest)


def _by_season(part: pd.DataFrame) -> pd.DataFrame:
    """One source's rows, with a player's clubs in a league added up, and each metric under its key in the pool."""
    part = part[part["minutes"] > 0].sort_values("minutes", ascending=False, kind="stable")
    part = part.reindex(columns=part.columns.union(ABOUT, sort=False)).astype(
        dict.fromkeys(set(ABOUT) - {"minutes"}, "str")
    )
    for key, (one, other) in SUMS.items():
        if one in part and other in part:
            part[key] = part[one] + part[other]
    keys, grouped = [key for key in METRICS if key in part], [part[name] for name in SEASON]
    minutes = pd.DataFrame(
        {f"{key} minutes": part.get(f"{key} minutes", part["minutes"]).where(part[key].notna()) for key in keys},
        part.index,
    )
    sums = part[["minutes", *keys]].join(minutes).groupby(grouped).sum(min_count=1)
    about = part[[name for name in ABOUT if name != "minutes"]].groupby(grouped).first()
    clubs = part[[*SEASON, "team"]].dropna().drop_duplicates()
    moved = clubs[clubs.duplicated(SEASON, keep=False)].groupby(SEASON)["team"].agg(", ".join)
    about["team"] = moved.reindex(about.index).astype("str").fillna(about["team"])
    source = next(iter(part["source"]), "")
    own = {key + end: f"{key}:{source}{end}" for key in keys for end in ("", " minutes") if not METRICS[key].shared}
    return about.join(sums.rename(columns=own)).reset_index()


def _players(dataset: Dataset, seasons: pd.DataFrame, people: pd.DataFrame, latest: int) -> pd.DataFrame:
    in_order = seasons.sort_values(["year", "minutes"], kind="stable")
    players = in_order.drop_duplicates("player_id", keep="last").set_index("player_id").drop(columns="team_number")
    players["minutes"] = (
        in_order[in_order["year"] == in_order["player_id"].map(players["year"])].groupby("player_id")["minutes"].sum()
    )
    players[["line", "position"]] = in_order.groupby("player_id")[["line", "position"]].last()
    gone = players["year"] < players["competition"].map(seasons.groupby("competition")["year"].max())
    players["left_out"] = pd.Series(GONE, players.index).where(gone)
    cells = dataset.table("totals", ["level", "who", "name", "team"]).query("level == 'player'").drop_duplicates("who")
    alias = "totals:" + cells["who"]
    ids = (
        alias.map(people.drop_duplicates("alias").set_index("alias")["player_id"])
        .astype("str")
        .fillna(alias.map(dataset.merges).astype("str"))
        .fillna(alias)
    )
    others = pd.concat([names.everyone(dataset)[["name", "team"]], cells[["name", "team"]].set_axis(ids)])
    others = others[~others.index.duplicated() & ~others.index.isin(players.index)].assign(left_out=NO_MINUTES)
    players = pd.concat([players, others]).rename_axis("player_id")

    year = tables.first_year(people["season"]).fillna(latest)
    facts = people.assign(born=_born(people, year), year=year).sort_values("year", kind="stable")
    facts = facts.groupby("player_id")[["born", "foot", "height_cm", "contract_until", "market_value"]].last()
    given = _ages_given(dataset)
    players = players.join(facts)
    players["born"] = (
        _born(given, latest).groupby(given["player_id"]).first().reindex(players.index).fillna(players["born"])
    )
    label = players["name"] + (" (" + players["team"] + ")").fillna("")
    stated = people["age"].groupby(people["player_id"]).max().reindex(players.index)  # nobody has got younger since
    stated = stated.mask(players.index.isin(given["player_id"]))
    return players.assign(age=np.floor(np.fmax(latest + 1 - players["born"], stated)), label=told_apart(label))


def _born(rows: pd.DataFrame, year: pd.Series | int) -> pd.Series:
    """In years. A year alone stands for its middle, and an age for one in the middle of that season."""
    exact = rows["born"].dt.year + rows["born"].dt.day_of_year / 366
    return exact.astype(float).fillna(rows["birth_year"] + 0.5).fillna(year + 0.5 - rows["age"])
