import re
import sys

import pandas as pd
import pptx
import pytest
from playwright.sync_api import expect

from fairshot.presentation.typography import typeset
from fairshot.workspace import Workspace, address
from tests.browser.driving import ROOT, choose, download, file, free_port, headline, running, settle, upload, visit
from tests.browser.proxy import proxy
from tests.inputs import as_csv, understat_season

NAMES = {1: "<img src=x onerror=alert(1)>", 2: "**x** [a](b)", 3: "=1+1"}
SEASON = {
    "epl.csv": as_csv([row | {"player": NAMES.get(row["player_id"], row["player"])} for row in understat_season()])
}
OPENS_WEBSOCKET = """() => new Promise(done => {
    const socket = new WebSocket(`ws://${location.host}/_stcore/stream`, ["streamlit"]);
    socket.onopen = () => done(true);
    socket.onerror = () => done(false);
})"""


@pytest.fixture
def coach(browser):
    """A phone that has never signed in."""
    context = browser.new_context(viewport={"width": 375, "height": 700})
    yield context.new_page()
    context.close()


def make_link(page):
    page.get_by_role("button", name="Create the link").locator("visible=true").click()
    return page.get_by_test_id("stCode").locator("visible=true").inner_text().strip()


def test_a_link_shows_the_pages_numbers_survives_a_restart_and_stops_once_revoked(page, coach, home, add):
    add(SEASON)
    port = free_port()
    with running(home, port=port) as app:
        page.goto(app.signed_in)
        visit(page, "xG model")
        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Add to the report builder").click()
        expect(page.get_by_text("1 section so far")).to_be_visible()
        page.keyboard.press("Escape")
        visit(page, "Finishing leaderboard")
        choose(page, "Team", "Team 0")
        finding, shown = headline(page).inner_text(), pd.read_csv(download(page, "CSV"))
        assert {"'=1+1", NAMES[1], NAMES[2]} <= set(shown["Player"])
        assert set(NAMES.values()) <= set(page.locator(".mark-text.role-mark text").all_text_contents())
        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Add to the report builder").click()
        page.get_by_role("link", name="2 sections so far").click()
        page.get_by_role("button", name="Write at the end").click()
        page.get_by_label("Your words").fill("<u>For Monday</u>")
        page.get_by_role("button", name="Up").last.click()
        expect(page.get_by_role("button", name="Down").nth(1)).to_be_enabled()
        settle(page)
        page.reload()
        expect(page.locator("[class*=st-key-entry-]").nth(1).get_by_label("Your words")).to_have_value(
            "<u>For Monday</u>"
        )
        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Make PowerPoint").click()
        slides = pptx.Presentation(download(page, "Download the PowerPoint file")).slides
        assert finding in [slide.shapes.title.text for slide in slides]
        link = make_link(page)
        assert download(page, re.compile(r"(?<!Make )PDF")).read_bytes().startswith(b"%PDF")
        expect(page.get_by_text("Links work on this computer only")).to_be_visible()
        saved = download(page, "Download the file").read_bytes()
    add({"more.csv": as_csv(understat_season(20, 3000))})

    with running(home, port=port) as app:
        requests = []
        coach.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
        opened = coach.goto(link)
        assert (requests, opened.body()) == ([link], saved)
        assert (opened.headers["referrer-policy"], opened.headers["x-robots-tag"][:7]) == ("no-referrer", "noindex")
        expect(coach.locator("h2")).to_contain_text(["the model picks the goal", finding])
        expect(coach.get_by_text("<u>For Monday</u>")).to_be_visible()
        table = coach.locator("table").last
        labels = table.locator("th").all_text_contents()
        rows = [
            dict(zip(labels, row.locator("td").all_text_contents(), strict=False))
            for row in table.locator("tbody tr").all()
        ]
        assert [
            (row["Player"].strip("\u2068\u2069"), row["Verdict"], row["Goals above xG (rGAX)"], row["Likely low"])
            for row in rows
        ] == [
            (
                p["Player"].lstrip("'"),
                p["Verdict"],
                *(typeset(f"{p[it]:+.1f}") for it in ("Goals above xG (rGAX)", "Likely low")),
            )
            for p in shown.to_dict("records")
        ]
        assert coach.evaluate("document.documentElement.scrollWidth") <= 375
        assert coach.locator("table").last.bounding_box()["width"] <= 375
        assert coach.evaluate("[...document.images].every(image => image.naturalWidth > 0)")

        page.goto(app.address)
        visit(page, "Shared links")
        expect(page.get_by_text("1 view.")).to_be_visible()
        qr_code = page.get_by_role("img", name="QR code").get_attribute("src")
        assert page.request.get(qr_code).status == 200
        token = link.rpartition("/")[2]
        for path in (
            "/",
            "/leaderboard",
            "/key",
            f"/?key={token}",
            "/_stcore/host-config",
            qr_code.removeprefix(app.address),
        ):
            assert coach.request.get(app.address + path).status == 401
        assert coach.request.put(f"{app.address}/_stcore/upload_file/a/b").status == 401
        coach.goto(app.address)
        coach.goto(f"{app.address}/s/{token}/../../media/x")
        assert page.evaluate(OPENS_WEBSOCKET)
        coach.route("**/blank", lambda route: route.fulfill(body="", content_type="text/html"))  # a page free to try
        coach.goto(f"{app.address}/blank")
        assert not coach.evaluate(OPENS_WEBSOCKET)

        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("No shared link is live")).to_be_visible()
        gone, unknown = coach.request.get(link), coach.request.get(f"{app.address}/s/unknown")
        assert (gone.status, gone.text()) == (404, unknown.text())


def test_a_coachs_answers_reach_the_analyst(page, coach, home, add):
    add(SEASON)
    with running(home) as app:
        page.goto(app.signed_in)
        visit(page, "Face validity")
        for tab in ("Blind", "Players"):
            page.get_by_role("tab", name=tab).click()
            settle(page)
            page.get_by_text("Ask a coach, by link").locator("visible=true").click()
            coach.goto(make_link(page))
            assert ("rGAX" in coach.content()) == (tab == "Players")
            assert coach.evaluate("document.documentElement.scrollWidth") <= 375
            coach.get_by_label("Your name").fill("Coach Kim")
            coach.get_by_role("radio").nth(0 if tab == "Blind" else 2).check()
            coach.get_by_label("Comment").first.fill("Only tap-ins")
            coach.get_by_role("button", name="Send").click()
            expect(coach.get_by_text("Your answers have reached the analyst")).to_be_visible()
        page.get_by_role("tab", name="Summary").click()
        settle(page)
        expect(page.get_by_text("That is from 1 pair,")).to_be_visible()
        assert pd.read_csv(download(page, "CSV"))[["Player", "Reviewer", "Comment"]].values.tolist()[0] == [
            "Sam Star",
            "Coach Kim",
            "Only tap-ins",
        ]


@pytest.mark.slow
def test_behind_a_proxy_that_hides_itself_the_key_is_still_needed_and_can_be_changed(page, browser, coach, home, add):
    add(SEASON)
    outside, inside = free_port(), free_port()
    public = f"http://127.0.0.1:{outside}"
    address.set_public_url(Workspace.open(), public)
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        "--server.port",
        str(inside),
        "--server.headless",
        "true",
    ]
    with running(home, command) as app, proxy(outside, inside):
        assert coach.goto(public).status == 401
        assert coach.request.get(app.signed_in, headers={"Host": "other.invalid"}, max_redirects=0).status == 400
        page.goto(f"{public}/?key={app.key}")
        visit(page, "Data")
        upload(page, [file("more.csv", as_csv(understat_season(9, 3000)))])
        visit(page, "Finishing leaderboard")
        page.get_by_role("button", name="Share").click()
        link = make_link(page)
        assert link.startswith(f"{public}/s/")

        colleague = browser.new_page()
        colleague.goto(app.signed_in)
        settle(colleague)
        page.goto(f"{public}/key")
        page.get_by_role("button", name="Change the key").click()
        expect(page.locator(".from")).not_to_have_text(app.key)
        expect(colleague.get_by_text("Fairshot needs your key")).to_be_visible()
        colleague.close()
        assert [coach.request.get(url).status for url in (link, app.signed_in)] == [200, 401]
        assert page.request.get(public).status == 200
