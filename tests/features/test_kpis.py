import io
import random

import numpy as np
import pandas as pd
import pytest

from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.errors import FairshotError
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpi_study import kpi_study
from fairshot.features.kpis.analysis.kpis import KpiFilter, KpiSettings, kpis, percentiles
from fairshot.ingest.providers import simulated
from fairshot.methods.kpi.context import CIRCUMSTANCES
from fairshot.methods.kpi.definitions import KPIS
from fairshot.shell import cli
from fairshot.simulation.clubs import clubs
from fairshot.workspace.records.changes import ColumnsChosen
from tests.inputs import team_totals


@pytest.fixture
def dataset(load, league, monkeypatch):
    monkeypatch.setattr(simulated.simulation, "league", lambda *_, **__: league)
    return load({simulated.FILE_NAME: simulated.file_for(3)})


def test_adjusted_recovers_the_simulated_clubs_appetites(dataset):
    found = kpis(dataset, KpiSettings())
    planted = {club.id: club.appetite for club in clubs(random.Random(3), 8, 0.35)}
    pairs = []
    for key, kind in (("tackles", "tackle"), ("interceptions", "interception")):
        adjusted = found.table(KPIS[key], found.totals).groupby("id")["adjusted"].mean()
        truth = np.array([planted[club][kind] for club in adjusted.index])
        pairs += zip(adjusted, truth / truth.mean(), strict=True)
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.85


def test_no_control_looks_at_an_event_again_and_every_split_adds_up(dataset, monkeypatch):
    blocks = kpis(dataset, KpiSettings()).totals["blocks"].sum()
    monkeypatch.delattr(Dataset, "actions")
    assert kpis(dataset, KpiSettings("match", possession="time", adjust_for=())).totals["blocks"].sum() == blocks
    found = kpis(dataset, KpiSettings("player"))
    for circumstance, (_, levels) in CIRCUMSTANCES.items():
        parts = found.split(circumstance)
        assert set(parts["split"]) == set(levels)
        assert (parts["blocks"].sum(), parts["minutes"].sum()) == pytest.approx((blocks, found.totals["minutes"].sum()))

    regulars = KpiFilter(min_minutes=600).of(found.totals)
    table = found.table(KPIS["blocks"], regulars)
    assert table["adjusted"].isna().equals(table["position"] == "Goalkeeper")
    defenders = table[table["position"] == "Defender"]
    profile, peers, among = percentiles(found, regulars, defenders["per_90"].idxmax(), "per_90")
    assert among.endswith("-back") and 5 <= peers < len(defenders)
    assert profile.set_index("kpi")["percentile"]["Blocks"] == round(100 - 50 / peers)


def test_the_analysts_own_columns_are_confirmed_and_remembered(load, runner):
    dataset = load({"a.csv": b"Team,Ball,Games,minutes2,count\nBrann,60,10,40,7\nMolde,0.25,20,30,8\n"})
    with pytest.raises(FairshotError, match="no column Absent"):
        kpi_totals.confirm(dataset, ColumnsChosen("team", ("Absent",), (), None, 1, None, None))
    assert kpi_totals.confirmed(dataset, "team") is None
    kpi_totals.confirm(dataset, ColumnsChosen("team", ("minutes2",), ("count",), "Matches", 90, "Ball", None))
    dataset = open_dataset(runner, "Test")
    found = kpis(dataset, KpiSettings(columns=kpi_totals.confirmed(dataset, "team")))
    table = found.table(found.kpis[0], found.totals)
    assert table[["per_90", "per_opportunity"]].values.tolist() == [[4, 100], [1.5, 40]]
    assert table["adjusted"].isna().all() and table["blank_because"].str.contains("adjusting needs").all()


def test_the_study_goes_per_90_when_totals_would_only_measure_minutes(load):
    dataset = load({"a.csv": team_totals(short_season=True)})
    found = kpis(dataset, KpiSettings(columns=kpi_totals.proposed(dataset, "team")))
    everything, full = (
        kpi_study(found, shown, found.kpis[:1], "xG against") for shown in (KpiFilter(), KpiFilter(min_minutes=2000))
    )
    assert (everything.per_90, full.per_90) == (True, False)


def test_the_command_prints_the_fixed_columns(tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes(team_totals() + b"2018/2019,=Odd,100,3420,400,,50\n")
    assert cli.main(["kpis", str(tmp_path / "a.csv")]) == 0
    out = capsys.readouterr().out
    assert out.startswith("id,name,team,season,match,kpi,count,minutes,possession,per_90,per_opportunity,adjusted,")
    rows = pd.read_csv(io.StringIO(out)).query("kpi == 'blocks'").set_index("name")
    odd, rest = rows.loc["'=Odd"], rows.drop("'=Odd")
    assert np.isnan(odd["per_opportunity"]) and "possession" in odd["blank_because"]
    assert rest["per_opportunity"].to_numpy() == pytest.approx(rest["count"] / (1 - rest["possession"]))
    assert rest["adjusted"].mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Player,Games,Minutes,Tackles\nA,30,400,10\nB,30,,10\nC,30,900,10\n", "player"),
        ("Team,Played,Possession,Tackles\nA,38,50,2.25\nB,38,50,13.2\n", "team"),
    ],
    ids=["a gap in the minutes", "averages"],
)
def test_the_proposed_columns_give_the_right_rate(load, text, level):
    dataset = load({"a.csv": text.encode()})
    found = kpis(dataset, KpiSettings(level, kpi_totals.proposed(dataset, level)))
    assert found.table(found.kpis[0], found.totals)["per_90"][0] == pytest.approx(2.25)


def test_an_outcome_that_is_a_rate_is_not_divided_by_minutes(load):
    table = pd.read_csv(io.BytesIO(team_totals(short_season=True)))
    dataset = load({"a.csv": table.assign(wins=table["Poss"] + table.index % 7).to_csv(index=False).encode()})
    found = kpis(dataset, KpiSettings(columns=kpi_totals.proposed(dataset, "team")))
    assert [kpi_study(found, KpiFilter(), found.kpis[:1], name).outcome_per_90 for name in ("wins", "xG against")] == [
        False,
        True,
    ]
