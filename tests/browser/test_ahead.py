import time

from playwright.sync_api import expect

from fairshot.shell import ahead
from fairshot.workspace.jobs import board
from tests.browser.driving import PATIENCE_MS, headline, running, settle
from tests.inputs import as_csv, understat_season


def test_what_a_command_imported_is_ready_before_anyone_opens_it(page, home, load):
    workspace = load({"epl.csv": as_csv(understat_season(30))}).workspace
    with running(home, FAIRSHOT_AHEAD="on") as app:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while ahead.due(workspace) or board.alive(workspace):
            assert time.monotonic() < deadline, app.log.read_text()
            time.sleep(0.2)
        stored = set(home.glob("datasets/*/results/*"))
        page.goto(f"{app.address}/explain?key={app.key}")
        expect(headline(page)).to_contain_text("What matters most")
        settle(page)
        assert set(home.glob("datasets/*/results/*")) == stored and "Traceback" not in app.log.read_text()
