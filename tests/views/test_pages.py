"""Every page on awkward datasets: it works, or says what it needs."""

import html
import re
import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fairshot.jobs import Runner
from fairshot.reports import briefing, report
from fairshot.ui import progress, share
from fairshot.workspace import Workspace
from tests.ingest.test_providers import OPTA_MATCH
from tests.inputs import Match, as_csv, fixtures, team_totals, understat_row, understat_season
from tests.provider_inputs import opta, whoscored_files

PAGES = sorted((Path(__file__).parents[2] / "pages").glob("*.py"))
DATASETS = {
    "one match": {"1001.json": Match().shot(frame=[("keeper", [119, 40])], outcome="Goal").shot(211).bytes()},
    "no shots": {"1001.json": Match().bytes()},
    "no matches": {"m.json": fixtures((1001, 0, 0))},
    "no goals": {"a.csv": as_csv([row | {"result": "SavedShot"} for row in understat_season(20)])},
    "one player": {"a.csv": as_csv([row for row in understat_season() if row["player_id"] == 0])},
    "nobody named": {"a.csv": as_csv([understat_row(n, player="", player_id="", xG="", date="") for n in range(30)])},
    "totals": {"a.csv": team_totals()},
    "a few events": {"1001.json": Match().add("Block", 102).add("Block", 202).bytes()},
    "x and y alone": {"a.csv": b"x,y\n90,30\n85,40\n99,35\n", "m.json": b'{"coordinates": {"system": "metres"}}'},
    "one team's sheet": {
        "a.csv": as_csv(
            [
                {"player": n % 3, "x": 80 + n % 22, "y": 20 + n % 25, "goal": ("", 0, 0, 0, 0, 1)[n % 6]}
                for n in range(90)
            ]
        ),
        "m.json": b'{"coordinates": {"system": "metres"}}',
    },
    "another provider": whoscored_files([*(opta(1, 105 + n % 2 * 100, n) for n in range(90)), *OPTA_MATCH]),
    "a season": {"a.csv": as_csv(understat_season())},
}


WITH_EVERY_TAB = ("one match", "no goals", "x and y alone", "one team's sheet", "a season")


def answered(script, where, **address):
    app = AppTest.from_string(script, default_timeout=120)
    app.query_params.update(address)
    text = html.unescape(" ".join(element.proto.body for element in app.run().get("html")))
    assert not app.exception
    assert "note error" not in text, (where, text)
    assert "fairshot headline" in text or re.search(r"Add \w+", text), (where, text)
    assert not re.search(r"\b(nan|None|inf)\b", text), (where, text)
    return app


@pytest.mark.parametrize("kind", DATASETS)
def test_every_page_answers_or_says_what_it_needs(load, monkeypatch, kind):
    load(DATASETS[kind])
    monkeypatch.setattr(progress, "runner", lambda: Runner(Workspace.open()))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # there is no menu to link into
    drawn = []
    monkeypatch.setattr(share, "share", lambda *views: drawn.extend(views))
    for page in PAGES:
        script = f"import streamlit as st\nfrom fairshot import ui\nui.run(st.navigation([st.Page({str(page)!r})]))"
        first = answered(script, page.name)
        if page.stem in ("xg_model", "explain") and kind in WITH_EVERY_TAB:
            for tab in first.tabs[1:]:
                answered(script, f"{page.name}, {tab.label}", tab=tab.label, select="true", curves="true")
    page = report.html(Workspace.open(), "Everything", "", [briefing.freeze(view) for view in drawn])
    assert all(html.escape(view.headline[:12], quote=False).split("'")[0] in page for view in drawn)
    assert not re.search(r">(nan|None|inf)<", page)
