import io

import pytest

from fairshot import tables
from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import contents, editing, importing
from fairshot.ingest.providers import simulated
from fairshot.workspace.jobs import board
from fairshot.workspace.records import datasets
from tests.inputs import Match, as_csv, understat_row

GAME = Match().shot().bytes()


def test_a_bad_file_leaves_the_dataset_as_it_was(load, add, runner):
    before = load({"1001.json": GAME})
    report = add({"week3.csv": as_csv([understat_row(X=131)])})
    assert report.problems[0].startswith("week3.csv, row 2: X is '131'")
    assert open_dataset(runner, "Test") == before
    assert len(list((before.folder / "uploads").iterdir())) == 1
    assert not list((before.folder / "incoming").iterdir())


def test_a_bad_first_import_makes_no_dataset_and_a_partly_bad_one_keeps_the_good_files(add, runner):
    add({"a.json": b"{"})
    assert datasets.listed(runner.workspace) == {}
    report = add({"a.json": b"{", "1001.json": GAME})
    assert (report.new_matches, len(report.problems)) == (1, 1)
    assert len(open_dataset(runner, "Test").table("shots")) == 1


def test_corrections_and_uploads_can_be_undone(load, runner):
    dataset = load({"1001.json": GAME})
    [season] = contents.seasons(dataset).itertuples()
    editing.relabel(dataset, [(season.match_ids, " Youth  Cup ", "2024")])
    dataset = load({"1002.json": Match("b").shot().bytes()})
    assert dataset.table("matches")["competition"].tolist() == ["Youth Cup", tables.UNKNOWN_COMPETITION]
    for entry in editing.history(dataset)[1:]:
        editing.set_undone(dataset, entry.number, True)
    assert open_dataset(runner, "Test").table("matches")["competition"].tolist() == [tables.UNKNOWN_COMPETITION]


def test_real_and_simulated_matches_never_mix(load, add, league, monkeypatch):
    monkeypatch.setattr(simulated.simulation, "league", lambda *_, **__: league)
    assert load({simulated.FILE_NAME: simulated.file_for(1)}).simulated
    report = add({"1001.json": GAME})
    assert report.files_read == 0
    assert "cannot share a dataset" in report.problems[0]


@pytest.mark.parametrize("has_data", [False, True])
def test_only_an_empty_first_start_gets_the_simulated_league_and_only_once(runner, add, has_data):
    if has_data:
        add({"1001.json": GAME})
    first_start.welcome(runner)
    [(name, dataset_id)] = datasets.listed(runner.workspace).items()
    assert name == ("Test" if has_data else first_start.SIMULATED_NAME)
    datasets.erase(runner.workspace, dataset_id)
    first_start.welcome(runner)
    assert datasets.listed(runner.workspace) == {}


def test_a_cancelled_import_changes_nothing_and_can_be_tried_again(runner, monkeypatch):
    delivery = importing.deliver(runner, "Test", [("1001.json", io.BytesIO(GAME))])
    with monkeypatch.context() as cancelled, pytest.raises(FairshotError, match="cancelled"):
        cancelled.setattr(board, "advance", lambda *_: False)
        importing.import_delivery(runner, delivery)
    assert datasets.listed(runner.workspace) == {}
    assert importing.import_delivery(runner, delivery).new_matches == 1
