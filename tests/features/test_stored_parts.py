import shutil

import pandas as pd
import pytest

from fairshot import tables
from fairshot.datasets.dataset import open_dataset
from fairshot.ingest import parts
from fairshot.workspace.results import Result
from tests.inputs import Match, zipped

SEASON = {f"events/{1000 + number}.json": Match(str(number)).shot(at=number).bytes() for number in range(1, 13)}
NEW = {"events/1050.json": Match("new").shot().shot().bytes()}


@pytest.fixture
def reads(monkeypatch):
    """The files that are parsed. Parts are of a few matches, and all are read in this process."""
    paths, real = [], parts.formats.read_file
    monkeypatch.setattr(parts, "_PART_BYTES", 3 * len(SEASON["events/1001.json"]))
    monkeypatch.setattr(parts.workers, "_MOST_LOCAL_WORKERS", 1)
    monkeypatch.setattr(
        parts.formats, "read_file", lambda content, path, *more: paths.append(path) or real(content, path, *more)
    )
    return paths


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SEASON, NEW),
        ({"season.zip": zipped(SEASON)}, NEW),
        ({"season.zip": (same := zipped(SEASON))}, {"season.zip": same} | NEW),
        (SEASON, SEASON | NEW),
        (SEASON, dict(list(SEASON.items())[2:7]) | NEW),
    ],
    ids=["loose", "after a zip", "with the zip again", "the folder again", "some of the folder again"],
)
def test_adding_a_match_reads_that_match_alone(load, reads, first, second):
    load(first)
    reads.clear()
    grown = load(second)
    actions = pd.concat(grown.action_parts())
    assert reads == list(NEW)

    at_once = load(SEASON | NEW, "At once")
    for name in tables.SCHEMAS.keys() - {"actions"}:
        pd.testing.assert_frame_equal(grown.table(name), at_once.table(name))
    assert sorted(actions["action_id"]) == sorted(pd.concat(at_once.action_parts())["action_id"])


def test_a_bad_file_does_not_get_its_neighbours_read_twice_or_stay_in_the_dataset(add, reads, runner):
    assert len(add(SEASON | {"events/1099.json": b"[{"}).problems) == 1
    assert sorted(reads) == [*SEASON, "events/1099.json"]
    assert sorted(open_dataset(runner, "Test").table("files")["file"]) == list(SEASON)


def test_one_matchs_actions_come_from_its_own_part(load, reads, monkeypatch):
    dataset, opened, real = load({"season.zip": zipped(SEASON)}), [], Result.arrow
    monkeypatch.setattr(Result, "arrow", lambda self, *what: opened.append(self.key) or real(self, *what))
    [actions] = dataset.action_parts(["match_id", "elapsed_s"], ["statsbomb:1007"])
    assert actions.to_numpy().tolist() == [["statsbomb:1007", 7.0]]
    assert len(opened) == 1


def test_a_deleted_part_is_read_again_and_no_other(load, reads):
    dataset = load(SEASON)
    stored = sorted((dataset.folder / "results").glob("read-*"))
    shutil.rmtree(stored[0])
    reads.clear()
    assert len(pd.concat(dataset.action_parts())) == len(SEASON)
    assert 0 < len(reads) <= 4 < len(SEASON)
