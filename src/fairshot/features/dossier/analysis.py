"""All that is known of one player's season, and what in it is beyond chance."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import action_values
from fairshot.features.action_values.analysis.value_tables import Choice, ValueTables
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.finishing.analysis import keepers, leaderboard
from fairshot.features.players.analysis import positions, profiles
from fairshot.features.players.analysis.profiles import Profiles
from fairshot.features.recruitment.analysis import ages
from fairshot.features.skills.analysis import leaderboard as skill_boards
from fairshot.features.skills.analysis import rating
from fairshot.methods.players import rates
from fairshot.methods.players.measures import MEASURES, MINUTES, PROFILES
from fairshot.methods.players.rates import Rates
from fairshot.methods.residual import verdicts
from fairshot.methods.skills.definitions import SKILLS
from fairshot.needs import SUPPLIED_BY, Has

FINISHING, SAVING, KEEPER = "finishing", "saving", "Goalkeeper"
_LEAST_PERCENTILE, _MOST_TRAITS, _MATCHES_TO_A_PART = 70, 3, 8
# Of each of these, only the most marked is told.
_ALIKE: tuple[tuple[str, ...], ...] = (
    ("xg", "shots", "box_touches"),
    ("xa", "key_passes"),
    ("aerial", "aerials_won"),
    ("take-on", "take_ons_won"),
)
_ALIKE += (("pass", "pressured-pass", "retention"), ("progressive-pass", "progressive_passes"))
Season = tuple[str, str, str]  # a provider, a competition and a season


@dataclass(frozen=True)
class Dossier:
    dataset: Dataset
    player_id: str
    season: Season
    profiles: Profiles
    rows: pd.DataFrame  # the player's matches, of every season
    skills: pd.DataFrame  # by key, their row of each board; also `FINISHING` or `SAVING`, which are in goals
    threat: pd.Series | None  # xT per 90: `estimate`, `low`, `high` and `percentile`

    @property
    def player(self) -> pd.Series:
        return self.profiles.players.loc[self.player_id]

    @property
    def matches(self) -> pd.DataFrame:
        rows = self.rows[self.rows[MINUTES] > 0]
        return rows[(rows[["provider", "competition", "season"]] == list(self.season)).all(axis=1)]

    @property
    def profile(self) -> list[str]:
        """The measures that their position is judged on, as far as the files record them."""
        wanted = PROFILES.get(self.player["position"], PROFILES["Central midfielder"])[0]
        return [key for key in wanted if self.profiles.exposure.at[self.player_id, key] > 0]

    def measures(self, keys: list[str]) -> pd.DataFrame:
        """By key: `count`, the `rate` with its `low` and `high`, and `percentile`, `against_usual` and `p`."""
        of = self.profiles
        own = Rates(*(table.loc[[self.player_id], keys] for table in (of.sums, of.exposure, of.spread)))
        low, high = own.limits()
        parts = {"count": own.sums, "rate": own.value, "low": low, "high": high}
        parts |= {"percentile": of.percentiles, "against_usual": of.against_usual, "p": of.p}
        return pd.DataFrame({name: table.loc[self.player_id, keys] for name, table in parts.items()}, dtype=float)

    def traits(self) -> pd.DataFrame:
        """By key, the most marked first: those that are `good`, and those that are not.

        Each holds after allowing for the number that were looked at, and is far from the middle of the position.
        """
        measures = self.measures([key for key in self.profile if MEASURES[key].better]).dropna(subset="percentile")
        better = pd.Series({key: MEASURES[key].better for key in measures.index}, dtype=float)
        good = better * (measures["against_usual"] - 1) > 0
        tests = pd.concat(
            [
                measures.assign(good=good, up=measures["against_usual"] > 1),
                self.skills.assign(good=self.skills["low"] > 0, up=self.skills["low"] > 0),
            ]
        )
        marked = tests["percentile"].where(tests["up"].astype(bool), 100 - tests["percentile"]).fillna(100)
        clear = verdicts.verdicts(tests["p"], verdicts.benjamini_hochberg(tests["p"])) == verdicts.CLEAR
        found = tests.assign(marked=marked)[clear & (marked >= _LEAST_PERCENTILE)].sort_values(
            ["marked", "p"], ascending=[False, True]
        )
        theme = found.index.map(lambda key: next((alike[0] for alike in _ALIKE if key in alike), key))
        return found[~theme.duplicated()].astype({"good": bool}).groupby("good").head(_MOST_TRAITS)

    def trend(self, key: str) -> pd.DataFrame:
        """A measure by season, in one provider's data; or where there is one season, by runs of matches."""
        rows = self.rows[(self.rows[MINUTES] > 0) & (self.rows["provider"] == self.season[0])].dropna(subset=key)
        part = rows["season"] + (", " + rows["competition"] if rows["competition"].nunique() > 1 else "")
        if part.nunique() == 1:
            run = pd.Series(range(len(rows)), rows.index) * max(len(rows) // _MATCHES_TO_A_PART, 1) // len(rows)
            number = pd.Series(range(1, len(rows) + 1), rows.index).groupby(run)
            part = "Matches " + number.transform("min").astype("str") + " to " + number.transform("max").astype("str")
        sums, exposure = (
            rows[column].astype(float).groupby(part, sort=False).sum().to_frame(key)
            for column in (key, MEASURES[key].of)
        )
        own = Rates(sums, exposure, sums * 0 + self.profiles.spread.at[self.player_id, key])
        low, high = own.limits()
        return MEASURES[key].scale * pd.DataFrame({"value": own.value[key], "low": low[key], "high": high[key]})


def is_possible(dataset: Dataset) -> bool:
    return Has.ALL_EVENTS in dataset.has and bool(positions.played(dataset)[MINUTES].gt(0).any())


@stored()
def players(dataset: Dataset) -> pd.Series:
    """Labels by id, most minutes first."""
    played = positions.played(dataset).query("minutes > 0 and player >= 0")
    minutes = played.groupby("player_id")[MINUTES].sum().sort_values(ascending=False, kind="stable")
    return names.shooters(dataset, played)["label"][minutes.index]


def player_called(dataset: Dataset, given: str) -> str:
    plays = Plays(dataset)
    return str(plays.ids["id"][plays.codes("player", (given,))[0]])


def seasons(dataset: Dataset, player_id: str) -> dict[str, Season]:
    """By label, the latest first."""
    rows = profiles.seasons_of(dataset, player_id)
    if rows.empty:
        raise NeedsData(f"The files do not say how long this player played. Add {SUPPLIED_BY[Has.MINUTES]}.")
    several = rows["provider"].nunique() > 1
    return {
        f"{it.competition} {it.season}" + f" ({tables.PROVIDERS[it.provider]})" * several: (
            it.provider,
            it.competition,
            it.season,
        )
        for it in rows.itertuples()
    }


def dossier(dataset: Dataset, player_id: str, season: Season | None = None) -> Dossier:
    """Of their latest season, unless another is given."""
    _prepared(dataset)
    season = season or next(iter(seasons(dataset, player_id).values()))
    league, rows = profiles.profiles(dataset, (season,)), profiles.by_match(dataset).where("player_id", [player_id])
    skills, threat = _skills(dataset, season), _threat(dataset, season)
    own = skills[skills["player_id"] == player_id].set_index("key").drop(columns="player_id")
    if league.players.at[player_id, "position"] == KEEPER:  # their distribution stands for all their passing
        own = own[own.index.isin([SAVING, *PROFILES[KEEPER][1]])]
    return Dossier(
        dataset, player_id, season, league, rows, own, threat.loc[player_id] if player_id in threat.index else None
    )


def facts(dataset: Dataset, player_id: str) -> pd.Series:
    """`age`, `height_cm` and `foot`, where a file gives them."""
    known = dataset.table("profiles")
    own = known[known["player_id"].map(dataset.merges).astype("str").fillna(known["player_id"]) == player_id]
    stated = {name: own[name].dropna().iloc[-1] for name in ("height_cm", "foot") if own[name].notna().any()}
    return pd.Series(stated | {"age": ages.by_player(dataset).get(player_id)}, dtype=object).dropna()


def values(dataset: Dataset, method: str, season: Season) -> ValueTables:
    return ValueTables(action_values.valued(dataset, method), Choice(season[1:2], season[2:]))


@stored(version=1, job="Working out every player's skills")
def _prepared(dataset: Dataset) -> list[str]:
    """All in one job, since each would start a process. Returns the skills that the files allow."""
    profiles.by_match(dataset)
    allowed = []
    for done, key in enumerate(SKILLS):
        dataset.progress(0.3 + 0.6 * done / len(SKILLS))
        with suppress(NeedsData):
            rating.rated(dataset, key)
            allowed.append(key)
    with suppress(NeedsData):
        action_values.valued(dataset, "xt")
    return allowed


@stored(version=1)
def _skills(dataset: Dataset, season: Season) -> pd.DataFrame:
    """Limits are per 100 attempts, but those of finishing and saving are in goals."""
    columns = ["player_id", "key", "attempts", "rate", "ease", "per_90", "estimate", "low", "high", "p", "percentile"]
    parts, shots = [], leaderboard.Selection(season[1:2], season[2:])
    for key in _prepared(dataset):
        with suppress(NeedsData):
            board = skill_boards.leaderboard(dataset, skill_boards.Selection(key, season[1:2], season[2:])).tested
            parts.append(
                board.assign(
                    key=key, estimate=board["per_100"], low=board["per_100_low"], high=board["per_100_high"]
                ).reset_index()
            )
    with suppress(NeedsData):
        board = leaderboard.leaderboard(dataset, shots).tested
        parts.append(board.assign(key=FINISHING, attempts=board["shots"], estimate=board["rgax"]))
    with suppress(NeedsData):
        board = keepers.keepers(dataset, shots).tested
        parts.append(board.assign(key=SAVING, attempts=board["shots"], estimate=board["rgsax"]))
    table = pd.concat([part.reindex(columns=columns) for part in parts or [pd.DataFrame()]], ignore_index=True)
    return table.astype(dict.fromkeys(columns[2:], float) | dict.fromkeys(columns[:2], "str")).dropna(subset="p")


@stored(version=1)
def _threat(dataset: Dataset, season: Season) -> pd.DataFrame:
    league = profiles.profiles(dataset, (season,)).players
    try:
        table = values(dataset, "xt", season).table("player")[["estimate", "low", "high"]].reindex(league.index)
    except NeedsData:
        return pd.DataFrame()
    believed = rates.shrunk(
        table[["estimate"]],
        rates.variance_of(table["low"], table["high"]).to_frame("estimate"),
        league["position"],
        league["regular"],
    )
    return table.assign(
        percentile=rates.percentiles(believed, league["position"], league["regular"])["estimate"]
    ).dropna(subset="estimate")
