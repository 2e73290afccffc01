"""Datasets and commands from Python."""

import gc
import io
import json

import pandas as pd
import pytest

import fairshot
from fairshot import spreadsheet
from fairshot.features import declaration
from fairshot.shell import cli
from tests.inputs import as_csv, team_totals, understat_season


@pytest.fixture
def season(tmp_path):
    (file := tmp_path / "epl.csv").write_bytes(as_csv(understat_season()))
    return file


def test_a_loaded_dataset_gives_the_commands_numbers_and_stores_nothing(season, home, capsys):
    dataset = fairshot.load(str(season))
    for name, options, argv in [
        ("rgax", {"team": "team 0"}, ["leaderboard", "--team", "Team 0"]),
        ("shots", {}, ["shots"]),
    ]:
        table = getattr(fairshot, name)(dataset, **options)
        capsys.readouterr()
        assert cli.main([*argv, str(season)]) == 0
        printed = capsys.readouterr()
        assert (spreadsheet.to_csv(table), table.attrs["notes"]) == (printed.out, printed.err.splitlines())
    assert cli.main(["xg", str(season)]) == 0
    assert fairshot.xg(dataset) == json.loads(capsys.readouterr().out)
    assert "<table" in fairshot.xg(dataset)._repr_html_() and "Understat" in dataset._repr_html_()

    assert set(fairshot.rgax(dataset)["id"]) <= set(dataset.shots["player_id"])
    assert set(dataset.shots["match_id"]) == set(dataset.matches["match_id"])
    with pytest.raises(fairshot.FairshotError, match="is not stored"):
        fairshot.share(dataset)
    folder = dataset.folder
    del dataset
    gc.collect()
    assert not folder.exists() and fairshot.open_workspace().names == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"role": "goalie"}, "one of shooter, keeper, team"),
        ({"min_shots": 0}, "from 1 to"),
        ({"team": "X"}, "no team"),
        ({"opponents": "no"}, "True or False"),
        ({"min_shots": "30"}, "a whole number"),
    ],
)
def test_an_argument_that_the_command_line_would_refuse_is_refused(season, options, message):
    with pytest.raises(fairshot.FairshotError, match=message):
        fairshot.rgax(fairshot.load(season), **options)


def test_every_command_is_a_documented_function_of_its_name():
    names = [declaration.function_name(name) for feature in declaration.installed() for name in feature.commands]
    assert len(names) > 15 and all(
        callable(getattr(fairshot, name)) and getattr(fairshot, name).__doc__ for name in names
    )
    assert set(names) < set(fairshot.__all__)


def test_the_workspace_keeps_the_good_files_and_names_the_bad(season, tmp_path, capsys):
    (bad := tmp_path / "bad.json").write_text("[{")
    workspace = fairshot.open_workspace()
    shots = workspace.add("Mine", season, bad).shots
    assert "bad.json" in capsys.readouterr().err and workspace.names == ["Mine"]
    assert cli.main(["shots", "--dataset", "mine"]) == 0
    assert len(pd.read_csv(io.StringIO(capsys.readouterr().out))) == len(shots) == len(workspace["mine"].shots)
    with pytest.raises(fairshot.FairshotError, match=r"bad\.json"):
        workspace.add("Other", str(bad))


def test_files_come_as_lists_or_patterns_and_a_season_as_a_number(season):
    datasets = [
        fairshot.load(given) for given in (season, [season], season.parent.glob("*.csv"), f"{season.parent}/*.csv")
    ]
    assert [len(it.shots) for it in datasets] == [len(understat_season())] * 4
    with pytest.raises(fairshot.FairshotError, match="no season called 2017"):
        fairshot.rgax(datasets[0], season=2017, team=None)
    with pytest.raises(fairshot.FairshotError, match="not a DataFrame"):
        fairshot.load(datasets[0].shots)
    for wrong in (str(season), datasets[0].shots):
        with pytest.raises(fairshot.FairshotError, match="must be a dataset"):
            fairshot.rgax(wrong)


def test_a_mapping_may_be_a_dictionary(tmp_path):
    (sheet := tmp_path / "mine.csv").write_text("team,player,x,y,goal\nA,Ann,120,40,1\nB,Bea,60,40,0\n")
    workspace = fairshot.open_workspace()
    shots = workspace.add("Mine", sheet, mapping={"coordinates": {"system": "120x80"}}).shots
    assert sorted(shots["x"]) == [52.5, 105]
    assert list(workspace) == ["Mine"] and "mine" in workspace and "other" not in workspace


def test_an_option_that_has_no_effect_is_named(tmp_path):
    (file := tmp_path / "teams.csv").write_bytes(team_totals())
    notes = fairshot.kpis(fairshot.load(file), scale="per-90").attrs["notes"]
    assert "--outcome and --scale have no effect without --study." in notes
