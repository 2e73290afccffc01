"""The skills. A new one is one more entry in `SKILLS`: its attempts, its outcome, and what was known beforehand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.methods.sequences.coding import OFF_THE_BALL, TAG, Array, Columns, is_one_of
from fairshot.methods.skills.context import BALL, LONG_M, PLACE, STRIKE, last_before, of_type
from fairshot.questions import Step

# From the rows that fit a skill's step to its attempts: `row` and `success`. A duel also has the `opponent`'s number,
# and if both players are judged, the `other` one's row.
Attempts = Callable[[Columns, Array], pd.DataFrame]
_IN_PLAY = ("pass", "cross")
_WITH_THE_BALL = (*_IN_PLAY, "dribble", "take_on", "bad_touch")
_PASSING = (*PLACE, *STRIKE)
_SAME_DUEL_S, _CLAIM_S = 3, 5


def _succeeded(column: Columns, rows: Array) -> Array:
    return is_one_of(column("result")[rows], "result", ["success"])


def _as_recorded(column: Columns, rows: Array) -> pd.DataFrame:
    rows = rows[column("result")[rows] >= 0]
    return pd.DataFrame({"row": rows, "success": _succeeded(column, rows)})


def _gaining_ground(column: Columns, rows: Array) -> pd.DataFrame:
    return pd.DataFrame({"row": rows, "success": column("tags")[rows] & TAG["progressive"] > 0})


def _close(column: Columns, rows: Array, others: Array, within_s: float) -> Array:
    """Whether each of the others is an opponent's, at about the same time."""
    stretch, time, team = column("stretch"), column("period_s"), column("team")
    return np.asarray(
        (stretch[rows] == stretch[others])
        & (np.abs(time[rows] - time[others]) <= within_s)
        & (team[rows] != team[others])
    )


def _aerials(column: Columns, rows: Array) -> pd.DataFrame:
    """Those with a winner and a loser, next to each other. One row is never in two duels."""
    won = _succeeded(column, rows)
    decided = column("result")[rows] >= 0
    pairs = _close(column, rows[:-1], rows[1:], _SAME_DUEL_S) & (won[:-1] != won[1:]) & decided[:-1] & decided[1:]
    at = np.arange(len(pairs))
    first = at[pairs & ((at - np.maximum.accumulate(np.where(pairs, -1, at))) % 2 == 1)]
    own, other = np.append(first, first + 1), np.append(first + 1, first)
    table = pd.DataFrame({"row": rows[own], "success": won[own], "other": rows[other]})
    return table.assign(opponent=column("player")[rows[other]]).sort_values("row", ignore_index=True)


def _tackles(column: Columns, rows: Array) -> pd.DataFrame:
    """The opponent is whoever was taking the tackler on, or else last had the ball or was passed it."""
    table = _as_recorded(column, rows)
    rows, last = table["row"].to_numpy(), len(column("type")) - 1
    had_it, lately = last_before(column, np.flatnonzero(of_type(column, *tables.PASS_TYPES, *_WITH_THE_BALL)), rows)
    holder = np.where(
        of_type(column, *tables.PASS_TYPES)[had_it], column("recipient")[had_it], column("player")[had_it]
    )
    opponent = np.where(lately & (column("team")[had_it] != column("team")[rows]), holder, -1)
    following = (rows + 1).clip(max=last)
    takes_on = of_type(column, "take_on")[following] & _close(column, rows, following, _SAME_DUEL_S)
    return table.assign(opponent=np.where(takes_on, column("player")[following], opponent))


def _spells_under_pressure(column: Columns, rows: Array) -> pd.DataFrame:
    """The first pressed action of each spell on the ball. It is kept unless it fails, or an opponent then takes it."""
    rows = rows[~is_one_of(column("body_part")[rows], "body_part", ["head"])]
    on_ball = np.flatnonzero(~of_type(column, *OFF_THE_BALL))
    player, stretch = column("player")[on_ball], column("stretch")[on_ball]
    ends = np.flatnonzero(
        np.append(
            (player[1:] != player[:-1])
            | of_type(column, *tables.RESTARTS)[on_ball[1:]]
            | (stretch[1:] != stretch[:-1]),
            True,
        )
    )
    spell, first = np.unique(np.searchsorted(on_ball[ends], rows), return_index=True)
    last, following = on_ball[ends[spell]], on_ball[(ends[spell] + 1).clip(max=len(on_ball) - 1)]
    beaten = of_type(column, "foul")[following] | (
        of_type(column, "tackle")[following] & ~_succeeded(column, following)
    )
    taken = _close(column, last, following, np.inf) & ~beaten & ~of_type(column, *tables.PASS_TYPES)[last]
    kept = of_type(column, *tables.SHOT_TYPES)[last] | (_succeeded(column, last) & ~taken)
    return pd.DataFrame({"row": rows[first], "success": kept})


def _claims(column: Columns, rows: Array) -> pd.DataFrame:
    """Stopped if the keeper's catch or punch is the next thing to happen to the ball."""
    on_ball = np.flatnonzero(~of_type(column, *OFF_THE_BALL))
    following = on_ball[np.searchsorted(on_ball, rows, "right").clip(max=len(on_ball) - 1)]
    caught = of_type(column, "keeper_claim")[following] & _succeeded(column, following)
    stopped = (caught | of_type(column, "keeper_punch")[following]) & _close(column, rows, following, _CLAIM_S)
    return pd.DataFrame({"row": rows, "success": stopped})


@dataclass(frozen=True)
class Skill:
    key: str
    label: str
    tries: str  # what its attempts are called
    comes_off: str  # what players who succeed do with one
    step: Step  # the actions among which its attempts are
    known: tuple[str, ...]  # of `context.LABELS`, besides the position
    meaning: str
    attempts: Attempts = _as_recorded
    duel: bool = False
    habit: bool = False  # how often the player goes long is allowed for, since the length that was meant is unknown
    keepers: bool = False  # it is theirs alone
    faced: bool = False  # the attempts are the opponents' actions, and the keeper is judged
    needs: Step | None = None  # what else the files must record
    not_from: tuple[str, ...] = ()  # providers whose records of it depend on its outcome

    @property
    def does(self) -> str:
        """`comes_off`, of one player."""
        verb, *rest = self.comes_off.split()
        return " ".join([f"{verb}s", *rest])


SKILLS = {
    skill.key: skill
    for skill in (
        Skill(
            "pass",
            "Passing",
            "passes",
            "complete",
            Step(type="any_pass"),
            _PASSING,
            "Every pass and cross, with set pieces.",
            habit=True,
        ),
        Skill(
            "progressive-pass",
            "Progressive passing",
            "forward passes",
            "gain ground with",
            Step(type=_IN_PLAY, tags="forward"),
            _PASSING,
            "Open-play passes aimed within 45° of the goal. One succeeds if it is completed and gains a quarter of the "
            "way to goal, so a safe short pass counts against.",
            _gaining_ground,
            habit=True,
        ),
        Skill(
            "long-pass",
            "Long passing",
            "long passes",
            "complete",
            Step(type="pass", length_m=(LONG_M, 2 * pitch.LENGTH_M)),
            _PASSING,
            f"Open-play passes that went {LONG_M} m or more. One that was blocked at once is not among them.",
        ),
        Skill(
            "pressured-pass",
            "Passing under pressure",
            "passes under pressure",
            "complete",
            Step(type=_IN_PLAY, tags="under_pressure"),
            _PASSING,
            "Open-play passes with an opponent pressing.",
            habit=True,
        ),
        Skill(
            "cross",
            "Crossing",
            "crosses",
            "complete",
            Step(type="cross"),
            _PASSING,
            "Crosses in open play that find a team-mate.",
        ),
        Skill(
            "take-on",
            "Take-ons",
            "take-ons",
            "win",
            Step(type="take_on"),
            (*PLACE, *BALL),
            "Attempts to beat an opponent with the ball. Files name the defender only when that fails, so the opposing "
            "team is allowed for instead.",
            duel=True,
        ),
        Skill(
            "aerial",
            "Aerial duels",
            "aerial duels",
            "win",
            Step(type="aerial"),
            (*PLACE, *BALL),
            "Duels in the air with a winner, allowing for who the opponent was.",
            _aerials,
            duel=True,
        ),
        Skill(
            "tackle",
            "Tackling",
            "tackles",
            "win",
            Step(type="tackle"),
            (*PLACE, *BALL),
            "Tackles won, allowing for who had the ball. Being dribbled past is not a tackle.",
            _tackles,
            duel=True,
            not_from=("wyscout",),
        ),
        Skill(
            "retention",
            "Keeping the ball under pressure",
            "spells under pressure",
            "keep the ball in",
            Step(type=_WITH_THE_BALL, tags="under_pressure"),
            (*PLACE, *BALL),
            "Spells on the ball with an opponent pressing, which end in a completed pass, a shot or a foul won.",
            _spells_under_pressure,
        ),
        Skill(
            "claim",
            "Keepers' claims",
            "crosses faced",
            "stop",
            Step(type=("cross", "corner_crossed", "freekick_crossed"), end="box"),
            (*PLACE, "direction", "off_goal", "type", "high", "inswinging"),
            "Crosses, corners and free kicks into the box. Staying on the line is a choice as well as a skill.",
            _claims,
            keepers=True,
            faced=True,
            needs=Step(type=("keeper_claim", "keeper_punch")),
        ),
        Skill(
            "distribution",
            "Keepers' distribution",
            "kicks and throws",
            "complete",
            Step(type=("pass", "goalkick", "freekick_short", "freekick_crossed")),
            (*PLACE, "went_long", *STRIKE),
            f"A keeper's passes, goal kicks and free kicks, allowing for whether each went {LONG_M} m. Whoever "
            "wins the header has a part in a long one.",
            keepers=True,
        ),
    )
}
