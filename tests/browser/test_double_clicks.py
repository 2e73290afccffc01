"""A double click on any button that writes does what one click does, and a deletion can be undone."""

import re

import pytest
from playwright.sync_api import expect

from fairshot.features.any_sport.analysis import own_table
from fairshot.features.recruitment.analysis import player_lists
from fairshot.workspace.people import keys
from fairshot.workspace.records import datasets, deleted, links, saved
from tests.browser.driving import choose, file, running, settle
from tests.inputs import as_csv, team_totals, understat_row, understat_season

COUNTED = ("links", "links WHERE revoked", "answers", "changes", "changes WHERE undone", "saved", "pins", "deleted")
PAUSE_MS = 350  # between the two clicks: long enough for the page to have been drawn again


@pytest.fixture
def twice(page, runner):
    """Double-clicks a button, and holds the catalogue to what one click changes."""

    def counts():
        return {rows: runner.workspace.read(f"SELECT count(*) FROM {rows}")[0][0] for rows in COUNTED}

    def twice(name, inside=None, **expected):
        if inside:
            page.get_by_role("button", name=inside).first.click()
        settle(page)
        before, button = counts(), page.get_by_role("button", name=name, exact=isinstance(name, str)).first
        button.hover()
        for click in (1, 2):
            page.mouse.down(click_count=click)
            page.mouse.up(click_count=click)
            page.wait_for_timeout(PAUSE_MS)
        settle(page)
        changed = {rows.split()[-1]: now - before[rows] for rows, now in counts().items() if now != before[rows]}
        assert changed == expected, name
        page.keyboard.press("Escape")

    return twice


@pytest.fixture
def go(page, home):
    with running(home) as app:

        def go(path):
            page.goto(f"{app.address}/{path}{'&' if '?' in path else '?'}key={app.key}")
            settle(page)

        yield go


@pytest.fixture
def club(load):
    return load({"a.csv": as_csv(understat_season(64))}, "Club")


DELETE = re.compile(r"Delete\s*(expand_more)?$")


@pytest.mark.slow
def test_links_lists_templates_and_reviews(club, go, page, twice, runner):
    for title in ("First", "Second"):
        links.make(runner.workspace, club.id, links.REPORT, title, "", 30, b"<p>A report</p>")
    go("shared_links")
    twice("Revoke", revoked=1)
    go("leaderboard")
    twice("Create the link", "Share", links=1, saved=1)  # its page, and what its PDF is made from

    go("matches")
    twice(re.compile("Make this my team"), saved=1)
    twice("Save the template", "Templates", saved=1)
    twice("Run on the newest match", links=1, saved=1)

    player_lists.create(club, "Keep me", ["understat:1"])
    go("lists")
    page.get_by_role("button", name="New list").click()
    page.get_by_label("Name of the list").fill("Targets")
    twice("Save the list", saved=1)
    twice("Delete it", DELETE, saved=-1, deleted=1)
    expect(page.get_by_role("button", name="Delete it")).to_have_count(0)
    twice("Undo", saved=1, deleted=-1)

    go("face_validity")
    page.get_by_label("Reviewer's name").fill("Coach Ames")
    page.keyboard.press("Enter")
    settle(page)
    twice("This one", answers=1)
    twice("Cannot say", answers=1)
    page.get_by_text("Ask a coach, by link").click()
    twice("Create the link", links=1)
    for tab, button, ready in (
        ("Players", "Save and next", lambda: page.get_by_text("Agree", exact=True).click()),
        ("Shots", "Show the xG", lambda: None),
        ("Predictions", "Freeze the claim", lambda: None),
    ):
        page.get_by_role("tab", name=tab).click()
        settle(page)
        ready()
        twice(button, answers=1)
    page.get_by_role("tab", name="Shots").click()
    page.get_by_text("Most surprising").click()
    settle(page)
    twice("Mark as an error and leave it out", changes=1)
    twice("Put back", undone=1)


@pytest.mark.slow
def test_files_tables_models_datasets_and_the_key(club, go, page, twice, runner):
    go("xg_model?tab=Compare")
    page.get_by_role("button", name="Keep a model").click()
    page.get_by_label("Name of the model").fill("Plain")
    page.get_by_role("button", name="Fit and keep it").dblclick()
    page.wait_for_function("() => /fitting the model to keep/i.test(document.body.innerText)")  # too brief for expect
    go("shared_links")  # the model is kept though nobody waits for it
    expect(page.get_by_text("In the background")).to_have_count(0)
    assert [model.name for model in saved.listed(runner.workspace, club.id, saved.NamedModel)] == ["Plain"]
    go("xg_model?tab=Kept models")
    twice("Use it on every page", pins=1)
    expect(page.get_by_role("button", name="In use")).to_be_disabled()
    twice("Go back to the default model", pins=1)
    twice("Delete it", DELETE, saved=-1, deleted=1)

    go("data")
    files = [file("b.csv", as_csv([understat_row(X=0.2)])), file("t.csv", team_totals())]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("combobox", name="Add to")).to_have_value("Club")
    settle(page)
    twice("Import", changes=1)
    page.get_by_text("Shots from the team's own half").first.click()
    twice("Leave these out", changes=1)
    page.get_by_text("History: undo").click()
    twice("Undo", undone=1)
    twice("Redo", undone=-1)
    go("xg_model")
    twice("Refit on all the data", pins=1)
    go("kpis")
    twice("Confirm the columns", changes=1)

    for name in ("one.csv", "two.csv"):
        own_table.add(runner, name, f"who,{name}\nA,1\nB,0\n".encode())
    go("any_sport")
    twice("Delete it", DELETE, deleted=1)
    assert list(own_table.listed(runner)) == ["one.csv"]
    expect(page.get_by_role("button", name="Delete it")).to_have_count(0)

    link = links.make(runner.workspace, club.id, links.REPORT, "Week 1", "", 30, b"<p>A report</p>")
    go("data")
    page.get_by_role("button", name=DELETE).first.click()
    expect(page.get_by_text(re.compile(r"3 uploads.*4 models.*1 shared link will stop opening"))).to_be_visible()
    twice("Delete it", deleted=1)
    assert not datasets.listed(runner.workspace) and not links.open_link(runner.workspace, link.token)
    page.get_by_text("Recently deleted").click()
    twice("Bring it back", deleted=-1)
    assert links.open_link(runner.workspace, link.token)
    twice("Yes, for good", "Delete for good", deleted=-1)
    assert [thing.title for thing in deleted.listed(runner.workspace)] == ["the model Plain"]
    twice("Add the simulated league", changes=1)
    choose(page, "Dataset", "Club")

    page.goto(page.url.partition("/data")[0] + "/key")
    page.get_by_role("button", name="Change the key").dblclick()
    page.wait_for_load_state("networkidle")
    assert keys.holder(runner.workspace, page.locator(".from").inner_text())
