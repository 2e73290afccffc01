import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, download, file, headline, running, settle, visit
from tests.inputs import as_csv, understat_row, understat_season

SLIP = understat_row(7, X=0.5, shotType="Head", result="Goal", player="Sam Star", player_id=0, h_goals=1)


def sit_down(page, app, reviewer):
    page.goto(app.signed_in)
    visit(page, "Face validity")
    page.get_by_label("Reviewer's name").fill(reviewer)
    page.keyboard.press("Enter")
    settle(page)


def press(page, role, name):
    (page.get_by_text(name, exact=True) if role == "radio" else page.get_by_role(role, name=name)).first.click()
    settle(page)


def test_two_reviewers_at_once_and_a_restart_lose_nothing(page, browser, home, add):
    add({"a.csv": as_csv(understat_season())})
    other = browser.new_page()
    with running(home) as app:
        for who, name in ((page, "Ann"), (other, "<b>Bo</b>")):
            sit_down(who, app, name)
            expect(who.get_by_text("Who has added more goals by their finishing")).to_be_visible()
            assert "interval" not in who.inner_text("body")
            press(who, "button", "This one")
            press(who, "tab", "Players")
            expect(who.get_by_text("Sam Star (Team 0) is 1st of 40")).to_be_visible()
            who.get_by_text("Agree" if who is page else "Disagree", exact=True).click()
            who.get_by_label("Comment").fill(f"Says {name}")
        for who in (page, other):
            who.get_by_role("button", name="Save and next").click()
        for who in (page, other):
            expect(who.get_by_text("is 2nd of 40")).to_be_visible()
        page.get_by_role("combobox", name="Player").click()
        placed = [label.partition(" (")[0] for label in page.get_by_role("option").all_inner_texts()]
        page.keyboard.press("Escape")
        press(page, "tab", "Blind")
        for _ in range(4):  # nobody whose place was shown comes up, and nothing of the metric is left on the page
            assert len(placed) > 5 and not set(placed) & set(page.locator(".fairshot.headline").all_inner_texts())
            assert "of 40" not in page.inner_text("body")
            press(page, "button", "Cannot say")
    other.close()

    with running(home) as app:
        sit_down(page, app, "Scout")
        press(page, "radio", "Upload a scout's ranking")
        page.locator("input[type=file]").set_input_files(
            [file("list.csv", b"Rank,Player\n1,S. Star\n2,player 3\n3,Player 4\n")]
        )
        expect(page.get_by_text("2 players of 3 will be compared")).to_be_visible()
        choose(page, "Player for row 2", "Sam Star")
        press(page, "button", "Save the ranking")
        press(page, "tab", "Summary")
        expect(page.get_by_text("1 agree, 0 unsure and 1 disagree")).to_be_visible()
        assert pd.read_csv(download(page, "CSV", 1)).set_index("Reviewer")["Pairs"].to_dict() == {
            "Ann": 1,
            "<b>Bo</b>": 1,
            "Scout": 3,
        }
        assert set(pd.read_csv(download(page, "CSV", 3))["Comment"]) == {"Says Ann", "Says <b>Bo</b>"}


@pytest.mark.slow
def test_shots_and_a_frozen_claim(page, home, add):
    add({"a.csv": as_csv([*understat_season(), SLIP])})
    with running(home) as app:
        sit_down(page, app, "Ann")
        press(page, "tab", "Shots")
        press(page, "button", "Show the xG")
        expect(page.get_by_text("You said 20%. The model says")).to_be_visible()
        press(page, "radio", "Likely tagging errors")
        choose(page, "Shot", "Sam Star, for Reds against Blues")
        expect(page.get_by_role("link", name="Watch it")).to_have_attribute("href", re.compile(r"finder\?.*ids"))
        press(page, "button", "leave it out")
        expect(page.get_by_text("Left out as tagging errors: 1 shot.")).to_be_visible()
        press(page, "button", "Put back")
        expect(page.get_by_text("Left out as tagging errors")).to_have_count(0)

        press(page, "tab", "Predictions")
        press(page, "button", "Freeze the claim")
        expect(page.get_by_text("waiting for matches played after")).to_be_visible()
        add({"b.csv": as_csv(understat_season(40, first_match=2000, seed=1, year=2019))})
        page.reload()
        expect(page.get_by_text("after 40 later matches")).to_be_visible()
        settle(page)
        visit(page, "Reliability")
        expect(headline(page)).to_contain_text("Finishing (rGAX)")
