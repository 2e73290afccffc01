"""Every page and control in a browser, on the StatsBomb season, against a bare Streamlit app.

The first tour computes and stores what the pages need. Each later one starts a new server, so a control leads to a
result that is stored, but that this server has never drawn.
"""

import functools
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.measured import Measured
from benchmarks.real_data import STATSBOMB, dataset_of
from benchmarks.stopwatch import answer_s, load_s, new_window
from tests.browser import driving

TOURS = 3
FIRST, NEW_WINDOW, RELOAD, CONTROL = "first load", "in a new window", "reload", "control"
Times = dict[tuple[str, str, str], list[float]]  # by page, what was timed, and the control's name

_WIDGETS = ("stSelectbox", "stMultiSelect", "stRadio", "stCheckbox", "stNumberInput")
_SEARCHES = ("Search for slopes by team", "Choose them by forward selection")  # each starts minutes of fitting
_BARE_CHOICES = 7


def measure() -> Iterator[Measured]:
    bare: Times = defaultdict(list)
    ours: Times = defaultdict(list)
    with dataset_of(STATSBOMB) as dataset, sync_playwright() as playwright:
        browser = driving.launch(playwright)
        tour(browser, dataset.workspace.folder, defaultdict(list))
        for _ in range(TOURS):
            tour_of_bare_app(browser, bare)
            tour(browser, dataset.workspace.folder, ours)
    yield from compared(ours, bare)


def compared(ours: Times, bare: Times) -> Iterator[Measured]:
    yardstick = {kind: statistics.median(times) for (_, kind, _), times in bare.items()}
    medians = {key: statistics.median(times) for key, times in ours.items()}
    controls = {key: seconds for key, seconds in medians.items() if key[1] == CONTROL}

    def row(what: str, kind: str, seconds: float, at_most: float | None) -> Measured:
        detail = f"{seconds:.2f} s against {yardstick[kind]:.2f} s"
        return Measured(what, f"Bare app, {kind}", seconds / yardstick[kind], at_most=at_most, detail=detail)

    pages = list(dict.fromkeys(page for page, _, _ in medians))
    for (page, kind, _), seconds in medians.items():
        if kind != CONTROL:
            yield row(f"{page}, {kind}", kind, seconds, 1.5 if page == pages[0] else None)
    for page in pages:
        if own := {name: seconds for (of, _, name), seconds in controls.items() if of == page}:
            slowest = max(own, key=own.__getitem__)
            yield row(f"{page}, slowest of {len(own)} controls ({slowest})", CONTROL, own[slowest], 2)
    yield row(f"Median of all {len(controls)} controls", CONTROL, statistics.median(controls.values()), 2)


def tour(browser: Browser, home: Path, times: Times, only: tuple[str, ...] = ()) -> None:
    with driving.running(home) as app:
        window = _loads(browser, app.signed_in, "Overview", times)
        links = window.get_by_test_id("stSidebarNavLink").all()
        for title, address in [(link.inner_text(), str(link.get_attribute("href"))) for link in links][1:]:
            if only and title not in only:
                continue
            times[title, FIRST, ""].append(load_s(window, address))
            times[title, RELOAD, ""].append(load_s(window, address))
            for name, seconds in _controls(window):
                times[title, CONTROL, name].append(seconds)
        window.close()


def tour_of_bare_app(browser: Browser, times: Times) -> None:
    with _bare_app() as address:
        window = _loads(browser, address, "", times)
        box = window.get_by_test_id("stSelectbox")
        for _ in range(_BARE_CHOICES):
            times["", CONTROL, ""].append(answer_s(window, functools.partial(_pick, window, box)) or 0)
        window.close()


def _loads(browser: Browser, address: str, title: str, times: Times) -> Page:
    """The server's first visitor, then a second one, who also reloads."""
    window = new_window(browser)
    times[title, FIRST, ""].append(load_s(window, address))
    window.wait_for_timeout(3000)  # the time it takes to read the page
    window.close()
    window = new_window(browser)
    times[title, NEW_WINDOW, ""].append(load_s(window, address))
    times[title, RELOAD, ""].extend(load_s(window, address) for _ in range(3))
    return window


def _controls(window: Page) -> Iterator[tuple[str, float]]:
    """Each tab, and each setting on the first tab that shows it. Settings start from their defaults."""
    seen = set(_SEARCHES)
    for at, tab in enumerate(window.get_by_role("tab").all_inner_texts() or [""]):
        if at and (seconds := answer_s(window, window.get_by_role("tab", name=tab, exact=True).click)):
            yield tab, seconds
        address = window.url
        for menu in (None, *window.get_by_role("button", name="More").all()):
            for name, use in _settings(window, menu):
                if name not in seen:
                    seen.add(name)
                    if seconds := answer_s(window, use):
                        yield name, seconds
                    load_s(window, address)
            window.keyboard.press("Escape")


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
        area.locator("input").first.wait_for(state="attached")
    return [
        (widget.get_by_test_id("stWidgetLabel").first.inner_text().strip(), functools.partial(use, kind, widget))
        for kind in _WIDGETS
        for widget in area.get_by_test_id(kind).all()
        if widget.is_visible() and widget.locator("input").first.is_enabled()
    ]


def _pick(window: Page, box: Locator) -> None:
    """The next option that is not chosen."""
    box.scroll_into_view_if_needed()
    window.wait_for_timeout(200)  # a list closes while the page scrolls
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
