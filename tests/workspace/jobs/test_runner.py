import contextlib
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from fairshot.errors import FairshotError
from fairshot.workspace import results
from fairshot.workspace.jobs import Runner, Task, Unfinished, board
from fairshot.workspace.records import datasets
from tests.workspace.jobs import work


@pytest.fixture
def task(runner, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    return Task(datasets.reserve(runner.workspace, "a")[1], "key", "Waiting", partial(work.until_released, tmp_path))


def ask(runner, task):
    """As a page does."""
    with contextlib.suppress(Unfinished):
        return Runner(runner.workspace, in_background=True).get(task)


def eventually(probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def starts(folder):
    return [int(pid) for pid in (folder / "starts").read_text().split()] if (folder / "starts").exists() else []


def test_the_app_and_the_command_line_share_one_job_in_another_process(runner, task, tmp_path):
    assert ask(runner, task) is None
    with ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(runner.get, task) for _ in range(2)]
        eventually(lambda: ask(runner, task) or board.find(runner.workspace, task.job_key).progress == 0.5)
        (tmp_path / "go").touch()
    [worker] = starts(tmp_path)
    assert worker != os.getpid()
    assert [result.facts["pid"] for result in (*(w.result() for w in waiting), ask(runner, task))] == [worker] * 3


def test_a_cancelled_job_stops_stores_nothing_and_stays_stopped_until_retried(runner, task, tmp_path):
    ask(runner, task)
    [worker] = eventually(lambda: starts(tmp_path))
    board.cancel(runner.workspace, task.job_key)
    eventually(lambda: not psutil.pid_exists(worker))
    assert ask(runner, task) is None
    assert board.find(runner.workspace, task.job_key).state == board.CANCELLED
    assert results.find(runner.workspace, task.dataset_id, task.key) is None
    (tmp_path / "go").touch()
    board.forget(runner.workspace, task.job_key)
    assert eventually(lambda: ask(runner, task)).facts["pid"] != worker


def test_a_dead_job_is_started_again(runner, task, tmp_path):
    ask(runner, task)
    [worker] = eventually(lambda: starts(tmp_path))
    psutil.Process(worker).kill()
    eventually(lambda: not psutil.pid_exists(worker))
    (tmp_path / "go").touch()
    assert eventually(lambda: ask(runner, task)).facts["pid"] != worker


def test_a_job_that_keeps_dying_is_given_up(runner, task):
    owners = []
    for _ in range(4):
        with board.claim(runner.workspace, task.dataset_id, "k", "Title", retry=False) as owner:
            owners.append(owner)
    assert [owner is not None for owner in owners] == [True, True, True, False]
    assert board.find(runner.workspace, "k").state == board.FAILED
    board.forget_mishaps(runner.workspace)
    assert board.find(runner.workspace, "k") is None


def test_an_error_reaches_both_the_app_and_the_command_line(runner, task):
    failing = Task(task.dataset_id, "other", "Failing", work.failing)
    ask(runner, failing)
    assert eventually(lambda: board.find(runner.workspace, failing.job_key).error) == "No goals."
    with pytest.raises(FairshotError, match="No goals"):
        runner.get(failing)
