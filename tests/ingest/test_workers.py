"""Reading on a Dask cluster, which these tests start on this machine."""

import socket
import subprocess
import sys
import time

import pandas as pd
import pytest

from fairshot import tables
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.ingest import parts, workers
from fairshot.workspace.records import datasets
from tests.inputs import Match, zipped

distributed = pytest.importorskip("distributed")

GAMES = {f"{1000 + number}.json": Match(str(number)).shot(at=number).bytes() for number in range(1, 13)}
ZIPPED, LOOSE = dict(list(GAMES.items())[:8]), dict(list(GAMES.items())[8:])
FILES = {"season.zip": zipped(ZIPPED | {"1099.json": GAMES["1001.json"][:-9]})} | LOOSE


def local_cluster(**options):
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # its health check still takes a port
    return distributed.LocalCluster(host="127.0.0.1", scheduler_kwargs=no_dashboard, threads_per_worker=1, **options)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "_PART_BYTES", 2 * len(GAMES["1001.json"]))
    monkeypatch.setattr(parts, "_PARTS_AT_A_TIME", 4)
    monkeypatch.setattr(workers, "_MOST_LOCAL_WORKERS", 1)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=2) as started:
        yield started


def test_the_workers_do_the_reading_without_the_workspace_and_the_tables_are_identical(
    cluster, add, runner, monkeypatch
):
    here = add(FILES, "Here")

    def shut_out(folder):
        def refuse(event, arguments):
            if event == "open" and str(arguments[0]).startswith(folder):
                raise PermissionError(arguments[0])

        sys.addaudithook(refuse)

    monkeypatch.setenv(workers.SETTING, cluster.scheduler_address)
    monkeypatch.setattr(parts.formats, "read_file", None)  # so this process cannot read a file
    with distributed.Client(cluster, set_as_default=False) as client:
        client.run(shut_out, str(runner.workspace.folder))
        there = add(FILES, "There")
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 4

    assert (there.new_matches, there.problems) == (len(GAMES), here.problems)
    assert there.problems[0].startswith("season.zip/1099.json")
    one, other = open_dataset(runner, "Here"), open_dataset(runner, "There")
    for name in {*tables.SCHEMAS, "files"} - {"actions"}:
        pd.testing.assert_frame_equal(one.table(name), other.table(name), check_exact=True)
    pd.testing.assert_frame_equal(pd.concat(one.action_parts()), pd.concat(other.action_parts()), check_exact=True)


def test_a_cluster_with_other_readers_is_refused(cluster, add, monkeypatch):
    real = workers.Path.read_text
    monkeypatch.setenv(workers.SETTING, cluster.scheduler_address)
    monkeypatch.setattr(workers.Path, "read_text", lambda file, **how: real(file, **how) + " ")
    with pytest.raises(FairshotError, match="does not run this version"):
        add(FILES)


def test_a_cluster_without_workers_is_refused(add, monkeypatch):
    with local_cluster(n_workers=0) as empty, pytest.raises(FairshotError, match="Start more workers"):
        monkeypatch.setenv(workers.SETTING, empty.scheduler_address)
        add(FILES)


def test_a_cluster_that_stops_answering_is_given_up(cluster, monkeypatch):
    monkeypatch.setenv(workers.SETTING, cluster.scheduler_address)
    monkeypatch.setattr(workers, "_LONGEST_PART_S", 0.2)
    with pytest.raises(FairshotError, match="stopped answering"), workers.pool(2) as pool:
        list(pool.map(time.sleep, [2, 2]))


@pytest.fixture
def no_scheduler(monkeypatch):
    """The setting names a port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv(workers.SETTING, f"tcp://127.0.0.1:{held.getsockname()[1]}")
        monkeypatch.setattr(workers, "_CONNECT_S", 0.3)
        yield


def test_without_a_scheduler_a_large_import_changes_nothing_and_a_small_one_works(no_scheduler, add, runner):
    with pytest.raises(FairshotError, match=r"FAIRSHOT_DASK is tcp://127\.0\.0\.1:\d+, but no Dask scheduler answers"):
        add(FILES)
    assert datasets.listed(runner.workspace) == {}
    assert add({"1001.json": GAMES["1001.json"]}).new_matches == 1


def test_without_dask_the_message_names_the_extra(no_scheduler, add, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FairshotError, match=r'pip install "dask\[distributed\]"'):
        add(FILES)


def test_dask_is_not_imported_unless_asked_for():
    script = (
        "import sys; from fairshot.features.data.analysis import importing; from fairshot.ingest import workers\n"
        "with workers.pool(2) as pool: print(list(pool.map(abs, [-1, -2])), {'dask', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[1, 2] set()"
