"""Every page and control in a browser, on one season and on ten, against a bare Streamlit app.

The server is new, so a control leads to a result that it has never drawn. One that starts a job is timed on its second
use, once that is done; if that takes longer than `--wait`, the job is cancelled and the row says so.
"""

import functools
import math
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests
from playwright.sync_api import Browser, Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

from benchmarks.measured import Measured
from benchmarks.seasons import CALLED, Options
from benchmarks.stopwatch import answer_s, load_s, new_window, waits
from fairshot.features import declaration
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import board
from tests.browser import driving

MOST = {1: 2, 10: 3}  # times the bare app's rerun, by the number of seasons
FIRST, NEW_WINDOW, RELOAD = "first load", "in a new window", "reload"
_WIDGETS = ("stSelectbox", "stMultiSelect", "stRadio", "stCheckbox", "stNumberInput")
_NO_MENU = re.compile("Share|Templates|Set your own|Delete|Remove")  # these hold what is saved or sent
_IS_A_SETTING = "widget => !widget.closest('[data-testid=stForm]')"
_SAVED_AT_ONCE = ("data", "people", "shared_links", "report_builder")  # whose controls change the workspace
_FIRST_PAGE, _READING_MS, _TO_FIND_MS = "Home", 4000, 20_000


@dataclass(frozen=True)
class Timed:
    page: str
    what: str
    seconds: float  # infinite where a job was not waited for, and NaN where the control could not be used
    bare_s: float  # at about the same moment

    @property
    def is_load(self) -> bool:
        return self.what in (FIRST, NEW_WINDOW, RELOAD)


def measure(options: Options) -> Iterator[Measured]:
    for seasons in options.seasons:
        home, times = options.workspace(seasons), []
        with sync_playwright() as playwright:
            for timed in tour(driving.launch(playwright), home, options):
                times.append(timed)
                yield row(timed, seasons)
        if ratios := [it.seconds / it.bare_s for it in times if not it.is_load and math.isfinite(it.seconds)]:
            most, what = MOST[seasons], f"{CALLED[seasons]}: the median control"
            within = f"{sum(ratio <= most for ratio in ratios)} of {len(ratios)} are within {most} times"
            yield Measured(what, "the bare rerun", statistics.median(ratios), None, most, within)


def row(timed: Timed, seasons: int) -> Measured:
    what = f"{CALLED[seasons]}: {timed.page}, {timed.what}"
    if math.isinf(timed.seconds):
        return Measured(what, "", math.nan, detail="starts a long job")
    against, most = "the bare rerun", float(MOST[seasons])
    detail = f"{timed.seconds:.2f} s against {timed.bare_s:.2f} s" if timed.seconds >= 0 else "could not be used"
    if timed.is_load:
        first = 1.5 if timed.page == _FIRST_PAGE and seasons == 1 else None
        return Measured(what, "the bare load", timed.seconds / timed.bare_s, None, first, detail)
    return Measured(what, against, timed.seconds / timed.bare_s, None, most, detail)


def tour(browser: Browser, home: Path, options: Options) -> Iterator[Timed]:
    """The bare app is timed again beside each page, since a machine's speed drifts."""
    pages = sorted((page for feature in declaration.installed() for page in feature.pages), key=lambda it: it.place)
    if unknown := set(options.only) - {name for page in pages for name in (page.title, page.file)}:
        raise SystemExit(f"There is no page called {min(unknown)}.")
    pages = [page for page in pages if not options.only or {page.title, page.file} & {*options.only}]
    with _bare_app() as bare_address:
        bare, yardsticks = _loads(browser, bare_address)
        with driving.running(home) as app:
            window, loads = _loads(browser, app.signed_in)
            window.set_default_timeout(_TO_FIND_MS)
            analyst, reruns = _Analyst(window, Workspace.open(home), options.wait_s), _bare_reruns(bare)
            for page in pages:
                print(page.title, file=sys.stderr)
                if page.title == _FIRST_PAGE:
                    yield from (Timed(page.title, kind, loads[kind], yardsticks[kind]) for kind in loads)
                    load_s(window, app.address)
                else:
                    load = functools.partial(load_s, window, f"{app.address}/{page.file}")
                    reload = load_s(bare, bare_address)
                    yield Timed(page.title, FIRST, first := analyst.without_jobs(load, lambda: None) or 0, reload)
                    if math.isinf(first):
                        continue
                    yield Timed(page.title, RELOAD, load(), reload)
                if answers := list(analyst.controls(page.file not in _SAVED_AT_ONCE)):
                    reruns = [*reruns[-2:], *_bare_reruns(bare)]
                    yield from (Timed(page.title, *answer, statistics.median(reruns)) for answer in answers)


@dataclass(frozen=True)
class _Analyst:
    window: Page
    workspace: Workspace
    wait_s: float

    def controls(self, with_settings: bool) -> Iterator[tuple[str, float]]:
        """Each tab, and each setting on the first tab that shows it. Settings start from their defaults."""
        window, seen = self.window, set[str]()
        for at, tab in enumerate(window.get_by_role("tab").all_inner_texts() or [""]):
            if at and (seconds := self._used(window.get_by_role("tab", name=tab, exact=True).click)):
                yield f"{tab} tab", seconds
                if not math.isfinite(seconds):
                    continue
            if not with_settings:
                continue
            menus = window.get_by_test_id("stMain").get_by_test_id("stPopoverButton").filter(has_not_text=_NO_MENU)
            for menu in (None, *(it for it in menus.all() if it.is_visible() and it.inner_text() not in seen)):
                seen |= {menu.inner_text()} if menu else set()
                for name, use in _settings(window, menu):
                    if name not in seen:
                        seen.add(name)
                        address = window.url
                        if seconds := self._used(use):
                            yield name, seconds
                        self._back_to(address)
                window.keyboard.press("Escape")

    def without_jobs(self, timed: Callable[[], float | None], undo: Callable[[], object]) -> float | None:
        seconds = timed()
        if not waits(self.window, 0):
            return seconds
        if waits(self.window, self.wait_s):
            self.window.goto("about:blank")  # or the page would start it again
            for job in board.alive(self.workspace):
                board.cancel(self.workspace, job.key)
                board.forget(self.workspace, job.key)
            undo()
            return math.inf
        undo()
        return timed()

    def _used(self, use: Callable[[], object]) -> float | None:
        undo = functools.partial(load_s, self.window, self.window.url)
        try:
            return self.without_jobs(functools.partial(answer_s, self.window, use), undo)
        except BrowserTimeout:
            undo()
            return math.nan

    def _back_to(self, address: str) -> None:
        """Back is a rerun, and a reload takes several times as long."""
        if self.window.url != address:
            self.window.keyboard.press("Escape")
            answer_s(self.window, self.window.go_back)
        if self.window.url != address:
            load_s(self.window, address)


def _bare_reruns(window: Page) -> list[float]:
    """Without the first, which can be slower."""
    pick = functools.partial(_pick, window, window.get_by_test_id("stSelectbox"))
    return [seconds for _ in range(3) if (seconds := answer_s(window, pick))][1:]


def _loads(browser: Browser, address: str) -> tuple[Page, dict[str, float]]:
    """The server's first visitor, who reads the page; then a second one, who also reloads it."""
    window = new_window(browser)
    first = load_s(window, address)
    window.wait_for_timeout(_READING_MS)
    window.close()
    window = new_window(browser)
    second, *again = (load_s(window, address) for _ in range(4))
    return window, {FIRST: first, NEW_WINDOW: second, RELOAD: statistics.median(again)}


def _settings(window: Page, menu: Locator | None) -> list[tuple[str, Callable[[], None]]]:
    """Those on the page, or in a menu of it."""
    area = window.get_by_test_id("stPopoverBody" if menu else "stMain")

    def use(kind: str, widget: Locator) -> None:
        if menu and not area.is_visible():
            menu.click()
        if kind == "stRadio":
            widget.locator("label:has(input:not(:checked))").first.click()
        elif kind == "stCheckbox":
            widget.locator("label").first.click()
        elif kind == "stNumberInput":
            field = widget.locator("input")
            field.fill(f"{1.5 * float(field.input_value() or 600):g}")
            field.press("Enter")
        else:
            _pick(window, widget)

    if menu:
        menu.click()
        area.get_by_test_id("stElementContainer").first.wait_for(state="attached")
        window.wait_for_timeout(300)  # a widget's code is fetched when it is first drawn
    return [
        (widget.get_by_test_id("stWidgetLabel").first.text_content() or kind, functools.partial(use, kind, widget))
        for kind in _WIDGETS
        for widget in area.get_by_test_id(kind).all()
        if widget.is_visible() and widget.locator("input").first.is_enabled() and widget.evaluate(_IS_A_SETTING)
    ]


def _pick(window: Page, box: Locator) -> None:
    """The next option that is not chosen."""
    box.scroll_into_view_if_needed()
    window.wait_for_timeout(100)  # a list closes while the page scrolls
    box.get_by_role("combobox").click()
    window.get_by_role("option").first.wait_for()
    options = window.get_by_role("option", selected=False).filter(has_not_text="Select all")
    if options.count():
        options.first.click()


@contextmanager
def _bare_app() -> Iterator[str]:
    """From an empty folder, so that it has Streamlit's own settings and not Fairshot's."""
    port = driving.free_port()
    options = "--server.address 127.0.0.1 --server.headless true --browser.gatherUsageStats false"
    command = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_app.py"))]
    with tempfile.TemporaryDirectory() as folder:
        quiet = subprocess.DEVNULL
        server = subprocess.Popen(
            [*command, *options.split(), "--server.port", str(port)], cwd=folder, stdout=quiet, stderr=quiet
        )
        try:
            address = f"http://127.0.0.1:{port}"
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"{address}/_stcore/health", timeout=60)
                    break
                time.sleep(0.1)
            yield address
        finally:
            server.terminate()
            server.wait()
