"""The memory of the server and its jobs while ten people browse a season that has only just been imported.

Each speaks Streamlit's protocol over a websocket, as a browser does, and asks again while a page waits for a job.
"""

import random
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.measured import Measured, within
from benchmarks.seasons import Options, copy_of
from fairshot.features import declaration
from fairshot.features.declaration import Page
from fairshot.roles import ADMIN, ANALYST, RIGHTS, SCOUT, VIEWER
from fairshot.workspace import Workspace
from fairshot.workspace.people import keys, members
from tests.browser import driving

MOST_GB = 3
ROLES = (ADMIN, *[ANALYST] * 3, *[SCOUT] * 3, *[VIEWER] * 3)
_READING_S, _SAMPLE_EVERY_S = 2, 0.25
_LAB = ("Team effects", "Stress test")  # each fits for minutes, which is not browsing


def measure(options: Options) -> Iterator[Measured]:
    with copy_of(options.workspace(1)) as home:
        workspace = Workspace.open(home)
        workspace.write("DELETE FROM pins")
        for result in home.glob("datasets/*/results/*"):
            if not result.name.startswith(("read-", "tables-")):
                shutil.rmtree(result)
        invitations = [members.add(workspace, f"Person {at}", role) for at, role in enumerate(ROLES)]
        cookies = [f"{keys.cookie_name(workspace)}={keys.sign_in(workspace, key)}" for key in invitations]
        with driving.running(home, cold=True, FAIRSHOT_AHEAD="on") as app, ThreadPoolExecutor(len(ROLES) + 1) as pool:
            watching = pool.submit(_peak, psutil.Process(app.pid), done := threading.Event())
            try:
                opened = sum(pool.map(_browse, [app.address] * len(ROLES), cookies, range(len(ROLES))))
            finally:
                done.set()
    peak, processes = watching.result()
    yield within(f"Ten people opening {opened} pages of a new season, in up to {processes} processes", peak, MOST_GB)


def _browse(address: str, cookie: str, seat: int) -> int:
    """Every page that the role may open, in an order of their own."""
    pages = [page for it in declaration.installed() for page in it.pages if page.right in RIGHTS[ROLES[seat]]]
    pages = [page for page in pages if page.title not in _LAB]
    random.Random(seat).shuffle(pages)
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(stream, additional_headers={"Cookie": cookie}, max_size=None, proxy=None, ping_interval=None) as line:
        for page in pages:
            while _waits(line, page):
                time.sleep(_READING_S)
            time.sleep(_READING_S)
    return len(pages)


def _waits(line: ClientConnection, page: Page) -> bool:
    """Runs the page, and says whether it shows a progress bar."""
    ask, waiting = BackMsg(), False
    ask.rerun_script.page_name = page.file
    line.send(ask.SerializeToString())
    while True:
        told = ForwardMsg.FromString(line.recv(driving.PATIENCE_MS / 1000 * 5, decode=False))
        element = told.delta.new_element
        if element.HasField("exception") or "note error" in element.html.body.partition(">")[0]:
            raise SystemExit(f"{page.title} failed: {element}")
        if element.heading.tag == "h1" and element.heading.body != page.title:
            raise SystemExit(f"{element.heading.body} opened in place of {page.title}.")
        if told.HasField("new_session"):  # a run begins
            waiting = False
        waiting |= element.HasField("progress")
        if told.HasField("script_finished") and told.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            return waiting


def _peak(server: psutil.Process, done: threading.Event) -> tuple[int, int]:
    """Of the bytes, and of the number of processes. Libraries that they share count once where the system tells."""
    peak, most = 0, 0
    while not done.wait(_SAMPLE_EVERY_S):
        with suppress(psutil.Error):
            used = [it.memory_full_info() for it in (server, *server.children(recursive=True))]
            peak, most = max(peak, sum(getattr(it, "pss", it.rss) for it in used)), max(most, len(used))
    return peak, most
