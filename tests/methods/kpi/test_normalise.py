import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairshot.methods.kpi.definitions import KPIS
from fairshot.methods.kpi.normalise import normalise


def one(key, count=30, minutes=180, possession=0.6, **more):
    row = pd.DataFrame([{key: count, "minutes": minutes, "possession": possession} | more], dtype=float)
    return normalise(row, KPIS[key]).iloc[0]


def test_each_formula_by_hand():
    exposures = {"own_ball_minutes": 70, "rival_ball_minutes": 50, "rival_possessions": 200, "rival_touches": 1500}
    assert one("blocks", **exposures).drop("blank_because").to_dict() == pytest.approx(
        {
            "count": 30,
            "per_90": 15,
            "per_minute_in_play": 30 / 120,
            "per_possession": 30 / 200,
            "per_action": 30 / 1500,
            "per_opportunity": 30 / 0.4,
            "per_opportunity_90": 15 / 0.4,
            "padj_statsbomb": 30 * 2 / (1 + np.exp(-1)),
            "padj_statsbomb_90": 15 * 2 / (1 + np.exp(-1)),
            "padj_wyscout": 30 * 30 / 50,
        }
    )


def test_attacking_counts_go_by_the_teams_own_share():
    assert one("shots", possession=0.6).drop("blank_because").tolist() == pytest.approx(
        one("blocks", possession=0.4)[:-1].tolist()
    )


def test_at_even_possession_the_scouts_adjustments_change_nothing():
    assert one("blocks", possession=0.5)[["padj_statsbomb_90", "padj_wyscout"]].tolist() == pytest.approx([15, 15])


@pytest.mark.parametrize(
    ("change", "blank", "reason"),
    [
        ({"possession": 1}, "per_opportunity", "possession is not between"),
        ({"possession": 0}, "padj_statsbomb", "possession is not between"),
        ({"minutes": 0}, "per_90", "no minutes"),
        ({"count": np.nan}, "count", "count is missing"),
    ],
)
def test_what_cannot_be_worked_out_is_blank_with_its_reason(change, blank, reason):
    row = one("blocks", **change)
    assert np.isnan(row[blank])
    assert reason in row["blank_because"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(*(st.sampled_from([np.nan, -1, 0, 0.5, 1, 90]) for _ in range(3)), st.sampled_from(["blocks", "shots"]))
def test_never_infinity_and_never_a_blank_without_a_reason(count, minutes, possession, key):
    row = one(key, count, minutes, possession)
    numbers = row.drop("blank_because").astype(float)
    assert not np.isinf(numbers).any()
    assert numbers.isna().any() == pd.notna(row["blank_because"])
    assert count == 0 or not (numbers == 0).any()
