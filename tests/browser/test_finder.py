"""From a count to its clips, and from there to a coach's phone."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import fairshot
from tests.browser.driving import choose, download, headline, running, settle, visit
from tests.features.finder.inputs import FILES
from tests.videos import READ_CLOCK, seconds_shown, write_clock


def click_cell(page, table, row, button, nth=0):
    rows = page.get_by_role("table", name=table, exact=True).locator("tbody tr")
    rows.nth(row).get_by_role("button", name=button).nth(nth).click()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def second_on_screen(video):
    """As the picture itself shows it, once the video has got there."""
    video.evaluate("async it => { while (it.readyState < 2 || it.seeking) await new Promise(requestAnimationFrame); }")
    return video.evaluate(READ_CLOCK)


def test_mark_the_kick_offs_click_a_second_half_shot_and_send_it_to_a_coach(home, add, browser, page, tmp_path):
    add(FILES)
    (folder := tmp_path / "videos").mkdir()
    write_clock(folder / "match.mp4", 320)
    fairshot.video_folders(add=folder)
    # Each clip waits on its first frame, however slow the machine.
    page.add_init_script("HTMLMediaElement.prototype.play = async function () { this.dataset.played = true; }")
    with running(home) as app:
        page.goto(f"{app.address}/finder?key={app.key}")
        page.get_by_role("tab", name="Video").click()
        choose(page, "The match, or its first half", "match.mp4")
        video = page.locator("video")
        for half, at_s in (("First", 20), ("Second", 200)):
            second_on_screen(video)
            video.evaluate("(it, at) => { it.currentTime = at; }", at_s)
            assert second_on_screen(video) == at_s
            press(page, f"{half} half kicks off here")
            expect(page.get_by_label(f"{half} half", exact=True)).to_have_value(f"{at_s // 60}:20")

        page.get_by_role("tab", name="Find").click()
        choose(page, "Question", "Shots conceded in the box")
        expect(headline(page)).to_contain_text("Shots conceded in the box: 1 against Reds")
        page.goto(f'{app.address}/finder?q={{"steps":[{{"type":"shot"}}]}}')
        settle(page)
        click_cell(page, "Sequences", 2, "Choose this row")
        expect(page.get_by_text("Reds v Blues, 02 Mar 2024, 47′.").first).to_be_visible()
        expect(video).to_have_attribute("data-played", "true")
        assert abs(second_on_screen(video) + 5 - (200 + 62)) <= 1

        press(page, "Add to a playlist")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_text("Added 1 clip to")).to_be_visible()
        visit(page, "Playlists")
        second_on_screen(video)
        video.evaluate("it => { it.currentTime = 260; }")
        press(page, "Start here")
        expect(page.get_by_label("From", exact=True)).to_have_value("46:00")
        press(page, "Cut one MP4")
        assert seconds_shown(download(page, "Download the MP4")) == list(range(260, 267))
        press(page, "Share")
        press(page, "Create the link")
        phone = browser.new_page(viewport={"width": 360, "height": 700})
        phone.goto(page.get_by_test_id("stPopoverBody").locator("code").inner_text())
        phone.locator("video").evaluate("it => { it.currentTime = 2.5; }")
        assert second_on_screen(phone.locator("video")) == 262
        assert phone.locator("video").evaluate("it => it.duration") == 7
        phone.close()


def test_a_cell_opens_its_actions_and_a_zone_is_drawn(home, add, page):
    add(FILES)
    with running(home) as app:
        page.goto(f"{app.address}/leaderboard?key={app.key}&min_shots=1&find_leaderboard=110")
        settle(page)
        click_cell(page, "Leaderboard", 0, re.compile(r"^\d+$"), 1)
        expect(headline(page)).to_contain_text("Non-penalty goals: 1 by Player 110")
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_have_text("Finishing leaderboard")

        page.goto(f'{app.address}/finder?q={{"steps":[{{"type":"pass"}}]}}')
        press(page, "Zones")
        pitch = page.get_by_label("Pitch to draw on")
        pitch.hover()
        box = pitch.bounding_box()
        page.mouse.move(box["x"] + box["width"] * 58 / 111, box["y"] + 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 2)
        page.mouse.up()
        expect(headline(page)).to_contain_text(": 3 in 1 match")
        settle(page)
        assert json.loads(parse_qs(urlsplit(page.url).query)["q"][0])["steps"][0]["start"] == [
            {"x": [55, 105], "y": [0, 68]}
        ]
        page.keyboard.press("Escape")
        press(page, "Followed by")
        choose(page, "Followed by", "Any shot")
        choose(page, "By", "Reds")
        expect(headline(page)).to_contain_text("followed by any shot within 15 s: 2 by Reds")
        press(page, "Save")
        page.get_by_label("Name of the question").fill("Mine")
        press(page, "Save the question")
        expect(headline(page)).to_contain_text("Mine: 2 by Reds")
        page.keyboard.press("Escape")
        press(page, "More like this")
        expect(headline(page)).to_contain_text("Moves like this one: 1 by Reds")
