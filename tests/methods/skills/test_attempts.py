"""What counts as an attempt, and that nothing known beforehand gives its outcome away."""

import numpy as np
import pandas as pd
import pytest

from fairshot import tables
from fairshot.methods.sequences import coding, matching
from fairshot.methods.skills import context
from fairshot.methods.skills.definitions import SKILLS

MATCHES = pd.DataFrame({"match_id": ["m"], "home_id": ["H"], "away_id": ["A"]})


def columns(*actions):
    """Each is a second after the last: a player, whose first letter is the team, a type, a result and anything else."""
    rows = pd.DataFrame(
        {"player_id": who, "team_id": who[0], "type": kind, "result": result, "x": 50.0, "y": 30.0, "tags": ""}
        | dict(*more)
        for who, kind, result, *more in actions
    ).reindex(columns=tables.SCHEMAS["actions"].names)
    rows = rows.assign(
        match_id="m", period=1, period_s=rows.index * 1.0, clock_s=0.0, action_id=rows.index.astype("str")
    )
    goals, ids = pd.DataFrame({"match_id": [], "team_id": [], "clock_s": []}), coding.Ids()
    coded = coding.coded(rows, MATCHES, goals, ids)
    return (lambda name: coded[name].to_numpy()), list(ids.numbers)


def attempts(key, *actions):
    column, ids = columns(*actions)
    table = SKILLS[key].attempts(column, matching.fitting(column, SKILLS[key].step, None))
    return table.assign(opponent=[ids[it] for it in table["opponent"]]) if "opponent" in table else table


def test_each_aerial_duel_has_one_winner_and_one_loser_and_a_row_is_in_only_one():
    duels = [("H1", "success"), ("A1", "fail"), ("H2", "success"), ("A2", "fail"), ("A3", "fail"), ("H3", None)]
    table = attempts("aerial", *((who, "aerial", result) for who, result in duels))
    assert table[["row", "other", "opponent"]].to_numpy().tolist() == [
        [0, 1, "A1"],
        [1, 0, "H1"],
        [2, 3, "A2"],
        [3, 2, "H2"],
    ]


def test_a_tackle_is_against_whoever_had_the_ball():
    play = [("A1", "pass", "success", {"recipient_id": "A2"}), ("H1", "tackle", "success"), ("H2", "tackle", "fail")]
    assert list(attempts("tackle", *play, ("A3", "take_on", "fail"))["opponent"]) == ["A2", "A3"]


@pytest.mark.parametrize(
    ("then", "kept"),
    [
        ([("H1", "pass", "success"), ("A1", "tackle", "success")], True),
        ([("H1", "pass", "fail")], False),
        ([("H1", "shot", "fail")], True),
        ([("A1", "foul", "fail")], True),
        ([("A1", "tackle", "success")], False),
        ([("A1", "throw_in", "success")], False),
    ],
)
def test_a_spell_under_pressure_counts_once(then, kept):
    pressed = ("H1", "dribble", "success", {"tags": "under_pressure"})
    assert attempts("retention", pressed, pressed, *then).to_numpy().tolist() == [[0, kept]]


def test_a_cross_is_stopped_only_by_the_keepers_hands():
    cross = ("H1", "cross", "fail", {"end_x": 100.0, "end_y": 34.0})
    after = [("A1", "keeper_claim", "success"), ("A1", "keeper_claim", "fail"), ("A2", "clearance", "success")]
    assert list(attempts("claim", *(it for then in after for it in (cross, then)))["success"]) == [True, False, False]


@pytest.mark.parametrize("key", [key for key in SKILLS if key != "distribution"])
def test_nothing_known_beforehand_changes_when_the_attempt_is_cut_short(key):
    def known(result, share, *after):
        ends = {"end_x": 50 + 40 * share, "end_y": 30 + 10 * share, "tags": "progressive" * (share == 1)}
        column, _ = columns(("H3", "pass", "success"), ("H2", "pass", "success"), ("H1", "pass", result, ends), *after)
        return context.known_before(column, np.array([2]), SKILLS[key].known, SKILLS[key].duel)

    pd.testing.assert_frame_equal(
        known("success", 1, ("H2", "shot", "success")), known("fail", 0.1, ("A1", "pass", "fail"))
    )
