"""Report templates: saving one, and running it on the newest match from any page."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.match.views import match_reports
from fairshot.features.xg.analysis import xg
from fairshot.presentation.reports import report
from fairshot.roles import Right
from fairshot.ui import deleting, link, progress, session, text
from fairshot.workspace.records import links, saved
from fairshot.workspace.records.saved import Template

_ASKED, _MADE = "_template_asked", "_template_link"


def buttons(dataset: Dataset | None) -> None:
    for template in dataset.saved(Template) if dataset and session.may(Right.EDIT) else ():
        with st.container(border=True, gap="xsmall"):
            text.caption(template.name)
            st.button("Run on the newest match", f"run {template.name}", on_click=_ask, args=(dataset, template))


def outcome(dataset: Dataset | None) -> None:
    """The progress of the template that was asked for, and then its link, until the data changes."""
    if dataset is None:
        return
    if (asked := st.session_state.get(_ASKED)) and asked[0] == dataset.id:
        with progress.guarded(give_up=_close):
            try:
                st.session_state[_MADE] = _state_of(dataset, asked[1]), match_reports.share_newest(dataset, asked[1])
            except FairshotError:
                _close()
                raise
            st.session_state[_ASKED] = None
    if made := _last_link(dataset):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                text.paragraph(made.title, "title")
                st.button("Close", on_click=_close, type="tertiary")
            link.show_link(dataset.workspace, made, "template")
            link.reach_note(dataset.workspace)


def manage(dataset: Dataset, team_id: str, parts: Sequence[str]) -> None:
    """Saves the team and the sections on the page."""
    if not session.may(Right.EDIT):
        return
    with st.popover("Templates", icon=":material/bookmark:"), st.container(width=430):
        text.caption(
            "A template keeps this team and these sections. Its button, in the sidebar of every page, makes a link "
            "to their newest match."
        )
        key = f"template {dataset.id}"
        name = st.text_input("Name of the template", "Match report", saved.LONGEST_NAME, f"{key} name", **text.KEPT)
        note = st.text_area("Note on every report", "", 68, report.LONGEST_NOTE, f"{key} note", **text.KEPT)
        with st.container(horizontal=True):
            recipient = st.text_input("Who gets it", "", 80, f"{key} for", placeholder="For your own list", **text.KEPT)
            days = st.number_input(
                "Days each link lasts", 1, links.MOST_DAYS, links.USUAL_DAYS, key=f"{key} days", width=150, **text.KEPT
            )
        if st.button("Save the template", type="primary"):
            with progress.guarded():
                template = Template(name.strip(), team_id, tuple(parts), note, recipient, days)
                dataset.save(template, replace=False)
                st.rerun()
        for template in dataset.saved(Template):
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                text.paragraph(f"Saved: {template.name}")
                delete = partial(dataset.delete, template)
                deleting.button(template.name, f"{key} {template.name}", delete, "The links that it made stay open.")


def _ask(dataset: Dataset, template: Template) -> None:
    """While its link is on the screen, asking again makes no other."""
    if not _last_link(dataset, template):
        st.session_state.update({_ASKED: (dataset.id, template), _MADE: None})


def _last_link(dataset: Dataset, template: Template | None = None) -> links.Link | None:
    """Of this template, or of any, while it opens and the data is as it was."""
    state, made = st.session_state.get(_MADE) or (None, None)
    current = state and state == _state_of(dataset, template or state[-1])
    return made if made and current and links.open_link(dataset.workspace, made.token) else None


def _state_of(dataset: Dataset, template: Template) -> tuple[str, str, int, Template]:
    return dataset.id, dataset.version, xg.next_version(dataset), template


def _close() -> None:
    st.session_state.update({_ASKED: None, _MADE: None})
