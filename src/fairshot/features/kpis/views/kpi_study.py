"""Does normalising help?"""

import pandas as pd

from fairshot.features.kpis.analysis.kpi_study import KpiStudy
from fairshot.features.kpis.views.kpis import scope
from fairshot.methods.kpi.study import NORMALISED, RAW, ROWS_TO_TELL, SHUFFLES, TEAMS_TO_TELL, Study
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.view import BAR, Block, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed

_REGRESSION = [
    Column("kpi", "KPI"),
    Column("form", "Form"),
    Column("coefficient", "Coefficient", "%+.3f"),
    Column("se", "Standard error", "%.3f"),
    Column("p", "p", "%.2g"),
    Column("standardised", "Standardised", "%+.2f", "The change in the outcome for one standard deviation more."),
    Column(
        "shuffled", "With counts shuffled", "%+.3f", "The mean coefficient when counts are dealt to the wrong rows."
    ),
    Column("same_signs", f"Same signs in {SHUFFLES}", "%d", "The shuffles that gave this KPI's two signs again."),
]
_SIMPSON = [
    Column("kpi", "KPI"),
    Column("form", "Form"),
    Column("fitted", "Fitted"),
    Column("pooled", "Over all rows", "%+.3f"),
    Column("within", "Within teams", "%+.3f", "Comparing each team only with itself."),
    Column("sign", "Sign"),
]
_BOOSTING = [
    Column("inputs", "Inputs"),
    Column("r2", "Held-out R²", "%.3f", bar=BAR),
    Column("sd", "Spread", "%.3f", "The standard deviation over the folds."),
    Column("over_raw", "Gain on raw", "%+.3f"),
    Column("over_raw_sd", "Its spread", "%.3f"),
]


def does_it_help(done: KpiStudy) -> View:
    results = done.results
    shuffled = results.placebo.rename(columns={"raw": RAW, "normalised": NORMALISED}).melt(
        ["kpi", "same_signs"], var_name="form", value_name="shuffled"
    )
    caption = f"Least squares of {done.outcome} on each KPI's two forms together."
    blocks: list[Block | tuple[Block, ...]] = [
        Table(
            "Regressions, with their placebo",
            results.regressions.merge(shuffled),
            _REGRESSION,
            caption,
            brief=("kpi", "form", "coefficient", "same_signs"),
        )
    ]
    if len(results.boosting):
        scores = results.boosting.set_index("inputs")
        both = results.importance[results.importance["inputs"] == "Both"].set_index("variable")["share"]
        blocks.insert(
            0,
            (
                Chart(
                    "How well gradient boosting predicts",
                    bars(scores["r2"], "Held-out R²", scores["sd"]),
                    "Folds keep a team together. Whiskers are the spread over folds.",
                ),
                Chart(
                    "Which inputs it relies on",
                    bars(both.sort_values(ascending=False), "Share of the gain", tick_format=".0%"),
                ),
            ),
        )
        importance = [
            Column("inputs", "Inputs"),
            Column("variable", "Variable"),
            Column("share", "Share of the gain", "%.2f", bar=BAR),
        ]
        blocks += [
            Table("Gradient boosting", results.boosting, _BOOSTING),
            Table("Variable importance", results.importance, importance),
        ]
    if len(results.simpson):
        sign = (results.simpson["flips"].astype(int) + results.simpson["surely"]).map(
            {0: "Same", 1: "Flips, within noise", 2: "Flips"}
        )
        blocks.append(Table("Between teams and within them", results.simpson.assign(sign=sign), _SIMPSON))
    return View(
        done.counted.dataset,
        *answer(done),
        notes(done),
        blocks,
        f"After Phatak et al., on {count(results.rows, 'row')} of {count(results.teams, 'team')}, "
        f"{'per 90 minutes' if done.per_90 else 'as totals'}. Normalised means per opportunity.",
        scope(done.counted, done.shown),
    )


def answer(done: KpiStudy) -> tuple[str, str]:
    results = done.results
    if results.boosting.empty:
        more = (
            " " + analyst_only("Set Rows to Matches, to count each match as a row.")
            if done.counted.settings.level == "team" and not done.counted.settings.columns
            else ""
        )
        return (
            "There is too little data to tell whether allowing for possession makes these KPIs a better guide to "
            f"{done.outcome}.",
            f"It takes {ROWS_TO_TELL} rows of figures from {TEAMS_TO_TELL} teams, and the data has {results.rows:,} "
            f"from {results.teams:,}. What follows is rough.{more}",
        )
    scores = results.boosting.set_index("inputs")
    both, plus = scores.loc["Both"], scores.loc["Raw plus possession"]
    if (best := scores["r2"].max()) < 0.05:
        return (
            f"Adjusted for possession or not, these KPIs say almost nothing about {done.outcome}.",
            f"The best held-out R² is {best:.2f}.",
        )
    verdict = "helps" if both["over_raw"] > both["over_raw_sd"] else "does not clearly help"
    same = (
        " So the gain comes from possession itself, which the raw and adjusted counts together reveal."
        if verdict == "helps" and plus["r2"] > both["r2"] - both["over_raw_sd"]
        else ""
    )
    return (
        (
            f"Adding possession-adjusted KPIs {verdict} to predict {done.outcome}: the share explained (R²) goes "
            f"from {scores['r2']['Raw']:.2f} to {both['r2']:.2f}."
        ),
        f"Adding possession itself gives {plus['r2']:.2f}, "
        f"and possession alone {scores['r2']['Possession alone']:.2f}.{same}",
    )


def notes(done: KpiStudy) -> list[str]:
    results = done.results
    said = [_placebo(results)]
    if len(results.simpson) and len(flipped := results.simpson[results.simpson["surely"]]):
        terms = list(dict.fromkeys(flipped["kpi"] + " (" + flipped["form"] + ")"))
        said.append(
            f"Simpson's paradox: the sign of {listed(terms)} flips when each team is compared only with itself."
        )
    if done.per_90:
        outcome = "so is the outcome" if done.outcome_per_90 else "the outcome is taken to be a rate already"
        said.append(f"The paper uses totals. Here the KPIs are per 90 minutes, and {outcome}.")
    if done.left_out:
        said.append(f"Left out for a missing number, or for possession of 0 or 100%: {count(done.left_out, 'row')}.")
    return said


def _placebo(results: Study) -> str:
    same: pd.Series = results.placebo.set_index("kpi")["same_signs"]
    tally = listed([f"{times} of {SHUFFLES} times for {name}" for name, times in same.items()])
    lesson = (
        "Whether a coefficient is plus or minus here reflects possession, not cause and effect."
        if (same > SHUFFLES / 2).all()
        else "Plus or minus, the coefficients do not show cause and effect."
    )
    return f"{lesson} With the counts shuffled among the rows, the same signs came back {tally}."
