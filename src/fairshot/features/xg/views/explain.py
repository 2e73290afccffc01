"""What drives xG, and why one shot got the xG it did."""

from typing import Any

import pandas as pd
from scipy.special import expit

from fairshot import match_clock, tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis.explain import Explanation, ShotExplanation, explanation
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg.features import BUILD_UP, LABELS, PROVIDER
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.presentation.charts import pitch_images, shap_plots
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.charts.theme import Spec
from fairshot.presentation.view import BAR, Chart, Column, Table, View, stamp
from fairshot.presentation.wording import count, listed, one_in, told_apart
from fairshot.stats.fitting.boosted import RECALIBRATION

NO_PENALTIES = (
    f"Penalties are not here: all are the same chance, so each counts a fixed {PENALTY_XG} xG and the model never "
    "sees one."
)
_LAST_BAR = "The last bar is the step from our own xG to the one in use: what the provider saw and the file lacks. "
_IN_BEESWARM = 200
_IN_WATERFALL = 9
_WORTH_A_MENTION = 0.15  # log-odds
# Features that move together share their credit arbitrarily, so the sentence speaks of each group's total.
_GROUPS = {
    "position": ("distance_m", "angle_deg", "off_centre_deg", "open_angle_deg", "keeper_to_ball_m"),
    "defenders": (
        "defenders_in_cone",
        "nearest_defender_m",
        "defenders_behind_ball",
        "under_pressure",
        "since_pressure_s",
        "contested",
    ),
    "keeper": ("keeper_to_goal_m", "keeper_off_line_m"),
    "strike": ("body_part", "technique", "first_time", "inside_foot"),
    "build-up": BUILD_UP,
    RECALIBRATION: (RECALIBRATION,),
    PROVIDER: (PROVIDER,),
}
_YES_NO = {
    "first_time": ("a touch before shooting", "hitting it first time"),
    "under_pressure": ("no pressure", "pressure on the shooter"),
    "contested": ("no duel in the air", "a duel in the air"),
    "pass_high": ("a pass along the ground", "a high pass"),
    "inside_foot": ("the foot nearer the touchline", "the foot nearer the middle"),
}
_WHOLE = {
    RECALIBRATION: "how often such shots go in here",
    PROVIDER: "what only the provider saw",
}
_UNITS = {"_m": "{:.1f} m", "_deg": "{:.0f}°", "_mps": "{:.0f} m/s", "_s": "{:.1f} s"}
_SAID = {
    "defenders_in_cone": "defenders in the way ({})",
    "nearest_defender_m": "the nearest defender {} away",
    "defenders_behind_ball": "defenders goal-side ({})",
    "keeper_to_goal_m": "the keeper {} from the middle of the goal",
    "keeper_off_line_m": "the keeper {} out of line",
    "body_part": "the strike ({})",
    "technique": "the technique ({})",
    "assist": "the service ({})",
    "assist_length_m": "an assist from {}",
    "situation": "the situation ({})",
    "lead_up": "the lead-up ({})",
    "carry_m": "a run of {} with the ball",
    "advance_m": "an attack that had just come {} up the pitch",
    "assist_turn_deg": "a ball played {} across goal",
    "pass_speed_mps": "a pass at {}",
    "since_pressure_s": "{} since the last pressure",
}
_LIKELY_KICKED = "likely_kicked"
_PLAIN = {
    "body_part": {
        "foot": "kicked",
        "head": "headed",
        "other": "neither kicked nor headed",
        tables.HEAD_OR_OTHER: "headed or off the body",
        _LIKELY_KICKED: "not marked as a header",
    },
    "assist": {"none": "unassisted", "pass": "ordinary pass"},
    "situation": {
        "free_kick": "direct free kick",
        "set_piece": "from a free kick",
        "corner": "from a corner",
        "throw_in": "from a throw-in",
        "counter": "counter-attack",
    },
    "lead_up": {"none": "nothing special", "take_on": "beat a defender"},
}


def overall(explained: Explanation) -> View:
    size = explained.shap.abs().mean().sort_values(ascending=False)
    size = size.sort_index(key=lambda names: names == PROVIDER, kind="stable")
    shown = min(_IN_BEESWARM, len(explained.shap))
    top = [LABELS[name].lower() for name in size.index[:3]]
    return View(
        explained.dataset,
        f"What matters most to a shot's xG: {listed(top)}.",
        "The open angle is how much of the goal is not blocked. "
        * ("open_angle_deg" in size.index[:3])
        + "These describe the model, not cause and effect. "
        "Factors that go together, such as distance and angle, share the credit. "
        + _LAST_BAR * (PROVIDER in size)
        + NO_PENALTIES,
        model_notes.of_model(explained.scored),
        [
            (
                Chart(
                    "How much each feature matters",
                    bars(size.rename(LABELS), "Average effect on a shot (SHAP, log-odds)"),
                ),
                Chart(
                    "Whether it raises or lowers xG",
                    _beeswarm(explained.dataset, shown, list(size.index)),
                    f"{count(shown, 'shot')}; further right is a better chance. "
                    "Orange is a high value, blue a low one, and grey a category.",
                    width=1.45,
                ),
            )
        ],
        f"SHAP values of {explained.scored.title}, from the fit that gives each shot its xG.",
    )


@stored()
def _beeswarm(dataset: Dataset, shots: int, features: list[str]) -> Spec:
    explained = explanation(dataset)
    rows = explained.shap.sample(shots, random_state=0).index
    values = explained.features.reindex(index=rows, columns=features)
    described = pd.DataFrame({name: [describe(name, value) for value in values[name]] for name in values}, index=rows)
    return shap_plots.beeswarm(
        *(table.rename(columns=LABELS) for table in (explained.shap.loc[rows, features], values, described))
    )


def waterfall(explained: ShotExplanation) -> Spec:
    table = _by_size(explained).query("shap != 0")
    steps = pd.Series(table["shap"].to_numpy(), table["name"] + ": " + table["value"])
    steps, last = steps[(table.index != PROVIDER)], steps[(table.index == PROVIDER)]
    if len(steps) > _IN_WATERFALL + 1:
        rest = pd.Series({f"{len(steps) - _IN_WATERFALL} other features": steps[_IN_WATERFALL:].sum()})
        steps = pd.concat([steps[:_IN_WATERFALL], rest])
    steps = pd.concat([steps, last])
    return shap_plots.waterfall(explained.base, steps)


def _by_size(explained: ShotExplanation) -> pd.DataFrame:
    """What the provider saw comes last."""
    shap = explained.shap.sort_values(key=abs, ascending=False).sort_index(key=lambda it: it == PROVIDER, kind="stable")
    facts = _facts(explained)
    values = [describe(name, facts.get(name)) for name in shap.index]
    return pd.DataFrame({"name": shap.index.map(LABELS), "value": values, "shap": shap})


def _facts(explained: ShotExplanation) -> pd.Series:
    """The model's features, but a body part that it only assumes is not given as a fact."""
    facts, stated = explained.features.copy(), tables.stated_body_part(explained.shot)
    if stated == tables.HEAD_OR_OTHER and facts["body_part"] == "head":
        facts["body_part"] = stated
    elif pd.isna(stated) and facts["body_part"] == explained.shot["body_part"] == "foot":
        facts["body_part"] = _LIKELY_KICKED
    return facts


def one_shot(explained: ShotExplanation) -> View:
    shot, table = explained.shot, _by_size(explained)
    picture = pitch_images.freeze_frame(shot, explained.frame, stamp(explained.dataset))
    framed = len(explained.frame) > 0
    return View(
        explained.dataset,
        f"A shot like this goes in {one_in(shot['xg'])} (xG {shot['xg']:.2f}).",
        _reasons(explained),
        scope=[f"{where_and_when(shot)}."],
        blocks=[
            (
                Chart(
                    "Freeze frame" if framed else "Where it was taken",
                    picture,
                    "" if framed else "The files do not say where the other players stood.",
                ),
                Chart("From a typical shot to this one", waterfall(explained)),
            ),
            Table(
                "Every feature of this shot",
                table,
                [
                    Column("name", "Feature"),
                    Column("value", "Value"),
                    Column("shap", "SHAP (log-odds)", "%+.3f", bar=BAR),
                ],
            ),
        ],
    )


def where_and_when(shot: pd.Series) -> str:
    return each_where_and_when(shot.to_frame().T)[0]


def each_where_and_when(shots: pd.DataFrame) -> list[str]:
    return list(map(_where_and_when, shots.to_dict("records"), match_clock.minute_labels(shots)))


def _where_and_when(shot: dict[str, Any], minute: str) -> str:
    parts = [
        shot["player"] if pd.notna(shot["player"]) else "",
        f"for {shot['team']}" + (f" against {shot['opponent']}" if pd.notna(shot["opponent"]) else ""),
        f"{shot['date']:%d %b %Y}" if pd.notna(shot["date"]) else "",
        f"minute {minute}" if pd.notna(shot["minute"]) else "",
    ]
    return ", ".join(filter(None, parts))


def shot_labels(shots: pd.DataFrame) -> dict[str, str]:
    """By shot id, best chance first. They go into bookmarks, so they hold nothing that a refit or a new match moves."""
    when = (", " + match_clock.minute_labels(shots) + "′").fillna("") + shots["date"].dt.strftime(", %d %b %Y").fillna(
        ""
    )
    labels = told_apart(
        shots["goal"].map({1: "Goal", 0: "No goal"}).astype("str").fillna("Shot")
        + (" v " + shots["opponent"]).fillna("")
        + when
    )
    best_first = shots.sort_values("xg", ascending=False, kind="stable").index
    return dict(zip(shots["shot_id"][best_first], labels[best_first], strict=True))


def describe(feature: str, value: Any) -> str:
    if feature == RECALIBRATION:
        return "applied"
    if feature == PROVIDER:
        return "not in the file"
    if pd.isna(value):
        return "none" if feature in ("assist_length_m", "assist_turn_deg") else "not recorded"
    if isinstance(value, str):
        return _PLAIN.get(feature, {}).get(value, value.replace("_", " "))
    if feature in _YES_NO:
        return "yes" if value else "no"
    return _UNITS.get("_" + feature.rpartition("_")[2], "{:.0f}").format(value)


def _reasons(explained: ShotExplanation) -> str:
    totals = pd.Series({group: explained.shap.reindex(members).sum() for group, members in _GROUPS.items()})
    telling = totals[totals.abs() >= _WORTH_A_MENTION].sort_values(key=abs, ascending=False)
    sentences = [f"A typical shot goes in {one_in(expit(explained.base))}."]
    for lead, groups in (("In its favour", telling[telling > 0]), ("Against it", telling[telling < 0])):
        if len(groups):
            sentences.append(
                f"{lead}: {listed([_phrase(explained, group, total > 0) for group, total in groups[:3].items()])}."
            )
    return " ".join(sentences if len(telling) else [*sentences, "Little sets this one apart."])


def _phrase(explained: ShotExplanation, group: str, helps: bool) -> str:
    facts = _facts(explained)
    if group in _WHOLE:
        return _WHOLE[group]
    if group == "position":
        tight = facts["off_centre_deg"] > 55 and facts["angle_deg"] < 30
        return f"the position ({facts['distance_m']:.0f} m out{', at a tight angle' if tight else ''})"
    # The one feature that pushes furthest the group's way, so that the sentence never contradicts a bar.
    own = explained.shap.reindex(_GROUPS[group])
    feature = own.idxmax() if helps else own.idxmin()
    value = facts[feature]
    if pd.isna(value):
        return "no keeper in the picture" if group == "keeper" else f"the {group}"
    if feature in _YES_NO:
        return _YES_NO[feature][int(value)]
    return _SAID[feature].format(describe(feature, value))
