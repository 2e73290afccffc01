import pytest

import fairshot
from fairshot.features.feeds.sources import accounts, folder


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(folder, "QUIET_S", 0)
    monkeypatch.setattr(accounts, "PAUSES_S", (0, 0))


@pytest.fixture
def drop(tmp_path):
    """A folder that the dataset Test follows."""
    (place := tmp_path / "drop").mkdir()
    fairshot.follow("Test", folder=place)
    return place
