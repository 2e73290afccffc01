"""How long a Streamlit page takes in the browser, by the browser's own clock."""

import time
from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import Browser, Page
from playwright.sync_api import TimeoutError as BrowserTimeout

# `asked` is when the browser first wrote to the server, and `drawn` when the page or the state of its run last changed.
_WATCH = """
window.watch = {asked: 0, used: 0, drawn: 0};
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (...message) {
    watch.asked ||= performance.now();
    return send.apply(this, message);
};
new MutationObserver(changes => {
    const main = document.querySelector("[data-testid=stMain]");
    if (changes.some(change => change.type == "attributes" || main?.contains(change.target)))
        watch.drawn = performance.now();
}).observe(document, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["data-test-script-state"]
});
"""
_FINISHED = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const seen = selector => all(selector).filter(element => element.checkVisibility());
    if (seen("[data-testid=stProgress]").length && watch.asked) return true;
    return performance.now() - Math.max(watch.asked, watch.used, watch.drawn) > 300
        && all("[data-testid=stApp][data-test-script-state=notRunning] [data-testid=stElementContainer]").length
        && !seen("[data-stale=true], [data-testid=stSkeleton]").length
        && seen("[data-testid=stVegaLiteChart]").every(chart => chart.querySelector(".marks"))
        && seen("[data-testid=stDataFrame]").every(table => table.querySelector("canvas"))
        && seen("[data-testid=stBidiComponentRegular]").every(part => part.querySelector("table"))
        && all("img").every(picture => picture.complete);
}"""
_PATIENCE_MS = 600_000


def new_window(browser: Browser) -> Page:
    """With nothing in its cache."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(_WATCH)
    return page


def load_s(page: Page, address: str) -> float:
    """From asking for the address until the last chart and table are drawn."""
    page.goto(address)
    page.wait_for_function(_FINISHED, polling=100, timeout=_PATIENCE_MS)
    return float(page.evaluate("watch.drawn")) / 1000


def waits(page: Page, patience_s: float) -> bool:
    """Whether the page still shows a job's progress after so long. Both clocks stop where one appears."""
    bars, deadline = page.get_by_test_id("stProgress"), time.monotonic() + patience_s
    while bars.count() and time.monotonic() < deadline:
        with suppress(BrowserTimeout):
            bars.first.wait_for(state="detached", timeout=1000 * max(deadline - time.monotonic(), 0.1))
            page.wait_for_function(_FINISHED, polling=100, timeout=_PATIENCE_MS)
    return bool(bars.count())


def answer_s(page: Page, use: Callable[[], object]) -> float | None:
    """From the moment that a control tells the server until the page is drawn. None if the server was not asked."""
    page.evaluate("watch.asked = 0")
    use()
    page.evaluate("watch.used = performance.now()")
    page.wait_for_function(_FINISHED, polling=100, timeout=_PATIENCE_MS)
    asked, drawn = page.evaluate("[watch.asked, watch.drawn]")
    return (drawn - asked) / 1000 if asked else None
