import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import fairshot
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.feeds import records, schedule
from fairshot.features.feeds.sources import folder
from fairshot.shell import cli
from fairshot.workspace.records import changes, deleted
from tests.inputs import Match, as_csv, understat_season, zipped
from tests.provider_inputs import opta, opta_files


def match(seed, shots=1):
    made = Match(seed)
    for number in range(shots):
        made.shot(at=600 + number)
    return made.bytes()


def shots_by_match(runner):
    return open_dataset(runner, "Test").table("shots")["match_id"].str[10:].value_counts().to_dict()


def log(runner):
    return changes.log(runner.workspace, open_dataset(runner, "Test").id)


def test_files_arrive_once_and_a_correction_replaces_its_match_even_when_taken_back(drop, runner):
    (drop / "1001.json").write_bytes(match("a", 3))
    (drop / "1002.json").write_bytes(match("b"))
    assert schedule.due_datasets(runner.workspace) and cli.main(["sync", "test"]) == 0
    os.utime(drop / "1001.json")
    assert cli.main(["sync", "Test"]) == 0 and len(log(runner)) == 1
    assert shots_by_match(runner) == {"1001": 3, "1002": 1} and not schedule.due_datasets(runner.workspace)
    for shots, other in ((2, "1003"), (3, "1004")):
        (drop / "1001.json").write_bytes(match("a", shots))
        (drop / f"{other}.json").write_bytes(match(other))
        fairshot.sync(open_dataset(runner, "Test"))
        assert (shots_by_match(runner)["1001"], shots_by_match(runner)[other]) == (shots, 1)


def test_of_two_copies_that_come_together_the_later_counts(drop, runner):
    (drop / "corrected").mkdir()
    (drop / "1001.json").write_bytes(match("a", 3))
    os.utime(drop / "1001.json", (1e9, 1e9))
    (drop / "corrected/1001.json").write_bytes(match("a", 2))
    fairshot.sync("Test")
    assert shots_by_match(runner) == {"1001": 2}


SHEET = as_csv(understat_season(3))


@pytest.mark.parametrize(
    ("name", "whole"),
    [("1001.json", match("a")), ("week.zip", zipped({"1001.json": match("a")})), ("epl.csv", SHEET)],
    ids=["json", "zip", "csv"],
)
def test_a_half_copied_file_is_not_read_until_it_is_whole(drop, runner, capsys, name, whole):
    cut = whole[: whole.index(b"\n", 900) + 30] if name == "epl.csv" else whole[: len(whole) // 2]
    for part in (b"", cut, cut.ljust(len(whole), b"\0")):
        (drop / name).write_bytes(part)
        assert cli.main(["sync", "Test"]) == 0 and "1 file is not ready" in capsys.readouterr().err
        assert not list(runner.workspace.folder.glob("datasets/*/uploads/*"))
        assert not schedule.due_datasets(runner.workspace)
    (drop / name).write_bytes(whole)
    assert schedule.due_datasets(runner.workspace) and cli.main(["sync", "Test"]) == 0
    assert len(open_dataset(runner, "Test").shots)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who is writing a file")
def test_a_sheet_that_ends_on_a_row_is_left_while_it_is_open_or_growing(drop, runner, monkeypatch):
    at = SHEET.index(b"\n", 900) + 1
    with (drop / "epl.csv").open("wb", buffering=0) as copy:
        copy.write(SHEET[:at])
        fairshot.sync("Test")
    monkeypatch.setattr(folder, "QUIET_S", 0.6)
    os.utime(drop / "epl.csv")
    threading.Timer(0.3, (drop / "epl.csv").write_bytes, [SHEET]).start()
    fairshot.sync("Test")
    assert not list(runner.workspace.folder.glob("datasets/*/uploads/*"))
    fairshot.sync("Test")
    assert len(open_dataset(runner, "Test").shots) == SHEET.count(b"\n") - 1


def test_bad_files_block_no_other_and_are_named_until_they_go(drop, runner, monkeypatch, capsys):
    monkeypatch.setattr(folder, "STALLED_S", 0)
    for name, content in {"1001.json": match("a"), "bad.json": b"[1, oops]", "cut.json": match("b")[:99]}.items():
        (drop / name).write_bytes(content)
    for _ in range(2):
        assert cli.main(["sync", "Test"]) == 1
        said = capsys.readouterr().err
        assert "drop/bad.json: is not valid JSON" in said and "drop/cut.json: seems to be cut short" in said
    assert shots_by_match(runner) == {"1001": 1} and not schedule.due_datasets(runner.workspace)
    (drop / "bad.json").unlink()
    (drop / "cut.json").unlink()
    assert schedule.due_datasets(runner.workspace) and cli.main(["sync", "Test"]) == 0


def test_a_match_of_two_files_may_come_in_two_syncs(drop, runner):
    (drop / "1001.json").write_bytes(match("a"))
    for name, content in opta_files([opta(13, 111, 10, 90), opta(1, 211, 11)]).items():
        (drop / name).write_bytes(content)
        status = cli.main(["sync", "Test"])
    assert status == 0 and len(open_dataset(runner, "Test").matches) == 2


def test_syncs_at_once_import_once_and_what_is_undone_stays_undone(drop, runner):
    (drop / "1001.json").write_bytes(match("a"))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fairshot.sync, ["Test"] * 3))
    [entry], dataset = log(runner), open_dataset(runner, "Test")
    changes.set_undone(runner.workspace, dataset.id, entry.number, True)
    os.utime(drop / "1001.json")
    fairshot.sync("Test")
    assert [it.undone for it in log(runner)] == [True]
    (drop / "1002.json").write_bytes(match("b"))
    deleted.delete_dataset(runner.workspace, dataset.id, "Test")
    assert not schedule.due_datasets(runner.workspace)


def test_a_folder_that_is_gone_is_a_failure_and_the_workspace_cannot_be_followed(drop, runner, home, capsys):
    drop.rmdir()
    assert cli.main(["sync", "Test"]) == 1 and "no such folder" in capsys.readouterr().err
    for place in (home, home.parent, home / "datasets"):
        with pytest.raises(FairshotError, match="own workspace"):
            fairshot.follow("Test", folder=place)
    fairshot.follow("Test", folder=drop, stop=True)
    assert [it.feeds for _, it in records.FEEDS.of_all_datasets(runner.workspace)] == [()]
