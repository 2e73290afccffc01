"""From a number on any page to the actions that it counts."""

import streamlit as st

from fairshot.questions import Question
from fairshot.ui import address

QUESTION = "q"
_FINDER, _ENTERED = "pages/finder.py", "_door"


def link(question: Question, label: str = "Clips") -> None:
    st.page_link(_FINDER, label=label, icon=":material/play_circle:", query_params=_address(q=question.to_json()))


def enter(question: Question | None) -> None:
    if question:
        go_to(_FINDER, q=question.to_json())


def go_to(page: str, **choices: str) -> None:
    """For a callback. The page changes once the run begins."""
    st.session_state[_ENTERED] = page, choices


def follow() -> None:
    if entered := st.session_state.pop(_ENTERED, None):
        st.switch_page(entered[0], query_params=_address(**entered[1]))


def _address(**choices: str) -> dict[str, str]:
    return {address.DATASET: address.last(address.DATASET) or "", **choices}
