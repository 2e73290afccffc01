"""Work that is done before anyone asks: it serves the pages, and settles nothing."""

import threading
import time
from dataclasses import replace

import pytest

from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.features import declaration
from fairshot.features.xg.analysis import xg
from fairshot.shell import ahead
from fairshot.ui import session
from fairshot.workspace.jobs import Runner, Task, Unfinished, board
from fairshot.workspace.jobs.runner import MOST_AT_ONCE, do_apart
from fairshot.workspace.people import access
from fairshot.workspace.records import models
from tests.inputs import Match, as_csv, team_totals, understat_season
from tests.pages import visiting

FIRST, SECOND = {"a.csv": as_csv(understat_season(30))}, {"b.csv": as_csv(understat_season(30, 2000, 1))}
MAIN = ("overview", "matches", "next_opponent", "leaderboard", "explain", "shortlist", "search", "player")


def early(dataset):
    return dataset.with_runner(replace(dataset.runner, ahead=True))


def test_a_model_that_nobody_has_seen_gives_way_to_the_rest_of_the_season(load):
    part = xg.scored(early(load(FIRST))).pin
    whole = xg.scored(load(SECOND))
    assert (whole.pin.number, whole.pin.size) == (1, len(whole.shots)) and part.size < whole.pin.size


def test_the_first_look_pins_the_very_model_without_a_job_and_it_then_stays(load, runner):
    dataset = load(FIRST)
    logged, fitted = access.log(runner.workspace), xg.scored(early(dataset)).pin
    assert xg.pins(dataset) == []
    assert xg.scored(dataset.with_runner(replace(runner, starts_jobs=False))).pin == fitted
    assert access.log(runner.workspace) == logged
    assert xg.pins(dataset) == [fitted] == [xg.scored(early(load(SECOND))).pin]


def opens_without_a_job(dataset, pages, monkeypatch, caplog):
    logged = access.log(dataset.workspace)
    ahead.prepare(dataset)
    assert not caplog.records and access.log(dataset.workspace) == logged
    assert models.pins(dataset.workspace, dataset.id, None) == []
    visit = visiting.opener(monkeypatch)
    monkeypatch.setattr(session, "runner", lambda: Runner(dataset.workspace, starts_jobs=False))
    for page in pages:  # one that wants a job shows an error, which fails the visit
        assert "Work them out here" not in visit(page).buttons


def test_the_main_pages_then_need_no_job(load, monkeypatch, caplog):
    opens_without_a_job(load(FIRST), MAIN, monkeypatch, caplog)


@pytest.mark.slow
def test_nor_do_they_with_all_the_events(runner, monkeypatch, caplog):
    dataset = open_dataset(runner, first_start.simulated_league(runner))
    opens_without_a_job(dataset, (*MAIN, "skills", "kpis"), monkeypatch, caplog)


@pytest.mark.parametrize("files", [{"1.json": Match().shot().bytes()}, {"teams.csv": team_totals()}])
def test_data_that_serves_few_pages_is_no_fault(load, caplog, files):
    ahead.prepare(load(files))
    assert not caplog.records


def test_the_steps_come_in_the_order_of_the_week():
    turns = sorted((turn, it.name) for it in declaration.installed() for turn in it.ahead.values())
    assert " ".join(dict.fromkeys(name for _, name in turns)) == (
        "home match opponent finishing xg recruitment dossier skills kpis"
    )


def test_a_dataset_is_due_until_it_is_ready_and_again_when_it_changes(load, runner, monkeypatch):
    monkeypatch.setattr(ahead, "prepare", lambda _: None)
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    old, new = load(FIRST, "Old"), load(FIRST, "New")
    assert [task.dataset_id for task in ahead.due(runner.workspace)] == [new.id, old.id]
    for task in ahead.due(runner.workspace):
        runner.get(task)
    assert ahead.due(runner.workspace) == []
    load(SECOND, "Old")
    assert [task.dataset_id for task in ahead.due(runner.workspace)] == [old.id]
    monkeypatch.setattr(ahead, "RECENT_S", 0)
    assert ahead.due(runner.workspace) == []


def test_it_does_not_start_again_what_an_analyst_has_cancelled(load, runner):
    dataset = load(FIRST)
    key = xg.refit._call(dataset, 1).job_key
    with board.claim(runner.workspace, dataset.id, key, "Fitting", False):
        board.cancel(runner.workspace, key)
    with pytest.raises(Unfinished):
        xg.scored(early(dataset))


def for_ever(runner):
    while True:
        runner.report(0.5)
        time.sleep(0.05)


def test_work_that_is_no_longer_wanted_stops_and_leaves_no_job(load, runner, monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    task, workspace = Task(load(FIRST).id, "endless-1", "Endless", for_ever), runner.workspace
    waiting = threading.Thread(
        target=do_apart, args=(workspace, task, lambda: not board.find(workspace, task.job_key).progress), daemon=True
    )
    waiting.start()
    waiting.join(120)
    assert not waiting.is_alive() and board.find(workspace, task.job_key) is None


def test_pages_start_only_so_many_jobs_and_a_queued_one_is_left_for_anyone(load, runner, monkeypatch):
    done, dataset = threading.Event(), load(FIRST)

    def spawn(*_):
        (thread := threading.Thread(target=done.wait, daemon=True)).start()
        threads.append(thread)
        return thread

    def queued(number):
        with pytest.raises(Unfinished) as raised:
            replace(runner, in_background=True).get(Task(dataset.id, f"job-{number}", "A job", for_ever))
        return raised.value.queued

    threads = []
    monkeypatch.setattr("fairshot.workspace.jobs.runner._spawn", spawn)
    assert [queued(number) for number in range(MOST_AT_ONCE + 1)] == [False] * MOST_AT_ONCE + [True]
    assert board.find(runner.workspace, f"{dataset.id}/job-{MOST_AT_ONCE}") is None
    done.set(), [thread.join() for thread in threads]
    assert not queued(MOST_AT_ONCE)
