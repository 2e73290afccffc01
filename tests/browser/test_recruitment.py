import io

from playwright.sync_api import expect

from tests.browser.driving import choose, file, headline, running, settle, upload, visit
from tests.browser.measuring import misfits
from tests.browser.test_week import press
from tests.careers import wyscout_export


def new_link(page):
    page.get_by_role("button", name="Create the link").locator("visible=true").click()
    link = page.get_by_test_id("stCode").locator("visible=true").inner_text().strip()
    page.keyboard.press("Escape")
    return link


def test_from_wyscouts_export_to_a_scouts_report_and_a_shared_list(page, browser, home):
    wyscout_export().to_excel(workbook := io.BytesIO(), index=False)
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "Data")
        upload(page, [file("Search results.xlsx", workbook.getvalue())], "Scouting")
        visit(page, "Search")
        choose(page, "Position or role", "Striker")
        expect(headline(page)).to_contain_text(
            "S. Star (Town A) is the best fit for this search, of 15 players at striker"
        )
        choose(page, "Players to add", "S. Star")
        choose(page, "Players to add", "E. Name4 ")
        press(page, "Add to the list")
        expect(page.get_by_text("2 players now on Targets")).to_be_visible()

        visit(page, "Lists and scout reports")
        choose(page, "Stage", "Target")
        page.get_by_label("Note", exact=True).fill("Watch **away**")
        page.keyboard.press("Enter")
        expect(headline(page)).to_have_text("Targets: S. Star.")
        press(page, "Ask a scout")
        phone = browser.new_page(viewport={"width": 360, "height": 740})
        phone.goto(new_link(page))
        assert "S. Star (Town A)" in phone.inner_text("body") and "away" not in phone.content()
        assert misfits(phone, 360) == []
        phone.get_by_label("Your name").fill("Sam Scout")
        star = phone.locator("fieldset", has_text="S. Star")
        star.get_by_text("Sign", exact=True).click()
        star.locator("textarea, input[type=text]").fill("<b>Quick</b> off the mark")
        phone.get_by_role("button", name="Send").click()
        expect(phone.get_by_text("Thank you")).to_be_visible()
        phone.close()

        page.reload()
        settle(page)
        press(page, "Share")
        sent = page.request.get(new_link(page)).text()
        assert all(it in sent for it in ("Targets: S. Star", "Watch **away**", "Sam Scout", "&lt;b&gt;Quick", " to "))
