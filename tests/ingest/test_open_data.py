import time

import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import importing
from fairshot.features.data.analysis.contents import contents
from fairshot.ingest.providers.statsbomb import open_data
from tests.open_data_server import serving


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(open_data, "PAUSES_S", (0, 0))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving() as server:
        yield server


def download(runner, server):
    [season] = open_data.seasons(server.url + "/")
    return importing.import_delivery(runner, importing.order(runner, "Open", season))


def test_a_season_arrives_through_passing_faults_and_a_missing_match_is_named(runner, server):
    server.faults = {"/events/1002.json": [503, "cut"], "/events/1004.json": [404]}
    report = download(runner, server)
    assert (report.new_matches, report.problems) == (5, ["events/1004.json: is not on the server."])
    assert contents(open_dataset(runner, "Open")).matches["agree"].all()
    assert not list(runner.workspace.folder.glob("datasets/*/downloads/*"))


def test_a_download_that_broke_off_goes_on_from_there(runner, server):
    server.faults = {"/events/1006.json": [500] * 3}
    with pytest.raises(FairshotError, match="answered 500"):
        download(runner, server)
    assert download(runner, server).new_matches == 6
    assert (server.asked["/events/1001.json"], server.asked["/events/1006.json"]) == (1, 4)


def test_a_wrong_address_is_named(server):
    for address, cause in ((f"{server.url}/other", "not on the server"), ("ftp", "must begin with")):
        with pytest.raises(FairshotError, match=cause):
            open_data.seasons(address)


def test_the_server_is_given_the_wait_that_it_asks_for(server):
    server.faults = {"/competitions.json": [(429, "1"), None, (429, "600")]}
    start = time.monotonic()
    assert len(open_data.seasons(server.url)) == 1 and time.monotonic() - start >= 1
    with pytest.raises(FairshotError, match="a wait of 10 minutes"):
        open_data.seasons(server.url)
    assert server.asked["/competitions.json"] == 3


def test_a_download_that_is_stopped_while_zipping_leaves_no_zip(server, tmp_path):
    def stop_once_zipping(_):
        if list(tmp_path.rglob("StatsBomb*")):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        open_data.fetch(open_data.seasons(server.url)[0], tmp_path, stop_once_zipping)
    assert not list(tmp_path.rglob("*.zip"))
