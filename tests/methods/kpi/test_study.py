import numpy as np
import pandas as pd
import pytest

from fairshot.errors import NeedsData
from fairshot.methods.kpi.definitions import KPIS
from fairshot.methods.kpi.study import SHUFFLES, study

BLOCKS = [KPIS["blocks"]]


def league(teams=40, seasons=5):
    rng = np.random.default_rng(0)
    size = teams * seasons
    table = pd.DataFrame({"team_id": np.arange(size) % teams, "possession": rng.uniform(0.35, 0.65, size)})
    return table.assign(blocks=rng.normal(400, 40, size)), rng.normal(size=size)


def test_known_coefficients_come_back_and_bad_rows_stay_out():
    table, noise = league()
    outcome = 5 + 0.1 * table["blocks"] - 0.03 * table["blocks"] / (1 - table["possession"]) + 0.01 * noise
    table.loc[:2, "possession"] = [0, 1, np.nan]
    found = study(table, BLOCKS, outcome)
    assert found.rows == 197
    assert found.regressions["coefficient"].tolist() == pytest.approx([0.1, -0.03], abs=1e-4)
    assert found.regressions["standardised"][0] == pytest.approx(0.1 * table["blocks"][3:].std(), rel=1e-3)


def test_when_only_possession_matters_the_papers_signs_appear_and_so_does_the_placebo():
    table, noise = league()
    found = study(table, BLOCKS, 100 - 100 * table["possession"] + 3 * noise)
    assert np.sign(found.regressions["coefficient"]).tolist() == [1, -1]
    assert found.placebo["same_signs"].item() == SHUFFLES
    r2 = found.boosting.set_index("inputs")["r2"]
    assert r2["Raw"] < 0.05 < 0.6 < r2["Both"] < r2["Possession alone"]
    assert found.importance.set_index("variable")["share"]["Possession"] > 0.9


def test_a_real_effect_does_not_survive_the_shuffle():
    table, noise = league()
    assert study(table, BLOCKS, table["blocks"] + noise).placebo["same_signs"].item() < 0.6 * SHUFFLES


def test_knowing_a_team_by_its_counts_earns_no_held_out_score():
    table, noise = league(seasons=10)
    signature = table.groupby("team_id").transform("first")
    found = study(table.assign(**signature), BLOCKS, pd.Series(noise[table["team_id"]]))
    assert found.boosting["r2"].max() < 0.1


@pytest.mark.parametrize("within", [-1, 1])
def test_simpsons_paradox_is_flagged_only_where_it_is(within):
    table, noise = league()
    level = 10.0 * table["team_id"]
    found = study(table.assign(blocks=table["blocks"] + level), BLOCKS, 2 * level + within * table["blocks"] + noise)
    alone = found.simpson.query("form == 'raw' and fitted == 'alone'").iloc[0]
    assert alone["within"] == pytest.approx(within, abs=0.01)
    assert alone["surely"] == (within < 0)


def test_too_few_rows():
    table, noise = league(20, 1)
    assert study(table, BLOCKS, pd.Series(noise)).boosting.empty
    with pytest.raises(NeedsData, match="Too few rows"):
        study(table[:5], BLOCKS, pd.Series(noise[:5]))
