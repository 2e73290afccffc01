"""Every page on awkward datasets: it works, or says what it needs."""

import html
import re
import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from fairshot import simulation
from fairshot.jobs import Runner
from fairshot.reports import briefing, report
from fairshot.ui import progress, share
from fairshot.views.view import Table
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
    "no locations": {
        "a.csv": b"Minute,Player,Squad,xG,Outcome,Distance,Body Part,Notes\n"
        b"7,Ada,Reds,0.4,Goal,8,Head,\n45+2,Bea,Blues,0.03,Blocked,26,Left Foot,\n"
    },
    "another provider": whoscored_files([*(opta(1, 105 + n % 2 * 100, n) for n in range(90)), *OPTA_MATCH]),
    "one team": {"a.csv": as_csv([row for row in understat_season() if row["player_id"] < 5])},
    "a season of shots": {"a.csv": as_csv(understat_season())},
}

# Here the analyst is asked, and nothing is shown that a coach's own review link would not.
QUESTIONS = {("face_validity", tab) for tab in ("Blind", "Players", "Shots")}
SAYS_WHAT_IT_NEEDS = re.compile(r'note info"[^<]*\b(Add|needs|takes) \w+')
RAW_NAME = re.compile(r"\b[a-z]+_[a-z_0-9]+\b")


@pytest.fixture
def shared(monkeypatch):
    """The views that pages offer for sharing. Work is done at once, and not in the background."""
    views = []
    monkeypatch.setattr(progress, "runner", lambda: Runner(Workspace.open()))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # there is no menu to link into
    monkeypatch.setattr(share, "share", lambda *offered: views.extend(offered))
    return views


def answered(page, shared, **address):
    script = f"import streamlit as st\nfrom fairshot import ui\nui.run(st.navigation([st.Page({str(page)!r})]))"
    app, before = AppTest.from_string(script, default_timeout=600), len(shared)
    app.query_params.update(address)
    text = html.unescape(" ".join(element.proto.body for element in app.run().get("html")))
    where = page.stem, address.get("tab") or next((tab.label for tab in app.tabs), "")
    assert not app.exception
    assert "note error" not in text, (where, text)
    assert "fairshot headline" in text or SAYS_WHAT_IT_NEEDS.search(text), (where, text)
    assert not re.search(r"\b(nan|None|inf)\b", text), (where, text)
    if app.get("plotly_chart") and where not in QUESTIONS:
        assert len(shared) > before, f"{where} has a chart, and no Share button"
    return app


def check_every_page(shared, every_tab=True):
    for page in PAGES:
        for tab in answered(page, shared).tabs[1 : None if every_tab else 1]:
            searches = {"select": "true", "curves": "true"} if page.stem == "xg_model" else {}
            answered(page, shared, tab=tab.label, **searches)
    for view in shared:
        headings = [column.label for it in view.every_block if isinstance(it, Table) for column in it.columns]
        assert not RAW_NAME.search(" ".join([view.headline, view.detail, *headings])), view.headline
    page = report.html(Workspace.open(), "Everything", "", [briefing.freeze(view) for view in shared])
    assert all(html.escape(view.headline[:12], quote=False).split("'")[0] in page for view in shared)
    assert not re.search(r">(nan|None|inf)<", page)


def cases(quick):
    """Outside the slow run, only the commonest kinds have their other tabs opened."""
    return [
        *((kind, kind in quick) for kind in DATASETS),
        *(pytest.param(kind, True, marks=pytest.mark.slow) for kind in DATASETS if kind not in quick),
    ]


@pytest.mark.parametrize(("kind", "every_tab"), cases(quick=("one match", "no goals", "one team", "a season of shots")))
def test_every_page_answers_or_says_what_it_needs(load, shared, kind, every_tab):
    load(DATASETS[kind])
    check_every_page(shared, every_tab)


@pytest.mark.slow
def test_every_tab_of_every_page_on_a_simulated_league(monkeypatch, league, shared):
    monkeypatch.setattr(simulation, "league", lambda _seed: league)
    check_every_page(shared)
    assert len(shared) > 40
    assert all(view.dataset.simulated for view in shared)


@pytest.mark.slow
def test_every_tab_of_every_page_on_a_real_season(monkeypatch, statsbomb_season, shared):
    monkeypatch.setenv("FAIRSHOT_HOME", str(statsbomb_season.workspace.folder))
    check_every_page(shared)
    assert len(shared) > 40
