"""What the model has learnt, and how far one of its numbers can be trusted."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import explain, interpretation
from fairshot.features.xg.analysis.explain import Explanation
from fairshot.features.xg.analysis.interpretation import Contrast, Curve, Uncertainty
from fairshot.features.xg.analysis.what_if import WhatIf
from fairshot.features.xg.views import explain as explaining
from fairshot.features.xg.views import model_notes
from fairshot.features.xg.views.explain import NO_PENALTIES, describe
from fairshot.methods.xg.features import LABELS
from fairshot.methods.xg.interpret import ZONES, zones_off
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import pitch_images
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.charts.lines import cloud, lines
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import BAR, MATCH, RANGE, Bar, Block, Chart, Column, Table, View, stamp
from fairshot.presentation.wording import count, listed, one_in, upper

_MOST_DOTS = 1_500
_SHOT = [Column("shot", "Shot", link=MATCH), Column("ended", "Result"), Column("xg", "xG", "%.3f", bar=Bar(most=1))]
_RANGE = [
    Column("low", "Likely low", "%.3f", "The lower end of xG's 90% interval."),
    Column("high", "Likely high", "%.3f", "The upper end of xG's 90% interval."),
]

_BLIND = "This model does not look at the keeper or the defenders, so moving them changes nothing. " + analyst_only(
    "Add matches, or choose a reference model with freeze frames on the xG model page."
)


def how_sure(explained: Explanation, uncertainty: Uncertainty, shot_id: str) -> View:
    [row] = explained.shots.index[explained.shots["shot_id"] == shot_id]
    own = uncertainty.shots.loc[row]
    alike, _ = interpretation.most_alike(
        explained, explained.scored.features.loc[[row]], explained.shots["match_id"][row]
    )
    return View(
        explained.dataset,
        f"This shot's xG could reasonably be anywhere from {own['low']:.2f} to {own['high']:.2f}.",
        "That is the 90% range of models fitted on other matches. It does not cover what the files do not record.",
        _strangeness(own["remoteness"], uncertainty),
        _alike(alike),
        scope=[f"{explaining.where_and_when(explained.shots.loc[row])}."],
    )


def what_if(explained: Explanation, uncertainty: Uncertainty, moved: WhatIf) -> View:
    shot, view = moved.changed.shot, explaining.one_shot(moved.changed)
    alike, remoteness = interpretation.most_alike(explained, moved.features, shot["match_id"])
    was = (
        "as for the real shot"
        if abs(shot["xg"] - moved.real["xg"]) < 1e-9
        else f"where the real shot had {moved.real['xg']:.2f}"
    )
    return replace(
        view,
        headline=(
            f"With the players placed like this, xG is {shot['xg']:.2f} (likely {moved.low:.2f} to "
            f"{moved.high:.2f}), {was}."
        ),
        notes=_strangeness(remoteness, uncertainty) + [_BLIND] * moved.blind,
        blocks=[*view.blocks, *_alike(alike)],
        scope=[f"A made-up change to a real shot: {explaining.where_and_when(moved.real)}."],
        method="Features are worked out again from the positions. The build-up and what the provider saw stay, and "
        "nothing is refitted. " + NO_PENALTIES,
    )


def curve(curve: Curve) -> View:
    explained, name = curve.explained, curve.feature
    label, values, dependence = LABELS[name], explained.features[name], curve.dependence
    shap = explained.shap[name][values.notna()]
    if isinstance(values.dtype, pd.CategoricalDtype):

        def named(series: pd.Series) -> pd.Series:
            return series.rename(lambda level: describe(name, level).capitalize())

        spread = (
            shap.groupby(values, observed=True)
            .quantile([0.05, 0.5, 0.95])
            .unstack()
            .set_axis(["low", "value", "high"], axis=1)
        )
        dots = ranges(spread.assign(label=named(spread["value"]).index), "SHAP, log-odds", "Median", "Middle 90%", 0)
        average, own_shape = (
            bars(named(dependence), "Mean xG"),
            curve.shape is not None and bars(named(curve.shape), "Log-odds"),
        )
    else:
        drawn = shap.sample(min(len(shap), _MOST_DOTS), random_state=0)
        axis = label + (", m" if name.endswith("_m") else ", degrees" if name.endswith("_deg") else "")
        dots, average = (
            cloud(values[drawn.index], drawn, axis, "SHAP, log-odds"),
            lines({"xG": dependence}, axis, "Mean xG"),
        )
        own_shape = curve.shape is not None and lines({"GAM": curve.shape}, axis, "Log-odds")
    blocks: list[Block | tuple[Block, ...]] = [
        (
            Chart(
                "SHAP dependence",
                dots,
                "What it adds to each real shot. The spread is its interplay with other features.",
            ),
            Chart(
                "Partial dependence",
                average,
                "If every shot had this value and nothing else changed, which for distance and angle no "
                "real shot can do.",
            ),
        )
    ]
    if own_shape:
        blocks.append(
            Chart(
                "Its shape in a GAM",
                own_shape,
                "From a spline GAM fitted on these shots, in which each feature has one curve of its own.",
            )
        )
    worst, best = dependence.idxmin(), dependence.idxmax()
    return View(
        explained.dataset,
        f"{label}, changed on its own: average xG goes from {dependence[worst]:.2f} at {describe(name, worst)} to "
        f"{dependence[best]:.2f} at {describe(name, best)}.",
        "Everything else about each shot is kept as it was, so this is not how often real shots like that go in.",
        blocks=blocks,
        method=f"{upper(explained.scored.title)}. These describe the model, not cause and effect. {NO_PENALTIES}",
    )


def contrast(contrasted: Contrast) -> View:
    shots, features = contrasted.explained.shots, contrasted.explained.features
    own, others = contrasted.own.eq(True), contrasted.own.eq(False)
    gaps = contrasted.gaps.assign(label=contrasted.gaps.index.map(LABELS))
    clear = gaps[((gaps["low"] > 0) | (gaps["high"] < 0)) & (gaps["value"].abs() >= 0.03)]
    reasons = [
        f"Their chances are {word} than the others' in terms of "
        f"{listed([label.lower() for label in rows['label']], 3)}."
        for word, rows in (("better", clear[clear["value"] > 0]), ("worse", clear[clear["value"] < 0]))
        if len(rows)
    ]
    usual = {
        side: [_usual(name, features, rows, others) for name in gaps.index]
        for side, rows in (("theirs", own), ("others", others))
    }
    columns = [Column("label", "Feature"), Column("theirs", "Theirs"), Column("others", "The others'")]
    columns += [
        Column(key, label, "%+.3f", bar=RANGE if key == "value" else None)
        for key, label in (("value", "SHAP difference"), ("low", "Low"), ("high", "High"))
    ]
    return View(
        contrasted.explained.dataset,
        (
            f"{contrasted.name}: {shots['xg'][own].mean():.3f} xG a shot over {count(own.sum(), 'shot')}, against "
            f"{shots['xg'][others].mean():.3f} for everyone else."
        ),
        " ".join(reasons) or "No feature clearly sets them apart.",
        blocks=[
            Chart(
                "Why their chances differ",
                ranges(gaps[:12], "SHAP difference, log-odds", "Difference", "Likely range (95%)", 0),
                "Right of zero makes their chances better.",
            ),
            Table("Feature by feature", gaps.assign(**usual), columns),
        ],
        method=f"Against all other shots of the same competitions and seasons. {NO_PENALTIES}",
    )


def zones(explained: Explanation) -> View:
    rows = interpretation.by_zone(explained)
    top = rows.loc[rows["of_xg"].idxmax()]
    picture = pitch_images.named_zones(ZONES, rows["xg"], stamp(explained.dataset))
    columns = [
        Column("zone", "Zone"),
        Column("shots", "Shots", "%,d"),
        Column("xg", "xG a shot", "%.3f"),
        Column("scored", "Goals a shot", "%.3f"),
        Column("of_xg", "Share of all xG", "%.0f%%", bar=BAR),
    ]
    return View(
        explained.dataset,
        (
            f"The most productive shooting zone: {top.name.lower()}, with {top['of_xg']:.0%} of all xG from "
            f"{top['share']:.0%} of the shots."
        ),
        f"A shot from there goes in {one_in(top['xg'])}.",
        model_notes.of_zones(zones_off(explained.shots)),
        [
            (
                Chart("xG a shot, by zone", picture, "Left and right are counted together."),
                Table("Zones", rows.assign(of_xg=100 * rows["of_xg"]).reset_index(), columns),
            )
        ],
        method=f"Held-out xG of {explained.scored.title}. {NO_PENALTIES}",
    )


def rules(dataset: Dataset, leaves: pd.DataFrame, fidelity: dict[str, float]) -> View:
    rows = leaves.assign(
        rule=["; ".join(map(_condition, own)).capitalize() or "Every shot" for own in leaves["conditions"]],
        number=range(1, len(leaves) + 1),
    )
    chart = bars(rows.set_index("Rule " + rows["number"].astype("str"))["xg"], "Mean xG")
    columns = [
        Column("number", "Rule", "%d"),
        Column("rule", "If"),
        Column("xg", "Then xG is about", "%.2f", bar=BAR),
        Column("shots", "Shots", "%,d"),
    ]
    return View(
        dataset,
        (
            f"{count(len(rows), 'rule of thumb captures', 'rules of thumb capture')} {max(fidelity['r2'], 0):.0%} "
            "of how xG varies from shot to shot."
        ),
        f"On matches that they never saw, they are {fidelity['error']:.3f} away from a shot's xG on average.",
        blocks=[Table("A small tree that mimics the model", rows, columns), Chart("Each rule's xG", chart)],
        method=f"A regression tree of depth 3, grown on the model's xG and not on goals. The share is its held-out "
        f"R² against the full model. {NO_PENALTIES}",
    )


def odd_shots(explained: Explanation, uncertainty: Uncertainty) -> View:
    worst = _listed(interpretation.worst_predicted(explained).join(uncertainty.shots))
    firsts = worst.groupby("goal").head(1).sort_values("goal", ascending=False)
    charts = tuple(
        Chart(
            "The least likely goal" if shot.goal else "The biggest miss",
            explaining.waterfall(explain.of_shot(explained, shot.shot_id)),
            f"{shot.shot}.",
        )
        for shot in firsts.itertuples()
    )
    strange = explained.shots.join(uncertainty.shots).query("unfamiliar").sort_values("remoteness", ascending=False)
    blocks: list[Block | tuple[Block, ...]] = [
        charts,
        Table(
            "Worst-predicted shots",
            worst,
            [*_SHOT, *_RANGE],
            analyst_only("Choose a row to see why it got that xG."),
            "shot_id",
        ),
    ]
    if len(strange):
        blocks.append(
            Table(
                "Shots unlike the others",
                _listed(strange[:200]),
                [*_SHOT, *_RANGE],
                "The one in a hundred that lie furthest from any other. Their xG rests on little, and "
                "some are tagging errors.",
                "shot_id",
            )
        )
    return View(
        explained.dataset,
        " ".join(
            f"The {'least likely goal' if shot.goal else 'biggest miss'} had {shot.xg:.3f} xG."
            for shot in firsts.itertuples()
        ),
        f"Among {count(len(explained.shots), 'shot')}, a few surprises are normal. "
        + analyst_only("Look for a fault in the tagging, or for something that the model cannot see."),
        blocks=blocks,
        method=f"Held-out xG of {explained.scored.title}. {NO_PENALTIES}",
    )


def _strangeness(remoteness: float, uncertainty: Uncertainty) -> list[str]:
    if np.isnan(uncertainty.limit):
        return ["There are too few shots here to say whether this one is like those that the model learnt from."]
    return [
        "This is unlike nearly all the dataset's other shots, so its xG is more of a guess than the interval says."
    ] * bool(remoteness > uncertainty.limit)


def _alike(shots: pd.DataFrame) -> list[Block]:
    columns = [
        *_SHOT,
        Column("distance_m", "Distance, m", "%.1f"),
        Column("defenders_in_cone", "Defenders in the way", "%d"),
    ]
    return [Table("The most similar real shots", _listed(shots), columns, id_column="shot_id")] if len(shots) else []


def _listed(shots: pd.DataFrame) -> pd.DataFrame:
    return shots.assign(shot=explaining.each_where_and_when(shots), ended=shots["goal"].map({1: "Goal", 0: "No goal"}))


def _usual(name: str, features: pd.DataFrame, rows: pd.Series, others: pd.Series) -> str | None:
    """The mean; of a category, the share that is not of the others' commonest kind."""
    if name not in features or not features[name][rows].count() or not features[name][others].count():
        return None
    column = features[name]
    if isinstance(column.dtype, pd.CategoricalDtype):
        common = column[others].mode().iloc[0]
        return f"{(column[rows].dropna() == common).mean():.0%} {describe(name, common)}"
    mean = column[rows].mean()
    return (
        f"{mean:.0%}"
        if column.nunique() <= 2 and column.max() <= 1
        else describe(name, mean)
        if name.endswith(("_m", "_deg"))
        else f"{mean:.1f}"
    )


def _condition(condition: dict) -> str:
    name, _, level = condition["column"].partition(".")
    above, up_to, label = condition["above"], condition["up_to"], LABELS[name].lower()
    if level:
        return f"{label} {'is' if np.isfinite(above) else 'is not'} {describe(name, level)}"
    if name in ("first_time", "under_pressure"):
        return label if np.isfinite(above) else f"not {label}"
    low, high = (
        describe(name, cut if name.endswith(("_m", "_deg")) else np.floor(cut)) if np.isfinite(cut) else ""
        for cut in (above, up_to)
    )
    return f"{label} " + " and ".join([f"over {low}"] * bool(low) + [f"up to {high}"] * bool(high))
