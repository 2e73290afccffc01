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

TOURS = 2
FIRST, NEW_WINDOW, RELOAD, CONTROL = "first load", "in a new window", "reload", "control"
# By page, what was timed and the control's name: our seconds, and the bare app's at about the same moment.
Times = dict[tuple[str, str, str], list[tuple[float, float]]]

_WIDGETS = ("stSelectbox", "stMultiSelect", "stRadio", "stCheckbox", "stNumberInput")
_SEARCHES = ("Search for slopes by team", "Choose them by forward selection")  # each starts minutes of fitting
_FIRST_PAGE, _READING_MS = "Home", 4000


def measure() -> Iterator[Measured]:
    times: Times = defaultdict(list)
    with dataset_of(STATSBOMB) as dataset, sync_playwright() as playwright:
        browser = driving.launch(playwright)
        tour(browser, dataset.workspace.folder, defaultdict(list))
        for _ in range(TOURS):
            tour(browser, dataset.workspace.folder, times)
    yield from compared(times)


def compared(times: Times) -> Iterator[Measured]:
    means = {key: tuple(map(statistics.mean, zip(*pairs, strict=True))) for key, pairs in times.items()}
    ratios = {key: ours / bare for key, (ours, bare) in means.items()}
    controls = {key: ratio for key, ratio in ratios.items() if key[1] == CONTROL}

    def row(what: str, key: tuple[str, str, str], at_most: float | None) -> Measured:
        detail = "{:.2f} s against {:.2f} s".format(*means[key])
        return Measured(what, "The bare app", ratios[key], at_most=at_most, detail=detail)

    for key in ratios:
        if key not in controls:
            yield row(f"{key[0]}, {key[1]}", key, 1.5 if key[0] == _FIRST_PAGE else None)
    for page in dict.fromkeys(page for page, _, _ in controls):
        slowest = max((key for key in controls if key[0] == page), key=controls.__getitem__)
        yield row(f"{page}, slowest control ({slowest[2]})", slowest, 2)
    within = f"{sum(ratio <= 2 for ratio in controls.values())} of {len(controls)} are within twice"
    yield Measured("The median control", "The bare app", statistics.median(controls.values()), None, 2, within)


def tour(browser: Browser, home: Path, times: Times) -> None:
    """The bare app is timed again beside each page, since a machine's speed drifts."""
    with _bare_app() as bare_address:
        bare, yardsticks = _loads(browser, bare_address)
        with driving.running(home) as app:
            window, loads = _loads(browser, app.signed_in)
            for kind, seconds in loads.items():
                times[_FIRST_PAGE, kind, ""].append((seconds, yardsticks[kind]))
            links = window.get_by_test_id("stSidebarNavLink").all()
            for title, address in [(link.inner_text(), str(link.get_attribute("href"))) for link in links][1:]:
                reload = load_s(bare, bare_address)
                for kind in (FIRST, RELOAD):
                    times[title, kind, ""].append((load_s(window, address), reload))
                before, answers = _bare_reruns(bare), list(_controls(window))
                rerun = statistics.median([*before, *_bare_reruns(bare)])
                for name, seconds in answers:
                    times[title, CONTROL, name].append((seconds, rerun))
            window.close()
        bare.close()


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


def _controls(window: Page) -> Iterator[tuple[str, float]]:
    """Each tab, and each setting on the first tab that shows it. Settings start from their defaults."""
    seen = set(_SEARCHES)
    for at, tab in enumerate(window.get_by_role("tab").all_inner_texts() or [""]):
        if at and (seconds := answer_s(window, window.get_by_role("tab", name=tab, exact=True).click)):
            yield f"{tab} tab", seconds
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
