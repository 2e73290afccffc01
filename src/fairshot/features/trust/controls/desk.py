"""What the review screens share: who is reviewing, and saving an answer."""

from collections.abc import Callable, Iterable

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.ui import session, text
from fairshot.workspace.people import access
from fairshot.workspace.records.reviews import LONGEST_COMMENT, LONGEST_NAME

_REVIEWER, _LAST_REVIEWER, _MESSAGE = "_reviewer", "_last_reviewer", "_review_message"


def reviewer_box() -> None:
    """A box that was off the screen while a job ran can come back empty, so the last name is kept beside it."""
    st.session_state[_LAST_REVIEWER] = reviewer()
    if reviewer() and not st.session_state.get(_REVIEWER):
        st.session_state[_REVIEWER] = reviewer()
    st.text_input(
        "Reviewer's name", max_chars=LONGEST_NAME, key=_REVIEWER, placeholder="Needed to save", persist_state="session"
    )


def reviewer() -> str:
    """In a club it starts as whoever is signed in, who may be typing for a coach."""
    own = session.person().name if access.is_club(session.workspace()) else ""
    return str(st.session_state.get(_REVIEWER) or st.session_state.get(_LAST_REVIEWER, own))


def shown(dataset: Dataset, players: Iterable[str] = ()) -> set[str]:
    """Whose numbers or places this page has shown in this browser, who can no longer be judged blind there."""
    so_far: set[str] = st.session_state.setdefault(f"_shown {dataset.id}", set())
    so_far.update(players)
    return so_far


def comment_box(key: str, value: str = "") -> None:
    st.text_area("Comment", value, height=68, max_chars=LONGEST_COMMENT, key=key, **text.KEPT)


def saving(store: Callable[[], None], done: str = "Saved.") -> Callable[[], None]:
    """A button's callback. `store` was made when the screen was drawn, so it holds the numbers that were on it."""

    def callback() -> None:
        try:
            store()
            st.session_state[_MESSAGE] = (done, "success")
        except FairshotError as error:
            st.session_state[_MESSAGE] = (str(error), "error")

    return callback


def last_message() -> None:
    # Always one element, or whatever follows would be drawn afresh and lose what was typed into it.
    with st.container():
        if (message := st.session_state.pop(_MESSAGE, None)) and message[0]:
            text.note(*message)
