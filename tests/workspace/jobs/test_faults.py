"""Real processes that are killed, and several that want the same thing."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import psutil
import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import importing
from fairshot.features.xg.analysis import xg
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner, Task, Unfinished, board
from fairshot.workspace.records import changes, datasets
from fairshot.workspace.results import Output
from tests.inputs import Match, as_csv, understat_season
from tests.workspace.jobs import work
from tests.workspace.jobs.test_runner import ask, eventually, starts

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def workers_find_the_tests(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "src")]))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def killed_once_started(function, folder, *arguments):
    """Runs a function of `work` in a process of its own, and gives the ids of those that noted their start."""
    call = f"import sys; from tests.workspace.jobs import work; work.{function}(*sys.argv[1:])"
    with subprocess.Popen([sys.executable, "-c", call, folder, *arguments], stderr=subprocess.DEVNULL) as parent:
        started = eventually(lambda: starts(folder))
        parent.kill()
    return started


def test_the_job_of_a_killed_app_is_dead_at_once_and_its_worker_ends(runner, tmp_path):
    _, dataset_id = datasets.reserve(runner.workspace, "a")
    [worker] = killed_once_started("as_the_app", tmp_path, dataset_id)
    eventually(lambda: has_ended(worker))
    job = board.find(runner.workspace, f"{dataset_id}/key")
    assert (job.state, job.alive) == (board.RUNNING, False)
    (tmp_path / "go").touch()
    assert runner.get(Task(dataset_id, "key", "Waiting", partial(work.until_released, tmp_path))).facts["pid"] != worker


def test_the_readers_and_the_temporary_files_of_a_killed_command_go_too(tmp_path):
    killed_once_started("as_an_import", tmp_path)
    eventually(lambda: all(map(has_ended, starts(tmp_path))))
    [abandoned] = tmp_path.glob(".fairshot-scratch-*")
    with scratch.folder(tmp_path) as first, scratch.folder(tmp_path):
        assert first.exists() and not abandoned.exists()


def test_two_analysts_and_two_commands_cause_one_fit(load, runner):
    dataset = load({"a.csv": as_csv(understat_season(10))})
    # The number of times that each kind of job is entered on the board, whichever process does it.
    runner.workspace.write("CREATE TABLE begun (title TEXT)")
    runner.workspace.write("CREATE TRIGGER note AFTER INSERT ON jobs BEGIN INSERT INTO begun VALUES (new.title); END")
    command = [sys.executable, "-m", "fairshot", "xg", "--dataset", "Test"]
    commands = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    eventually(lambda: runner.workspace.read("SELECT 1 FROM begun"))

    def page():
        with contextlib.suppress(Unfinished):
            return xg.scored(open_dataset(Runner(runner.workspace, in_background=True), "Test"))

    with ThreadPoolExecutor(2) as pool:
        seen = list(pool.map(eventually, [page, page]))
    printed = [json.loads(process.communicate()[0]) for process in commands]
    assert printed[0] == printed[1]
    assert [scored.pin for scored in seen] == xg.pins(dataset) * 2
    assert len(runner.workspace.read("SELECT 1 FROM begun WHERE title = 'Fitting the xG model'")) == 1


def test_quick_work_is_done_once_too(load):
    dataset, done, together = load({"1001.json": Match().shot().bytes()}), [], threading.Barrier(4)

    def slowly():
        done.append(1)
        time.sleep(0.2)
        return Output(facts={"answer": 42})

    def wanted(_):
        together.wait()
        return dataset.runner.get(Task(dataset.id, "key", "", lambda _: slowly())).facts

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wanted, range(4))) == [{"answer": 42}] * 4
    assert done == [1]


def test_imports_into_one_dataset_at_once_all_arrive(add, runner):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: add({f"100{n}.json": Match(str(n)).shot().bytes()}), range(3)))
    assert len(open_dataset(runner, "Test").table("matches")) == 3


def test_a_worker_whose_input_is_damaged_is_started_again_with_a_sound_one(load, runner):
    dataset = load({"1001.json": Match().shot().bytes()})

    def given():
        return Runner(runner.workspace).get(
            Task(dataset.id, "input", "", lambda _: Output({"rows": pd.DataFrame({"n": [1, 2]})}))
        )

    def page():
        return ask(runner, Task(dataset.id, "sum", "Adding", partial(work.adding, given())))

    (given().folder / "rows.parquet").write_text("")
    assert eventually(page).facts == {"sum": 3}


def test_an_import_that_is_cut_short_at_its_very_end_keeps_its_report_and_is_not_made_twice(runner, monkeypatch):
    delivery = importing.deliver(runner, "Test", [("1001.json", io.BytesIO(Match().shot().bytes()))])
    importing.hold(runner, delivery, "a browser")
    with monkeypatch.context() as dying, pytest.raises(KeyboardInterrupt):
        dying.setattr(importing, "discard", Mock(side_effect=KeyboardInterrupt))
        importing.import_delivery(runner, delivery)
    assert importing.take_over(runner, "another analyst", is_present=lambda _: True) is None
    assert importing.take_over(runner, "after a reload", is_present=lambda _: False) == (delivery, None)
    assert importing.import_delivery(runner, delivery).new_matches == 1
    assert len(changes.log(runner.workspace, delivery.dataset_id)) == 1
