"""What is different about a team, and what the Bayesian model says of features, shots and matches."""

from typing import Any

import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets import names
from fairshot.features.team_effects.analysis import team_effects
from fairshot.features.team_effects.analysis.bayes_plan import PRIORS, Plan
from fairshot.features.team_effects.analysis.team_effects import BAYES, PROVIDER, TeamEffects
from fairshot.features.xg.views import explain, xg_model
from fairshot.methods.xg.bayes import design
from fairshot.methods.xg.bayes.design import INTERCEPT, LABELS, LEAST_GROUPS, SCALES
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import shap_plots
from fairshot.presentation.charts.calibration import calibration_diagram
from fairshot.presentation.charts.forest import Scale, forest_plot
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import (
    PLAYER,
    RANGE,
    TEAM,
    Bar,
    Block,
    Chart,
    Column,
    Figure,
    Figures,
    Table,
    View,
    scope_of,
)
from fairshot.presentation.wording import count, listed, lower, one_in, told_apart
from fairshot.stats import scores

_MOST_SENTENCES = 8
_HARDLY = 0.1  # in log-odds: where the prior alone would put the spread's lower end
_ODDS = [
    Column(
        "odds",
        "Odds ratio",
        "%.2f",
        "Above 1 is more goals. It is the posterior's middle.",
        bar=Bar(1, ends=("odds_low", "odds_high")),
    ),
    Column("odds_low", "Likely low", "%.2f", "The ends of the 90% credible interval."),
    Column("odds_high", "Likely high", "%.2f"),
]
_CHECKS = [
    Column("rhat", "R-hat", "%.3f", "Whether the chains agree. It must be at most 1.01.", technical=True),
    Column(
        "ess",
        "Effective draws",
        "%,d",
        "The lesser of the bulk's and the tails'. It must be at least 400.",
        technical=True,
    ),
]


def teams(sampled: TeamEffects) -> View:
    plan, groups = sampled.plan, _with_odds(sampled.groups)
    if groups.empty:
        headline = f"Team effects need {LEAST_GROUPS} teams, and these shots have fewer."
        return _view(sampled, headline, analyst_only("The other tabs show the model without them."), [])
    out = groups[groups["stands_out"]].sort_values("value", key=abs, ascending=False)
    whom, spread = " or ".join(dict.fromkeys(groups["grouping"])), sampled.fit.spreads.iloc[0]
    who = list(dict.fromkeys(out["name"]))
    headline = (
        (
            f"{listed(who)} {'stands' if len(who) == 1 else 'stand'} out: from the same chances, their shots go "
            "in more or less often than others'."
        )
        if who
        else f"No {whom} clearly scores more or less often than the others from the same chances."
    )
    detail = [_sentence(row) for row in out[:_MOST_SENTENCES].itertuples()] + [
        f"From the same chances, one {spread['grouping']}'s odds of scoring typically differ from the average by about "
        f"{np.expm1(spread['value']):.0%} ({np.expm1(spread['low']):.0%} to {np.expm1(spread['high']):.0%}). "
        f"That is finishing, and whatever the model's {count(len(plan.features), 'feature')} cannot see of a chance."
        + " These shots do not rule out that they hardly differ at all."
        * bool(spread["low"] < _HARDLY)
    ]
    charts = [
        _forest(own, grouping, feature)
        for (grouping, feature), own in groups.groupby(["grouping", "feature"], sort=False)
    ]
    rows = groups.assign(effect=groups["feature"].map(LABELS).mask(groups["feature"] == INTERCEPT, "Every shot"))
    columns = [
        Column("name", "Name", link=TEAM),
        Column("effect", "Effect on"),
        Column("shots", "Shots", "%,d"),
        Column("goals", "Goals", "%,d"),
        *_ODDS,
        Column(
            "chance", "Typical chance", "%.3f", "How often the typical shot goes in for them; for a slope, one step on."
        ),
        Column("usual", "For the average", "%.3f"),
        Column("chance_above", "Chance above average", "%.2f"),
    ]
    table = Table("Every effect", rows.sort_values(["varying", "value"], ascending=[True, False]), columns)
    return _view(
        sampled, headline, " ".join(detail), [*(tuple(charts[at : at + 2]) for at in range(0, len(charts), 2)), table]
    )


def effects(sampled: TeamEffects) -> View:
    table = _with_odds(sampled.fit.effects)
    typical, rows = table.iloc[0], table[1:]
    rows = rows.assign(
        label=rows["feature"].map(lambda name: SCALES[name].step), change=rows["chance"] - typical["chance"]
    )
    rows = rows.sort_values("value", key=abs, ascending=False)
    top = rows.iloc[0]
    drawn = rows[["label"]].assign(value=rows["chance"], low=rows["chance_low"], high=rows["chance_high"])
    columns = [
        Column("label", "One step"),
        *_ODDS,
        Column("chance", "Typical chance becomes", "%.3f"),
        Column("change", "Change", "%+.3f"),
        *_CHECKS,
    ]
    return _view(
        sampled,
        (
            f"The biggest effect is “{lower(top['label'])}”: it takes a typical shot's chance of scoring from "
            f"{typical['chance']:.1%} to {top['chance']:.1%}."
        ),
        f"The typical shot is set by {_typical(sampled.plan)}. Each step leaves the other features as they are.",
        [
            Chart(
                "What one step does to the typical shot",
                ranges(drawn, measure(sampled.plan), "Estimate", "Likely range (90%)", typical["chance"], ".0%"),
                "The line is the typical shot.",
            ),
            Table("Effects", rows, columns),
        ],
    )


def quality(sampled: TeamEffects) -> View:
    table, shots, diagnosis = team_effects.scored_beside_others(sampled), sampled.shots, sampled.diagnosis
    provider, unit = xg_model.provider_label(sampled.dataset), measure(sampled.plan)
    failure = "save" if sampled.plan.spec.shots.post_shot else "miss"
    called = {
        BAYES: "Bayesian",
        team_effects.IN_USE: "The default xGOT" if sampled.plan.spec.shots.post_shot else "The model in use",
        team_effects.OUTSIDE: "The reference model",
        PROVIDER: xg_model.provider_row(sampled.dataset),
        team_effects.BASE_RATE: "Base rate",
    }
    ours, other = table.iloc[0], table.iloc[1]
    verdict = "better than" if other["low"] > 0 else "worse than" if other["high"] < 0 else "not clearly different from"
    bins = int(np.clip(len(shots) // 50, 1, scores.BINS))
    theirs = scores.calibration(shots["goal"], shots[PROVIDER], bins) if shots[PROVIDER].notna().all() else None
    gaps = [
        Column("value", "Log loss difference", "%+.4f", "Above zero, the Bayesian model is the better."),
        Column("low", "Likely low", "%+.4f", "The ends of a 95% interval, from resampling matches. It takes ten."),
        Column("high", "Likely high", "%+.4f"),
    ]
    return _view(
        sampled,
        (
            f"Shown one goal and one {failure} from unseen matches, this model picks the goal {ours['auc']:.0%} "
            "of the time."
        ),
        f"It gives {shots[BAYES].sum():,.1f} {unit} for {count(shots['goal'].sum(), 'goal')}. Its error (log loss) is "
        f"{verdict} that of {lower(called[other['model']])}.",
        [
            Figures(
                [
                    Figure("Largest R-hat", f"{diagnosis.max_rhat:.3f}", _CHECKS[0].help),
                    Figure("Fewest effective draws", f"{diagnosis.min_ess:,.0f}", _CHECKS[1].help),
                    Figure(
                        "Divergences",
                        f"{diagnosis.divergences}",
                        "Steps at which the sampler lost its way. There must be none.",
                    ),
                    Figure("Draws", f"{diagnosis.draws:,}"),
                ]
            ),
            Table(
                "Scores on held-out matches",
                table.assign(name=table["model"].map(called), shots=len(shots)),
                [*xg_model.SCORES, *gaps],
            ),
            Chart(
                "Calibration",
                calibration_diagram(
                    scores.calibration(shots["goal"], shots[BAYES], bins), theirs, provider, "Bayesian", unit
                ),
            ),
        ],
    )


def match_labels(sampled: TeamEffects) -> dict[str, str]:
    sides = sampled.fit.totals.assign(team=sampled.fit.totals["team_id"].map(names.teams(sampled.dataset)))
    matches = sampled.dataset.table("matches").set_index("match_id")
    sides = sides.assign(away=sides["team_id"] != sides["match_id"].map(matches["home_id"])).sort_values(
        "away", kind="stable"
    )
    days = matches["date"].dt.strftime(", %d %b %Y")
    labels = sides.dropna(subset="team").groupby("match_id")["team"].agg(" v ".join)
    return dict(told_apart((labels + days.reindex(labels.index).fillna("")).sort_values()))


def match_shots(sampled: TeamEffects, match_id: str) -> pd.DataFrame:
    shots = sampled.shots.query("match_id == @match_id").drop(columns=["competition", "season"])
    return names.with_names(sampled.dataset, shots).assign(xg=shots[BAYES])


def one_match(sampled: TeamEffects, match_id: str, shot_id: str) -> View:
    shots, sides = match_shots(sampled, match_id), sampled.fit.totals.query("match_id == @match_id")
    sides = sides.assign(label=sides["team_id"].map(names.teams(sampled.dataset)), value=sides["xg"])
    [row] = shots.index[shots["shot_id"] == shot_id]
    shot, means = shots.loc[row], sampled.fit.fold_means.iloc[shots.loc[row, "fold"]]
    known, unit = sampled.plan.bench.features.loc[[row]], measure(sampled.plan)
    made = [
        f"{it.label} created {it.xg:.2f} {unit} (likely {it.low:.2f} to {it.high:.2f})" for it in sides.itertuples()
    ]
    shares = design.matrix(known, sampled.plan.features)[0, 1:] * means.iloc[1:] + 0.0
    part = tables.stated_body_parts(shots)[row]
    described = [f"{LABELS[name]}: {_value(name, known, part)}" for name in shares.index]
    steps = shares.set_axis(described).sort_values(key=abs, ascending=False)
    if sampled.plan.spec.varying:
        steps[listed(list(dict.fromkeys(by for by, _ in sampled.plan.spec.varying))).capitalize()] = shot["own"]
    columns = [
        Column("clock", "Minute"),
        Column("team", "Team", link=TEAM),
        Column("player", "Player", link=PLAYER),
        Column("goal", "Goal", "%d"),
        Column("xg", unit, "%.3f", bar=RANGE),
        Column("low", "Likely low", "%.3f", _ODDS[1].help),
        Column("high", "Likely high", "%.3f"),
    ]
    return _view(
        sampled,
        f"{'; '.join(made)}.",
        (
            f"That counts {_kind(sampled.plan)} only. The ranges show how sure the model is of the xG, not how "
            "many goals could have been scored."
        ),
        [
            (
                Chart(
                    "From the typical shot to this one",
                    shap_plots.waterfall(means[INTERCEPT], steps, unit),
                    f"{explain.where_and_when(shot)}. It goes in {one_in(shot['xg'])}: {unit} "
                    f"{shot['xg']:.3f} ({shot['low']:.3f} to {shot['high']:.3f}).",
                ),
                Chart(f"The match's {unit}", ranges(sides, unit, "Estimate", "Likely range (90%)")),
            ),
            Table(
                "Shots", shots.assign(clock=match_clock.minute_labels(shots)).sort_values(["period", "minute"]), columns
            ),
        ],
    )


def notes(plan: Plan) -> list[str]:
    said = []
    if plan.prior_kind != plan.settings.prior:
        said.append("The reference model learnt from some of these matches, so the weak prior stands in for it.")
    if plan.same_competition:
        said.append(
            "The prior's source has too little from other competitions, so it includes this one's other matches."
        )
    if (source := plan.settings.source) and set(source.providers).isdisjoint(plan.dataset.providers):
        said.append(
            "The prior is from another provider, who may record shots differently. "
            + analyst_only("Check it under Prior.")
        )
    if plan.unshared:
        said.append(
            "Left out, since the prior's source lacks them: "
            f"{listed([LABELS[name].lower() for name in plan.unshared], 9)}."
        )
    if len(plan.dataset.providers) > 1:
        said.append("Providers record shots differently, so only the one with the most shots is modelled.")
    return said


def calibration_notes(shots: pd.DataFrame) -> list[str]:
    """A sampler can converge on a model that has learnt nothing."""
    ours, base = (scores.score(shots["goal"], shots[name]).log_loss for name in (BAYES, team_effects.BASE_RATE))
    return [
        "On held-out matches this model does no better than giving every shot the same chance, so do not rely on its "
        "numbers. " + analyst_only("Add matches, or choose another prior.")
    ] * (ours >= base)


def method(plan: Plan) -> str:
    prior = f"transferred from {plan.prior_from}" if plan.prior_from else f"{PRIORS[plan.prior_kind].lower()}."
    if plan.prior_kind == "coach":
        prior = f"set by a coach, and otherwise {prior if plan.prior_from else 'weak.'}"
    return (
        f"A Bayesian mixed logistic model of {len(plan.bench.shots):,} {_kind(plan)}, with 90% credible "
        f"intervals. Its prior is {prior}"
    )


def measure(plan: Plan) -> str:
    return "xGOT" if plan.spec.shots.post_shot else "xG"


def scope(plan: Plan) -> list[str]:
    return scope_of(plan.dataset, plan.spec.shots.competitions, plan.spec.shots.seasons, [_kind(plan)])


def _view(sampled: TeamEffects, headline: str, detail: str, blocks: list[Block | tuple[Block, ...]]) -> View:
    said = [*calibration_notes(sampled.shots), *notes(sampled.plan)]
    return View(sampled.dataset, headline, detail, said, blocks, method(sampled.plan), scope(sampled.plan))


def _kind(plan: Plan) -> str:
    return "shots on target" if plan.spec.shots.post_shot else "open-play shots"


def _with_odds(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(odds=np.exp(table["value"]), odds_low=np.exp(table["low"]), odds_high=np.exp(table["high"]))


def _sentence(row: Any) -> str:
    size = f"odds times {row.odds:.2f}, from {row.odds_low:.2f} to {row.odds_high:.2f}"
    if row.feature == INTERCEPT:
        return (
            f"{row.name}: a typical chance goes in {row.chance:.1%} of the time, against the average's "
            f"{row.usual:.1%} ({size})."
        )
    step = SCALES[row.feature].step
    return (
        f"{row.name}: {lower(step)} suits them {'better' if row.value > 0 else 'worse'} than it does others ({size})."
    )


def _forest(own: pd.DataFrame, grouping: str, feature: str) -> Chart:
    percent = {name: 100 * np.expm1(own[name]) for name in ("value", "low", "high")}
    hover = [
        f"{it.goals:.0f} of {it.shots:,}; odds times {it.odds:.2f} ({it.odds_low:.2f} to {it.odds_high:.2f})"
        for it in own.itertuples()
    ]
    rows = own.assign(**percent, label=own["name"], hover=hover).sort_values("value", ascending=False)
    what = "every shot" if feature == INTERCEPT else SCALES[feature].step.lower()
    return Chart(
        f"By {grouping}: {what}",
        forest_plot(rows, Scale("id", "value", "Odds of a goal, % above the average")),
        "With few shots, an estimate is pulled towards the average. It stands out if its 90% interval leaves out zero.",
    )


def _typical(plan: Plan) -> str:
    numbers = [name for name in plan.features if name not in ("head", "deflected")]
    return listed(
        [f"{LABELS[name].lower()} ({explain.describe(name, SCALES[name].typical)})" for name in numbers], 12
    ) + ", and is kicked" * ("head" in plan.features)


def _value(name: str, known: pd.DataFrame, stated_part: str) -> str:
    value = known[design.source_feature(name)].iloc[0]
    if name == "head" and stated_part == tables.HEAD_OR_OTHER:
        return "or off the body"
    if name in ("head", "deflected") and pd.notna(value):
        return "yes" if value in ("head", 1) else "no"
    return explain.describe(name, value)
