"""Is xG right for every kind of shot and shooter?"""

import numpy as np
import pandas as pd

from fairshot.features.model_lab.analysis.calibration import BEFORE, DIMENSIONS, FinisherBias, Recalibrated, Subgroups
from fairshot.features.xg.views import xg_model
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.lines import MOST_LINES, lines
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.charts.theme import Spec
from fairshot.presentation.view import Bar, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed
from fairshot.stats import scores
from fairshot.stats.recalibration import METHODS

_NAMES = {BEFORE: "As fitted"} | {str(method): name for method, name in METHODS.items()}
_COLUMNS = [
    Column("label", "Subgroup"),
    Column("rows", "Shots", "%,d"),
    Column("observed", "Goals", "%,d"),
    Column("expected", "xG", "%.1f"),
    Column("ratio", "Goals ÷ xG", "%.2f", bar=Bar(1, ends=("low", "high"))),
    Column("low", "Likely low", "%.2f", "The lower end of the ratio's 95% interval."),
    Column("high", "Likely high", "%.2f", "The upper end of the ratio's 95% interval."),
]
_GOALS_PER_BIN = 15


def subgroups(groups: Subgroups, dimension: str) -> View:
    shots = groups.bench.shots
    table = groups.misfit(shots["xg"])
    table = table.assign(
        kind=table["dimension"].map(DIMENSIONS), verdict=table["off"].map({True: "Clearly off", False: "Could be luck"})
    )
    off = table[table["off"]]
    if off.empty:
        headline = (
            f"Goals match xG, give or take luck, in all {len(table)} groups of shots and shooters that were checked."
        )
    else:
        cases = [
            f"{row.label} ({row.kind.lower()}; {row.observed:,.0f} goals from {row.expected:,.0f} xG)"
            for row in off.itertuples()
        ]
        headline = f"Goals clearly differ from xG for: {listed(cases, 3)}."
    chosen = [it for it in groups.subgroups if it.column == dimension]
    diagrams = {
        it.label: _diagram(shots["goal"][own], shots["xg"][own])
        for it in chosen[:MOST_LINES]
        if (own := it.holds(groups.described)).any()
    }
    rows = table.assign(value=table["ratio"], label=table["label"] + table["off"].map({True: " ⚠", False: ""}))
    of_shooters = bool(off["dimension"].isin(["position", "volume"]).any())
    return View(
        groups.dataset,
        headline,
        "With so many groups, a few will look off by luck. The verdicts allow for that.",
        ["xG is not told who shoots, so a gap by position or volume may be finishing skill, and no fault of the model."]
        * of_shooters,
        [
            (
                Chart("Goals ÷ xG", ranges(rows, "Above 1: more goals than xG says", "Ratio", "Likely range (95%)", 1)),
                Chart(
                    f"Calibration by {DIMENSIONS[dimension].lower()}",
                    _reliability(diagrams),
                    "Each dot is a bin of shots with similar xG.",
                ),
            ),
            Table(
                "Subgroups",
                table,
                [
                    Column("kind", "By"),
                    *_COLUMNS,
                    Column("adjusted", "Adjusted p", "%.3f", technical=True),
                    Column("verdict", "Verdict"),
                ],
            ),
        ],
        "Held-out xG of the model in use. Each subgroup's total and diagram are tested, at 5% over all "
        "subgroups (Holm).",
    )


def recalibration(corrected: Recalibrated) -> View:
    rows = corrected.summary.assign(name=corrected.summary["method"].map(_NAMES)).set_index("method")
    helping, fixed = rows[rows["high"] < 0], rows["off"][BEFORE] - rows["off"]["multi"]
    if len(helping):
        headline = f"{helping['name'][helping['value'].idxmin()]} makes xG clearly more accurate on unseen matches."
    else:
        headline = "No after-the-fact correction (recalibration) makes xG clearly more accurate on unseen matches."
    goal = corrected.subgroups.bench.shots["goal"]
    gaps = [
        Column(key, label, "%+.4f")
        for key, label in (("value", "Change in log loss"), ("low", "Low"), ("high", "High"))
    ]
    return View(
        corrected.subgroups.dataset,
        headline,
        f"Multi-calibration leaves {rows['off']['multi']} of the {count(rows['off'][BEFORE], 'subgroup')} "
        "that were off."
        if fixed > 0
        else "",
        blocks=[
            Chart(
                "Before and after",
                _reliability({_NAMES[name]: _diagram(goal, own) for name, own in corrected.chances.items()}),
            ),
            Table(
                "Held-out scores, before and after",
                rows,
                [Column("name", "Method"), *xg_model.SCORES[2:], *gaps, Column("off", "Subgroups off", "%d")],
                analyst_only(
                    "To use one, choose it under Compare and keep that model. There, multi-calibration goes "
                    "by the shot alone: by shooter, it would absorb finishing skill."
                ),
            ),
        ],
        method="These are of Fairshot's own model, before its corrections for odd kinds of shot and without the "
        "provider's xG. Each "
        "correction is fitted inside the folds, on predictions that were held out within them.",
    )


def finisher_bias(bias: FinisherBias) -> View:
    few, many = bias.bands.iloc[0], bias.bands.iloc[-1]
    odds, low, high = np.expm1(bias.shift)
    clear = low > 0 or high < 0
    headline = (
        (
            f"{many['players']:.0%} of the shooters take {many['shots']:.0%} of the shots, so xG's “average "
            "finisher” leans towards those who shoot most."
        )
        if many["shots"] > many["players"]
        else "The shots are spread evenly over the shooters."
    )
    detail = (
        f"Those who shoot least have {abs(odds):.0%} {'better' if odds > 0 else 'worse'} odds of scoring than xG says "
        f"({low:+.0%} to "
        f"{high:+.0%}{'' if clear else ', which could be luck'}). "
        f"Those who shoot most are {bias.top['gax']:+.0f} goals against xG in all, and would be "
        f"{bias.top['against_rest']:+.0f} against the standard of those who shoot least. "
        "Not all of a gap is skill: a player who scores gets to shoot more."
    )
    bands = bias.bands.assign(
        value=bias.bands["ratio"], players=100 * bias.bands["players"], shots=100 * bias.bands["shots"]
    )
    columns = [
        _COLUMNS[0],
        Column("players", "Of shooters", "%.0f%%"),
        Column("shots", "Of shots", "%.0f%%"),
        *_COLUMNS[2:],
    ]
    chart = Chart(
        "Goals ÷ xG, by how much a player shoots",
        ranges(bands, "Above 1: more goals than xG says", "Ratio", "Likely range (95%)", 1),
    )
    return View(
        bias.dataset,
        headline,
        detail,
        blocks=[chart, Table("By shooter's volume", bands, columns)],
        method=f"Bands are thirds of the shots. The lowest is {few['label']}.",
    )


def _diagram(goal: pd.Series, chance: pd.Series) -> pd.Series:
    bins = scores.calibration(goal, chance, int(np.clip(chance.sum() // _GOALS_PER_BIN, 1, 8)))
    return bins.set_index("predicted")["observed"]


def _reliability(diagrams: dict[str, pd.Series]) -> Spec:
    top = max((max(own.max(), own.index.max()) for own in diagrams.values()), default=1)
    return lines(
        diagrams, "xG", "Share scored", (".0%", ".0%"), dots=True, guide=("Perfect", pd.Series([0, top], [0, top]))
    )
