"""What the analyst sees in place of a result that is not there: its progress, or why it stopped."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from fairshot.errors import FairshotError, NeedsData, is_foreseen, plain_words
from fairshot.ui import doors, session, text
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Unfinished, board
from fairshot.workspace.jobs.runner import has_room

_POLL_S = 0.4
_ASKS_FOR_FILES = re.compile(r"\b(Add|or add|Upload) ")
_REMEDY = re.compile(r"(?<=\w\w\.) (?=[A-Z])")  # not after an initial


@contextmanager
def guarded(give_up: Callable[[], None] | None = None) -> Iterator[None]:
    """Ends the block early on unfinished work or an error, and says so there. The rest of the page goes on.

    `give_up` is offered beside "Try again", for work that the analyst asked for and can do without.
    """
    try:
        yield
    except Unfinished as unfinished:
        _wait_in_line(unfinished.job_key) if unfinished.queued else _show_job(unfinished.job_key, give_up)
    except NeedsData as error:
        empty_state(str(error), *(("data", "Add files") if _ASKS_FOR_FILES.search(str(error)) else ()))
    except Exception as error:
        if not is_foreseen(error):
            logging.getLogger("fairshot").exception("A page failed")
        text.note(plain_words(error), "error")


def empty_state(said: str, page: str = "", label: str = "", **choices: str) -> None:
    """The first sentence says what is missing, and the rest what would supply it. A button leads to that page."""
    what, *remedy = _REMEDY.split(said, maxsplit=1)
    with st.container(border=True, horizontal_alignment="center", key=_once("empty-state")):
        text.missing(what, "".join(remedy))
        if page:
            doors.page_link(page, label, **choices)


def explain(error: Exception) -> bool:
    """For an error in a button's callback or a dialog, which no `guarded` block surrounds."""
    text.note(plain_words(error), "error")
    return True


def careful(place: str, callback: Callable[..., object]) -> Callable[..., None]:
    """A callback whose refusal waits for `refusal`, beside its control. Otherwise it would take the whole page away."""

    def tried(*arguments: object) -> None:
        try:
            callback(*arguments)
        except FairshotError as error:
            st.session_state[f"_refused {place}"] = str(error)

    return tried


def refusal(place: str) -> None:
    with st.container():
        if said := st.session_state.pop(f"_refused {place}", None):
            text.note(said, "error")


def _show_job(key: str, give_up: Callable[[], None] | None) -> None:
    workspace = session.workspace()
    job = board.find(workspace, key)
    if job is None or job.state == board.RUNNING:
        _watch(workspace, key)
        return
    text.note(f"{job.title}: {job.error or 'cancelled.'}", "error" if job.error else "warning")

    def dismiss() -> None:
        board.forget(workspace, key)
        if give_up:
            give_up()

    with st.container(horizontal=True):
        st.button("Try again", key=_once(f"retry {key}"), on_click=board.forget, args=(workspace, key))
        if give_up:
            st.button("Dismiss", key=_once(f"dismiss {key}"), on_click=dismiss)


def _wait_in_line(key: str) -> None:
    workspace = session.workspace()

    @st.fragment(run_every=_POLL_S)
    def bar() -> None:
        if has_room(workspace) or board.find(workspace, key):
            st.rerun()
        st.progress(0, "Waiting for other work to finish. This starts by itself.")

    bar()


def _watch(workspace: Workspace, key: str) -> None:
    button = _once(f"cancel {key}")

    @st.fragment(run_every=_POLL_S)
    def bar() -> None:
        job = board.find(workspace, key)
        if job is None or not job.alive:
            st.rerun()
        st.progress(job.progress, f"{job.title}. You can change page while this runs.")
        st.button("Cancel", key=button, on_click=board.cancel, args=(workspace, key))

    bar()


def start_of_run() -> None:
    st.session_state["_job_buttons"] = 0


def _once(name: str) -> str:
    """Two parts of a page can lack the same thing, and need different keys."""
    st.session_state["_job_buttons"] += 1
    return f"{name} {st.session_state['_job_buttons']}"
