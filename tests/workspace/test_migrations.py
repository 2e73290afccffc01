"""What an earlier release stored opens whole. format_1/README.md says what is in it."""

import gzip
import hmac
import io
import json
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import msgspec
import pandas as pd
import pytest

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import open_dataset
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.data.analysis import editing, overlaps
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.match.views import match_reports
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.recruitment.analysis import ages, player_lists
from fairshot.features.trust.analysis import predictions, reviews
from fairshot.features.xg.analysis import xg
from fairshot.ingest.sheets.own.mapping import TEMPLATE
from fairshot.methods.xg import reference, stored_format
from fairshot.presentation.reports.review_form import ReviewForm
from fairshot.workspace import Workspace, connections, migrations
from fairshot.workspace.disk import files
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import keys
from fairshot.workspace.records import changes, datasets, links, saved
from tests.ingest.test_reading_again import in_per_cent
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
        held = {name: folder.read(name) for name in json.loads(OUTPUTS["backup/fairshot-backup.json"])["files"]}
    held |= {name: OUTPUTS[f"backup/{name}"] for name in ("catalogue.sqlite", "fairshot-backup.json")}
    (tmp_path / "old.zip").write_bytes(zipped(held))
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
    assert keys.holder(workspace, EXPECTED["key"]).person.role == "admin"
    assert keys.holder(workspace, hmac.new(EXPECTED["key"].encode(), b"signed in", "sha256").hexdigest())  # its cookie
    assert not [it for it in workspace.folder.glob("catalogue*") if EXPECTED["key"].encode() in it.read_bytes()]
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


def test_an_export_of_format_1_comes_back_with_its_reviews(load, run):
    dataset = load({"Other League 2019-20.zip": OUTPUTS["export.zip"]})
    assert len(reviews.summary(dataset, "rgax").guesses) == len(player_lists.lists(dataset)) == 1
    assert_same_csv(run("shots", "--dataset", dataset.name)[1], EXPECTED["shots"]["Sheets"])


def test_a_correction_of_format_1_outlasts_another_mapping(stored, runner):
    sheets = in_per_cent(open_dataset(runner, "Sheets"), "week 1.csv", "opta")
    assert (len(sheets.table("shots")), overlaps.questions(sheets)) == (32, [])


def test_a_template_that_format_1_took_for_metres_stays_in(stored, runner, add):
    sheet = f"{','.join(TEMPLATE)}\n,,,,,Reds,,,Ada,,5,88,47,,,1,\n".encode()
    assert "does not settle" in add({"t.csv": sheet}).problems[0]
    dataset = open_dataset(runner, "Events")
    upload = {"name": "t.csv", "sha256": files.keep(io.BytesIO(sheet), dataset.folder / "uploads")}
    added = changes.Added((msgspec.convert(upload | migrations.AS_IN_FORMAT_1, changes.Upload),))
    assert dataset.after(added).table("shots")["y"].max() == 47


def test_a_mapping_of_format_1_reads_the_next_sheet(stored, run, tmp_path):
    header = "Date,Team,Opponent,Who,Min,Along,Across,Result"
    rows = [f"2026-11-07,Northfield,Oakham,Ada Reed,{minute},90,50,G" for minute in (12, 40)]
    (sheet := tmp_path / "next.csv").write_text("\n".join([header, *rows]))
    shot = pd.read_csv(io.StringIO(run("shots", sheet)[1])).iloc[0]
    assert (shot["player"], shot["x"], shot["goal"]) == ("Ada Reed", 94.5, 1)


def dump(catalogue):
    with closing(sqlite3.connect(catalogue)) as connection:
        return migrations.format_of(connection), connection.execute("SELECT body FROM changes").fetchall()


def test_the_catalogue_is_copied_aside_once_however_many_open_it(stored):
    before = dump(stored / "catalogue.sqlite")
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: keys.holder(Workspace.open(), EXPECTED["key"]), range(4)))
    [copy] = stored.glob("catalogue-of-format-*")
    assert dump(copy) == before and dump(stored / "catalogue.sqlite")[0] == migrations.latest_format()
    datasets.erase(Workspace.open(), datasets.listed(Workspace.open())["League"])
    assert not copy.exists()


def test_a_step_that_fails_leaves_the_catalogue_as_it_was(stored, monkeypatch):
    before = dump(stored / "catalogue.sqlite")

    def fails_on_real_rows(catalogue):
        catalogue.execute("DROP TABLE links")
        raise RuntimeError

    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, fails_on_real_rows])
    with pytest.raises(RuntimeError):
        Workspace.open()
    assert dump(stored / "catalogue.sqlite") == before


def test_a_change_to_the_tables_is_one_more_step_for_workspaces_and_backups(stored, old_backup, run, monkeypatch):
    def with_roles(catalogue):
        catalogue.execute("ALTER TABLE answers ADD COLUMN role TEXT NOT NULL DEFAULT 'coach'")

    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, with_roles])
    for command in (["key"], ["restore", old_backup], ["key"]):
        assert run(*command)[0] == 0
        assert {row["role"] for row in Workspace.open().read("SELECT role FROM answers")} == {"coach"}


def test_a_stored_model_takes_the_steps_that_it_lacks_and_a_newer_one_is_refused(monkeypatch):
    model = reference.shipped()[reference.WITHOUT_FRAMES]
    older = model.to_json()
    monkeypatch.setattr(stored_format, "STEPS", [lambda fields, _: fields | {"credit": fields["credit"] + "!"}])
    migrated = reference.Reference.from_json(older)
    assert (migrated.credit, migrated.model) == (model.credit + "!", model.model)
    newer = migrated.to_json()
    assert reference.Reference.from_json(newer) == migrated
    monkeypatch.undo()
    with pytest.raises(stored_format.NewerModel):
        reference.Reference.from_json(newer)


def test_what_format_1_withdrew_after_a_backup_stays_withdrawn(stored, old_backup, run):
    with closing(connections.connect(stored / "catalogue.sqlite")) as catalogue:
        catalogue.execute("UPDATE links SET revoked = 1")
        catalogue.execute("UPDATE settings SET value = 'changed' WHERE name = 'key'")
    assert run("restore", old_backup)[0] == 0
    assert keys.holder(Workspace.open(), "changed") and not keys.holder(Workspace.open(), EXPECTED["key"])
    assert not any(link.live for link in links.listed(Workspace.open()))
