"""Whom to watch: what repeats about each player, against others of their position."""

from dataclasses import dataclass, replace

import msgspec
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import MINUTES, SHOTS, Metric
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import forecast, leaderboard
from fairshot.features.kpis.analysis import kpis
from fairshot.features.players.analysis import alike, metrics, player_records, positions, profiles
from fairshot.features.players.analysis.alike import Alike, Matters
from fairshot.features.players.analysis.player_records import ASSIST_MINUTES
from fairshot.features.recruitment.analysis import ages
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.players import peers, rates
from fairshot.needs import Has
from fairshot.presentation import doors
from fairshot.questions import Question

LATEST, EVERY = "Latest season", "All seasons"
FORECAST = "forecast"
LEAST_SHOTS, LEAST_EXPECTED = 10, 5
_SEASON = ["competition", "season"]
_LEAST_WEIGHT = 0.05
_KEEPER = "Goalkeeper"
_FIRST = ("xg", "shots", "xg_per_shot", "xg_assisted", FORECAST)
_OF_SHOTS = ("shots", "goals", "xg", "gax", "rgax", "xg_assisted", "provider_xg")
_ASSISTED = "The xG of the shots that their passes set up."
_OWN = (
    Metric("xg_assisted", "xG assisted", "Who sets up more?", "xg_assisted", ASSIST_MINUTES, meaning=_ASSISTED),
    Metric("provider_xg", "Provider's xG", "Who gets more and better chances?", "provider_xg"),
)


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    meaning: str
    usual: bool  # shown unless others are chosen
    format: str = "%+.1f"
    has_actions: bool = False


@dataclass(frozen=True)
class Wanted:
    """Which players are shown. These never change a number or a percentile."""

    least: float | None = None  # minutes, or shots where minutes are not known; None for the usual
    positions: tuple[str, ...] = ()  # none means all but keepers
    youngest: int | None = None
    oldest: int | None = None


@dataclass(frozen=True)
class Pool:
    dataset: Dataset
    scored: Scored
    seasons: pd.DataFrame  # the competitions and seasons that it covers
    measures: dict[str, Measure]
    # By id: who they are, their `sample`, and each measure with its `:low`, `:high` and `:percentile`.
    players: pd.DataFrame
    real_minutes: bool  # otherwise there are no rates per 90, and the sample is shots
    usual_least: int  # the sample of those who set the scale of percentiles
    asked: tuple[str, ...] = ()

    def shown(self, wanted: Wanted) -> pd.DataFrame:
        players = self.players[self.players["sample"] >= (wanted.least or self.usual_least)]
        if wanted.positions:
            players = players[peers.sharing_a_line(", ".join(wanted.positions), players["position"].fillna(""))]
        else:
            players = players[players["position"] != _KEEPER]
        if wanted.youngest or wanted.oldest:
            players = players[players["age"].between(wanted.youngest or 0, wanted.oldest or float("inf"))]
        return players

    def actions(self, key: str, player_id: str) -> Question | None:
        """Those behind a player's measure: of the matches in which both its parts are known."""
        metric = _metrics(self.dataset, self.asked, self.real_minutes)[key]
        rows = player_records.records(self.dataset, self.asked).where("player_id", [player_id]).merge(self.seasons)
        matches = rows.dropna(subset=list(filter(None, [metric.value, metric.exposure, "match_id"])))["match_id"]
        if metric.actions:
            step = msgspec.structs.replace(metric.actions, player=player_id)
            return Question((step,), metric.label.removesuffix(", adjusted"), tuple(matches)) if len(matches) else None
        whose, title = (
            ("assist_player_id", "Shots set up") if key == "xg_assisted" else ("player_id", "Non-penalty shots")
        )
        shots = self.scored.shot_rows.where(whose, [player_id])
        goals = key == "goals"
        return doors.of_shots(
            self.dataset, shots[shots["match_id"].isin(matches)], "Non-penalty goals" if goals else title, goals
        )

    def plays_like(self, player_id: str, wanted: Wanted, matters: Matters) -> Alike | None:
        """None where the player has no minutes in matches with all their events."""
        if (
            Has.ALL_EVENTS not in self.dataset.has
            or (own := profiles.seasons_of(self.dataset, player_id).merge(self.seasons)).empty
        ):
            return None
        league = profiles.profiles(self.dataset, tuple((own["provider"][0], *it) for it in self.seasons.to_numpy()))
        shown = self.shown(
            replace(wanted, positions=(_KEEPER,)) if league.players.at[player_id, "position"] == _KEEPER else wanted
        )
        return alike.most_like(league, player_id, matters, shown.index)

    def most_like(self, player_id: str, keys: list[str], wanted: Wanted) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Those who are shown, nearest first by their mean `gap` in percentile points; and everyone's percentiles.

        It is for files of shots alone. Each metric counts by the share of its variance that is not noise. Finishing is
        left out, since it says little about what a player does.
        """
        players = self.players
        values, regular = players[[key for key in keys if key != FORECAST]], players["sample"] >= self.usual_least
        ranks = peers.on_one_scale(values, players["position"].fillna(""), regular, player_id)
        noise = pd.DataFrame({key: rates.variance_of(players[f"{key}:low"], players[f"{key}:high"]) for key in ranks})
        repeats = (
            (1 - noise[regular].mean() / values[regular].var()).reindex(ranks.columns).clip(_LEAST_WEIGHT, 1).fillna(1)
        )
        apart = (ranks.drop(player_id) - ranks.loc[player_id]).abs()
        gap = (apart * repeats).sum(axis=1) / (apart.notna() * repeats).sum(axis=1)
        near = self.shown(wanted).join(gap.rename("gap"), how="inner").sort_values("gap", kind="stable")
        return near, ranks.loc[[player_id, *near.index]]


def periods(dataset: Dataset) -> list[str]:
    seasons = sorted(set(dataset.table("matches")["season"]), reverse=True)
    return [LATEST, EVERY, *seasons] if len(seasons) > 1 else [LATEST]


def pool(
    dataset: Dataset, competitions: tuple[str, ...] = (), period: str = LATEST, asked: tuple[str, ...] = ()
) -> Pool:
    """The latest season is each competition's own. Action values are there only if they are `asked` for."""
    seasons = _seasons(dataset, competitions, period)
    positions.groups(dataset, seasons)
    players, real_minutes, least = _pool(dataset, seasons, asked)
    known = _metrics(dataset, asked, real_minutes)
    measures = {
        key: measure
        for key, measure in _measures(known).items()
        if players[key].notna().any() and (key not in ("xg_assisted", "provider_xg") or players[key].sum() > 0)
    }
    players["age"] = ages.by_player(dataset).reindex(players.index)
    return Pool(dataset, xg.scored(dataset), seasons, measures, players, real_minutes, least, asked)


def _seasons(dataset: Dataset, competitions: tuple[str, ...], period: str) -> pd.DataFrame:
    matches = dataset.table("matches").sort_values(["date", "season"], na_position="first")
    matches = matches[matches["competition"].isin(competitions)] if competitions else matches
    if period == LATEST:
        matches = matches.drop_duplicates("competition", keep="last")
    elif period != EVERY:
        matches = matches[matches["season"] == period]
    return matches[_SEASON].drop_duplicates().sort_values(_SEASON)


def _measures(known: dict[str, Metric]) -> dict[str, Measure]:
    """Left unchosen: past finishing, for which the forecast stands, and what has a form adjusted or without shots."""
    meaning = "Goals above xG to expect from their next 100 shots, going by every season in the data."
    measures = {FORECAST: Measure(FORECAST, "Finishing forecast", meaning, True)}
    for key, metric in known.items():
        unit = "per 90" if metric.exposure == ASSIST_MINUTES else metric.unit(True) if metric.exposure else "in all"
        spare = metric.exact is not None or f"{key}_adjusted" in known or key in ("goals", "provider_xg", "wpa")
        spare = spare or f"{key}_without_shots" in known
        style = "%+.1f" if metric.exact else "%.0f" if not metric.exposure and key in (SHOTS, "goals") else "%.2f"
        style = "%.3f" if key == "wpa" else style
        counts = bool(metric.actions) or metric.value in _OF_SHOTS
        measures[key] = Measure(key, f"{metric.label} {unit}".strip(), metric.meaning, not spare, style, counts)
    values = [key for key, metric in known.items() if metric.resampled]  # asked for, so not left far to the right
    return {key: measures[key] for key in (*_FIRST, *values, *measures)}


def _metrics(dataset: Dataset, asked: tuple[str, ...], real_minutes: bool) -> dict[str, Metric]:
    """Without minutes, what would be per 90 is a total."""
    known = {metric.key: metric for metric in _OWN} | metrics.in_use(dataset, asked)
    untimed = () if real_minutes else (MINUTES, ASSIST_MINUTES)
    return {key: replace(it, exposure="", per=1) if it.exposure in untimed else it for key, it in known.items()}


@stored(version=2)
def _pool(dataset: Dataset, seasons: pd.DataFrame, asked: tuple[str, ...]) -> tuple[pd.DataFrame, bool, int]:
    rows = player_records.records(dataset, asked).read().merge(seasons)
    if rows.empty:
        raise NeedsData("No player is named in that competition and period. Add files that name them, or widen it.")
    real_minutes = bool(rows.loc[rows[MINUTES].notna(), SHOTS].sum() > rows[SHOTS].sum() / 2)
    known, by_player = _metrics(dataset, asked, real_minutes), rows.groupby("player_id")
    players = pd.DataFrame({MINUTES: by_player["played"].sum(min_count=1).round(), "all_shots": by_player[SHOTS].sum()})
    players = players.join([names.shooters(dataset, rows)[["team", "label"]], leaderboard.positions(dataset, rows)])
    players["name"] = names.of_players(dataset, players.index.to_series())
    players["label"] = players["label"].fillna(players["name"] + " (" + players.index + ")")
    players["league"] = by_player["competition"].unique().map(", ".join)
    players["sample"] = players[MINUTES if real_minutes else "all_shots"]
    most = players["sample"].max()
    least = max(kpis.usual_minimum(players, "player") if real_minutes else min(LEAST_SHOTS, int(most // 2)), 1)

    estimates = {key: _estimate(rows, metric) for key, metric in known.items()}
    expected = forecast.forecast(dataset).players.set_index("player_id")
    estimates[FORECAST] = expected[["per_100", "low", "high"]].rename(columns={"per_100": "value"})
    estimates = {key: table.reindex(players.index) for key, table in estimates.items()}
    values = pd.DataFrame({key: table["value"] for key, table in estimates.items()})
    regular, line = players["sample"] >= least, players["position"].fillna("")
    players["group"] = peers.finest(positions.groups(dataset, seasons).reindex(players.index), line, regular)
    noise = pd.DataFrame({key: rates.variance_of(table["low"], table["high"]) for key, table in estimates.items()})
    believed = rates.shrunk(
        values, rates.as_if_usual(noise, players["sample"], players["group"], regular), players["group"], regular
    )
    believed = believed.fillna(values).assign(**{FORECAST: values[FORECAST]})  # which is shrunk already
    ranks = peers.percentiles(believed, line, regular, players["group"])
    limits = pd.DataFrame({f"{key}:{end}": table[end] for key, table in estimates.items() for end in ("low", "high")})
    players = pd.concat([players, values, limits, ranks.add_suffix(":percentile")], axis=1)
    return players.rename_axis("player_id"), real_minutes, least


def _estimate(rows: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """A rate is of the matches in which both its parts are known. One with a tiny denominator is left blank."""
    value, who = rows[metric.value], rows["player_id"]
    if not metric.exposure:
        return value.groupby(who).sum(skipna=False).to_frame("value").reindex(columns=["value", "low", "high"])
    exposure = rows[metric.exposure].where(value.notna())
    least = {MINUTES: 0, ASSIST_MINUTES: 0, SHOTS: LEAST_SHOTS}.get(metric.exposure, LEAST_EXPECTED)
    estimates = metric.rates(value, exposure, who)
    return estimates[exposure.groupby(who).sum().reindex(estimates.index) >= least]
