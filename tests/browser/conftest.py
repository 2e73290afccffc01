import functools
import sys
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, sync_playwright

from tests.browser import driving, forking

ACTIONS = ("click", "dblclick", "fill", "hover", "press", "press_sequentially", "set_input_files")


@pytest.fixture(scope="session", autouse=True)
def quick_starts():
    if sys.platform != "linux":  # elsewhere a fork is missing, or unsafe with these libraries
        yield
        return
    with forking.parent() as parent, pytest.MonkeyPatch.context() as patch:
        patch.setattr(driving, "start_quickly", functools.partial(forking.Forked, parent))
        yield


def watched(opener):
    def opened(*arguments, **options):
        it = opener(*arguments, **options)
        it.set_default_timeout(driving.PATIENCE_MS)
        it.add_init_script(path=Path(__file__).with_name("watching.js"))
        return it

    return opened


@pytest.fixture(scope="module")
def browser():
    """In each of its windows, an action waits until the app has answered the one before."""
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        for name in ("new_context", "new_page"):
            patch.setattr(Browser, name, watched(getattr(Browser, name)))
        for name in ACTIONS:
            patch.setattr(Locator, name, driving.in_its_turn(getattr(Locator, name)))
        yield driving.launch(playwright, "--disable-gpu")


@pytest.fixture
def page(browser):
    """Fails the test if a page asks for anything from another server, or opens a dialog."""
    context = browser.new_context(viewport={"width": 1440, "height": 1400})
    page, strays = context.new_page(), []
    page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "blob:", "data:")) or strays.append(r.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and strays.append(message.text))
    page.on("dialog", lambda dialog: (strays.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert strays == []
