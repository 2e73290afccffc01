"""Actions as columns of numbers, in which a question is a few comparisons. A word is its place in its vocabulary."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot import pitch, questions, tables

Array = NDArray[Any]
Columns = Callable[[str], Array]  # by name, of the actions of any number of matches
UNKNOWN = -1
WORDS = {
    "type": tables.ACTION_TYPES,
    "result": tables.RESULTS,
    "phase": tables.PHASES,
    "body_part": tables.BODY_PARTS,
    "state": questions.STATES,
}
TAG = {tag: 1 << place for place, tag in enumerate(questions.TAGS)}
PLACES = ("x", "y", "end_x", "end_y")
OFF_THE_BALL = ("pressure", *tables.CONTEXT_TYPES)
_IN_POSSESSION = (*tables.PASS_TYPES, *tables.SHOT_TYPES, "dribble", "take_on", "bad_touch")
_LONGER_THAN_A_MATCH_S = 10**6


class Ids:
    """Gives each id a number as it is met."""

    def __init__(self, known: Sequence[str] = ()) -> None:
        self.numbers = {it: number for number, it in enumerate(known)}

    def __call__(self, ids: pd.Series) -> Array:
        codes, met = pd.factorize(ids)
        return np.array([*(self.numbers.setdefault(it, len(self.numbers)) for it in met), UNKNOWN], np.int32)[codes]


def is_one_of(codes: Array, column: str, words: Sequence[str]) -> Array:
    return np.array([*(word in words for word in WORDS[column]), False])[codes]


def spelt(codes: Array, words: Sequence[str] | pd.Series) -> pd.Series:
    return pd.Series(pd.array(words, dtype="str").take(codes, allow_fill=True))


def coded(actions: pd.DataFrame, matches: pd.DataFrame, goals: pd.DataFrame, ids: Ids) -> pd.DataFrame:
    """Whole matches' actions, in order. `match` is a row of `matches`, and `goals` has the team that was given each.

    `stretch` is one period of one match. `possession` and `on_ball` count up through the table.
    """
    match_numbers = pd.Index(matches["match_id"])
    match, period = _numbered(actions["match_id"], match_numbers, np.int32), actions["period"].to_numpy(np.int8)
    home, away, team = ids(matches["home_id"]), ids(matches["away_id"]), ids(actions["team_id"])
    is_away = team != home[match]
    words = {name: _numbered(actions[name], pd.Index(WORDS[name]), np.int8) for name in WORDS if name != "state"}
    stretch = 8 * match + period
    held = actions["possession"].groupby(stretch).ffill().to_numpy()
    possession = (_changes(stretch) | _changes(held)).cumsum(dtype=np.int32)
    in_possession = ids(actions["possession_team_id"])

    scored_in = match_numbers.get_indexer(goals["match_id"])
    scored_by = 2 * scored_in + (ids(goals["team_id"]) != home[scored_in])
    clock = actions["clock_s"].to_numpy()
    own, theirs = (_before(scored_by, goals["clock_s"], 2 * match + side, clock) for side in (is_away, ~is_away))
    combination, combinations = pd.factorize(actions["tags"].fillna(""))
    tags = np.array([sum(TAG.get(tag, 0) for tag in it.split("|")) for it in combinations], np.int32)[combination]
    regains, losses = _turnovers(words, team, in_possession, possession, stretch)
    tags[regains] |= TAG["regain"]
    tags[losses] |= TAG["loss"]
    x, y, end_x, end_y = (actions[name].to_numpy(float) for name in PLACES)
    towards_goal = np.cos(pitch.bearing(x, y, end_x, end_y) - pitch.bearing(x, y, pitch.LENGTH_M, pitch.CENTRE_Y))
    moved = (x != end_x) | (y != end_y)
    tags[moved & (towards_goal >= np.sqrt(0.5))] |= TAG["forward"]
    tags[moved & (towards_goal <= -np.sqrt(0.5))] |= TAG["backward"]
    kick_off = np.array([0, *tables.KICK_OFF_MINUTE.values(), np.inf])
    minute = np.minimum(kick_off[period] + actions["period_s"].to_numpy().round(3) // 60 + 1, kick_off[period + 1])
    return pd.DataFrame(
        {
            "action_id": actions["action_id"].array,
            "match": match,
            "stretch": stretch,
            "possession": possession,
            "on_ball": (~is_one_of(words["type"], "type", OFF_THE_BALL)).cumsum(dtype=np.int32),
            "is_away": is_away,
            "has_ball": team == in_possession,
            "team": team,
            "opponent": np.where(is_away, home[match], away[match]),
            "player": ids(actions["player_id"]),
            "recipient": ids(actions["recipient_id"]),
            **words,
            "state": np.where(np.isnan(clock), UNKNOWN, 1 + np.sign(own - theirs)).astype(np.int8),
            "tags": tags,
            "minute": minute.astype(np.float32),
            **{name: actions[name].to_numpy(float) for name in ("period_s", *PLACES)},
        }
    )


def _numbered(words: pd.Series, known: pd.Index, kind: type) -> Array:
    codes, met = pd.factorize(words)
    return np.append(known.get_indexer(met), UNKNOWN).astype(kind)[codes]


def _changes(values: Array) -> Array:
    return np.append(True, values[1:] != values[:-1])[: len(values)]


def _before(groups: Array, times: pd.Series, group: Array, time: Array) -> Array:
    """How many of the events of each `group` came before each `time`."""
    keys, start = (
        np.sort(groups * float(_LONGER_THAN_A_MATCH_S) + times.to_numpy()),
        group * float(_LONGER_THAN_A_MATCH_S),
    )
    return np.searchsorted(keys, start + time) - np.searchsorted(keys, start)


def _turnovers(words: dict[str, Array], team: Array, holder: Array, possession: Array, stretch: Array) -> list[Array]:
    """The rows at which a team wins the ball in open play, and those at which it loses the ball without a shot."""

    def of_type(*types: str) -> Array:
        return is_one_of(words["type"], "type", types)

    def handed_over(before: Array, after: Array) -> Array:
        return np.asarray((team[before] != team[after]) & (stretch[before] == stretch[after]))

    own = np.flatnonzero((team == holder) & (team != UNKNOWN) & ~of_type(*OFF_THE_BALL, "foul"))
    first = own[_changes(possession[own])]
    goal = (of_type(*tables.SHOT_TYPES) & is_one_of(words["result"], "result", ["success"])) | is_one_of(
        words["result"], "result", ["owngoal"]
    )
    goals_so_far = goal.cumsum()
    before, after = first[:-1], first[1:]
    changed = handed_over(before, after) & (goals_so_far[after] == (goals_so_far - goal)[before])
    regains = after[changed & ~of_type(*tables.RESTARTS)[after]]
    played = own[of_type(*_IN_POSSESSION)[own]]
    last = played[np.roll(_changes(possession[played]), -1)]
    lost = np.isin(possession[last], possession[before[changed]]) & ~of_type(*tables.SHOT_TYPES)[last]
    return [regains, last[lost]]
