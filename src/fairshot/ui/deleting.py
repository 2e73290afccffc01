"""Deleting anything: it says what goes with it, and can be undone."""

from collections.abc import Callable
from datetime import datetime

import streamlit as st

from fairshot.datasets import belongings
from fairshot.presentation.wording import count, listed, upper
from fairshot.roles import Right
from fairshot.ui import address, session, text
from fairshot.workspace import Workspace
from fairshot.workspace.records import deleted
from fairshot.workspace.records.deleted import KEPT_DAYS, Deleted

_JUST_DELETED = "_just_deleted"


def button(
    what: str,
    its_id: str,
    delete: Callable[[], None],
    goes_with_it: str = "",
    label: str = "Delete",
    right: Right = Right.EDIT,
) -> None:
    """The question belongs to `its_id`, so it closes when that is gone and can never be answered for another."""
    if not session.may(right):
        return

    def confirmed() -> None:
        workspace = session.workspace()
        before = {thing.id for thing in deleted.listed(workspace)}
        delete()
        if now := [thing for thing in deleted.listed(workspace) if thing.id not in before]:
            st.session_state[_JUST_DELETED] = now[0], None

    with st.popover(label, icon=":material/delete:", key=f"delete {its_id}"), st.container(width=380):
        text.paragraph(f"Delete {what}? {goes_with_it} You can undo this for {KEPT_DAYS} days, on the Data page.")
        st.button("Delete it", f"really delete {its_id}", on_click=confirmed, type="primary")


def with_a_dataset(workspace: Workspace, dataset_id: str) -> str:
    """All that goes with a dataset, or with an Any-sport table."""
    held = belongings.of(workspace, dataset_id)
    links = held.pop("open link")
    things = listed([count(number, thing) for thing, number in held.items() if number], most=len(held))
    closing = f" {count(links, 'shared link')} will stop opening." * bool(links)
    return f"Its {things or 'results'} go with it.{closing}"


def offer_undo(page: str) -> None:
    """On the page where it was deleted."""
    thing, on_page = st.session_state.get(_JUST_DELETED) or (None, None)
    if thing and on_page in (None, page) and thing in deleted.listed(session.workspace()):
        st.session_state[_JUST_DELETED] = thing, page
        with st.container(horizontal=True, vertical_alignment="center"):
            text.note(f"Deleted {thing.title}.")
            st.button("Undo", f"undo deleting {thing.id}", on_click=_bring_back, args=(thing,))
    else:
        st.session_state[_JUST_DELETED] = None


def recently_deleted() -> None:
    workspace = session.workspace()
    if not (things := deleted.listed(workspace)):
        return
    homes = session.dataset_names()
    with st.expander("Recently deleted", key="recently deleted"):
        for thing in things:
            home = f", of {homes[thing.dataset_id]}" if thing.dataset_id in homes else ""
            until = f"{datetime.fromtimestamp(thing.gone_at):%d %b %Y}"
            with st.container(horizontal=True, vertical_alignment="center"):
                text.paragraph(f"{upper(thing.title)}{home}. Kept until {until}.")
                st.button("Bring it back", f"bring back {thing.id}", on_click=_bring_back, args=(thing,))
                if not session.may(Right.ADMIN):
                    continue
                with st.popover("Delete for good", key=f"for good {thing.id}"):
                    text.paragraph(f"Delete {thing.title} for good? This cannot be undone.")
                    erase = workspace, thing
                    st.button(
                        "Yes, for good", f"erase {thing.id}", None, deleted.delete_for_good, erase, type="primary"
                    )


def _bring_back(thing: Deleted) -> None:
    workspace = session.workspace()
    deleted.bring_back(workspace, thing)
    if thing.kind == deleted.DATASET and thing.dataset_id in session.dataset_names():
        address.put(address.DATASET, str(thing.dataset_id), resets=address.EVERYTHING)
