import numpy as np
import pandas as pd
import pytest

from fairshot import tables
from fairshot.formations import FORMATIONS, PLACES, line_of
from fairshot.methods.players.positions import positions

NO_LINE_UPS = tables.SCHEMAS["line_ups"].empty_table().to_pandas()


def side(places, seed=0):
    """Each player's id is their true position. The team stands higher and narrower than most."""
    x, y = np.array([PLACES[it] for it in places]).T + np.random.default_rng(seed).normal(0, 1, (2, len(places)))
    rows = pd.DataFrame({"match_id": "m", "team_id": "t", "player_id": places, "position": map(line_of, places)})
    acted = rows[["match_id", "player_id"]].assign(x=0.8 * x + 20, y=0.85 * (y - 34) + 34, actions=30)
    return rows.assign(starter=rows.index < 11), acted


@pytest.mark.parametrize("formation", FORMATIONS)
@pytest.mark.parametrize("lines_known", [True, False])
def test_a_shape_is_told_from_where_the_players_acted(formation, lines_known):
    rows, acted = side(FORMATIONS[formation])
    found = positions(rows if lines_known else rows.assign(position=None), NO_LINE_UPS, acted)
    assert found["inferred"].all() and (found["formation"] == formation).all()
    assert (found["position"] == found["player_id"]).all()


def test_a_substitute_who_hardly_acted_has_no_position_and_ten_starters_no_shape():
    rows, acted = side([*FORMATIONS["4-4-2"], "LWB", "ST"])
    found = positions(rows, NO_LINE_UPS, acted.assign(actions=[30] * 12 + [2]))
    assert found["position"].iloc[11] in ("LB", "LM") and pd.isna(found["position"].iloc[12])
    assert not positions(rows[1:], NO_LINE_UPS, acted)["inferred"].any()


def test_a_formation_that_is_stated_without_positions_stands():
    rows, acted = side(FORMATIONS["4-4-2"])
    stated = rows.drop(columns="starter").assign(from_s=0.0, position=pd.array([None] * 11, "str"), formation="5-3-2")
    found = positions(rows, stated, acted)
    assert set(found["formation"]) == {"5-3-2"} and "CB" in set(found["position"]) and found["inferred"].all()


def test_stated_positions_stand_as_they_were_at_the_start():
    rows, acted = side(FORMATIONS["4-4-2"])
    first = rows.assign(from_s=0.0, position=FORMATIONS["3-5-2"], formation="3-5-2")
    stated = pd.concat([first.assign(from_s=900.0, position="CM", formation="4-6-0"), first]).drop(columns="starter")
    found = positions(rows, stated, acted)
    assert tuple(found["position"]) == FORMATIONS["3-5-2"] and not found["inferred"].any()
