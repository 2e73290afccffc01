"""What an earlier release stored opens whole. format_1/README.md says what is in it."""

import gzip
import io
import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from fairshot.analysis import (
    ages,
    editing,
    fixtures,
    kpi_totals,
    named_models,
    own_table,
    player_lists,
    predictions,
    reviews,
    xg,
)
from fairshot.analysis.dataset import open_dataset
from fairshot.jobs import Runner
from fairshot.reports import match_reports
from fairshot.reports.review_form import ReviewForm
from fairshot.workspace import Workspace, links, saved
from tests.inputs import zipped

FORMAT_1 = Path(__file__).with_name("format_1")
with zipfile.ZipFile(FORMAT_1 / "outputs.zip") as _outputs:
    OUTPUTS = {name: _outputs.read(name) for name in _outputs.namelist()}
EXPECTED = json.loads(OUTPUTS["expected.json"])


@pytest.fixture
def stored(home):
    shutil.unpack_archive(FORMAT_1 / "workspace.zip", home)
    return home


@pytest.fixture
def old_backup(tmp_path):
    with zipfile.ZipFile(FORMAT_1 / "workspace.zip") as folder:
        files = {name: folder.read(name) for name in json.loads(OUTPUTS["backup/fairshot-backup.json"])["files"]}
    files |= {name: OUTPUTS[f"backup/{name}"] for name in ("catalogue.sqlite", "fairshot-backup.json")}
    (tmp_path / "old.zip").write_bytes(zipped(files))
    return tmp_path / "old.zip"


def assert_same_csv(printed, expected):
    """Later versions may print more columns."""
    then = pd.read_csv(io.StringIO(expected))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[list(then)], then, atol=1e-6)


def assert_whole(run):
    for name, shots in EXPECTED["shots"].items():
        assert_same_csv(run("shots", "--dataset", name)[1], shots)
    assert_same_csv(run("leaderboard", "--dataset", "League")[1], EXPECTED["leaderboard"])

    runner = Runner(workspace := Workspace.open())
    league, sheets, events = (open_dataset(runner, name) for name in ("League", "Sheets", "Events"))
    assert workspace.key == EXPECTED["key"]
    for dataset in (league, sheets):
        scored = xg.scored(dataset)
        assert scored.pin.number == 1
        assert scored.shots.set_index("shot_id")["xg"].to_dict() == pytest.approx(
            EXPECTED["xg"][dataset.name], abs=1e-7
        )
    [plain] = named_models.listed(league)
    assert named_models.tried_on(league, plain).iloc[0]["xg"] == pytest.approx(EXPECTED["named model"])

    opened = {kind: links.open_link(workspace, token) for kind, token in EXPECTED["links"].items()}
    assert b"Sam Star" in gzip.decompress(opened["report"].gzipped) and opened["revoked"] is None
    assert "Two minutes" in ReviewForm.from_json(gzip.decompress(opened["review"].gzipped)).html()
    summary = reviews.summary(league, "rgax")
    assert summary.marks[["reviewer", "name", "comment"]].values.tolist() == [
        ["Coach Ames", "Sam Star", "Calm in the box"]
    ]
    assert list(summary.reviewers["reviewer"]) == ["Coach Ames", "Scout Bell"]
    assert set(reviews.summary(sheets, "rgax").guesses["shot_id"]) < set(EXPECTED["xg"]["Sheets"])
    assert list(predictions.scorecards(league)[0].groups["value"]) == pytest.approx(EXPECTED["prediction"])

    assert player_lists.lists(league)[0].notes == {"understat:0": "Watch again", "understat:12": ""}
    assert set(player_lists.lists(sheets)[0].notes) < set(sheets.table("shots")["player_id"])
    [template] = saved.listed(workspace, league.id, saved.Template)
    assert template.team_id == fixtures.my_team(league)
    assert match_reports.share_newest(league, template).recipient == "Coach Ames"
    assert ages.by_player(league).to_dict() == {"understat:0": 23}
    assert kpi_totals.confirmed(events, "team").defensive == ("Blocks", "Interceptions", "xG against")
    assert len(own_table.listed(runner)["kicks.csv"].read().cells) == 60
    assert [entry.undone for entry in editing.history(sheets)] == [False] * 6 + [True] + [False] * 3


def test_a_workspace_of_format_1_opens_whole(stored, run):
    assert_whole(run)


def test_a_backup_of_format_1_is_restored_whole(old_backup, run):
    assert run("restore", old_backup)[0] == 0
    assert_whole(run)


def test_a_mapping_of_format_1_reads_the_next_sheet(stored, run, tmp_path):
    header = "Date,Team,Opponent,Who,Min,Along,Across,Result"
    rows = [f"2026-11-07,Northfield,Oakham,Ada Reed,{minute},90,50,G" for minute in (12, 40)]
    (sheet := tmp_path / "next.csv").write_text("\n".join([header, *rows]))
    shot = pd.read_csv(io.StringIO(run("shots", sheet)[1])).iloc[0]
    assert (shot["player"], shot["x"], shot["goal"]) == ("Ada Reed", 94.5, 1)
