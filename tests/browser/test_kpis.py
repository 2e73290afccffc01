import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import choose, download, file, headline, running, settle, upload, visit
from tests.inputs import team_totals


def test_kpis_from_events_and_from_an_uploaded_table(page, home):
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "KPIs")
        expect(headline(page)).to_contain_text("stands out most for blocks")
        choose(page, "Split", "Game state")
        assert set(pd.read_csv(download(page, "CSV"))["When"]) == {"Leading", "Level", "Trailing"}
        page.get_by_text("Players", exact=True).click()
        settle(page)
        page.get_by_role("tab", name="Player profile").click()
        expect(headline(page)).to_contain_text("is highest on")
        expect(page.get_by_role("img", name="Profile")).to_be_visible()

        visit(page, "Data")
        upload(page, [file("defence.csv", team_totals())])
        expect(headline(page)).to_contain_text("80 rows of totals")
        visit(page, "KPIs")
        page.get_by_role("button", name="Confirm the columns").click()
        expect(headline(page)).to_contain_text("stands out most for blocks")
        settle(page)
        page.get_by_role("tab", name="Does it help?").click()
        expect(page.get_by_text("The signs show possession, not cause")).to_be_visible()
