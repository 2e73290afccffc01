"""From a number on any page to the actions that it counts."""

import streamlit as st

from fairshot.questions import Question
from fairshot.ui import address

QUESTION = "q"
_FINDER, _ENTERED = "pages/finder.py", "_door"


def link(question: Question, label: str = "Clips") -> None:
    st.page_link(_FINDER, label=label, icon=":material/play_circle:", query_params=_address(question))


def enter(question: Question | None) -> None:
    """For a callback. The page changes once the run begins."""
    st.session_state[_ENTERED] = question


def follow() -> None:
    if question := st.session_state.get(_ENTERED):
        enter(None)
        st.switch_page(_FINDER, query_params=_address(question))


def _address(question: Question) -> dict[str, str]:
    return {address.DATASET: address.last(address.DATASET) or "", QUESTION: question.to_json()}
