from playwright.sync_api import expect

from fairshot.datasets.dataset import open_dataset
from fairshot.features.recruitment.analysis import player_lists
from tests.browser.driving import download, headline, running, settle, visit
from tests.inputs import as_csv, understat_season


def test_a_scout_is_invited_reports_on_a_player_and_is_removed(page, browser, home, load, runner):
    league = load({"a.csv": as_csv(understat_season(12))}, "League")
    player_lists.create(league, "Wingers", ["understat:0"])
    player_lists.create(league, "The secret", ["understat:1"], ["first"])
    scout = browser.new_page()
    with running(home) as app:
        page.goto(f"{app.address}/people?key={app.key}")
        page.get_by_label("Name", exact=True).fill("Sam *Scout*")
        page.get_by_test_id("stRadio").get_by_text("Scout", exact=True).click()
        page.get_by_role("button", name="Invite", exact=True).click()
        invitation = page.get_by_test_id("stCode").inner_text().strip()

        assert scout.request.get(invitation).ok  # as for a preview
        scout.goto(invitation)
        scout.get_by_role("button", name="Sign in").click()
        visit(scout, "Lists and scout reports")
        assert "key" not in scout.url and page.context.browser.new_page().goto(invitation).status == 401
        expect(headline(scout)).to_contain_text("Wingers")
        expect(scout.get_by_test_id("stSidebarNav").get_by_role("link", name="Data")).to_have_count(0)
        assert b"understat:0" in download(scout, "CSV").read_bytes()
        scout.get_by_role("button", name="Write a report").click()
        scout.get_by_text("Watch again").click()
        scout.get_by_label("What you saw").fill("Quick over five metres")
        scout.get_by_role("button", name="Save the report").click()
        expect(scout.get_by_text("by Sam *Scout* on")).to_contain_text("Quick over five metres")
        assert "The secret" not in scout.content()

        page.get_by_role("button", name="Remove", exact=True).last.click()
        page.get_by_role("button", name="Remove them").click()
        expect(scout.get_by_text("Fairshot needs your key")).to_be_visible()  # without a click of theirs
        settle(page)
    scout.close()
    league = open_dataset(runner, "League")
    assert list(player_lists.scouts_reports(league, player_lists.named(league, "Wingers"))["scout"]) == ["Sam *Scout*"]
    assert invitation.partition("=")[2] not in app.log.read_text()
