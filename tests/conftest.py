import io
import json
import pickle

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager

from benchmarks import real_data
from fairshot import simulation
from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import importing
from fairshot.ingest.sheets.own.mapping import from_json
from fairshot.workspace import Workspace
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner

LONGEST_FIRST = ("test_every_control.py", "test_pages.py", "tests/browser/", "tests/features/", "tests/methods/xg/")


def pytest_collection_modifyitems(items):
    """Workers take whole files in this order, and end together only if the short ones come last."""
    items.sort(key=lambda item: [part not in item.path.as_posix() for part in LONGEST_FIRST])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the developer's own workspace or cluster."""
    monkeypatch.setenv("FAIRSHOT_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("FAIRSHOT_DASK", raising=False)
    for service in ("STATSBOMB", "WYSCOUT"):  # no address at all, so that no test can reach a provider
        monkeypatch.setenv(f"FAIRSHOT_{service}_URL", "none")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def tasks_can_travel(monkeypatch):
    """Tests mostly work in their own process, but the app must be able to send every task to another."""
    execute = Runner.execute
    monkeypatch.setattr(
        Runner, "execute", lambda self, task, owner: execute(self, pickle.loads(pickle.dumps(task)), owner)
    )


@pytest.fixture(scope="session", autouse=True)
def no_search_for_components():
    """Each `AppTest` would read every installed package's metadata, which takes longer than most pages do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
        yield


@pytest.fixture
def runner():
    return Runner(Workspace.open())


@pytest.fixture
def add(runner):
    """Imports {file name: bytes}, and returns the report."""

    def add(files, name="Test", mapping=None):
        streams = [(file, io.BytesIO(content)) for file, content in files.items()]
        return importing.import_delivery(
            runner, importing.deliver(runner, name, streams, mapping and from_json(json.dumps(mapping)))
        )

    return add


@pytest.fixture
def load(add, runner):
    """Imports files that must be good, and returns the dataset."""

    def load(files, name="Test", mapping=None):
        assert add(files, name, mapping).problems == []
        return open_dataset(runner, name)

    return load


@pytest.fixture(scope="session")
def league():
    """The tables of a small simulated league."""
    return simulation.league(seed=3, teams=8, seasons=3)


def _real(files):
    if not files:
        pytest.skip("the real data is absent: set FAIRSHOT_TEST_DATA")
    with real_data.dataset_of(files) as dataset:
        yield dataset


@pytest.fixture(scope="session")
def statsbomb_season():
    yield from _real(real_data.STATSBOMB)


@pytest.fixture(scope="session")
def understat_seasons():
    yield from _real(real_data.UNDERSTAT)


@pytest.fixture(scope="session")
def small_league():
    """A dataset of two simulated seasons of four teams, for tests that change nothing."""
    league = simulation.league(seed=5, teams=4, seasons=2)
    with scratch.workspace() as workspace:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(simulation, "league", lambda *_, **__: league)
            dataset = open_dataset(Runner(workspace), first_start.simulated_league(Runner(workspace)))
            assert dataset.simulated
        yield dataset
