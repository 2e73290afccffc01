import msgspec
import numpy as np
import pandas as pd
import pytest

from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpis import KpiSettings, kpis
from fairshot.methods.kpi import adjust


def tabled(dataset, **changes):
    level = kpi_totals.levels(dataset)[0]
    chosen = msgspec.structs.replace(kpi_totals.proposed(dataset, level), **changes)
    result = kpis(dataset, KpiSettings(level, chosen))
    return pd.concat({kpi.key: result.table(kpi, result.totals).set_index("name") for kpi in result.kpis})


@pytest.mark.parametrize(
    ("text", "per_90"),
    [
        ("Player,90s,Gls,Sh,xG\nAda,20,0.45,3.1,0.4\nBea,10,0.1,1.2,0.11\n", {"shots": 3.1, "xg": 0.4}),
        ("Player,90s,Gls,Sh,Sh/90,xG\nAda,20,0.45,3.1,0.16,0.4\nBea,10,0.1,1.2,0.12,0.1\n", {"shots": 3.1, "xg": 0.4}),
        ("Player,90s,Gls,Sh,xG\nAda,20,9,62,8.0\nBea,10,1,12,1.1\n", {"shots": 3.1, "xg": 0.4}),
        ("Player,90s,Shots,xG\nAda,20,3.1,8.0\nBea,10,1.2,1.1\n", {"shots": 3.1, "xg": 0.4}),
        ("Player,Min,Shots,Fouls per 90,xG\nAda,1800,62,2,8.0\nBea,900,9,1,1\n", {"shots": 3.1, "fouls": 2, "xg": 0.4}),
        ("Player,Min,Shots,Tackles\nAda,1800,62,1.5\nBea,900,12,2.2\n", {"shots": 3.1, "tackles": 1.5}),
        ("Player,Min,MP,Tackles per game\nAda,900,20,1.5\nBea,900,10,2.2\n", {"tackles": 3}),
        ("Team,MP,Tackles,xG\nAda,38,17.5,57\nBea,38,16.1,41.2\n", {"tackles": 17.5, "xg": 1.5}),
        ("Team,MP,Tackles,xG\nAda,38,665,1.5\nBea,38,612,1.1\n", {"tackles": 17.5, "xg": 1.5}),
        ("Date,Team,Duration,Fouls,Shots / on target,,\n2026-01-02,Ada,100,20,10,5,50\n", {"fouls": 18, "shots": 9}),
    ],
)
def test_nothing_is_divided_by_minutes_twice(load, text, per_90):
    assert tabled(load({"a.csv": text.encode()})).xs("Ada", level=1)["per_90"].to_dict() == pytest.approx(per_90)


def test_the_analyst_overrules_the_numbers_but_not_a_heading(load):
    dataset = load({"a.csv": b"Team,MP,Passes,Tackles,Fouls p90\nAda,10,450,17.5,9\nBea,10,380,16.1,11\n"})
    for said, rates in (({"averages": True}, [17.5, 9, 450]), ({"per_90": ()}, [1.75, 9, 45])):
        assert tabled(dataset, **said).xs("Ada", level=1)["per_90"].tolist() == pytest.approx(rates)


def test_a_players_match_log_leaves_out_the_matches_on_the_bench(load):
    bench = ",".join(['"On matchday squad, but did not play"'] * 4)
    text = (
        "Date,Squad,Opponent,Start,Pos,Min,Tkl,Int\n2026-08-15,Reds,Blues,Y,CM,90,4,1\n"
        f"2026-08-22,Reds,Greens,N,{bench}\n2026-08-29,Reds,Greys,Y,CM,72,3,2\n"
    )
    tackles = tabled(load({"Ada.csv": text.encode()})).loc["tackles"].loc["Ada"]
    assert (len(tackles), tackles["minutes"].sum(), tackles["count"].sum()) == (2, 162, 7)


@pytest.mark.parametrize(
    "header",
    [
        ",,,90s,Tackles,Blocks,Blocks\n,,,,Tkl,Blocks,Sh\n",
        ",,,90s,Tackles,Blocks,Blocks\n,,,Unnamed: 3_level_1,Tkl,Blocks,Sh\n",
        ",,,90s,Tkl,Blocks,Shots blocked\n",
    ],
)
def test_headings_above_a_row_of_index_names(load, header):
    text = header + "league,season,team,,,,\nENG,2526,Reds,38,640,410,99\nENG,2526,Blues,38,702,455,80\n"
    reds = tabled(load({"a.csv": text.encode()})).xs("Reds", level=1)
    assert reds["count"].to_dict() == {"blocks": 410, "tackles": 640} and set(reds["minutes"]) == {3420}


@pytest.mark.parametrize(("teams", "seasons", "dispersion"), [(20, 1, 4), (40, 4, 4), (300, 1, 8)])
def test_intervals_from_totals_hold_the_truth_when_counts_are_overdispersed(teams, seasons, dispersion):
    rng, held = np.random.default_rng(0), []
    who = pd.Series(np.tile(range(teams), seasons))
    for _ in range(4000 // len(who)):
        truth = np.exp(rng.normal(0, 0.03, teams))[who]
        minutes = pd.Series(rng.uniform(1500, 3420, len(who)))
        expected = minutes / 6
        counts = pd.Series(rng.negative_binomial(truth * expected / (dispersion - 1), 1 / dispersion))
        ratios = adjust.against_expected(counts, expected, adjust.dispersion_of_totals(counts, expected, minutes, who))
        held.append((ratios["low"] <= truth) & (truth <= ratios["high"]))
    assert 0.95 < np.mean(held) < 0.998  # Poisson limits hold it two times in three


def test_a_table_of_equal_teams_shows_few_that_stand_out(load):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"Team": [f"T{n}" for n in range(200)], "MP": 38, "Poss": rng.uniform(40, 60, 200).round(1)})
    table["Blocks"] = rng.negative_binomial(100, 0.2, 200)
    blocks = tabled(load({"a.csv": table.to_csv(index=False).encode()}))
    assert 0.92 < ((blocks["low"] < 1) & (blocks["high"] > 1)).mean() < 0.99
