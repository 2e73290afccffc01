import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import choose, download, file, headline, running, settle, upload, visit
from tests.inputs import team_totals


def test_kpis_from_events_and_from_an_uploaded_table(page, home):
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "KPIs")
        expect(headline(page)).to_contain_text("Top for blocks")
        choose(page, "Split", "Game state")
        assert set(pd.read_csv(download(page, "CSV"))["When"]) == {"Leading", "Level", "Trailing"}
        page.get_by_test_id("stRadio").get_by_text("Players", exact=True).click()
        settle(page)
        page.get_by_role("tab", name="Player profile").click()
        expect(headline(page)).to_contain_text("ranks highest for")
        expect(page.get_by_role("img", name="Profile")).to_be_visible()

        visit(page, "Data")
        upload(page, [file("defence.csv", team_totals())])
        expect(headline(page)).to_contain_text("80 rows of totals")
        visit(page, "KPIs")
        page.get_by_role("button", name="Confirm the columns").click()
        expect(headline(page)).to_contain_text("Top for blocks")
        settle(page)
        page.get_by_role("tab", name="Does it help?").click()
        expect(page.get_by_text("reflects possession, not cause")).to_be_visible()
