import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from fairshot.shell import cli
from tests.inputs import Match, as_csv, fixtures, understat_row, understat_season


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "epl.csv").write_bytes(as_csv(understat_season(star="=1+1")))
    (tmp_path / "bad.json").write_bytes(b"[{")

    def run(line):
        status = cli.main(line.split())
        return status, *capsys.readouterr()

    return run


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_shots_from_a_folder(run, tmp_path, home):
    (tmp_path / "data/events").mkdir(parents=True)
    (tmp_path / "data/events/1001.json").write_bytes(Match().shot(kind="Penalty", outcome="Goal").bytes())
    (tmp_path / "data/27.json").write_bytes(fixtures((1001, 1, 0)))
    (tmp_path / "data/logo.png").write_bytes(b"x")
    status, out, err = run("shots data")
    header, row = out.splitlines()
    assert (status, err) == (0, "")
    assert header.startswith(
        "shot_id,competition,season,match,date,team,opponent,player_id,player,period,minute,x,y,body_part,situation,goal,provider_xg"
    )
    assert ",Test League,2023/2024,1001,2024-03-02,Reds,Blues,111,Player 111,1,10,94,34,right_foot,penalty,1,0.1" in row
    assert not home.exists()


def test_matches_counts_goals_from_events_and_names_a_source_that_contradicts_itself(run, tmp_path):
    game = Match().shot(outcome="Goal").add("Own Goal Against", 102).shot(211, outcome="Goal", period=5)
    (tmp_path / "1001.json").write_bytes(game.bytes())
    (tmp_path / "1002.json").write_bytes(Match("b").shot().bytes())
    (tmp_path / "m.json").write_bytes(fixtures((1001, 1, 1), (1002, 0, 2)))
    status, out, err = run("matches 1001.json 1002.json m.json")
    assert out.splitlines() == [
        "match,date,competition,season,home,away,home_goals,away_goals,goals_from,home_score,away_score,home_known",
        "1001,2024-03-02,Test League,2023/2024,Reds,Blues,1,1,events,1,1,1",
        "1002,2024-03-02,Test League,2023/2024,Reds,Blues,0,0,events,0,2,1",
    ]
    assert status == 0 and "Match 1002, Reds v Blues, contradicts itself" in err and "1001" not in err


def test_matches_gives_no_result_that_a_file_of_shots_does_not_know(run, tmp_path):
    (tmp_path / "part.csv").write_bytes(as_csv([understat_row(h_goals=3, a_goals=1)]))
    assert table(run("matches part.csv")[1]).iloc[0, 6:9].tolist() == [3, 1, "score sheet"]
    rows = [
        {"match": match, "team": team, "x": 90 + len(team) + match, "y": 34, "result": result}
        for match, results in enumerate([("Goal", "Saved"), ("Saved", "")])
        for team, result in zip(("Reds", "Blues"), results, strict=True)
    ]
    (tmp_path / "own.csv").write_bytes(as_csv(rows))
    (tmp_path / "map.json").write_text('{"coordinates": {"system": "metres"}}')
    _, out, err = run("matches own.csv --mapping map.json")
    assert [line.split(",", 4)[4] for line in out.splitlines()[1:]] == ["Blues,Reds,0,1,shots,,,0", "Blues,Reds,,,,,,0"]
    assert "may lack own goals" in err and "who was at home" in err


def test_xg_explain_and_leaderboard_agree(run):
    report, explained, board = (
        json.loads(run("xg epl.csv")[1]),
        table(run("explain epl.csv")[1]),
        table(run("leaderboard epl.csv")[1]),
    )
    shots = table(run("shots epl.csv")[1]).merge(explained, on="shot_id")
    assert (report["shots"], report["goals"]) == (len(shots), shots["goal"].sum())
    assert report["model"]["brier"] == pytest.approx(((shots["goal"] - shots["xg"]) ** 2).mean())
    assert report["model"]["brier"] < report["base_rate"]["brier"]
    assert {"auc", "brier", "log_loss", "ece"} <= report["provider"].keys()
    assert np.allclose(shots["base"] + shots.filter(like="shap_").sum(axis=1), logit(shots["xg"]), atol=1e-7)
    assert ",".join(board).startswith("id,name,team,shots,goals,xg,gax,rgax,low,high,p,q,verdict")
    assert board["xg"].to_numpy() == pytest.approx(shots.groupby("player_id")["xg"].sum()[board["id"]].to_numpy())
    assert board["name"][0] == "'=1+1"


def test_another_learner_and_split_score_the_provider_on_the_same_shots(run):
    usual, later = (json.loads(run(f"xg epl.csv {more}")[1]) for more in ("", "--model logistic --split time"))
    assert later["shots"] == usual["shots"] == usual["shots_scored"]
    assert later["provider"]["shots"] == later["shots_scored"] < usual["shots"] / 2
    assert later["model"]["brier"] < later["base_rate"]["brier"]
    status, out, err = run("xg epl.csv --split competition")
    assert (status, out) == (2, "")
    assert "competition" in err


def test_import_reads_a_sheet_by_its_mapping(run, tmp_path):
    (tmp_path / "own.csv").write_text("a,b,c\n94,34,Ann\n88,30,Bea\n")
    mapping = {"coordinates": {"system": "metres"}, "columns": {"x": "a", "y": "b", "player": "c"}}
    (tmp_path / "map.json").write_text(json.dumps(mapping))
    assert run("import own.csv --name Own --mapping map.json")[0] == 0
    assert table(run("shots --dataset Own")[1]).set_index("player")["x"].to_dict() == {"Ann": 94, "Bea": 88}


def test_a_dataset_stands_in_for_its_files(run):
    assert run("import epl.csv --name Season")[:2] == (0, "")
    assert run("leaderboard --dataset season --min-shots 45") == run("leaderboard epl.csv --min-shots 45")


def test_a_partly_bad_import_keeps_the_good_files_and_exits_with_one(run):
    status, _, err = run("import epl.csv bad.json --name a")
    assert status == 1
    assert "bad.json: is not valid JSON" in err
    assert len(table(run("shots --dataset a")[1])) == 1920


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("xg bad.json", "bad.json: is not valid JSON"),
        ("import bad.json --name a", "bad.json: is not valid JSON"),
        ("shots absent.csv", "absent.csv: there is no such file"),
        ("shots", "either files or --dataset"),
        ("shots --dataset absent", "no dataset called absent"),
        ("leaderboard epl.csv --season 1066", "no season called 1066. The data has: 2018/2019"),
    ],
)
def test_bad_input_is_one_message_and_status_two(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_one_match_says_that_it_borrows_its_xg_and_lists_nobody(run, tmp_path):
    (tmp_path / "1001.json").write_bytes(Match().shot().bytes())
    status, out, err = run("leaderboard 1001.json")
    assert (status, len(table(out))) == (0, 0)
    assert "reference model" in err and "Nobody has 20 shots" in err
