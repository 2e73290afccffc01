"""The Bayesian model's prior, features and structure."""

from collections.abc import Sequence

import pandas as pd

from fairshot.features.team_effects import charts
from fairshot.features.team_effects.analysis import bayes_choices
from fairshot.features.team_effects.analysis.bayes_choices import Impact
from fairshot.features.team_effects.analysis.bayes_plan import PRIORS, Plan
from fairshot.features.team_effects.analysis.team_effects import TeamEffects
from fairshot.features.team_effects.views import team_effects
from fairshot.features.xg.views import xg_model
from fairshot.methods.xg.bayes.design import INTERCEPT, LABELS, SCALES
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import Chart, Column, Table, View
from fairshot.presentation.wording import count, listed

_PLATEAU = 0.002
_IMPACT = Column(
    "impact",
    "Wasserstein impact",
    "%.3f",
    "How far the prior moves the posterior from where a flat one leaves it, in log-odds.",
)


def prior_check(plan: Plan) -> View:
    drawn, actual = bayes_choices.prior_predictive(plan), plan.bench.goal.mean()
    low, high = drawn["share"].quantile([0.05, 0.95])
    if plan.spec.prior.vague:
        verdict = "It assumes almost nothing, so its range is wide and the results come from the shots."
    elif low <= actual <= high:
        verdict = "So the starting belief fits these shots."
    else:
        verdict = "The prior is at odds with these shots, and will pull the estimates away from them."
    return View(
        plan.dataset,
        (
            f"{actual:.1%} of these shots went in. Before seeing them, the model's starting belief (its prior) "
            f"was that {low:.0%} to {high:.0%} would."
        ),
        verdict,
        team_effects.notes(plan),
        [
            (
                Chart("The share of these shots that go in", charts.shares(drawn["share"], "Share scored", actual)),
                Chart("The typical shot's chance", charts.shares(drawn["typical"], "Chance of a goal")),
            )
        ],
        team_effects.method(plan),
        team_effects.scope(plan),
    )


def prior_and_posterior(sampled: TeamEffects, impact: Impact | None) -> View:
    plan, after = sampled.plan, sampled.fit.draws
    before = pd.DataFrame(plan.spec.prior.draws(), columns=after.columns)
    labels = {INTERCEPT: "The typical shot (its own odds)"} | {name: SCALES[name].step for name in plan.features}
    table = pd.DataFrame(
        {
            "label": labels,
            "before": before.mean(),
            "before_sd": before.std(),
            "after": after.mean(),
            "after_sd": after.std(),
            "impact": impact.each if impact else float("nan"),
        }
    ).loc[list(labels)]
    columns = [
        Column("label", "Effect"),
        Column("before", "Prior mean", "%+.2f", "In log-odds."),
        Column("before_sd", "Prior SD", "%.2f"),
        Column("after", "Posterior mean", "%+.2f"),
        Column("after_sd", "Posterior SD", "%.2f"),
        _IMPACT,
    ]
    margin = after.var().sum() ** 0.5
    return View(
        sampled.dataset,
        f"The starting belief moves the model's estimates by {'less' if impact.joint < margin else 'more'} than their "
        f"own margin of error: {impact.joint:.2f} against {margin:.2f}."
        if impact
        else "These shots alone cannot settle the effects, so the result leans on the prior.",
        "The move is measured from a model that assumes nothing (the Wasserstein impact against a flat prior). "
        "Both figures are in log-odds."
        if impact
        else "A flat prior does not converge here, which leaves no Wasserstein impact to measure.",
        blocks=[
            Chart(
                "Before and after the shots",
                charts.prior_and_posterior(before, after, labels),
                "Every curve is drawn to the same height.",
            ),
            Table("Prior and posterior", table, columns),
        ],
    )


def priors_compared(plan: Plan, table: pd.DataFrame) -> View:
    rows = table.assign(name=table["prior"].map(PRIORS)).sort_values("log_loss")
    return View(
        plan.dataset,
        f"The prior that predicts unseen matches best: {rows['name'].iloc[0].lower()}.",
        "Differences in the fourth decimal are noise. A prior whose fit does not converge is left out.",
        blocks=[Table("Priors on held-out matches", rows, [Column("name", "Prior"), *xg_model.SCORES[2:], _IMPACT])],
    )


def structures(plan: Plan, tried: pd.DataFrame) -> View:
    rows = tried.assign(
        label=tried["varying"].map(_in_words),
        value=tried["gap"],
        low=tried["gap"] - 2 * tried["se"],
        high=tried["gap"] + 2 * tried["se"],
    )
    none = rows[rows["varying"].map(len) == 0].iloc[0]
    groupings = dict.fromkeys(effect.split()[0] for varying in tried["varying"] for effect in varying)
    whose = listed([f"the {it}" for it in groupings]) or "whose shot it is"
    if tried["chosen"].any():
        slopes = [LABELS[name].lower() for name in bayes_choices.chosen_slopes(tried)]
        headline = (
            (
                f"The search finds {count(len(slopes), 'feature')} whose effect differs between groups: "
                f"{listed(slopes, 9)}."
            )
            if slopes
            else "The search finds no feature whose effect clearly differs between groups."
        )
    elif none["high"] < 0:
        headline = (
            f"Goals are predicted better when the model knows {whose}. The best version goes by "
            f"{rows['label'].iloc[0].lower()}."
        )
    else:
        headline = f"Knowing {whose} does not make the model clearly better at predicting goals."
    columns = [
        Column("label", "What differs"),
        Column(
            "elpd",
            "ELPD",
            "%,.1f",
            "The log probability of each shot's outcome when it is left out, summed. Higher is better.",
        ),
        Column("gap", "Less the best", "%+.1f"),
        Column("se", "Standard error", "%.1f"),
        Column("untrusted", "Pareto k over 0.7", "%d", "Shots for which leaving one out is not well approximated."),
    ]
    return View(
        plan.dataset,
        headline,
        "A slope is kept if it gains more than its standard error, and more than 1. Once one is adopted, "
        "the held-out scores flatter it a little." * bool(tried["chosen"].any()),
        team_effects.notes(plan),
        [
            Chart(
                "Against the best structure",
                ranges(rows, "Held-out fit (ELPD), from the best", "Estimate", "Two standard errors", 0, ".1f"),
            ),
            Table("Structures", rows, columns),
        ],
        team_effects.method(plan),
        team_effects.scope(plan),
    )


def feature_search(plan: Plan, steps: pd.DataFrame) -> View:
    rows, enough = (
        steps.assign(step=range(1, len(steps) + 1), name=steps["feature"].map(LABELS)),
        chosen_features(steps),
    )
    columns = [Column("step", "Step", "%d"), Column("name", "Feature added"), *xg_model.SCORES[2:5]]
    chart = lines({"AUC": rows.set_index("step")["auc"]}, "Features", "Held-out AUC", dots=True, whole_x=True)
    return View(
        plan.dataset,
        f"The model stops improving (in AUC) after {count(len(enough), 'feature')}: "
        f"{listed([LABELS[name].lower() for name in enough], 9)}.",
        "A plain logistic regression adds the feature that most lowers its log loss, afresh inside each fold.",
        blocks=[(Chart("As features are added", chart), Table("In the order chosen", rows, columns))],
    )


def chosen_features(steps: pd.DataFrame) -> list[str]:
    return list(steps["feature"][: int((steps["auc"] >= steps["auc"].max() - _PLATEAU).argmax()) + 1])


def _in_words(varying: Sequence[str]) -> str:
    effects = [effect.split() for effect in varying]
    said = [
        grouping if feature == INTERCEPT else f"{grouping} × {LABELS[feature].lower()}" for grouping, feature in effects
    ]
    return " + ".join(said).capitalize() or "No group effects"
