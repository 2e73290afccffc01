import pytest
from playwright.sync_api import expect

from tests.browser.driving import headline, method, running, settle, visit


@pytest.mark.slow
def test_the_sampler_is_cancelled_started_again_and_put_to_use(page, home):
    with running(home) as app:
        page.goto(app.signed_in.replace("/?", "/team_effects?tab=Scores&"))
        expect(page.get_by_text("Sampling the Bayesian model. You can")).to_be_visible()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Try again").click()
        expect(headline(page)).to_contain_text("from unseen matches", timeout=180_000)
        page.get_by_role("button", name="Use it on every page").click()
        expect(page.locator(".fairshot.success")).to_contain_text("Every page now uses Bayesian")
        settle(page)
        visit(page, "xG model")
        expect(method(page)).to_contain_text("Model version 2 (Bayesian)")
