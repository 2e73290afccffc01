"""Where does the model say silly things?"""

import pandas as pd

from fairshot import pitch
from fairshot.features.model_lab.analysis.stress import StressTest
from fairshot.features.model_lab.charts.finding_map import finding_map
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg.stress import BELIEVABLE, CORNER_M, NEARBY_M, NUDGE_RANGE_M, Finding
from fairshot.presentation.view import Block, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed
from fairshot.stats.fitting import tree_bounds

# The question, what is wrong when its answer is suspect, and what the two places of its picture are.
_QUESTIONS = {
    "outside_box": ("The best chance outside the box", "long shots", ("Best place",)),
    "wings": ("The best chance beside the box", "shots from the wings", ("Best place",)),
    "corner": ("The best chance by the corner flag", "shots from the corner flag", ("Best place",)),
    "nudge": ("The most that half a metre moves xG", "half a metre", ("From", "To")),
    "clock": ("The most that a minute moves xG", "the clock", ("The shot",)),
    "distance": ("The most that xG rises with distance", "distance", ("Nearer", "Further, and better")),
    "defender": ("The most that another defender raises xG", "defenders", ("The shot", "Added defender")),
}
_COLUMNS = [
    Column("question", "Question"),
    Column("found", "Worst found", "%.3f", "The worst example that a search found. There may be worse."),
    Column(
        "proven", "Proven limit", "%.3f", "From Veritas, for models with trees: no shot of this question does worse."
    ),
    Column("believable", "Acceptable up to", "%.3f", "A judgement of what a coach would accept."),
    Column("verdict", "Verdict"),
]


def stress_test(stressed: StressTest, model: str) -> View:
    findings = stressed.findings
    suspect = [finding for finding in findings if finding.suspect]
    rows = pd.DataFrame(
        {
            "question": _QUESTIONS[it.question][0],
            "found": it.worst,
            "proven": it.proven,
            "believable": BELIEVABLE[it.question],
            "verdict": _verdict(it),
        }
        for it in findings
    ).astype({"proven": float})
    charts = [_chart(stressed, it) for it in sorted(findings, key=lambda it: not it.suspect) if it.at]
    blocks: list[Block | tuple[Block, ...]] = [
        *(tuple(charts[at : at + 2]) for at in range(0, len(charts), 2)),
        Table("Questions and answers", rows, _COLUMNS),
    ]
    headline = (
        f"{model} gives unrealistic xG when tested on {listed([_QUESTIONS[it.question][1] for it in suspect], 6)}."
        if suspect
        else f"{model} passes all {len(findings)} common-sense checks on its xG."
    )
    zones = [] if stressed.zones_off is None else model_notes.of_zones(stressed.zones_off)
    return View(
        stressed.dataset,
        headline + f" In {count(len(zones), 'zone')} of the pitch, goals clearly differ from its xG." * bool(zones),
        " ".join([*(_sentence(stressed, it) for it in suspect), *zones]),
        _notes(stressed),
        blocks,
        "Places are tried with an ordinary shot: kicked in open play, with the keeper, the defenders and "
        "the build-up at "
        f"their usual values. Half a metre is tried from {NUDGE_RANGE_M[0]:g} to {NUDGE_RANGE_M[1]:g} m "
        "out. The clock and the defender are tried on real shots. "
        "A proof, where there is one, is for shots with nothing missing. The questions are put to Fairshot's own "
        "model, before its corrections for odd kinds of shot and without the provider's xG.",
    )


def _verdict(finding: Finding) -> str:
    if finding.suspect:
        return "Suspect: the data" if finding.odd_data else "Suspect"
    return (
        "Sound: proven"
        if finding.proven is not None and finding.proven <= BELIEVABLE[finding.question]
        else "Believable, by search"
    )


def _notes(stressed: StressTest) -> list[str]:
    if not stressed.has_trees:
        why = "This model has no trees"
    elif stressed.recalibrated:
        why = "This model is recalibrated"
    else:
        why = "" if tree_bounds.available() else "Veritas (dtai-veritas) is not installed here"
    borrowed = ["It learnt from other data, so the shots drawn here are this dataset's, and not its training shots."]
    return [f"{why}, so these are searches and not proofs."] * bool(why) + borrowed * (not stressed.learnt_here)


def _sentence(stressed: StressTest, finding: Finding) -> str:
    assert finding.at
    shots = _behind(stressed, finding)
    out = f"{pitch.distance_to_goal_m(*finding.at):.1f} m out"
    where = {"corner": f"within {CORNER_M:g} m of a flag", "wings": "beside the box"}.get(
        finding.question, f"within {NEARBY_M:g} m of that spot, on either side of the pitch,"
    )
    record = f"{count(len(shots), 'shot')} {where} gave {count(shots['goal'].sum(), 'goal')}."
    if shots.empty:
        record = f"No shot was taken {where}."
    if finding.odd_data:
        record += f" Such shots usually give {shots['outside_xg'].sum():.1f}."
        record += " Crosses may have been recorded as shots only when they went in."
    if finding.xg is None:
        return f"It gives {finding.worst:.3f} xG from {out}. {record}"
    change = {"nudge": "Half a metre", "clock": "One minute", "defender": "One more defender"}.get(finding.question)
    change = change or f"Going back to {pitch.distance_to_goal_m(*finding.to or finding.at):.1f} m"
    return f"{change} changes a shot {out} from {finding.xg[0]:.3f} to {finding.xg[1]:.3f} xG. {record}"


def _behind(stressed: StressTest, finding: Finding) -> pd.DataFrame:
    return stressed.shots[stressed.shots["shot_id"].isin(finding.behind)]


def _chart(stressed: StressTest, finding: Finding) -> Chart:
    title, _, marks = _QUESTIONS[finding.question]
    places = {name: place for name, place in zip(marks, (finding.at, finding.to), strict=False) if place}
    return Chart(title, finding_map(_behind(stressed, finding), places), _sentence(stressed, finding))
