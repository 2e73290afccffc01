import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, file, headline, running, settle, upload, visit
from tests.open_data_server import serving

WEEK = (
    "Our shots\n\nTeam;Player;Date;X;Y;Result\n"
    "Reds;![a](http://x.example/a) Ann;01/02/2024;90,5;50;G\nBlues;Bo Berg;01/02/2024;8;45;M\nBlues;Bo "
    "Burg;01/02/2024;12;60;M\n"
)
NEXT_WEEK = (
    WEEK.replace("01/02", "08/02").replace("90,5;50", "88;41").replace("8;45", "11;52").replace("12;60", "17;33")
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


@pytest.mark.slow
def test_an_own_sheet_is_mapped_once_and_open_data_is_downloaded(page, home):
    with serving() as server, running(home, FAIRSHOT_OPEN_DATA_URL=server.url, NO_PROXY="127.0.0.1") as app:
        page.goto(app.signed_in.replace("/?", "/data?"))
        page.locator("input[type=file]").set_input_files([file("week1.csv", WEEK.encode())])
        settle(page)
        press(page, "Import")
        expect(headline(page)).to_have_text("Describe week1.csv")
        page.reload()  # the sheet waits in the workspace
        confirm = page.get_by_role("button", name="Import with this mapping")
        expect(confirm).to_be_disabled()
        settle(page)
        choose(page, "Coordinates", "0 to 100: per cent")
        choose(page, "A goal", "Result: G")
        choose(page, "Dates are written", "Day first")
        expect(confirm).to_be_disabled()  # M has not been spoken for
        page.get_by_text("The rest are shots").click()
        expect(page.get_by_text("3 shots, 1 goal, 0 headers and 0 penalties.")).to_be_visible()
        settle(page)
        confirm.click()
        expect(headline(page)).to_have_text("My matches holds 1 match and 3 shots.")
        settle(page)

        press(page, "Merge")
        expect(page.get_by_role("button", name="Merge", exact=True)).to_have_count(0)
        upload(page, [file("week2.csv", NEXT_WEEK.encode())])
        expect(page.locator(".fairshot.success")).to_contain_text("mapping that is remembered")
        expect(headline(page)).to_have_text("My matches holds 2 matches and 6 shots.")
        visit(page, "Explain")
        expect(headline(page)).to_be_visible()

        visit(page, "Data")
        assert not server.asked
        page.get_by_text("Download StatsBomb's open data").click()
        expect(page.get_by_text("must credit StatsBomb")).to_be_visible()
        press(page, "List the competitions")
        press(page, "Accept the terms and download")
        expect(headline(page)).to_have_text("StatsBomb Test League 2023/2024 holds 6 matches and 6 shots.")
