from playwright.sync_api import expect

from tests.browser.driving import choose, headline, running, settle, visit
from tests.browser.test_week import press
from tests.results import as_file, seasons

ROWS = seasons()[:150]


def test_a_day_in_the_past_follows_from_page_to_page_and_forecasts_are_frozen_today(page, home, load):
    load({"E0.csv": as_file(ROWS)})
    with running(home) as app:
        page.goto(f"{app.address}/season?tab=Table&as_of={ROWS.at[44, 'date']:%Y-%m-%d}&key={app.key}")
        expect(headline(page)).to_contain_text("from 9 matches")
        visit(page, "Data")
        expect(page.get_by_text("As of")).to_have_count(0)
        visit(page, "Season")
        expect(page.get_by_text("later matches, and the totals")).to_be_visible()
        expect(page.get_by_text("from 9 matches")).to_be_visible()

        page.goto(f"{app.address}/season")
        choose(page, "Team", "Club A")
        expect(page.get_by_text("from 12 matches")).to_be_visible()
        press(page, "Rules")
        page.get_by_label("Points", exact=True).fill("50")
        page.keyboard.press("Enter")
        expect(headline(page)).to_contain_text("should finish 10th.")
        page.keyboard.press("Escape")
        page.get_by_role("tab", name="Coming matches").click()
        settle(page)
        press(page, "Freeze these forecasts")
        expect(page.get_by_role("button", name="Frozen")).to_be_disabled()
