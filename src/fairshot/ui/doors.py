"""Every way from one page to another: from a number to the actions that it counts, and from a name to its page."""

from collections.abc import Sequence
from urllib.parse import urlencode

import streamlit as st

from fairshot.presentation.links import Target
from fairshot.questions import Question
from fairshot.ui import address, session

QUESTION = "q"
_FINDER, _ENTERED = "finder", "_door"
Choice = str | Sequence[str]


def route(page: str, **choices: Choice) -> dict[str, Choice] | None:
    """The address that opens a page, a file in pages/ without its ending, on this dataset and as of this day.

    Every link is made through here. It is None, and no link is drawn, where the person's role cannot open that page.
    """
    if page in st.session_state.get(session.SHUT, ()):
        return None
    kept = {name: value for name in (address.DATASET, address.AS_OF) if (value := address.last(name))}
    return kept | choices


def page_link(page: str, label: str, icon: str = "arrow_forward", /, **choices: Choice) -> None:
    if (query := route(page, **choices)) is not None:
        st.page_link(_file(page), label=label, icon=f":material/{icon}:", query_params=query)


def hrefs(targets: Sequence[Target | None]) -> list[str | None]:
    """For links in a sentence or a table. `shell/clicks.js` follows them without loading the app again."""
    routes = {page: route(page) for page in {target[0] for target in targets if target}}
    starts = {page: f"{page}?{urlencode(query)}&" for page, query in routes.items() if query is not None}
    return [starts[it[0]] + urlencode(it[1]) if it and it[0] in starts else None for it in targets]


def link(question: Question, label: str = "Clips") -> None:
    page_link(_FINDER, label, "play_circle", q=question.to_json())


def enter(question: Question | None) -> None:
    if question:
        go_to(_FINDER, q=question.to_json())


def go_to(page: str, **choices: str) -> None:
    """For a callback. The page changes once the run begins."""
    if (query := route(page, **choices)) is not None:
        st.session_state[_ENTERED] = page, query


def follow() -> None:
    if entered := st.session_state.pop(_ENTERED, None):
        st.switch_page(_file(entered[0]), query_params=entered[1])


def _file(page: str) -> str:
    return f"pages/{page}.py"
