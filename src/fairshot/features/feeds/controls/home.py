"""The reports that wait to be sent, and the feeds that have failed."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.features.feeds import records
from fairshot.features.feeds.analysis import following, routine
from fairshot.features.feeds.records import Feed, Run
from fairshot.presentation.reports import formats
from fairshot.presentation.reports.formats import Format
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import link, progress, session, text
from fairshot.workspace.disk import locks
from fairshot.workspace.records import links

_LOOK_EVERY_S, _MOST_PROBLEMS = 3, 5


def waiting(dataset: Dataset) -> bool:
    """Whether anything waits for someone who can act on it. The page is drawn again when more comes."""
    if not session.may(Right.EDIT):
        return False
    where, today = (dataset.workspace, dataset.id), dataset.reloaded()
    feeds, state = records.feeds(*where), records.routine(*where)
    with st.container():
        if feeds or state.known:
            watch(partial(_news, dataset))
        for feed in (it for it in feeds if it.problems):
            problems(feed)
        for failure in state.failures:
            text.note(f"A template could not be run. {failure}", "error")
        if any(feed.problems for feed in feeds):
            check_now(dataset, "Try the feeds again")
        progress.refusal("waiting")
        for run in state.runs:
            with st.container(border=True, key=f"waiting {run.id}", gap="xsmall"):
                (_sent if run.token else _ready)(today, run)
    return bool(state.runs or state.failures or any(feed.problems for feed in feeds))


def problems(feed: Feed) -> None:
    first, more = feed.problems[:_MOST_PROBLEMS], len(feed.problems) - _MOST_PROBLEMS
    what = "failed" if feed.failures else "has files that could not be read"
    lines = [f"{feed.title} {what}, on {datetime.fromtimestamp(feed.checked_at):%d %b at %H:%M}.", *first]
    text.note("\n".join([*lines, *[f"And {count(more, 'other')}."] * (more > 0)]), "error")


def is_checking(dataset: Dataset) -> bool:
    where = dataset.workspace, dataset.id
    return any(it.asked_at > it.checked_at for it in records.feeds(*where)) or locks.is_held(records.lock_file(*where))


def check_now(dataset: Dataset, label: str) -> None:
    busy = is_checking(dataset)
    how = {"on_click": following.ask, "args": (dataset,), "disabled": busy, "icon": ":material/sync:"}
    st.button("Checking" if busy else label, f"check {dataset.id}", **how)  # type: ignore[arg-type]


def watch(state: Callable[[], object]) -> None:
    """Draws the page again once the state is another."""
    shown = state()

    @st.fragment(run_every=_LOOK_EVERY_S)
    def look() -> None:
        if state() != shown:
            st.rerun()

    look()


def _news(dataset: Dataset) -> object:
    state, feeds = records.routine(dataset.workspace, dataset.id), records.feeds(dataset.workspace, dataset.id)
    return state.runs, state.failures, [(it.problems, is_checking(dataset)) for it in feeds if it.problems]


def _ready(dataset: Dataset, run: Run) -> None:
    current = routine.is_current(dataset, run)
    text.caption("The match was corrected after its report was sent" if run.corrected else "Waiting for you to send")
    text.paragraph(run.title, "finding")
    text.paragraph(run.headline if current else "The data or the template has changed, so it is being made again.")

    def written(kind: Format) -> bytes:
        return kind.of(routine.draft(dataset, run).document())

    with st.container(horizontal=True, vertical_alignment="center"):
        send, said = progress.careful("waiting", routine.send), "Makes its link, for you to pass on."
        st.button("Send", f"send {run.id}", said, send, (dataset, run.id), type="primary", disabled=not current)
        for kind in formats.ALL if current else ():
            link.download(kind.name, kind, run.title, partial(written, kind), run.id)
        st.button("Dismiss", f"dismiss {run.id}", None, routine.dismiss, (dataset, run.id), type="tertiary")


def _sent(dataset: Dataset, run: Run) -> None:
    made = next((it for it in links.listed(dataset.workspace) if it.token == run.token and it.live), None)
    if made:
        text.caption("Its link is ready" + f" for {made.recipient}" * bool(made.recipient))
    else:
        text.caption("Sent by a colleague" if links.open_link(dataset.workspace, run.token) else "Its link has ended")
    text.paragraph(run.title, "finding")
    if made:
        link.show_link(dataset.workspace, made, "waiting")
        link.reach_note(dataset.workspace)
    st.button("Done", f"done {run.id}", None, routine.dismiss, (dataset, run.id), type="tertiary")
