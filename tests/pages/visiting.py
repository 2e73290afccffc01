"""Opening pages without a browser, and holding each one's report to what the page shows."""

import html
import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import lxml.html
from streamlit.testing.v1 import AppTest

from fairshot.features import declaration
from fairshot.presentation.reports import briefing, report
from fairshot.shell import frame
from fairshot.ui import session, share, table
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner

PAGES = {page.stem: page for page in sorted((Path(__file__).parents[2] / "pages").glob("*.py"))}
DRAWS, IN_WORDS, REFUSES = "#", "-", "."
# Here the analyst is asked, and nothing is shown that a coach's own review link would not.
QUESTIONS = {("face_validity", tab) for tab in ("Blind", "Players", "Shots")}
SAYS_WHAT_IT_NEEDS = re.compile(r'note empty".*?\b(Add|add|Choose|needs|takes) \w+')
# A coach reads these. Their statistics are one click down on the page, and at the end of a report.
FOR_COACHES = {"matches", "next_opponent", "team", "set_pieces", "season", "player", "finder", "playlists"}
FOR_COACHES |= {"leaderboard", "skills", "action_values", "search", "shortlist", "lists", "kpis", "overview"}
FOR_ANALYSTS = {"Robustness", "The expectation", "Models", "Win probability", "Does it help?"}  # tabs of those
JARGON = re.compile(
    r"(?<!\()\br?GS?AX\b|rGSAX|xGOT|Westfall|Benjamini|Bajons|Phatak|\bHolm\b|Poisson|Bayesian|Brier|\bAUC\b|SHAP|R²"
    r"|(?<![\w'’])[pqz](?![\w'’])"
    r"|(?i:log[- ](odds|loss)|held[- ]out|base rate|\binterval|bootstrap|resampl|standard (deviation|error)|correlat"
    r"|regression|residual|shrunk|suggestive|posterior|\bfolds?\b|variance|-sided test|significan|ranked probability)"
)
RAW_NAME = re.compile(r"\b[a-z]+_[a-z_0-9]+\b")
NEVER_SHOWN = re.compile(r"\b(nan|None(?! of)|inf|Unnamed)\b|(?<![\w.])[-+−]0(\.0+)?(?![\w.,])|[\ufdd0\ufdd1]")
INSTRUCTION = re.compile(
    r"\b(Add|Choose|Click|Press|Refit|Upload|Widen|Lower the|Leave out|Put the|Look for) |\b(page|tab)s?\b"
)


@dataclass
class Visit:
    tabs: list[str]
    outcome: str
    report: str | None
    buttons: list[str]
    app: AppTest


def opener(monkeypatch):
    """A function that opens a page at an address. Work is done at once, and not in the background."""
    offered = []
    monkeypatch.setattr(session, "runner", lambda: Runner(Workspace.open()))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit swaps it
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # there is no menu to link into
    monkeypatch.setattr(table, "_SENT_AT_FIRST", 10**6)  # as for a reader who has scrolled to the end
    monkeypatch.setattr(share, "share", lambda *views: offered.extend(map(table.all_arranged, views)))

    def visit(page, **address):
        offered.clear()
        script = script_of(page)
        app = AppTest.from_string(script, default_timeout=600)
        app.query_params.update(address)
        tabs = [tab.label for tab in app.run().tabs]
        return _checked(app, tabs, (page, address.get("tab") or next(iter(tabs), "")), offered)

    return visit


def every_tab(visit, page, **address):
    """By tab. A page that has none, or refuses before it draws them, has the one tab ""."""
    first = visit(page, **address)
    searches = {"select": "true", "curves": "true"} if page == "xg_model" else {}
    others = {tab: visit(page, tab=tab, **address, **searches) for tab in first.tabs[1:]}
    return {next(iter(first.tabs), ""): first, **others}


def _checked(app, tabs, where, views):
    bodies = [element.proto.body for element in app.get("html") if element.proto.body.startswith("<p")]
    text, tables = _words(bodies), tables_on(app)
    assert not app.exception
    assert "note error" not in text, (where, text)
    assert "fairshot headline" in text or SAYS_WHAT_IT_NEEDS.search(text), (where, text)
    cells = " ".join(cell for it in tables for column in it["columns"] for cell in column["cells"])
    labels = " ".join(option for box in app.selectbox for option in box.options if option != "None")
    everything = " ".join([text, cells, labels, *(it.value for it in app.metric)])
    assert not (amiss := _matches(NEVER_SHOWN, everything)), (where, amiss)
    charts = len(app.get("vega_lite_chart"))
    assert views or not charts or where in QUESTIONS, f"{where} has a chart, and no Share button"
    drawn = charts or tables or app.dataframe or app.metric or app.get("image")
    outcome = DRAWS if drawn else IN_WORDS if "fairshot headline" in text else REFUSES
    buttons = [button.label for button in app.button]
    if for_coaches := where[0] in FOR_COACHES and where[1] not in FOR_ANALYSTS:
        assert not (jargon := _matches(JARGON, _above_the_fold(app, text))), (where, jargon)
    if not views:
        return Visit(tabs, outcome, None, buttons, app)
    page = report.html(Workspace.open(), "Report", "", [briefing.freeze(view) for view in views])
    _says_nothing_amiss(page, where)
    if for_coaches:
        words = " ".join(lxml.html.fromstring(page).body.xpath("//section//text()"))
        assert not (jargon := _matches(JARGON, words)), (where, jargon)
    if where not in QUESTIONS:
        _equals_the_page(page, app, text, where)
    return Visit(tabs, outcome, page, buttons, app)


def tables_on(app):
    return [json.loads(it.proto.json) for it in app.get("bidi_component") if it.proto.component_name == "table"]


def _words(bodies):
    return html.unescape(re.sub("</?a\\b[^>]*>", "", " ".join(bodies)))


def _above_the_fold(app, text):
    """The page's sentences, figures, tables and charts, without what takes a click to see."""
    for box in app.expander:
        if box.label == "How this is worked out":
            text = text.replace(_words([it.proto.body for it in box.get("html")]), "")
    columns = [column for it in tables_on(app) for column in it["columns"] if not column["technical"]]
    specs = [json.loads(it.proto.spec) for it in app.get("vega_lite_chart")]
    axes = [it["value"]["title"][0] for spec in specs for it in spec.get("params", ()) if it["name"].endswith("_axis")]
    keys = [
        key
        for spec in specs
        for key in spec["layer"][-1]["encoding"].get("shape", {}).get("scale", {}).get("domain", ())
    ]
    cells = [words for it in columns for words in (it["label"], *it["cells"])]
    return " ".join([re.sub("<[^>]+>", " ", text), *cells, *axes, *keys, *(it.label for it in app.metric)])


def _matches(pattern, words):
    return [words[max(it.start() - 30, 0) : it.end() + 30] for it in pattern.finditer(words)]


def _says_nothing_amiss(page, where):
    body = lxml.html.fromstring(page).body
    words = " ".join(body.itertext())
    assert not (amiss := _matches(NEVER_SHOWN, words) + _matches(INSTRUCTION, words)), (where, amiss)
    assert not RAW_NAME.search(" ".join(body.xpath("//h2/text() | //h2/following-sibling::p[1]/text() | //th/text()")))


def _equals_the_page(page, app, text, where):
    body = lxml.html.fromstring(page).body
    of_data = where == ("data", "")  # whose report keeps back the dataset's name, its files and its doubtful rows
    for headline in body.xpath("//h2/text()"):
        assert (headline.removeprefix("The data") if of_data else f'headline">{headline}') + "</p>" in text, where
    assert all(f'finding">{answer}' in text for answer in body.xpath("//div[@class='answer']/h3/text()")), where
    figures = [(it.findtext("dt"), it.findtext("dd")) for it in body.xpath("//dl/div")]
    assert figures == [(it.label, it.value) for it in app.metric], where
    pictures = len(app.get("vega_lite_chart")) + len(app.get("image"))
    assert len(body.xpath("//figure")) == pictures + (where == ("explain", "What if")), where  # its board is a picture

    shown = {it["title"]: [(column["label"], column["cells"]) for column in it["columns"]] for it in tables_on(app)}
    frozen = {it.findtext("h3"): it for it in body.xpath("//div[@class='table'][not(parent::*[@class='paper'])]")}
    assert frozen.keys() == shown.keys() or of_data, (where, list(frozen), list(shown))
    for title, element in frozen.items():
        columns = _columns_in_report(element)
        assert columns and all(column in shown[title] for column in columns), (where, title)
    for element in body.xpath("//div[@class='paper']/div"):
        rows = len(element.xpath(".//tbody/tr"))
        starts = [(label, cells[:rows]) for label, cells in shown[element.findtext("h3")]]
        assert all(column in starts for column in _columns_in_report(element)), where


def _columns_in_report(element):
    rows = [[re.sub("[\u2067\u2069]", "", cell.text or "") for cell in row] for row in element.xpath(".//tbody/tr")]
    labels = element.xpath("table/thead/tr/th/text()")
    for remark in element.find_class("remark"):  # where words go on a phone
        words = [it.text for it in remark.getparent()[1:] if it.get("class") == "words" and it.text not in (None, "–")]
        assert [span[0].tail[1:] for span in remark] == words
    return [(label, [row[at] for row in rows]) for at, label in enumerate(labels)]


def show_only(file):
    """Runs inside the app."""
    feature, page = next((it, page) for it in declaration.installed() for page in it.pages if page.file == file)
    frame.show(PAGES[file].parent, [replace(feature, pages=[page])])


def script_of(file):
    return f"from tests.pages.visiting import show_only\nshow_only({file!r})"
