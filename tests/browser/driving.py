"""Starting the real app, and driving it as an analyst would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PATIENCE_MS = int(os.environ.get("FAIRSHOT_TEST_PATIENCE_S", "120")) * 1000
expect.set_options(timeout=PATIENCE_MS)
start_quickly = subprocess.Popen  # the tests put a fork in its place


@dataclass
class App:
    address: str
    key: str
    log: Path
    pid: int

    @property
    def signed_in(self):
        return f"{self.address}/?key={self.key}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(home, command=None, port=None, options=(), cold=False, **environment):
    """The app on a free port, with its workspace in `home`. A `cold` one and its jobs import everything themselves."""
    start = subprocess.Popen if cold or command else start_quickly
    home.mkdir(parents=True, exist_ok=True)
    log = home.with_suffix(".log")
    command = command or [
        sys.executable,
        "-m",
        "fairshot",
        "--no-browser",
        "--port",
        str(port or free_port()),
        *options,
    ]
    with log.open("w") as output:
        server = start(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=home,
            env=os.environ | {"FAIRSHOT_HOME": str(home), "FAIRSHOT_AHEAD": "off"} | environment,
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (printed := re.search(r"(http://\S+)/\?key=(\S+)\n", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield App(*printed.groups(), log, server.pid)
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:
            server.kill()


def launch(playwright, *flags):
    """The machine's own Chromium if it has one, otherwise Playwright's."""
    own = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return playwright.chromium.launch(executable_path=own, args=["--disable-quic", *flags])


def in_its_turn(action):
    """A locator's action that first waits for the run under way, whose redraw would move or replace its target."""

    def act(target, *arguments, **options):
        target.wait_for(state="attached", timeout=options.get("timeout"))
        assert target.page.evaluate("ms => watching.answered(ms)", PATIENCE_MS), target.page.inner_text("body")
        return action(target, *arguments, **options)

    return act


def settle(page):
    """Waits until the page has been drawn in full, with no job under way."""
    assert page.evaluate("ms => watching.drawn(ms)", PATIENCE_MS), page.inner_text("body")
    assert not page.get_by_test_id("stException").count()
    assert "fault of its own" not in page.inner_text("body")


def visit(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    settle(page)


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def upload(page, files, new_dataset=None):
    """Into a new dataset, or into the current one."""
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    settle(page)
    if new_dataset:
        choose(page, "Add to", "A new dataset")
        page.get_by_label("Name of the new dataset").fill(new_dataset)
        page.keyboard.press("Enter")
        settle(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(
        page.locator(".fairshot.success, .fairshot.error, .fairshot.warning:has-text('Read ')").first
    ).to_be_visible()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=re.compile(rf"{re.escape(label)}$"))
    for attempts_left in (2, 1, 0):  # a redraw, as when background work ends, closes the list
        try:
            box.click()
            box.fill(option)
            page.get_by_role("option", name=option).first.click(timeout=10_000)
            break
        except BrowserTimeout:
            if not attempts_left:
                raise
            settle(page)
    page.get_by_role("heading", level=1, include_hidden=True).click(force=True)  # closes the list
    settle(page)


def headline(page):
    return page.locator(".fairshot.headline").first


def method(page):
    """Opens "How this is worked out"."""
    settle(page)
    box = page.locator("details", has_text="How this is worked out").first
    if box.get_attribute("open") is None:
        box.locator("summary").click()
    return box


def download(page, label, nth=0):
    with page.expect_download(timeout=PATIENCE_MS) as started:
        page.get_by_role("button", name=label).nth(nth).click()
    return Path(started.value.path())
