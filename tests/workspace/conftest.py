import os
import shutil

import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.features.xg.analysis import pinning
from fairshot.shell import cli
from fairshot.workspace import Workspace, results
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import links, own_tables, reviews, saved
from tests.inputs import as_csv, understat_season, zipped
from tests.workspace import faulty


@pytest.fixture
def run(capsys, home):
    """A command as a new process would run it, with nothing open before or after."""

    def run(*argv):
        Workspace(home.resolve()).close()
        results.free_memory()
        pinning._loaded.cache_clear()
        status = cli.main(list(map(str, argv)))
        Workspace(home.resolve()).close()
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def run_apart():
    if not hasattr(os, "fork"):
        pytest.skip("faults are injected into forked processes")
    with faulty.server() as run:
        yield run


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "first.zip").write_bytes(zipped({"first.csv": as_csv(understat_season(8))}))
    (folder / "second.csv").write_bytes(as_csv(understat_season(4, first_match=2000, seed=1)))
    return folder


@pytest.fixture(scope="session")
def _furnished(tmp_path_factory, inputs):
    folder = tmp_path_factory.mktemp("furnished")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIRSHOT_HOME", str(folder))
        assert cli.main(["import", str(inputs / "first.zip"), "--name", "Club"]) == 0
        assert cli.main(["leaderboard", "--dataset", "Club", "--min-shots", "5"]) == 0
    workspace = Workspace.open(folder)
    club = open_dataset(Runner(workspace), "Club").id
    links.make(workspace, club, links.REPORT, "Week 1", "Coach", 30, b"<p>The report</p>")
    reviews.enter(workspace, club, "Coach", [reviews.Guess("understat:1", 0.25, 0.125, 1)])
    saved.save(workspace, club, saved.PlayerList("Targets", {"understat:0": "Watch again"}))
    own_tables.keep(workspace, "kicks.csv", b"kicker,made\nA,1\n")
    workspace.close()
    return folder


@pytest.fixture
def refurnish(_furnished, home):
    """Makes `home` a workspace with a dataset called Club, its model, results, a link, a review, a list and a table."""

    def refurnish():
        Workspace(home.resolve()).close()
        shutil.rmtree(home, ignore_errors=True)
        return shutil.copytree(_furnished, home)

    return refurnish


@pytest.fixture
def furnished(refurnish):
    return refurnish()


@pytest.fixture
def numbers(run):
    def numbers():
        status, out, err = run("leaderboard", "--dataset", "Club", "--min-shots", "5")
        assert status == 0 and out.count("\n") > 5, err
        return out

    return numbers


@pytest.fixture
def irreplaceable(home):
    """Every row and file that cannot be computed again, as a set."""

    def irreplaceable():
        workspace = Workspace.open()
        tables = ("settings", "datasets", "changes", "pins", "answers", "links", "saved")
        rows = {(table, *row) for table in tables for row in workspace.read(f"SELECT * FROM {table}")}
        workspace.close()
        places = ("datasets/*/uploads/*", "datasets/*/models/*", "mappings/*", "reference_models/*")
        return rows | {(file.relative_to(home), file.read_bytes()) for place in places for file in home.glob(place)}

    return irreplaceable
