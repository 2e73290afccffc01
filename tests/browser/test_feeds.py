import time

import pypdfium2
from playwright.sync_api import expect

from fairshot.features.feeds import records
from fairshot.workspace.records import links
from fairshot.workspace.records.saved import Template
from tests.browser.driving import PATIENCE_MS, choose, download, running, settle, visit
from tests.inputs import as_csv, understat_season


def test_a_match_dropped_into_the_folder_waits_on_home_as_a_report(page, home, load, tmp_path):
    rows = understat_season(30)
    newest = [row for row in rows if row["match_id"] == rows[-1]["match_id"]]
    dataset, team = load({"epl.csv": as_csv(rows[: -len(newest)])}), newest[0]["h_team"]
    dataset.save(Template("Monday", dataset.table("teams").set_index("name")["team_id"][team], (), "", "Coach", 7))
    (drop := tmp_path / "drop").mkdir()
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "Data")
        page.get_by_text("Feeds: follow a folder").click()
        page.get_by_role("textbox", name="Full path of the folder").fill(str(drop))
        page.get_by_role("button", name="Follow it").click()
        expect(page.get_by_text("Nothing new.")).to_be_visible()
        choose(page, "Templates to run on each new match", "Monday")
        page.goto("about:blank")  # the app needs no browser

        (drop / "round.csv").write_bytes(as_csv(newest))
        (drop / "broken.json").write_bytes(b"[1, oops]")
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not records.routine(dataset.workspace, dataset.id).runs:
            assert time.monotonic() < deadline, app.log.read_text()
            time.sleep(0.2)
        page.goto(app.address)
        expect(page.get_by_text("Waiting for you to send")).to_be_visible()
        expect(page.get_by_text("drop/broken.json: is not valid JSON")).to_be_visible()
        settle(page)
        first_page = pypdfium2.PdfDocument(download(page, "PDF"))[0].get_textpage().get_text_range()
        assert team in first_page and links.listed(dataset.workspace) == []
        page.get_by_role("button", name="Send", exact=True).click()
        expect(page.get_by_text("Its link is ready for Coach")).to_be_visible()
        assert team in page.request.get(page.get_by_test_id("stCode").inner_text().strip()).text()
