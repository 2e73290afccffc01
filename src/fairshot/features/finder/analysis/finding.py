"""The sequences that answer a question, and the matches that could not be asked."""

from collections import Counter
from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis.plays import Plays
from fairshot.methods.sequences import coding, likeness, matching
from fairshot.methods.sequences.coding import Array
from fairshot.presentation.commands import among
from fairshot.presentation.wording import count, listed
from fairshot.questions import Question, Step, ask

MOST_ALIKE = 15
_FEW_UNPLACED = 0.01
_LEAST_CARRY_M = 3  # to be drawn
_LEAD_UP = 3  # moves of the ball that are drawn before a sequence that has fewer
_OF_SHOTS_ALONE = {"type", "team", "opponent", "player", "result", "body_part", "state", "minutes", "start"}
_OF_SHOTS_ALONE |= {"start_outside", "ids", "without_ids"}


@dataclass(frozen=True)
class Found:
    plays: Plays
    question: Question
    steps: Array  # the row of each step, for each sequence, the oldest match first
    recorded: Array  # by match: whether its files hold what is asked about
    asked: Array  # by match: whether it is also among those that the question is about
    notes: list[str]
    gap_m: Array | None = None  # where they were found by their likeness to another, the nearest first

    @property
    def first(self) -> Array:
        return np.asarray(self.steps.min(axis=1))

    @property
    def last(self) -> Array:
        return np.asarray(self.steps.max(axis=1))


def find(dataset: Dataset, question: Question) -> Found:
    plays = Plays(dataset)
    matches = plays.matches
    wanted, lacks = _wanted(dataset, matches, question), lacking(matches, question)
    recorded = lacks == ""
    reasons = Counter(lacks[wanted & ~recorded])
    if not (wanted & recorded).any():
        if not reasons:
            raise NeedsData("No match is in that competition and season. Choose others.")
        raise NeedsData(
            f"The files of {dataset.name} do not record {listed(list(reasons))}, so this cannot be counted. "
            "Add files that do, or ask another question."
        )
    notes = [
        f"Left out, since their files do not record {what}: {count(number, 'match', 'matches')}."
        for what, number in reasons.items()
    ]
    if gone := len(ids := set(question.steps[0].of("ids"))) - len(ids and plays.rows_of(tuple(sorted(ids)))):
        notes.append(f"No longer in the data: {count(gone, 'action')} of those that were asked for.")
    notes += _unplaced(plays, question.steps[0], wanted & recorded)
    steps = matching.sequences(plays.column, question.steps, plays.codes, wanted & recorded)
    by_date = np.argsort(matches.sort_values(["date", "season", "match_id"], na_position="first").index.to_numpy())
    steps = steps[np.argsort(by_date[plays.column("match")[steps[:, 0]]], kind="stable")]
    return Found(plays, question, steps, recorded, wanted & recorded, notes)


def exactly(plays: Plays, question: Question, rows: Array) -> Question:
    """A question of one step, with its exceptions, that finds just these rows. Failing that, their ids."""
    found = find(plays.dataset, question).steps[:, 0] if question.steps[0] != Step() else rows[:0]
    others = np.setdiff1d(found, rows)
    if len(found) - len(others) == len(rows) and len(others) < len(rows):
        return question.with_step(without_ids=tuple(plays.action_ids(others)))
    return ask(question.title, ids=tuple(plays.action_ids(rows)))


def like(dataset: Dataset, first_id: str, last_id: str, team: tuple[str, ...] = ()) -> Found:
    """The moves that are nearest to the one between these actions, by any team or by this one."""
    plays = Plays(dataset)
    rows, column = plays.rows_of((first_id, last_id)), plays.column
    if not {first_id, last_id} <= set(rows.index):
        raise NeedsData("That sequence is no longer in the data. Choose another.")
    allowed = np.isin(column("team"), plays.codes("team", team)) if team else np.ones(len(column("team")), bool)
    drawn = move(plays, rows[first_id], rows[last_id])
    near = likeness.nearest(column, drawn[0], drawn[-1], allowed, MOST_ALIKE)
    every = np.ones(len(plays.matches), bool)
    question = ask("Moves like this one", team=team)
    return Found(plays, question, near[["last", "first"]].to_numpy(), every, every, [], near["gap_m"].to_numpy())


def move(plays: Plays, first: int, last: int) -> Array:
    """The rows that draw a sequence: its actions on the ball, after the few that led up to it if it is short."""
    column = plays.column

    def of_type(rows: Array, types: tuple[str, ...]) -> Array:
        return coding.is_one_of(column("type")[rows], "type", types)

    def is_a_touch(rows: Array) -> Array:
        x, y, end_x, end_y = (column(name)[rows] for name in coding.PLACES)
        return np.asarray(of_type(rows, ("dribble",)) & (np.hypot(end_x - x, end_y - y) < _LEAST_CARRY_M))

    rows = np.arange(first, last + 1)
    rows = rows[~(of_type(rows, coding.OFF_THE_BALL) | is_a_touch(rows)) | (rows == first) | (rows == last)]
    earlier = np.arange(np.searchsorted(column("possession"), column("possession")[first]), first)
    earlier = earlier[of_type(earlier, likeness.MOVES) & column("has_ball")[earlier] & ~is_a_touch(earlier)]
    return np.concatenate([earlier[max(len(earlier) - max(_LEAD_UP + 1 - len(rows), 0), 0) :], rows])


def table(found: Found) -> pd.DataFrame:
    """A row for each sequence. Its times are those of its first and last actions, on the elapsed clock."""
    plays, column, main = found.plays, found.plays.column, found.steps[:, 0]
    match, period = column("match")[main], column("stretch")[main] % 8
    kick_off_s, in_order = plays.kick_offs_s[match, period], np.sort(found.steps, axis=1)
    ids = names.public_ids(plays.dataset, plays.action_ids(in_order.T.ravel()))
    first, *others = (ids[at * len(main) : (at + 1) * len(main)].array for at in range(in_order.shape[1]))
    for more in others:
        first = first + "|" + more
    return pd.DataFrame(
        {
            "match": _public_match_ids(plays.dataset).array.take(match),
            "period": period,
            "start_s": (kick_off_s + column("period_s")[found.first]).round(3),
            "end_s": (kick_off_s + column("period_s")[found.last]).round(3),
            "team": plays.words("team", main),
            "player": plays.words("player", main),
            "action_ids": first,
        }
    )


@stored()
def _public_match_ids(dataset: Dataset) -> pd.Series:
    return names.public_ids(dataset, Plays(dataset).matches["match_id"])


def _unplaced(plays: Plays, step: Step, in_match: Array) -> list[str]:
    """Where so many of the first step's actions lack a place that the count falls short."""
    needed = ["x"] * bool(step.start or step.start_outside or step.length_m) + ["end_x"] * bool(
        step.end or step.length_m
    )
    if not needed:
        return []
    anywhere = msgspec.structs.replace(step, start=(), end=(), start_outside=(), length_m=None)
    rows = matching.sequences(plays.column, [anywhere], plays.codes, in_match)[:, 0]
    unplaced = np.isnan(sum(plays.column(name)[rows] for name in needed)).sum()
    if unplaced and unplaced == len(rows):
        raise NeedsData("The files do not say where these actions were, so a zone or a length cannot be asked of them.")
    said = f"Not counted, since the files do not place them: {unplaced:,} of {count(len(rows), 'such action')}."
    return [said] * bool(unplaced > _FEW_UNPLACED * len(rows))


def _wanted(dataset: Dataset, matches: pd.DataFrame, question: Question) -> Array:
    wanted = np.ones(len(matches), bool)
    for column, given in (("competition", question.competitions), ("season", question.seasons)):
        if given:
            wanted &= matches[column].isin(among(column, given, matches[column])).to_numpy()
    if question.matches:
        ids = matches["match_id"], tables.without_provider(matches["match_id"])
        if unknown := sorted(set(question.matches).difference(*ids)):
            raise NeedsData(f"{dataset.name} has no match {listed(unknown)}. Choose other matches.")
        wanted &= (ids[0].isin(question.matches) | ids[1].isin(question.matches)).to_numpy()
    return wanted


def lacking(matches: pd.DataFrame, question: Question) -> Array:
    """By match, the first thing that is asked about and that its files do not record, in words."""

    def lacks(full: bool, types: str, tags: str) -> str:
        if not full:
            return "" if len(question.steps) == 1 and _of_shots(question.steps[0]) else "more than their shots"
        for step in question.steps:
            if step.types and set(step.types) <= set(types.split()):
                return f"the action “{step.of('type')[0].replace('_', ' ')}”"
            for tag in sorted({*step.of("tags"), *step.of("without_tags")} & set(tags.split())):
                return f"the tag “{tag.replace('_', ' ')}”"
        return ""

    kinds = list(
        zip(*(matches[name].fillna("").tolist() for name in ("full", "unrecorded", "unrecorded_tags")), strict=True)
    )
    answers = {kind: lacks(*kind) for kind in set(kinds)}
    return np.array([answers[kind] for kind in kinds])


def _of_shots(step: Step) -> bool:
    """Whether a file of shots can answer it. That tells a set piece and a counter, but no other phase."""
    given = {field for field in step.__struct_fields__ if getattr(step, field) != getattr(Step(), field)}
    given -= {"phase"} if set(step.of("phase")) <= {"set_piece", "counter"} else set()
    return given <= _OF_SHOTS_ALONE and bool(step.ids or (step.types and set(step.types) <= set(tables.SHOT_TYPES)))
