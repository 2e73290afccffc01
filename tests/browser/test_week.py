import re

import pandas as pd
from playwright.sync_api import expect

from fairshot import simulation
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import open_dataset
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match as match_views
from fairshot.features.opponent.analysis.briefing import scouted
from fairshot.features.opponent.analysis.shots import opponent
from fairshot.features.opponent.views import shots as opponent_views
from fairshot.features.opponent.views.briefing import briefing as opponent_briefing
from fairshot.features.recruitment.analysis import player_lists, shortlist
from fairshot.features.recruitment.views import shortlist as shortlist_views
from fairshot.features.recruitment.views.lists import saved_list
from fairshot.features.season import views as season_views
from fairshot.features.season.analysis.season import season
from fairshot.features.xg.analysis import xg
from fairshot.ingest.providers import simulated
from fairshot.presentation.reports import briefing, report
from fairshot.workspace.records.saved import PlayerList
from tests.browser.driving import choose, download, file, headline, running, settle, upload, visit
from tests.browser.measuring import misfits
from tests.inputs import as_csv, understat_season

ROWS = understat_season()
BEFORE, LAST_ROUND = ROWS[: 72 * 24], ROWS[72 * 24 :]
DROPS_ALL_BUT_THE_FIRST_PART = """document.querySelector('.part')
    && !document.querySelectorAll('.part, .part ~ *, footer').forEach(it => it.remove())"""
COUNTS_CLICKS = "window.clicks = 0; addEventListener('click', event => window.clicks += event.isTrusted, true)"


def press(page, name):
    page.get_by_role("button", name=re.compile(rf"\b{name}\b")).locator("visible=true").first.click()
    settle(page)


def test_a_template_gives_the_new_matchs_link_straight_after_its_upload(page, home, add, runner):
    add({"epl.csv": as_csv(BEFORE)})
    before = xg.rated(open_dataset(runner, "Test")).shots.set_index("shot_id")["xg"]
    newest = [row for row in LAST_ROUND if "Team 3" in (row["h_team"], row["a_team"])][-1]
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "Match report")
        choose(page, "Team", "Team 3")
        press(page, "Make this my team")
        earlier = pd.read_csv(download(page, "CSV"))
        address = page.url
        press(page, "Templates")
        page.get_by_label("Note on every report").fill("<b>For Monday</b>")
        press(page, "Save the template")
        page.keyboard.press("Escape")

        visit(page, "Data")
        page.evaluate(COUNTS_CLICKS)
        upload(page, [file("epl-round.csv", as_csv(LAST_ROUND))])
        press(page, "Run on the newest match")
        link = page.get_by_test_id("stCode").locator("visible=true").inner_text().strip()
        assert page.evaluate("window.clicks") == 2  # Import, and the template's button

        sent = page.request.get(link).text()
        assert f"{newest['h_team']} v {newest['a_team']}, {pd.Timestamp(newest['date']):%d %b %Y}</h1>" in sent
        assert "&lt;b&gt;For Monday" in sent
        page.goto(address.partition("?")[0])
        settle(page)
        assert headline(page).inner_text().startswith("Team 3 ") and headline(page).inner_text() in sent
        last_before = [row for row in BEFORE if "Team 3" in (row["h_team"], row["a_team"])][-1]
        choose(page, "Match", f"{pd.Timestamp(last_before['date']):%d %b %Y}")
        pd.testing.assert_frame_equal(pd.read_csv(download(page, "CSV")), earlier)

        visit(page, "Shortlist")
        press(page, "Age")
        page.locator("input[type=file]").set_input_files([file("ages.csv", b"Player,Age\nSam Star,19\nPlayer 1,31\n")])
        expect(page.get_by_text("Ages are known for 2 players")).to_be_visible()
        page.get_by_label("Oldest", exact=True).fill("23")
        page.keyboard.press("Enter")
        expect(headline(page)).to_contain_text("Sam Star leads 1 player")
    after = xg.rated(open_dataset(runner, "Test")).shots.set_index("shot_id")["xg"]
    assert len(after) == len(ROWS) and after[before.index].equals(before)


def test_each_report_prints_on_its_pages_and_fits_a_phone(page, load, monkeypatch):
    played = simulation.league(1, teams=8, seasons=1, styles=True)
    monkeypatch.setattr(simulation, "league", lambda *_, **__: played)
    dataset = load({simulated.FILE_NAME: simulated.file_for(1, styles=True)})
    team, pool = fixtures.usual_team(dataset), shortlist.pool(dataset)
    keys, by = list(pool.measures), pool.measures["xg"]
    note = ("Quick over ten metres. " * 9)[: player_lists.LONGEST_NOTE]
    kept = PlayerList("Summer", dict.fromkeys(pool.players.index[:20], note))
    side = fixtures.sides(dataset).iloc[0]
    views = {
        "against their usual": match_views.match(match_story(dataset, fixtures.newest(dataset, team), team)),
        "Likely eleven": opponent_briefing(scouted(dataset, team, our_id=fixtures.likely_opponent(dataset))),
        "In goal": opponent_views.opponent(opponent(dataset, team)),
        "Expected points": season_views.season_table(season(dataset, *side[["competition", "season"]]), team),
        "Finishing forecast": shortlist_views.shortlist(pool, shortlist.Wanted(), keys, by),
        note.strip(): saved_list(dataset, kept),
    }
    for part, view in views.items():
        page.set_content(report.html(dataset.workspace, view.title, "A note. " * 60, [briefing.freeze(view)]))
        assert part in page.inner_text("body") and "Simulated data" in page.inner_text("body")
        assert misfits(page, 360) == [], part
        # What stands before the first heading must fit on one page.
        long = page.evaluate(DROPS_ALL_BUT_THE_FIRST_PART)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) in (1, 1 if long else 2), (part, paper)


def test_a_first_start_asks_for_files_and_my_team_and_the_search_box_leads_to_a_player(page, home, runner):
    runner.workspace.store_setting("welcomed", "yes")  # without the simulated league, which takes a while to play
    with running(home) as app:
        page.goto(app.signed_in)
        upload(page, [file("epl.csv", as_csv(understat_season(12)))])
        choose(page, "Which team do you work for?", "Team 3")
        expect(page.locator(".fairshot.finding").first).to_contain_text(re.compile("^Team 3 "))
        expect(page.locator("input[type=file]")).to_have_count(0)

        page.get_by_placeholder("Player, team or match").fill("player 17")
        page.keyboard.press("Enter")
        page.locator(".st-key-found a").first.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Dossier")
        expect(headline(page)).to_contain_text("Player 17")
