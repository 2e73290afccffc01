"""How good have the forecasts been?"""

import numpy as np
import pandas as pd

from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis import record as analysis
from fairshot.features.outlook.analysis.outlook import League
from fairshot.features.outlook.views.outlook import RATINGS, RESULTS, in_per_cent
from fairshot.methods.ratings import scores
from fairshot.presentation.view import PERCENT, TEAM, Block, Column, Table, View
from fairshot.presentation.wording import count, listed

_BANDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 1]
_SCORE = "Lower is better, and 0 is perfect."
_SCORES = [
    Column("matches", "Matches", "%,d"),
    Column("rps", "Our error", "%.4f", _SCORE),
    Column("with_odds", "With odds", "%,d"),
    Column("odds_rps", "The bookmaker's error", "%.4f"),
    Column("gap", "Gap", "%+.4f", "Ours minus the bookmaker's, on the same matches."),
    Column("reach", "Give or take", "%.4f", "The gap's likely range (95%)."),
]


def record(league: League) -> View:
    dataset = league.dataset
    past = analysis.backtest(dataset).query("competition == @league.competition")
    if past.empty:
        raise NeedsData(f"No result of {league.competition} has a date. Add files that give them.")
    frozen = analysis.frozen(dataset).query("competition == @league.competition")
    groups = {"Frozen beforehand": frozen, "All seasons": past} | dict(list(past.groupby("season", sort=False))[::-1])
    rows = pd.DataFrame({name: _scored(own) for name, own in groups.items() if len(own)}).T
    every, detail = rows.loc["All seasons"], "Each match was forecast from earlier matches only."
    if pd.notna(every["reach"]):
        detail = (
            f"Against the odds of {listed(list(past['bookmaker'].value_counts().index), 2)}, on "
            f"{every['with_odds']:,.0f} "
            "of them, that is "
            f"{abs(every['gap']):.4f} {'worse' if every['gap'] > 0 else 'better'}, give or take "
            f"{every['reach']:.4f}. {detail}"
        )
    columns = [Column("what", "Forecasts"), *_SCORES[: 6 if every["with_odds"] else 2]]
    blocks: list[Block] = [Table("Scores", rows.reset_index(names="what"), columns), _calibration(past)]
    if len(frozen):
        shown = in_per_cent(frozen[::-1]).assign(
            result=[f"{a:.0f}–{b:.0f}" for a, b in frozen[["home_goals", "away_goals"]][::-1].to_numpy()]
        )
        words = [
            Column("day", "Date"),
            Column("home", "Home", link=TEAM.by("home_id")),
            Column("away", "Away", link=TEAM.by("away_id")),
            Column("result", "Result"),
        ]
        blocks.append(Table("Frozen forecasts", shown, [*words, *RESULTS]))
    return View(
        dataset,
        (
            f"Over {count(len(past), 'past match', 'past matches')}, our win, draw or loss forecasts had an error of "
            f"{every['rps']:.3f}: 0 is perfect, and calling every result one in three gets "
            f"{analysis.guessing(past):.3f}."
        ),
        detail,
        blocks=blocks,
        method=f"{RATINGS} The error is the ranked probability score. The odds' margin is taken out in proportion.",
        scope=[f"Covers {league.competition}, every season."],
    )


def _scored(matches: pd.DataFrame) -> dict[str, float]:
    gap = (matches["rps"] - matches["odds_rps"]).dropna()
    means = matches[["rps", "odds_rps"]].mean().to_dict()
    return {"matches": len(matches), "with_odds": len(gap), "gap": gap.mean(), "reach": 1.96 * gap.sem(), **means}


def _calibration(matches: pd.DataFrame) -> Table:
    margin = np.sign(matches["home_goals"] - matches["away_goals"]).to_numpy()
    each = pd.DataFrame(
        {"said": matches[scores.RESULTS].to_numpy().ravel(), "came": (margin[:, None] == [1, 0, -1]).ravel()}
    )
    bands = each.groupby(pd.cut(each["said"], _BANDS))
    columns = [
        Column("said", "Chance that we gave", "%.0f%%", bar=PERCENT),
        Column("came", "How often it happened", "%.0f%%", bar=PERCENT),
        Column("times", "Forecasts", "%,d"),
    ]
    return Table(
        "Did the chances come true?", (100 * bands.mean()).assign(times=bands.size()).reset_index(drop=True), columns
    )
