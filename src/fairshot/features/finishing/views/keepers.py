"""Who saves more than expected, and is the post-shot model behind that any good?"""

from dataclasses import asdict

import pandas as pd

from fairshot import questions, tables
from fairshot.features.finishing.analysis.keepers import Keepers
from fairshot.features.finishing.charts import goal_mouth
from fairshot.features.finishing.views import ranking
from fairshot.features.finishing.views.ranking import Measure
from fairshot.features.xg.analysis import post_shot
from fairshot.features.xg.analysis.post_shot import OnTarget
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS
from fairshot.methods.xg.model import OWN
from fairshot.presentation import doors
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import bands, forest
from fairshot.presentation.charts.forest import Scale
from fairshot.presentation.view import PLAYER, RANGE, TEAM, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count, listed
from fairshot.stats import scores

_SAVING = Measure(
    Scale("player_id", "rgsax", "Goals prevented", "gsax", "Post-shot xG minus goals"),
    "keeper",
    ("saves more", "save more"),
    ("saves less", "save less"),
    deed=("has conceded {} fewer than expected", "has conceded {} more than expected"),
)
_COLUMNS = [
    Column("name", "Keeper", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("shots", "On target", "%d", "Shots on target faced, without penalties."),
    Column("goals", "Conceded", "%d", "Without penalties and own goals."),
    Column(
        "xg",
        "Post-shot xG",
        "%.1f",
        "What an average keeper would let in from these shots, given where they were placed.",
    ),
    Column("gsax", "GSAX", "%+.1f", "Goals saved above expectation: xGOT minus goals let in.", technical=True),
    Column(
        "rgsax",
        "Goals prevented",
        "%+.1f",
        "Post-shot xG minus goals conceded, corrected for the kind of shots faced.",
        bar=RANGE,
    ),
    *ranking.limit_columns("the goals that skill saved"),
    *ranking.TEST_COLUMNS,
]
_BRIEF = ("name", "team", "shots", "goals", "xg", "rgsax", "low", "high", "in_words")
_GOALS_TO_JUDGE, _SHOTS_PER_BIN = 30, 50
_MOST_DRAWN = 400


def leaderboard(board: Keepers) -> View:
    selection, said = board.selection, [*ranking.in_force(board.selection, board.shown), *notes(board)]
    if board.players.empty:
        return View(
            board.dataset, ranking.nobody(board.tested, selection.min_shots, "keeper", "shots on target"), notes=said
        )
    rows = ranking.described(board.players, _SAVING, [_record(row) for _, row in board.players.iterrows()])
    columns = doors.to_shots(
        _COLUMNS, board.dataset, doors.by(board.shots, "keeper_id", "player_id"), "that a keeper faced"
    )
    return View(
        board.dataset,
        *answer(board),
        said,
        [
            Chart(
                "Shot-stopping, with likely ranges (95%)",
                forest.forest_plot(rows, _SAVING.scale, selection.alternative),
                "Where the line crosses zero, the keeper could be average.",
            ),
            Table("Keepers", rows, columns, id_column="player_id", brief=_BRIEF),
        ],
        f"Goals prevented is rGSAX (Bajons and Kook), on {count(len(board.shots), 'non-penalty shot')} on "
        "target, with held-out xGOT. "
        f"{ranking.SIDES[selection.alternative]}, adjusted over {count(len(board.tested), 'keeper')}. "
        "It measures saves alone, not crosses, sweeping or passing.",
        _scope(board, [f"keepers who faced {selection.min_shots} shots on target or more"]),
    )


def answer(board: Keepers) -> tuple[str, str]:
    return ranking.answer(board.players, board.tested, _SAVING, board.selection.alternative)


def keeper_shots(board: Keepers, keeper_id: str) -> View:
    keeper = board.tested.set_index("player_id").loc[keeper_id]
    interval = ranking.interval(keeper, _SAVING, board.selection.alternative)
    return View(
        board.dataset,
        f"{keeper['name']} {_record(keeper)}.",
        f"Corrected for the kind of shots faced, that is {keeper['rgsax']:+.1f} goals prevented (likely {interval}). "
        f"{ranking.in_words(keeper)}.",
        blocks=[_map(board.faced_by(keeper_id))],
        scope=[*_scope(board, []), *ranking.in_force(board.selection, board.shown)],
    )


def model_report(on_target: OnTarget) -> View:
    shots = on_target.shots
    goal, xgot = shots["goal"], shots["xgot"]
    totals = (
        f"{count(len(shots), 'non-penalty shot')} on target worth {xgot.sum():,.1f} xGOT gave "
        f"{count(goal.sum(), 'goal')}."
    )
    ours = scores.score(goal, xgot)
    if ours.auc is None or goal.sum() < _GOALS_TO_JUDGE:
        answer = totals, "That is too few to judge a model by: its scores are mostly luck."
    else:
        misfit = _misfit(shots)
        verdict = (
            f"are off by {100 * misfit:.1f} points on average" if misfit else "come true about as often as they say"
        )
        answer = (
            (
                f"Shown one goal and one saved shot, post-shot xG (xGOT) picks the goal {ours.auc:.0%} of the "
                f"time. Its percentages {verdict}."
            ),
            f"{totals} On the same shots, plain xG, which does not know where the ball went, picks the goal "
            f"{scores.auc(goal, shots['xg']):.0%} of the time.",
        )
    bins = scores.calibration(goal, xgot, min(max(len(shots) // _SHOTS_PER_BIN, 1), scores.BINS))
    models = {"xGOT": ours} | (
        {} if (shots["source"] != OWN).all() else {"The reference model": scores.score(goal, shots["outside_xgot"])}
    )
    table = pd.DataFrame([{"name": name} | asdict(score) for name, score in models.items()]).astype({"auc": float})
    columns = [
        Column("name", "Model"),
        Column("auc", "AUC", "%.3f", "How often a goal is rated above a save."),
        Column("brier", "Brier", "%.4f", "The mean squared error of the probabilities."),
        Column("log_loss", "Log loss", "%.4f"),
        Column("ece", "ECE", "%.4f", "The mean gap between xGOT and the share scored, over ten bins."),
    ]
    diagram = bands.expected_and_observed(bins, "xGOT (mean of the bin)", "Share scored", ".0%")
    drawn = shots.sample(min(len(shots), _MOST_DRAWN), random_state=0).assign(player=None, team=None)
    return View(
        on_target.dataset,
        *answer,
        of_model(on_target),
        [
            (
                _map(drawn, f" A sample of {len(drawn):,}." * (len(drawn) < len(shots))),
                Chart("Calibration of xGOT", diagram, "Where the band covers the dotted line, xGOT is right."),
            ),
            Table("Scores on held-out matches", table, columns),
        ],
        f"{model_notes.version(post_shot.MODEL, on_target.pin)} "
        "xGOT adds where the ball was heading to what xG knows. No shot is scored by a fit that saw its match.",
    )


def of_model(on_target: OnTarget) -> list[str]:
    shots, said = on_target.shots, []
    if borrowed := int((shots["source"] != OWN).sum()):
        said.append(
            f"The post-shot xG of {count(borrowed, 'shot')} comes from a reference model, because a model of "
            "their own needs "
            f"{ENOUGH_SHOTS:,} shots on target. It is scaled to these goals, and was fitted "
            f"on {on_target.reference}"
        )
    said += model_notes.if_outgrown(post_shot.MODEL, on_target.pin, len(shots))
    if on_target.bayesian:
        said.append(
            "Post-shot xG comes from a model that the analyst chose. "
            + analyst_only("It was chosen on the Team effects page.")
        )
    if on_target.unplaced:
        said.append(f"Left out, with no record of where they went: {count(on_target.unplaced, 'shot')} on target.")
    if (tables.provider_of(shots["shot_id"]).isin(tables.COARSE_PLACEMENT)).any():
        said.append("Some placements are only a zone of the goal, so their post-shot xG is rough.")
    return said


def notes(board: Keepers) -> list[str]:
    said = of_model(board.on_target)
    if misfit := _misfit(board.on_target.shots):
        said.append(
            f"Post-shot xG fits these shots poorly: it is off by {100 * misfit:.1f} percentage points on "
            "average. Go by goals prevented, which corrects for that."
        )
    if unknown := int(board.shots["keeper_id"].isna().sum()):
        said.append(f"The keeper is not known for {count(unknown, 'shot')}, which serve only for comparison.")
    if alone := list(board.players.loc[board.players["alone"], "name"]):
        credit = "" if (board.shots["source"] != OWN).any() else f" It was fitted on {board.on_target.reference}"
        said.append(
            f"There are too few other keepers here to compare {listed(alone)} with. So the figure is plain "
            "post-shot xG minus goals, which trusts the reference model, at the level of whatever other "
            f"keepers there are.{credit}"
        )
    return said


def _misfit(shots: pd.DataFrame) -> float | None:
    """xGOT's calibration error, if it is more than luck."""
    goal, xgot = shots["goal"], shots["xgot"]
    if goal.sum() < _GOALS_TO_JUDGE or scores.calibration_p_value(goal, xgot) >= 0.01:
        return None
    return scores.score(goal, xgot).ece


def _record(keeper: pd.Series) -> str:
    return (
        f"conceded {keeper['goals']:.0f} from {count(keeper['shots'], 'shot')} on target, where an average keeper "
        f"would concede {keeper['xg']:.1f}"
    )


def _map(shots: pd.DataFrame, more: str = "") -> Chart:
    flat = " Shots without a height are under the line." * bool(shots["end_z"].isna().any())
    caption = f"As the shooter sees the goal. A bigger marker is a harder shot to save.{flat}{more}"
    return Chart("Goal mouth", goal_mouth.goal_mouth(shots), caption, door=questions.of_action)


def _scope(board: Keepers, narrowed_to: list[str]) -> list[str]:
    return scope_of(
        board.dataset, board.selection.competitions, board.selection.seasons, board.shown.teams, narrowed_to
    )
