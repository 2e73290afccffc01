import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driving


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield driving.launch(playwright)


@pytest.fixture
def page(browser):
    """Fails the test if a page asks for anything from another server, or opens a dialog."""
    context = browser.new_context(viewport={"width": 1440, "height": 1400})
    context.set_default_timeout(driving.PATIENCE_MS)
    page, strays = context.new_page(), []
    page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "blob:", "data:")) or strays.append(r.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and strays.append(message.text))
    page.on("dialog", lambda dialog: (strays.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert strays == []
