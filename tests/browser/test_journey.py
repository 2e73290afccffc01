import io
import json
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from fairshot.shell import cli
from tests.browser.driving import choose, download, file, headline, method, running, settle, upload, visit
from tests.inputs import Match, as_csv, fixtures, understat_season, zipped


def follow_the_cards(page):
    """Each link opens the tab and the team that give its card's finding."""
    visit(page, "Home")
    choose(page, "Which team do you work for?", "Team 3")
    page.get_by_role("button", name="Work them out here").click()
    expect(page.get_by_role("link", name="See the shortlist")).to_be_visible()
    settle(page)

    def finding(link):
        card = page.get_by_test_id("stColumn").filter(has=page.get_by_role("link", name=link))
        return card.locator(".fairshot.finding").inner_text()

    teams = finding("See their season")
    links = [
        ("See their season", "Season", teams.partition(" have ")[0], teams.rpartition(": ")[2].partition(",")[0]),
        ("See the leaderboard", "Shooters", finding("See the leaderboard"), ""),
        ("Open the match report", "Match", finding("Open the match report"), ""),
        ("See the shortlist", "Players", finding("See the shortlist"), ""),
    ]
    for link, tab, opening, number in links:
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("tab", selected=True)).to_have_text(tab)
        settle(page)
        assert headline(page).inner_text().startswith(opening)
        assert number in page.get_by_test_id("stMain").inner_text()
        visit(page, "Home")


def test_from_a_first_start_to_a_leaderboard_that_survives_a_restart(page, home, capsys):
    with running(home) as app:
        page.goto(app.address)
        expect(page.get_by_role("heading")).to_have_text("Fairshot needs your key")
        page.goto(app.signed_in)
        settle(page)
        assert app.key not in page.url
        for title in ("Finishing leaderboard", "xG model", "Explain", "Home", "Data"):
            visit(page, title)
            expect(page.get_by_text("Simulated data: these clubs")).to_be_visible()
            expect(headline(page)).to_be_visible()

        upload(page, [file("shots_epl_18-19.csv", as_csv(understat_season())), file("broken.json", b"[{")])
        expect(page.get_by_role("alert")).to_contain_text("broken.json: is not valid JSON")
        expect(headline(page)).to_have_text("Premier League 2018/2019 holds 80 matches and 1,920 shots.")
        expect(page.get_by_text("The goals agree with every score sheet")).to_be_visible()
        follow_the_cards(page)
        visit(page, "xG model")
        expect(headline(page)).to_contain_text("the model picks the goal")
        visit(page, "Explain")
        expect(headline(page)).to_contain_text("distance to goal")
        expect(page.get_by_text("A shot like this goes in")).to_be_visible()
        visit(page, "Finishing leaderboard")
        expect(headline(page)).to_contain_text("Sam Star clearly finishes better than expected")
        assert "Simulated" not in page.get_by_test_id("stMain").inner_text()

        shown = pd.read_csv(download(page, "CSV"))
        cli.main(["leaderboard", "--dataset", "Premier League 2018/2019"])
        printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
        assert (
            shown[["Player", "Goals above xG (rGAX)", "Likely low", "Likely high"]].values.tolist()
            == printed[["name", "rgax", "low", "high"]].values.tolist()
        )

        choose(page, "Team", "Team 3")
        choose(page, "Player", "Player 17 (Team 3)")
        bookmark = page.url.removeprefix(app.address)
        visit(page, "Match report")  # whose Team is one team, and not a list

    with running(home, cold=True) as app:
        page.goto(app.address + bookmark)  # the cookie is enough
        settle(page)
        assert set(pd.read_csv(download(page, "CSV"))["Team"]) == {"Team 3"}
        expect(page.locator(".fairshot.headline").last).to_contain_text("Player 17:")
        page.locator(".pickable_marks path").first.click(force=True)
        expect(page.locator(".fairshot.headline").last).not_to_contain_text("Player 17:")

        visit(page, "Data")
        upload(page, [file("more.csv", as_csv(understat_season(40, first_match=2000, seed=1)))])
        expect(headline(page)).to_contain_text("holds 120 matches")
        visit(page, "xG model")
        expect(page.get_by_text("The data has grown from 1,920 to 2,880 shots")).to_be_visible()
        page.get_by_role("button", name="Refit on all the data").click()
        expect(page.get_by_text("From version 1 to version 2")).to_be_visible()


def test_managing_a_statsbomb_dataset(page, home, add):
    add({"1001.json": Match().shot(outcome="Goal", frame=[("keeper", [119, 40])]).bytes()}, "Derby")
    [folder] = (home / "datasets").iterdir()
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "Data")
        upload(page, [file("empty.json", b"")])
        expect(page.get_by_role("alert")).to_contain_text("empty.json: is empty")
        season = {
            "data/events/1002.json": Match("b").shot().bytes(),
            "data/matches/2/27.json": fixtures((1001, 1, 0), (1002, 2, 0)),
        }
        upload(page, [file("open-data.zip", zipped(season))])
        expect(page.get_by_text("The goals agree with the score sheet in 1 of 2 matches.")).to_be_visible()

        grid = page.get_by_test_id("stDataFrame").last
        grid.scroll_into_view_if_needed()
        grid.dblclick(position={"x": 60, "y": 50}, delay=80)
        page.locator("#portal textarea").fill("Youth Cup")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Save the corrections").click()
        expect(page.get_by_role("button", name="Save the corrections")).to_be_disabled()
        settle(page)

        page.get_by_role("button", name="Rename").click()
        page.get_by_label("New name").fill("Our matches")
        page.get_by_role("button", name="Save the name").click()
        expect(headline(page)).to_have_text("Our matches holds 2 matches and 2 shots.")
        settle(page)
        labels = json.loads(zipfile.ZipFile(download(page, "Export")).read("labels.json"))["fairshot_labels"]
        assert sorted(competition for competition, _ in labels.values()) == ["Test League", "Youth Cup"]

        page.get_by_role("button", name="Delete").click()
        page.get_by_role("button", name="Delete it").click()
        expect(page.get_by_role("button", name="Export")).to_have_count(0)
        page.get_by_text("Recently deleted").click()
        settle(page)
        page.get_by_role("button", name="Delete for good").click()
        page.get_by_role("button", name="Yes, for good").click()
        expect(page.get_by_text("Recently deleted")).to_have_count(0)
        visit(page, "Finishing leaderboard")
        expect(page.get_by_text("There is no dataset yet")).to_be_visible()
    assert not folder.exists() and not list(home.glob("datasets/*/uploads/*"))


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)> **x** [a](b) <b>$y$ :red[z]</b> %{x}"])
def test_a_name_stays_text_everywhere(page, home, add, name):
    add({"a.csv": as_csv(understat_season(star=name))}, name)
    with running(home) as app:
        page.goto(app.signed_in)
        for title in ("Data", "Explain", "Home", "Finishing leaderboard"):
            visit(page, title)
            assert not page.locator("img[src=x], a[href=b], .katex").count()
        expect(headline(page)).to_contain_text(name)
        expect(page.locator(".mark-text.role-mark text").first).to_have_text(name)


def test_an_address_gives_its_own_numbers_or_says_that_it_cannot(page, home, add):
    add({"a.csv": as_csv(understat_season(30) + understat_season(30, 2000, year=2019))}, "Two")
    add({"a.csv": as_csv(understat_season(30, year=2020))}, "One")
    with running(home) as app:
        page.goto(f"{app.address}/leaderboard?dataset=Gone&team=Team+1&key={app.key}")
        expect(page.get_by_test_id("stMain")).to_contain_text("There is no dataset called Gone")
        expect(headline(page)).to_have_count(0)

        page.goto(f"{app.address}/leaderboard?dataset=One&season=2018/2019")
        expect(page.get_by_text("Season: 2018/2019 is not here")).to_be_visible()

        page.goto(f"{app.address}/leaderboard?dataset=Two&season=2018/2019&min_shots=5")
        expect(method(page)).to_contain_text("on 720 non-penalty shots")
        choose(page, "Dataset", "One")
        choose(page, "Dataset", "Two")
        expect(method(page)).to_contain_text("on 1,440 non-penalty shots")
        assert "season" not in page.url
        assert ("min_shots=5" in page.url) == (page.get_by_label("Minimum shots", exact=True).input_value() == "5")


def test_reloading_during_an_import_loses_neither_it_nor_its_report(page, home, add):
    add({"1001.json": Match().shot().bytes()})
    with running(home, cold=True) as app:  # so that the job lasts until the reload
        page.goto(app.signed_in)
        visit(page, "Data")
        page.locator("input[type=file]").set_input_files(
            [file("a.csv", as_csv(understat_season(900))), file("cut.json", b"[{")]
        )
        expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
        settle(page)
        choose(page, "Add to", "Test")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_test_id("stProgress")).to_be_visible()
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("cut.json")
        expect(headline(page)).to_contain_text("901 matches")
        page.reload()  # as if the report had been sent just as the page went
        expect(page.get_by_role("alert")).to_contain_text("cut.json")
