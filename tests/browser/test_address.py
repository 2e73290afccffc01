"""A screen shows what was asked for, or says that it cannot."""

import re
import ssl

import pandas as pd
import trustme
from playwright.sync_api import expect

from tests.browser.driving import (
    choose,
    download,
    file,
    free_port,
    headline,
    running,
    settle,
    upload,
    visit,
)
from tests.browser.proxy import proxy
from tests.inputs import Match, as_csv, understat_season

BACK_THEN_CLICK = """(target, delay) => new Promise(done => {
    addEventListener("popstate", () => setTimeout(() => done(target.click()), delay), {once: true});
    history.back();
})"""


def season(year, star, star_id, matches=20):
    rows = understat_season(matches, first_match=year * 1000, year=year, star=star)
    # The star takes two players' shots, and so is the one whom the page opens on.
    return as_csv([row | {"player_id": star_id, "player": star} if row["player_id"] in (0, 1) else row for row in rows])


def test_a_player_is_never_swapped_for_another(page, home, add):
    add({"a.csv": season(2018, "Romelu Lukaku", 900)})
    with running(home) as app:
        page.goto(f"{app.address}/player?key={app.key}")
        settle(page)
        expect(headline(page)).to_contain_text("Romelu Lukaku")
        bookmark = page.url
        assert "player=understat%3A900" in bookmark
        add({"b.csv": season(2019, "Sergio Agüero", 901, matches=40)})
        page.goto(bookmark)
        settle(page)
        expect(headline(page)).to_contain_text("Romelu Lukaku")

        choose(page, "Season", "2019/2020")
        for _ in range(2):
            expect(page.get_by_text("Player: Romelu Lukaku is not here")).to_be_visible()
            expect(headline(page)).to_have_count(0)
            page.reload()
            settle(page)
        choose(page, "Player", "aguero")
        expect(headline(page)).to_contain_text("Sergio Agüero")
        page.go_back()
        page.go_back()
        expect(headline(page)).to_contain_text("Romelu Lukaku")

        choose(page, "Season", "2018/2019")
        visit(page, "Finishing leaderboard")
        assert "season" not in page.url  # another page's filter does not act here
        page.get_by_role("button", name="More").click()
        page.get_by_role("textbox", name="Find a player").fill("aguero")
        page.keyboard.press("Enter")
        expect(page.locator(".fairshot.set")).to_have_text("Find a player: aguero")
        page.go_back()
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_have_text("Dossier")


def test_a_click_straight_after_back_is_not_lost(page, home, add):
    add({"a.csv": as_csv(understat_season(60))})
    with running(home) as app:
        page.goto(f"{app.address}/leaderboard?key={app.key}")
        for delay_ms in (0, 20, 60):  # the run that Back asks for comes to this control late, after a chart
            choose(page, "Player", "Player 17")
            page.get_by_role("combobox", name=re.compile("Player$")).click()
            page.get_by_role("combobox", name=re.compile("Player$")).fill("Player 23")
            page.get_by_role("option", name="Player 23").evaluate(BACK_THEN_CLICK, delay_ms)
            settle(page)
            assert "player=understat%3A23" in page.url, delay_ms


def test_a_tables_order_reaches_its_download_and_a_typed_note_outlasts_a_tab(page, home, add):
    add({"a.csv": as_csv(understat_season(60))})
    with running(home) as app:
        page.goto(f"{app.address}/leaderboard?key={app.key}")
        settle(page)
        page.get_by_role("button", name="Share").click()
        page.get_by_label("Note for the reader").press_sequentially("Half a thou")
        for tab in ("Teams", "Shooters"):
            page.get_by_role("tab", name=tab).click()
            settle(page)
        visit(page, "Dossier")
        visit(page, "Finishing leaderboard")
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_label("Note for the reader")).to_have_value("Half a thou")
        page.get_by_role("button", name="Create the link").click()
        expect(page.get_by_text("Made at")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
        settle(page)

        table = page.get_by_role("table", name="Leaderboard")
        for rising in (True, False):
            table.get_by_role("button", name="Player").click()
            expect(page).to_have_url(re.compile(f"sort_leaderboard={'' if rising else '-'}name"))
            settle(page)
            names = list(pd.read_csv(download(page, "CSV", -1))["Player"])
            assert len(names) == 40 and names == sorted(names, reverse=not rising)
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("button", name="Create the link")).to_be_visible()
        expect(page.get_by_text("Made at")).to_have_count(0)  # that link holds another order
        page.keyboard.press("Escape")

        page.evaluate("window.notLoadedAgain = true")
        table.get_by_role("link", name=names[0], exact=True).click()
        expect(page).to_have_url(re.compile(r"/player\?"))
        expect(headline(page)).to_contain_text(f"{names[0]} ")
        assert page.evaluate("window.notLoadedAgain")
        page.go_back()
        expect(table.get_by_role("link").first).to_have_text(names[0])


def test_new_files_are_offered_to_the_dataset_that_they_look_like(page, home, add):
    add({"shots_epl_18-19.csv": as_csv(understat_season(2))}, "England")
    with running(home) as app:
        for name, content, offered in (
            ("week 3.csv", as_csv(understat_season(1, 5000)), "England"),
            ("shots_la_liga.csv", as_csv(understat_season(1, 5000)), "A new dataset"),
            ("1001.json", Match().shot().bytes(), "A new dataset"),
        ):
            page.goto(f"{app.address}/data?key={app.key}")
            settle(page)
            page.locator("input[type=file]").set_input_files([file(name, content)])
            expect(page.get_by_role("combobox", name="Add to")).to_have_value(offered)


def test_behind_an_https_proxy_the_analyst_uploads_and_a_coach_opens_the_link(browser, home):
    port, tls = free_port(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    public, own_port = f"https://127.0.0.1:{port}", free_port()
    analyst, coach = (browser.new_context(ignore_https_errors=True) for _ in range(2))
    with running(home, port=own_port, options=["--public-url", public]) as app, proxy(port, own_port, tls):
        page = analyst.new_page()
        page.goto(f"{public}/data?key={app.key}")
        settle(page)
        assert [cookie["secure"] for cookie in analyst.cookies() if cookie["name"].startswith("fairshot")] == [True]
        upload(page, [file("a.csv", as_csv(understat_season(45)))], "Club")
        visit(page, "Finishing leaderboard")
        shown = headline(page).inner_text()
        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Create the link").click()
        link = page.get_by_test_id("stCode").inner_text().strip()
        phone = coach.new_page()
        assert link.startswith(f"{public}/s/") and phone.goto(link).ok
        expect(phone.get_by_role("heading", level=2)).to_have_text(shown)
        assert phone.goto(f"{public}/leaderboard").status == 401
    analyst.close()
    coach.close()


def test_a_menu_that_is_opened_late_shows_the_address_and_changes_one_choice(page, home, add):
    add({"a.csv": as_csv(understat_season(60))})
    asked = ["opponents=true", "body_part=right_foot", "search=Player", "test=greater", "from=2000-01-01"]
    with running(home) as app:
        page.goto(f"{app.address}/leaderboard?key={app.key}&{'&'.join(asked)}")
        settle(page)
        choose(page, "Team", "Team 0")  # a run in which the menu's values are no longer new
        for change, now in (("The provider", "xg=provider"), ("Below average only", "test=less")):
            page.get_by_role("button", name="More").click()
            expect(page.get_by_label("Allow for opponents' defences").first).to_be_checked()
            expect(page.get_by_role("textbox", name="Find a player")).to_have_value("Player")
            page.get_by_text(change).click()
            settle(page)
            assert [it for it in [*asked, now] if it not in page.url] == ["test=greater"] * (now == "test=less")
            page.keyboard.press("Escape")
