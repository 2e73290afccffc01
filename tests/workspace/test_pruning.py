import os
import time

import pandas as pd
import pytest

from fairshot.datasets import pruning
from fairshot.datasets.dataset import open_dataset
from fairshot.features.xg.analysis import xg
from fairshot.ingest import parts
from fairshot.workspace import Workspace, results
from fairshot.workspace.jobs import Runner
from fairshot.workspace.results import Output
from tests.inputs import Match

DAY_S = 24 * 3600


def last_used(folders, days_ago):
    for folder in folders:
        os.utime(folder, (when := time.time() - days_ago * DAY_S, when))


def kinds(home):
    return sorted(folder.name.partition("-")[0] for folder in home.glob("datasets/*/results/*"))


def test_pruning_everything_changes_no_number_and_loses_nothing(furnished, run, numbers, irreplaceable):
    before = numbers(), irreplaceable()
    assert "and kept 0.0 MB" in run("prune", "--all")[2]
    assert kinds(furnished) == []
    assert (numbers(), irreplaceable()) == before


def test_after_years_adding_a_match_still_reads_that_match_alone(load, home, monkeypatch):
    for number in (1, 2):
        dataset = load({f"100{number}.json": Match(str(number)).shot().bytes()})
    last_used(home.glob("datasets/*/results/*"), 1000)
    pruning.prune(dataset.workspace)
    assert kinds(home) == ["read", "read", "tables"]
    read, real = [], parts.formats.read_file
    monkeypatch.setattr(parts.formats, "read_file", lambda *given: read.append(given[1]) or real(*given))
    load({"1003.json": Match("3").shot().bytes()})
    assert read == ["1003.json"]


@pytest.fixture
def stored(load):
    """Stores a result of about 100 kB that was last used so many days ago."""
    dataset = load({"1001.json": Match().shot().bytes()})
    dataset.workspace.write("UPDATE changes SET made_at = ?", time.time() - 30 * DAY_S)

    def stored(key, days_ago):
        result = results.store(dataset.workspace, dataset.id, key, Output(facts={"filling": "x" * 100_000}))
        last_used([result.folder], days_ago)
        return result.folder

    return stored


def test_a_result_that_predates_the_last_change_goes_sooner_and_a_use_keeps_it(stored, runner):
    superseded, current, used = stored("a-1", 31), stored("a-2", 29), stored("a-3", 31)
    results.find(runner.workspace, used.parents[1].name, used.name)
    pruning.prune(runner.workspace)
    assert [folder.exists() for folder in (superseded, current, used)] == [False, True, True]


@pytest.mark.parametrize(("most_bytes", "kept"), [(250_000, [False, True, True]), (0, [False, False, True])])
def test_over_the_limit_the_least_recently_used_go_but_none_in_use(most_bytes, kept, stored, runner, monkeypatch):
    folders = [stored("a-1", 3), stored("a-2", 2), stored("a-3", 0)]
    monkeypatch.setattr(pruning, "MOST_BYTES", most_bytes)
    pruning.prune(runner.workspace)
    assert [folder.exists() for folder in folders] == kept


def test_commands_prune_by_themselves_once_an_hour(stored, run, home):
    first = stored("a-1", 100)
    run("key")
    second = stored("a-2", 100)
    run("key")
    assert (first.exists(), second.exists()) == (False, True)


def test_a_result_that_is_pruned_between_finding_and_reading_comes_back(furnished):
    dataset = open_dataset(Runner(Workspace.open()), "Club")
    scored = xg.scored(dataset)
    before = scored.shots
    pruning.prune(dataset.workspace, everything=True)
    pd.testing.assert_frame_equal(scored.shots, before)
    assert len(xg.pins(dataset)) == 1
