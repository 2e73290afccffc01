"""The address gives the screen back, whatever was changed: after a reload, in another browser, and on Back."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from fairshot import simulation
from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.recruitment.analysis import player_lists
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg.recipe import Recipe
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from tests.browser.driving import running, settle
from tests.inputs import as_csv

PAGES = sorted(page.stem for page in (Path(__file__).parents[2] / "pages").glob("*.py"))
KINDS = ("stSelectbox", "stMultiSelect", "stRadio", "stNumberInput", "stCheckbox", "stTextInput")
CONTROLS = ", ".join(f"[data-testid={kind}]:visible" for kind in KINDS)
MENUS = re.compile(r"(More|Context|Age|Metrics|Features and shots|Model)\s*(expand_\w+)?$")
# These are not choices of what to show: they are typed to be saved.
TYPED = re.compile(
    r"Reviewer's name|Name of the model|Does that match|These players|will, in later|Stage|Note|.*list|.* to add|"
    r"Which team do you|Name$|Role$|Their (name|role)"
)
# Half a minute or more each, so only the slow run walks them.
LONGEST = ("action_values", "finder", "kpis", "matches", "next_opponent", "player", "search", "season", "set_pieces")
LONGEST += ("skills", "team", "team_effects", "xg_model", "shortlist", "any_sport", "explain", "face_validity")
START = {"any_sport": "outcome=made&actor=kicker", "kpis": "rows=player", "season": "as_of=2023-09-20"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home, league = tmp_path_factory.mktemp("walk") / "home", simulation.league(seed=3, teams=6, seasons=2)
    runner = Runner(Workspace.open(home))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulation, "league", lambda *_, **__: league)
        dataset = open_dataset(runner, first_start.simulated_league(runner))
        shooters = list(xg.scored(dataset).shots["player_id"].value_counts().index)
    for name in ("Plain", "Other"):
        player_lists.create(dataset, name, shooters[: len(name) - (name == "Other")])
        named_models.save(dataset, name, Recipe("logistic"))
    rows = [{"kicker": "ABC"[n % 3], "yards": 20 + n % 31, "wind": n % 7, "made": int(n % 5 > 0)} for n in range(150)]
    own_table.add(runner, "kicks.csv", as_csv(rows))
    with running(home) as app:
        yield app


@pytest.fixture(scope="module")
def tried_on_any_page():
    return set()


def without_drawings(page):
    """Loading the chart and grid libraries would take most of the time of each of several hundred visits."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setBlockedURLs", {"urls": ["*/ArrowVegaLiteChart.*", "*/DataFrame.*"]})
    return page


def answer(page):
    """The headline or, where there is none, what the page says in its place."""
    settle(page)
    said = page.locator(".fairshot.headline").all_inner_texts() or page.locator(".fairshot.note").all_inner_texts()
    assert said, page.url
    return said


def label_of(control):
    return control.get_by_test_id("stWidgetLabel").first.text_content()


def change(page, control):
    """To some other value. False if it has none."""
    kind = control.get_attribute("data-testid")
    if control.locator("input:disabled").count():
        return False
    if kind in ("stSelectbox", "stMultiSelect"):
        control.scroll_into_view_if_needed()
        for attempts_left in (2, 1, 0):  # a list closes while the page scrolls
            control.get_by_role("combobox").click()
            try:
                page.get_by_role("listbox").wait_for(timeout=10_000)
                break
            except BrowserTimeout:
                assert attempts_left, label_of(control)
        others = page.locator("[role=option][aria-selected=false]").filter(has_not_text="Select all")
        if offered := others.count():
            others.first.click()
        if kind == "stMultiSelect" or not offered:
            page.keyboard.press("Tab")
        return bool(offered)
    if kind == "stRadio":
        others = control.locator("label:has(input:not(:checked))")
        return bool(others.count()) and not others.first.click()
    if kind == "stCheckbox":
        box = control.locator("input")
        was = box.is_checked()
        box.press("Space")
        expect(box).to_be_checked(checked=not was, timeout=10_000)
    else:
        box = control.locator("input")
        box.fill("a" if kind == "stTextInput" else "0.4" if "." in box.input_value() else "7")
        box.press("Enter")
    return True


def controls(page, menu):
    if not menu:
        return page.get_by_test_id("stMain").locator(CONTROLS)
    page.get_by_test_id("stPopoverButton").filter(has_text=re.compile(rf"{menu}\s*(expand_\w+)?$")).first.click()
    page.get_by_test_id("stPopoverBody").locator(CONTROLS).first.wait_for()
    return page.get_by_test_id("stPopoverBody").locator(CONTROLS)


def close_menu(page):
    if page.get_by_test_id("stPopoverBody").is_visible():
        page.get_by_role("heading", level=1, include_hidden=True).click(force=True)
        page.get_by_test_id("stPopoverBody").wait_for(state="hidden")


@pytest.mark.parametrize(
    ("name", "thorough"),
    [
        *((name, False) for name in PAGES if name not in LONGEST),
        *(pytest.param(name, True, marks=pytest.mark.slow) for name in PAGES),
    ],
)
def test_after_every_change_the_address_gives_the_same_answer(app, browser, page, name, thorough, tried_on_any_page):
    """Each label is tried once, with a reload after each change, and another browser opens each tab.

    The `thorough` run tries a label on every page that has it, and does both after every change and on every tab.
    """
    path = "" if name == "overview" else name
    without_drawings(page).goto(f"{app.address}/{path}?key={app.key}&{START.get(name, '')}")
    other = browser.new_context(storage_state=page.context.storage_state())
    tried = set() if thorough else tried_on_any_page
    fresh = without_drawings(other.new_page())

    def check(what, reload=False):
        shown, url = answer(page), page.url
        if reload or thorough:
            page.reload(wait_until="commit")
        if not reload or thorough:
            fresh.goto(url, wait_until="commit")
            assert answer(fresh) == shown, what
        assert (answer(page), page.url) == (shown, url), what

    def change_and_go_back(menu, at, what):
        if changed := change(page, controls(page, menu).nth(at)):
            apply = page.get_by_test_id("stPopoverBody").get_by_role("button", name="Apply")
            apply.click() if apply.count() else None
            expect(page, what).not_to_have_url(url)
        close_menu(page)
        if changed:
            check(what, reload=True)
            page.go_back()
            assert (answer(page), page.url) == (before, url), f"Back from {what}"

    check("arriving")
    for tab in page.get_by_role("tab").all_inner_texts() or [None]:
        if tab and page.get_by_role("tab", name=tab, exact=True).get_attribute("aria-selected") != "true":
            page.get_by_role("tab", name=tab, exact=True).click()
            check(tab)
        before, url = answer(page), page.url
        menus = [MENUS.search(it) for it in page.get_by_test_id("stPopoverButton").all_inner_texts()]
        for menu in [None, *(it[1] for it in menus if it)]:
            labels = [label_of(control) for control in controls(page, menu).all()]
            close_menu(page)
            for at, label in enumerate(labels):
                if label in tried or TYPED.match(label):
                    continue
                tried.add(label)
                change_and_go_back(menu, at, f"{tab}: {label}")
    other.close()
