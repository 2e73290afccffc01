"""Fifty coaches opening a link at once while a model is being fitted, against the app's own first page."""

import asyncio
import contextlib
import gzip
import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.measured import Measured
from benchmarks.real_data import UNDERSTAT, dataset_of
from fairshot.features.finishing.views import leaderboard as views
from fairshot.features.xg.analysis import xg
from fairshot.workspace.jobs import Runner, Unfinished
from tests.browser import driving

COACHES = 50
_FIT_UNDER_WAY_S = 2


async def open_link(port: int, token: str) -> float:
    start = time.perf_counter()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"GET /s/{token} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\nConnection: close\r\n\r\n".encode()
    )
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    seconds = time.perf_counter() - start
    writer.close()
    if not head.startswith(b"HTTP/1.1 200") or b"</html>" not in gzip.decompress(body):
        raise SystemExit("A coach did not get the report.")
    return seconds


async def crowd(port: int, token: str) -> list[float]:
    return await asyncio.gather(*(open_link(port, token) for _ in range(COACHES)))


def first_page_s(address: str) -> float:
    """In a new browser each time, on an idle server that has its results."""
    times = []
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        for _ in range(4):
            page, start = browser.new_page(), time.perf_counter()
            page.goto(address)
            page.get_by_text("Were the files read right?").wait_for(timeout=120_000)
            times.append(time.perf_counter() - start)
            page.close()
    return statistics.median(times[1:])


def measure() -> Iterator[Measured]:
    with dataset_of(UNDERSTAT) as dataset:
        link = views.draft(dataset).share()
        port = driving.free_port()
        with driving.running(dataset.workspace.folder, port=port) as app:
            own = first_page_s(app.signed_in)
            with contextlib.suppress(Unfinished):
                xg.refit(dataset.with_runner(Runner(dataset.workspace, in_background=True)), xg.next_version(dataset))
            time.sleep(_FIT_UNDER_WAY_S)
            median = statistics.median(asyncio.run(crowd(port, link.token)))
            if not xg.MODEL.being_refitted(dataset):
                raise SystemExit("The fit was over before the coaches were served, so this run shows nothing.")
            xg.refit(dataset, 2)  # waits for it
    what, detail = f"Median wait of {COACHES} coaches during a fit", f"{1000 * median:.0f} ms against {own:.2f} s"
    yield Measured(what, "the app's first page", median / own, at_most=0.1, detail=detail)
