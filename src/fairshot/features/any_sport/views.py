"""The same test on the analyst's own table."""

import math

from fairshot.features.any_sport.analysis.any_sport import Residuals, Setup, TableTests
from fairshot.features.finishing.views import ranking
from fairshot.features.finishing.views.ranking import Measure
from fairshot.features.xg.views.feature_tests import feature_tests
from fairshot.methods.residual import screening
from fairshot.methods.residual.any_outcome import FEW_EVENTS, FEW_ROWS, LEAST_EVENTS, LEAST_NUMERIC_ROWS, NO_COMPARISON
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.expectation import Kind
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import bands, forest
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import RANGE, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed

_FEW_ACTORS = 4
_MOST_NAMED = 25
_NEARLY_ALL = 0.85
_MODELS = {
    Kind.BINARY: "a logistic regression",
    Kind.NUMERIC: "a regression",
    Kind.TIME: "a Cox model",
}
_NO_VERDICT = {
    FEW_ROWS: f"it needs {LEAST_NUMERIC_ROWS} rows",
    FEW_EVENTS: f"it needs enough rows to expect {LEAST_EVENTS} events",
    NO_COMPARISON: "the context leaves too few other rows like theirs to compare with",
}


def leaderboard(ranked: Residuals) -> View:
    setup, actors = ranked.setup, ranked.actors
    dataset, said = setup.table.dataset, [*_allowed_for(setup), *notes(ranked)]
    if actors.empty:
        return View(dataset, f"Nobody has {count(ranked.min_rows, 'row')}.", notes=said, scope=_scope(setup))
    measure = _measure(ranked)
    style, plain = f"%+,.{measure.decimals}f", f"%,.{measure.decimals}f"
    records = [
        f"{row.observed:,.6g} from {count(row.rows, 'row')}, {row.expected:,.4g} expected"
        for row in actors.itertuples()
    ]
    rows = ranking.described(actors.assign(label=actors["name"]), measure, records)
    timed = setup.kind == Kind.TIME
    columns = [
        Column("name", "Name"),
        Column("rows", "Rows", "%,d"),
        Column("observed", "Events" if timed else "Observed", plain if setup.kind == Kind.NUMERIC else "%,d"),
        Column("expected", "Expected", plain, "Of someone average, in the same context."),
        Column("raw", "Raw (IAX)" if timed else "Raw", style, "Observed minus expected.", technical=True),
        Column(
            "residual",
            "Above expected (rIAX)" if timed else "Above expected",
            style,
            "Observed minus expected, corrected for what the model gets wrong about rows like theirs.",
            bar=RANGE,
        ),
        *ranking.limit_columns("what they themselves added", style),
        *ranking.TEST_COLUMNS,
    ]
    judged = actors.dropna(subset="verdict")
    forest_chart = Chart(
        "Above or below expectation" + ", with likely ranges (95%)" * bool(len(judged)),
        forest.forest_plot(rows, measure.scale),
        "Further right is more events than expected."
        if timed
        else "Further right is more, whether or not more is better.",
        width=1.5,
    )
    brief = ("name", "rows", "observed", "expected", "residual", "low", "high", "in_words")
    return View(
        dataset,
        *(
            ranking.answer(judged, ranked.tested.dropna(subset="verdict"), measure)
            if len(judged)
            else _estimates_only(ranked, measure)
        ),
        said,
        [(forest_chart, _calibration(ranked)), Table("Leaderboard", rows, columns, brief=brief)],
        f"Residual metrics (Bajons and Kook) on {count(setup.rows, 'row')}. Expectations are held out, from "
        f"{_MODELS[setup.kind]} and boosted trees, in five "
        f"folds{f' by {setup.question.group}' if setup.question.group else ''}. "
        f"Context: {', '.join(setup.context) or 'none'}.",
        _scope(setup),
    )


def tests(tested: TableTests) -> View:
    setup = tested.setup
    question = setup.question
    target = f"the risk of {question.event}" if question.event else question.outcome
    return feature_tests(setup.table.dataset, tested.tests, setup.rows, target, of_setup(setup), _scope(setup))


def notes(ranked: Residuals) -> list[str]:
    said = of_setup(ranked.setup)
    if ranked.scores.get("explained", 0) > _NEARLY_ALL:
        said.append(
            "Together, the context all but settles the outcome. "
            + analyst_only("Leave out whatever is not known beforehand.")
        )
    if ranked.lowered:
        said.append(f"Fewer than two have the usual {USUAL_MINIMUM} rows, so everyone is listed.")
    if ranked.actors.empty:
        said.append(f"The most rows that anyone has is {ranked.most_rows:,}. " + analyst_only("Lower the minimum."))
    for why, number in ranked.actors["no_verdict_because"].value_counts().items():
        said.append(f"No interval or verdict for {number:,} of {len(ranked.actors):,}: {_NO_VERDICT[why]}.")
    if ranked.actors_in_effect < _FEW_ACTORS:
        said.append("A few have nearly all the rows, so each is compared with the others here and with nobody else.")
    return said


def of_setup(setup: Setup) -> list[str]:
    """What was left out of the context, what was kept against advice, and how the table was read."""
    reasons = {
        name: why
        for name, why in setup.objections.items()
        if why not in (screening.CONSTANT, *screening.POSSIBLE_LEAKS)
    }
    left_out = [f"{name} {why}" for name, why in reasons.items() if name not in setup.context]
    said = [f"Left out of the context: {'; '.join(left_out)}."] * bool(left_out)
    said += [
        f"{name} {why}, and is in the context by choice. Real differences may be hidden."
        for name, why in reasons.items()
        if name in setup.context
    ]
    if doubtful := in_doubt(setup):
        said.append(f"Left out as possibly recorded after the outcome: {', '.join(doubtful)}.")
    if not setup.context:
        said.append("There is no context, so everyone is compared with the plain average.")
    return [*said, *setup.notes]


def in_doubt(setup: Setup) -> list[str]:
    return [name for name, why in setup.objections.items() if why in screening.POSSIBLE_LEAKS]


def _allowed_for(setup: Setup) -> list[str]:
    """No rule can tell when a column was recorded, so the analyst must see what was used."""
    when = "when the watch began, so no season's total of cards or minutes" if setup.kind == Kind.TIME else "beforehand"
    return (
        [f"Allows for {listed(setup.context, _MOST_NAMED)}. Each must have been known {when}."] if setup.context else []
    )


def _measure(ranked: Residuals) -> Measure:
    question = ranked.setup.question
    what = question.event or question.outcome
    size = ranked.actors["raw"].abs().max()
    title = f"Events ({what}) above expectation" if question.event else f"{what} above expectation"
    if question.event:
        above, below = ("has more events", "have more events"), ("has fewer events", "have fewer events")
    else:
        above, below = ((f"has {side} {what}", f"have {side} {what}") for side in ("higher", "lower"))
    return Measure(
        Scale("name", "residual", title, "raw", "Observed minus expected"),
        "actor",
        above,
        below,
        "events" if question.event else "",
        min(max(1 - math.floor(math.log10(size or 1)), 1), 8),
        ("higher", "lower"),
        ("is {} above expected", "is {} below expected"),
        "",
    )


def _estimates_only(ranked: Residuals, measure: Measure) -> tuple[str, str]:
    first = ranked.actors.iloc[0]
    value = first["raw"] if math.isnan(first["residual"]) else first["residual"]
    return (
        "This table is too thin to tell anyone's skill from luck, so it gives estimates only.",
        f"{first['name']} is highest, at {measure.amount(value)} against expectation from "
        f"{count(first['rows'], 'row')}.",
    )


def _calibration(ranked: Residuals) -> Chart:
    kind, scores = ranked.setup.kind, ranked.scores
    unit = "events per row" if kind == Kind.TIME else ranked.setup.question.outcome
    figure = bands.expected_and_observed(
        ranked.calibration, f"Expected {unit}", f"Observed {unit}", ".0%" * (kind == Kind.BINARY)
    )
    caption = "Where the band covers the dotted line, the model is right on rows that it never saw."
    if scores.get("explained", 1) <= 0:
        caption += " The context predicts nothing here."
    elif "explained" in scores:
        caption += f" It explains {scores['explained']:.1%} of the variance"
        caption += f", with an AUC of {scores['auc']:.3f}." if "auc" in scores else "."
    return Chart("Calibration", figure, caption)


def _scope(setup: Setup) -> list[str]:
    question = setup.question
    until = f" until {question.event}" if question.event else ""
    return [
        f"Covers {count(setup.rows, 'row')} of {setup.table.kept.name}: {question.outcome}{until}, by {question.actor}."
    ]
