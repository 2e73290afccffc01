"""A corrected sheet, a wrong encoding and a partly bad upload, as the analyst meets them."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, file, headline, running, settle, upload
from tests.ingest.test_links import squad
from tests.ingest.test_overlaps import DATED, METRES, shots
from tests.ingest.test_reading_again import CENTRAL
from tests.inputs import as_csv, understat_season


@pytest.mark.slow
def test_a_correction_is_shown_and_asked_about_and_an_encoding_is_changed(page, home, add):
    add({"week.csv": as_csv(shots(**DATED))}, "Club", METRES)
    add({"cup.csv": as_csv(shots(start=40, team="Reds"))}, "Club", METRES)
    with running(home) as app:
        page.goto(f"{app.address}/data?key={app.key}")
        settle(page)
        corrected = as_csv([*shots(5, **DATED), *shots(1, 5, **DATED, result="Goal")])
        upload(page, [file("week (1).csv", corrected), file("bad.json", b"[{")])
        expect(page.locator(".fairshot.success")).to_have_count(0)
        expect(page.get_by_text("Rows only in the earlier: 3. Only in the new: 1. In both: 5.")).to_be_visible()
        expect(page.get_by_text("Club holds 2 matches and 16 shots.")).to_be_visible()
        page.reload()
        settle(page)
        page.get_by_role("button", name="Replace", exact=True).dblclick()
        expect(headline(page)).to_have_text("Club holds 2 matches and 14 shots.")

        upload(page, [file("hr.csv", CENTRAL.decode().encode("cp1250"))], "Croatia")
        expect(page.get_by_text("was read as Central European (Windows-1250): Perić")).to_be_visible()
        choose(page, "Read it as", "Western European (Windows")
        page.get_by_role("button", name="Read it again").click()
        expect(page.get_by_text("was read as Western European (Windows-1252): Periæ")).to_be_visible()


def test_a_doubtful_link_is_answered_and_a_wrong_one_separated(page, home, add):
    add({"epl.csv": as_csv(understat_season(20)), "2018-19.csv": squad(("Samuel Star", 1999))})
    with running(home) as app:
        page.goto(f"{app.address}/data?key={app.key}")
        expect(page.get_by_text("Is Team 0 (a table of totals) the same team as Team 0 (Understat)?")).to_be_visible()
        page.get_by_role("button", name="The same").first.dblclick()
        expect(page.get_by_text("Joined: 0 teams and 4 players. 1 pair waits")).to_be_visible()
        page.get_by_role("button", name="Different").click()
        expect(page.get_by_role("button", name="Different")).to_have_count(0)
        page.get_by_text("The 4 links made for you").click()
        choose(page, "A link that is wrong", "Player 1")
        page.get_by_role("button", name="Separate them").click()
        expect(page.get_by_text("Joined: 0 teams and 3 players.")).to_be_visible()
