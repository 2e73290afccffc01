"""What each player will do next season in a given league and team, and how such projections have fared."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.features.recruitment.analysis.pool import Pool, pool
from fairshot.methods.projection import model
from fairshot.methods.projection.metrics import of_key
from fairshot.methods.projection.model import REGULAR_90S, Model, Overrides
from fairshot.stats.folds import digest
from fairshot.workspace.records.saved import Judgement

EVERY_METRIC = "*"
_USUAL_CORRELATION = 0.3  # between two metrics' errors, until there are steps to tell


@dataclass(frozen=True)
class Destination:
    league: str
    team: str | None = None  # by name; None for any


@dataclass(frozen=True)
class Projections:
    """Per 90, with a row for each player of the pool and a column for each metric."""

    projected: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame
    sd: pd.DataFrame  # of the square root
    last: pd.DataFrame  # the latest season's own rate


def models(dataset: Dataset) -> dict[str, Model]:
    pool(dataset)
    return _models(dataset)


@stored()
def projections(dataset: Dataset, to: Destination) -> Projections:
    players, own = pool(dataset), judgements(dataset)
    league, team = players.leagues.index(to.league), players.team_number(to.league, to.team)
    tables = {
        key: model.project(fitted, league, team, _overrides(players, own, key, to.league))
        for key, fitted in models(dataset).items()
    }
    current = players.players["left_out"].isna()

    def wide(column: str) -> pd.DataFrame:
        table = pd.DataFrame({key: it[column] for key, it in tables.items()}).reindex(range(len(current)))
        return table.set_axis(current.index).where(current, axis=0)

    latest = players.seasons["year"] == players.seasons["player_id"].map(players.players["year"])
    totals, minutes = (
        it[latest].groupby(players.seasons["player_id"]).sum(min_count=1) for it in (players.totals, players.minutes)
    )
    last = (90 * totals / minutes).reindex(current.index)
    return Projections(
        **{name: wide(name).where(last.notna()) for name in ("projected", "low", "high", "sd")}, last=last
    )


@tracked
def judgements(dataset: Dataset) -> list[Judgement]:
    return dataset.saved(Judgement)


def judge(dataset: Dataset, key: str, to: str, league: str | None, values: tuple[float, ...]) -> None:
    """The analyst's own level for a league, or with no league their own effect of age. No values takes it back."""
    own = Judgement(digest(repr((key, to if league else "", league))), key, to if league else "", league or "", values)
    dataset.save(own) if values else dataset.delete(own)


@stored()
def correlations(dataset: Dataset) -> pd.DataFrame:
    """Between the errors of different metrics' projections for one player."""
    errors = pd.DataFrame({key: it.errors["z"] for key, it in models(dataset).items()})
    known = errors.corr(min_periods=model.LEAST_STEPS).fillna(_USUAL_CORRELATION)
    return known.mask(np.eye(len(known), dtype=bool), 1.0)


@stored(version=2, job="Testing the projections on past seasons")
def backtest(dataset: Dataset, key: str) -> pd.DataFrame:
    """Each regular's season, projected from the seasons before it alone, if they were a regular in the last of those
    too.

    Columns: `year`, whether they `moved` league, `actual`, `last`, `projected`, `low` and `high`.
    """
    players, parts = pool(dataset), []
    rows = players.seasons.assign(total=players.totals[key], nineties=players.minutes[key] / 90)
    rows = rows[(rows["nineties"] >= REGULAR_90S) & ((rows["line"] == "Goalkeeper") == of_key(key).keepers)]
    rows = rows.assign(actual=rows["total"] / rows["nineties"])
    earlier = rows.sort_values("nineties").drop_duplicates(["player", "year"], keep="last")
    earlier = earlier[["player"]].assign(
        year=earlier["year"] + 1, last=earlier["actual"], came_from=earlier["competition"]
    )
    for year, own in rows.merge(earlier).groupby("year"):
        if (fitted := _fit(players, key, year - 1)) is None:
            continue
        for league, there in own.groupby("competition"):
            parts.append(there.join(model.project(fitted, players.leagues.index(league)), on="player"))
    columns = ["year", "actual", "last", "projected", "low", "high"]
    table = (
        pd.concat(parts, ignore_index=True)
        if parts
        else rows[:0].reindex(columns=[*columns, "competition", "came_from"])
    )
    return table[columns].assign(moved=table["competition"] != table["came_from"]).dropna()


def scored(steps: pd.DataFrame) -> dict[str, float]:
    """Of rows of a `backtest`."""
    error, raw = (((steps[name] - steps["actual"]) ** 2).sum() for name in ("projected", "last"))
    covered = steps["actual"].between(steps["low"], steps["high"]).mean()
    return {"seasons": len(steps), "error": error / raw if raw else np.nan, "covered": 100 * covered}


@stored(version=3, job="Learning how players change")
def _models(dataset: Dataset) -> dict[str, Model]:
    players, fitted = pool(dataset), {}
    for done, key in enumerate(players.totals):
        dataset.progress(done / players.totals.shape[1])
        fitted[key] = _fit(players, key)
    return {key: it for key, it in fitted.items() if it}


def _fit(players: Pool, key: str, until: int | None = None) -> Model | None:
    metric, seasons = of_key(key), players.of(key, until)
    helper = players.of(metric.helper, until) if metric.helper in players.totals else None
    return model.fit(seasons, helper, metric.whole) if seasons else None


def _overrides(players: Pool, own: list[Judgement], key: str, to: str) -> Overrides:
    """One for this metric goes before one for all. That for all leaves alone a metric of which fewer is better."""
    fitting = [
        it for wanted in (EVERY_METRIC,) * (of_key(key).better > 0) + (key,) for it in own if it.metric == wanted
    ]
    keeps = {
        players.leagues.index(it.league): it.values[0] for it in fitting if it.to == to and it.league in players.leagues
    }
    return Overrides(keeps, next(((it.values[0], it.values[1]) for it in reversed(fitting) if not it.league), None))
