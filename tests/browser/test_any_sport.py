import pandas as pd
from playwright.sync_api import expect

from fairshot.simulation.any_table import any_table
from tests.browser.driving import choose, download, file, headline, running, settle


def test_an_own_table_survives_a_reload_and_is_shared_as_itself(page, home):
    table = any_table("binary", 12, 40, seed=0)[["actor", "range", "y"]]
    table.loc[table["actor"] == "Actor 5", ["actor", "y"]] = ["<b>Zoë</b>", 1]
    with running(home) as app:
        page.goto(f"{app.address}/any_sport?key={app.key}")
        settle(page)
        page.locator("input[type=file]").set_input_files(
            [file("serves.csv", table.assign(points=15 * table["y"]).to_csv().encode())]
        )
        expect(headline(page)).to_contain_text("Choose the column that says how it went")
        choose(page, "Outcome", "y")
        choose(page, "Actor", "actor")
        page.reload()
        expect(headline(page)).to_contain_text("<b>Zoë</b> clearly has higher y than expected")
        settle(page)
        expect(page.get_by_text("points gives the outcome away")).to_be_visible()
        assert pd.read_csv(download(page, "CSV"))["Rows"].sum() == 480

        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Create the link").click()
        page.goto(page.get_by_test_id("stCode").inner_text().strip())
        text = page.inner_text("body")
        assert "480 rows of serves.csv" in text and "uploaded by the analyst" in text
        assert "simulated" not in text.lower()
