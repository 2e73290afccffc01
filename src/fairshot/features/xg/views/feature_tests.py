"""Does this feature, or this group, add anything given the rest?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis.xg_features import XgTests
from fairshot.methods.residual.feature_tests import ADDS, DETERMINED, MOST_ROWS
from fairshot.presentation.charts import bars, theme
from fairshot.presentation.view import BAR, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed

PRINTED = ["name", "group", "z", "of_level", "df", "p", "adjusted", "verdict", "no_verdict_because"]
_MOST_DRAWN = 30
_COLUMNS = [
    Column("name", "Feature or group"),
    Column("direction", "Direction", None, "With the other features held alike. It is no proof of cause."),
    Column("z", "z", "%+.1f", "The directional test: standard errors from no effect.", bar=BAR),
    Column("df", "Columns", "%d", "How many were tested at once. More than one is the omnibus test.", technical=True),
    Column("p", "p", "%.4f", "How often a feature that adds nothing would look this good.", technical=True),
    Column("adjusted", "Adjusted p", "%.4f", "p, allowing for the number of tests (Holm)."),
    Column("in_words", "Verdict", None, "No evidence does not show that it adds nothing."),
]


def of_xg(tested: XgTests) -> View:
    return feature_tests(tested.dataset, tested.tests, tested.shots, "the chance of a goal")


def feature_tests(
    dataset: Dataset, tests: pd.DataFrame, rows: int, target: str, notes: Sequence[str] = (), scope: Sequence[str] = ()
) -> View:
    judged = tests.dropna(subset="p")
    shown = tests.assign(
        name=tests["name"].mask(tests["group"], tests["name"] + " (group)"),
        direction=[_direction(test) for test in tests.itertuples()],
        in_words=tests["verdict"].str.capitalize().fillna("No verdict: " + tests["no_verdict_because"]),
    )
    table = Table("Feature tests", shown, _COLUMNS, brief=("name", "direction", "adjusted", "in_words"))
    sample = f"a random {MOST_ROWS:,} of {rows:,} rows" if rows > MOST_ROWS else count(rows, "row")
    method = (
        f"The generalised covariance measure (Shah and Peters) on {sample}, with held-out models and "
        f"Holm's adjustment at 5%."
    )
    if judged.empty:
        detail = "With so few rows or events the tests would be wrong too often, so none is given."
        return View(dataset, "There is too little here to test any feature.", detail, notes, [table], method, scope)
    adding = judged[judged["verdict"] == ADDS]
    features, groups = (_quoted(adding["name"][adding["group"] == group]) for group in (False, True))
    headline = (
        (
            f"{listed(features, 3)} {'helps' if len(features) == 1 else 'each help'} to predict {target}, beyond "
            "what the other features already tell us."
        )
        if features
        else f"No single feature is shown to help predict {target} beyond what the others already tell us."
    )
    detail = (
        f"{len(features)} of {count((~judged['group']).sum(), 'feature')} tested "
        f"{'passes' if len(features) == 1 else 'pass'}."
    )
    if judged["group"].any():
        detail += f" Groups of features that pass when tested together: {listed(groups, 6) or 'none'}."
    detail += " Features that overlap can each fail alone and still matter together."
    if copies := _quoted(tests["name"][tests["no_verdict_because"] == DETERMINED]):
        detail += f" Not tested alone, because they can be worked out from the rest: {listed(copies)}."
    evidence = pd.Series(-special.ndtri(judged["p"].clip(lower=1e-300) / 2) * np.sign(judged["z"].fillna(1)))
    drawn = evidence.loc[evidence.abs().nlargest(_MOST_DRAWN).index]
    names = shown["name"].mask(shown["z"].isna() & ~shown["group"], shown["name"] + " (categories)")
    names = names.mask(shown["of_level"].notna(), shown["name"] + ": " + shown["of_level"])
    unsigned = shown["direction"][drawn.index].isna()
    colours = np.select([unsigned, drawn < 0], [theme.GREY, theme.ORANGE], theme.BLUE)
    chart = Chart(
        "Evidence that it adds something",
        bars.bars(drawn.set_axis(names[drawn.index]), "Strength of evidence, in standard errors", colours=colours),
        f"Orange lowers {target}, and blue raises it. Grey shows no direction. Length is evidence, not size.",
    )
    return View(dataset, headline, detail, notes, [chart, table], method, scope)


def _quoted(names: pd.Series) -> list[str]:
    """A name may be a phrase, or any heading of the analyst's own table."""
    return [f"“{name}”" for name in names]


def _direction(test: pd.Series) -> str | None:
    if pd.isna(test.z) or test.verdict != ADDS:
        return None
    return f"{'More' if pd.isna(test.of_level) else test.of_level} {'raises' if test.z > 0 else 'lowers'} it"
