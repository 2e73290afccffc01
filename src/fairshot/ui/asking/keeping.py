"""Keeping a dataset or a list to named people."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairshot.roles import Right
from fairshot.ui import progress, session, text
from fairshot.workspace.people import members


def who_sees(its_id: str, kept_to: Sequence[str], keep: Callable[[list[str]], None], right: Right) -> None:
    """A lone analyst is not asked."""
    if len(people := colleagues()) < 2 or not session.may(right):
        return
    key, chosen = f"kept to {its_id} {kept_to}", [it for it in people if it in kept_to]
    label, icon = ("Kept to named people", "lock") if kept_to else ("Who sees it", "lock_open")
    with st.popover(label, icon=f":material/{icon}:", key=f"who sees {its_id}"), st.container(width=380):
        text.caption("Others will not know that it exists. You and the admins always see it; links stay open.")
        st.multiselect(
            "Only these people", people, chosen, people.__getitem__, key, placeholder="Everyone", **text.KEPT
        )
        save = progress.careful(key, lambda: keep(st.session_state[key]))
        st.button("Save who sees it", f"keep {its_id}", on_click=save, type="primary")
        progress.refusal(key)


def colleagues() -> dict[str, str]:
    """By id."""
    return {it.id: f"{it.name} ({it.role})" for it in members.listed(session.workspace())}
