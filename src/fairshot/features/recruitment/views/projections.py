"""How far can the projections be trusted, and what do they take leagues and age to do?"""

import pandas as pd

from fairshot.features.recruitment.analysis import projections as analysis
from fairshot.features.recruitment.analysis.search import Market
from fairshot.features.recruitment.views.search import METHOD, scope
from fairshot.methods.projection import model
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.charts.theme import Axis
from fairshot.presentation.view import PERCENT, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed, lower

_LEAST_TESTED, _LEAST_AGED = 30, 100
_SCORES = [
    Column("what", "Seasons"),
    Column("seasons", "Regulars", "%,d"),
    Column("error", "Error", "%.2f", "Squared error, as a share of that of last season's raw rate. Under 1 is better."),
    Column("covered", "Inside the likely range", "%.0f%%", "It should be 80%.", bar=PERCENT),
]


def projections(market: Market, key: str) -> View:
    dataset, pool, label = market.dataset, market.pool, lower(market.pool.labels[key])
    fitted, steps = analysis.models(dataset)[key], analysis.backtest(dataset, key)
    to = pool.leagues.index(market.to.league)
    levels = model.league_levels(fitted, to).assign(label=pool.leagues).drop(to)
    levels = levels[levels["label"].isin(pool.seasons.loc[pool.totals[key].notna(), "competition"])]
    charts: list[Chart] = []
    if len(known := levels.dropna().sort_values("value")):
        figure = ranges(
            known, f"Output kept on moving to {market.to.league}", "Estimate", "Likely range (95%)", 1, ".0%"
        )
        charts.append(
            Chart("League levels", figure, "From players who changed league, against their records before the move.")
        )
    if fitted.steps >= model.LEAST_STEPS and fitted.now["age"].count() >= _LEAST_AGED:
        curve = model.age_curve(fitted)
        layers = [
            marks.rule(y=1),
            marks.band(curve.index, curve["low"], curve["high"], "95% band"),
            marks.line(curve.index, curve["value"], Style(theme.BLUE, "Estimate")),
        ]
        said = (
            f"Next season's rate, against a {model.USUAL_AGE}-year-old's with the same record. Only those who "
            "kept playing show it."
        )
        charts.append(
            Chart("Age", theme.figure(layers, 300, Axis("Age", whole_numbers=True), Axis("Next season", ".0%")), said)
        )
    notes = [f"Age is not allowed for: that needs {_LEAST_AGED} players with ages, over two seasons."] * (
        not charts or charts[-1].title != "Age"
    )
    if len(apart := list(levels.loc[levels["value"].isna(), "label"])):
        notes.append(
            f"Cannot be compared with {market.to.league}, since fewer than {model.LEAST_MOVERS} players in "
            f"the data moved between them or by way of others: {listed(apart, 8)}."
        )
    notes += [
        _own(it)
        for it in analysis.judgements(dataset)
        if it.metric in (key, analysis.EVERY_METRIC) and it.to in ("", market.to.league)
    ]
    if len(steps) < _LEAST_TESTED:
        headline, detail, tables = (
            f"There are not enough seasons yet to test the projections of {label}.",
            f"That needs {_LEAST_TESTED} regulars with two seasons in a row.",
            [],
        )
    else:
        whole = analysis.scored(steps)
        parts = {"All": steps, "Changed league": steps[steps["moved"]]} | {
            f"Beginning in {year}": own for year, own in steps.groupby("year")
        }
        rows = pd.DataFrame([{"what": what} | analysis.scored(own) for what, own in parts.items() if len(own)])
        headline = (
            f"On past seasons, projections of {label} had {abs(1 - whole['error']):.0%} "
            f"{'less' if whole['error'] <= 1 else 'more'} error than assuming that a player repeats last season."
        )
        detail = (
            f"Over {count(len(steps), 'season')} of regulars, {whole['covered']:.0f}% fell inside the likely "
            "range, where 80% should. Error is squared error."
        )
        tables = [
            Table(
                "Backtest",
                rows,
                _SCORES,
                (
                    "Each season is projected from earlier ones alone, without the analyst's own levels and "
                    "without knowing the team."
                ),
            )
        ]
    return View(dataset, headline, detail, notes, [*[tuple(charts)] * bool(charts), *tables], METHOD, scope(market))


def _own(it: analysis.Judgement) -> str:
    if it.league:
        return f"The analyst's own level is used: a player from {it.league} keeps {it.values[0]:.0%}."
    return f"The analyst's own effect of age is used: {it.values[0]:.0%} at 20, and {it.values[1]:.0%} at 32."
