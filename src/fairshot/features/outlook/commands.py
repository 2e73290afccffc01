"""Where each league is heading, or each past match's forecast."""

from typing import Annotated

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis import outlook as analysis
from fairshot.features.outlook.analysis import record
from fairshot.features.outlook.views.outlook import assumed
from fairshot.methods.ratings.scores import RESULTS
from fairshot.presentation.commands import AsOf, Only, Option, among, command, note

_COLUMNS = [
    "team",
    "played",
    "points",
    "final_points",
    "title",
    "top_4",
    "relegated",
    "low",
    "high",
    "europe",
    "promoted",
]
_OF_MATCHES = ["date", "home", "away", *RESULTS, "competition", "season", "home_goals", "away_goals", "rps", "odds_rps"]


@command
def outlook(
    dataset: Dataset,
    *,
    as_of: AsOf = None,
    competition: Only = (),
    backtest: Annotated[bool, Option("a row for each match, forecast from earlier days alone")] = False,
) -> pd.DataFrame:
    """A row for each team of each competition's latest season.

    `low` and `high` hold its final points 80% of the time.
    """
    seasons = analysis.seasons(dataset)
    wanted = among("competition", competition, seasons) or tuple(seasons)
    if backtest:
        rows = record.backtest(dataset).query("competition in @wanted").sort_values("date", kind="stable")
        return rows.assign(date=rows["date"].dt.strftime("%Y-%m-%d"))[_OF_MATCHES].astype(
            {"home_goals": int, "away_goals": int}
        )
    parts, doubts = [], []
    for name in wanted:
        if doubt := analysis.league_of(dataset, name, seasons[name][0]).doubt:
            doubts.append(doubt)
            continue
        ahead = analysis.outlook(dataset, name, seasons[name][0])
        note(*(f"{name}: {it}" for it in assumed(ahead)))
        teams = ahead.teams.assign(top_4=pd.Series(ahead.chance(1, 4).mean(axis=0), ahead.league.table.index))
        parts.append(teams.reindex(columns=_COLUMNS).assign(competition=name, season=ahead.league.season))
    if not parts:
        raise NeedsData(" ".join(doubts))
    note(*doubts)
    return pd.concat(parts)
