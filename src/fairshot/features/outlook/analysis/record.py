"""How forecasts have done: those that were frozen, and those that would have been made before each day."""

import time

import pandas as pd
from msgspec.structs import asdict

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis.outlook import RESULTS_FILE, Outlook
from fairshot.features.season.analysis.ratings import ratings
from fairshot.methods.ratings.scores import RESULTS
from fairshot.methods.values.win_probability import RESULTS as SEEN_FROM_HOME
from fairshot.methods.values.win_probability import ranked_probability_score
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import Forecast, Forecasts

_PAIRING = [*fixtures.SEASON, "home_id", "away_id"]
_SHARPEST = "Pinnacle"


def backtest(dataset: Dataset) -> pd.DataFrame:
    """Each dated result with its forecast from earlier days, that one's `rps`, and the odds' `odds_rps`."""
    rows, called = ratings(dataset).matches.dropna(subset=["date", *RESULTS]), fixtures.listed_names(dataset)
    if rows.empty:
        raise NeedsData(f"A backtest needs matches with their dates and goals. Add some, or {RESULTS_FILE}.")
    rows = rows.assign(home=rows["home_id"].map(called), away=rows["away_id"].map(called))
    odds = _odds(dataset).reindex(rows["match_id"]).set_axis(rows.index)
    return rows.assign(rps=_rps(rows, rows), odds_rps=_rps(odds, rows), bookmaker=odds["bookmaker"])


def freeze(ahead: Outlook) -> None:
    """Every coming match. A later freeze of the same match takes its place."""
    own, dataset = ahead.league, ahead.league.dataset
    dataset.require_today("Freezing forecasts")
    if pd.isna(
        last := ratings(dataset).matches.query("competition == @own.competition").dropna(subset="goals")["date"].max()
    ):
        raise NeedsData(f"A frozen forecast is matched to its result by date. Add dates, or {RESULTS_FILE}.")
    rows = ahead.coming.drop_duplicates(["home_id", "away_id"])
    new = [
        Forecast(
            own.competition,
            own.season,
            it.home_id,
            it.away_id,
            last.date(),
            time.time(),
            (it.p_home, it.p_draw, it.p_away),
        )
        for it in rows.itertuples()
    ]
    scored, again = set(frozen(dataset)["place"]), {(it.competition, it.season, it.home_id, it.away_id) for it in new}

    def with_new(now: Forecasts) -> Forecasts:
        kept = (
            it
            for at, it in enumerate(now.matches)
            if at in scored or (it.competition, it.season, it.home_id, it.away_id) not in again
        )
        return Forecasts((*kept, *new))

    if not dataset.saved(Forecasts):
        dataset.save(Forecasts(), replace=False)
    saved.amend(dataset.workspace, dataset.id, Forecasts(), with_new)


def kept(dataset: Dataset) -> pd.DataFrame:
    """Every frozen forecast, with its `place` among them."""
    rows = [
        asdict(it) | dict(zip(RESULTS, it.chances, strict=True))
        for all in dataset.saved(Forecasts)
        for it in all.matches
    ]
    table = pd.DataFrame(rows, columns=[*_PAIRING, "after", "made_at", *RESULTS]).astype(dict.fromkeys(_PAIRING, "str"))
    ids = {side: table[side].map(lambda it: fixtures.now_called(dataset, it)).astype("str") for side in _PAIRING[2:]}
    return table.assign(**ids, after=pd.to_datetime(table["after"]), place=table.index)


def frozen(dataset: Dataset) -> pd.DataFrame:
    """As `backtest`, of the frozen forecasts whose result has come."""
    rows = kept(dataset).merge(backtest(dataset).drop(columns=RESULTS), on=_PAIRING)
    rows = rows[rows["date"].dt.normalize() >= rows["after"]].sort_values(["date", "made_at"], kind="stable")
    rows = rows.drop_duplicates("place").drop_duplicates("match_id", keep="last")
    return rows.assign(rps=_rps(rows, rows))


def guessing(matches: pd.DataFrame) -> float:
    """The mean error of giving every result of these matches a third."""
    return float(_rps(pd.DataFrame(1 / 3, matches.index, RESULTS), matches).mean())


def _rps(chances: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    seen = chances[RESULTS].astype(float).set_axis(SEEN_FROM_HOME, axis=1)
    return ranked_probability_score(seen, matches["home_goals"] - matches["away_goals"])


def _odds(dataset: Dataset) -> pd.DataFrame:
    """By match, as chances: closing odds before others, and Pinnacle's before the rest."""
    odds = dataset.table("odds").query("bookmaker != 'Best'")
    odds = odds.assign(sharp=odds["bookmaker"] == _SHARPEST).sort_values(
        ["closing", "sharp", "bookmaker"], ascending=[False, False, True]
    )
    odds = odds.drop_duplicates("match_id").set_index("match_id")
    implied = 1 / odds[["home", "draw", "away"]].set_axis(RESULTS, axis=1)
    kind = odds["closing"].map({True: " closing odds", False: " odds"}).astype("str")
    return implied.div(implied.sum(axis=1), axis=0).assign(bookmaker=odds["bookmaker"] + kind)
