"""Match forecasts on three Understat leagues from 2016/17, against Pinnacle's closing odds and penaltyblog.

penaltyblog (the `peers` extra) fits Dixon-Coles to the three years before every fifth match day, and its time is scaled
to all of them. It has no forecast for a club that it has not seen, so those matches are left out of its comparison.
"""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

import fairshot
from benchmarks import real_data
from benchmarks.measured import Measured
from fairshot.datasets.dataset import Dataset
from fairshot.features.season.analysis.ratings import ratings
from fairshot.methods.ratings import league, tracking
from fairshot.methods.values.win_probability import RESULTS, ranked_probability_score

FILES = [*real_data.FOLDER.glob("understat/shots_*"), real_data.FOLDER / "understat" / "bundesliga-ligue-1.zip"]
FILES += [real_data.FOLDER / "results-and-odds.zip"]
_FROM, _EVERY, _WINDOW = "2016-07-01", 5, pd.Timedelta(days=3 * 365)


def dixon_coles(matches: pd.DataFrame, today: pd.DataFrame) -> pd.Series:
    """The ranked probability score of each of one day's matches."""
    from penaltyblog import models

    day = today["date"].iloc[0]
    past = matches[
        (matches["competition"] == today["competition"].iloc[0]) & matches["date"].between(day - _WINDOW, day, "left")
    ]
    columns = (np.array(past[it].tolist()) for it in ("home_goals", "away_goals", "home", "away"))
    model = models.DixonColesGoalModel(*columns, models.dixon_coles_weights(past["date"]))
    model.fit()
    today = today[today[["home", "away"]].isin(set(model.teams)).all(axis=1)]
    said = pd.DataFrame(
        [model.predict(it.home, it.away).home_draw_away for it in today.itertuples()], today.index, RESULTS
    )
    return ranked_probability_score(said, today["home_goals"] - today["away_goals"])


def covered(dataset: Dataset) -> pd.Series:
    """For each team of each finished season, whether its points fell inside the 80% interval from half-way."""
    inside = []
    for _, own in ratings(dataset).matches.groupby("competition"):
        own = own[own.columns[: own.columns.get_loc("home_mean")]]
        for _, season in own.groupby("season"):
            teams = sorted(set(season["home_id"]))
            if len(season) == len(teams) * (len(teams) - 1):
                known = season[: len(season) // 2]
                table = league.table(known, teams, {})
                ends = league.simulate(
                    tracking.track(own.loc[: known.index[-1]], {}).now, table, league.unlisted(known, teams)
                )
                low, high = np.quantile(ends.points, [0.1, 0.9], axis=0, method="nearest")
                inside.append(league.table(season, teams, {})["points"][table.index].between(low, high))
    return pd.concat(inside)


def measure() -> Iterator[Measured]:
    with real_data.dataset_of(FILES) as dataset:
        yield from on(dataset)


def on(dataset: Dataset) -> Iterator[Measured]:
    last, start = dataset.table("matches").groupby("competition")["date"].max(), time.process_time()
    matches = fairshot.outlook(dataset, backtest=True)
    ours_s, matches["date"] = time.process_time() - start, pd.to_datetime(matches["date"])
    tested = matches[(matches["date"] > _FROM) & (matches["date"] <= matches["competition"].map(last))]
    gaps = (tested["rps"] - tested["odds_rps"]).groupby(tested["competition"]).mean()
    detail = ", ".join(f"{name} {gap:.4f}" for name, gap in gaps.items())
    yield Measured("Forecasts' score behind the odds", "0.0033", gaps.mean() / 0.0033, at_most=1, detail=detail)
    days, start = [own for _, own in tested.groupby(["competition", "date"])], time.process_time()
    theirs = pd.concat(dixon_coles(matches, today) for today in days[::_EVERY]).astype(float)
    theirs_s, ours = _EVERY * (time.process_time() - start), tested["rps"][theirs.index]
    detail = f"{ours.mean():.4f} against {theirs.mean():.4f}, on {len(ours):,} matches"
    yield Measured("Their score", "penaltyblog", ours.mean() / theirs.mean(), at_most=1, detail=detail)
    detail = f"{ours_s:.1f} against {theirs_s:.0f} CPU s"
    yield Measured("The backtest, times as fast", "penaltyblog", theirs_s / ours_s, at_least=10, detail=detail)
    inside = covered(dataset)
    yield Measured(
        "Final points inside the interval", "all", inside.mean(), 0.75, 0.85, f"{len(inside)} teams' seasons"
    )
