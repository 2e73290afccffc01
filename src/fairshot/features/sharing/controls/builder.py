"""Putting a report together: its sections in order, and the analyst's words between them."""

from collections.abc import Callable
from datetime import datetime

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.presentation.audience import for_analyst
from fairshot.presentation.reports import report
from fairshot.presentation.reports.building import LONGEST_TEXT, Builder, Entry
from fairshot.presentation.reports.content import Section
from fairshot.presentation.wording import count
from fairshot.ui import progress, share, text

_PLACE = "report builder"


def show(dataset: Dataset) -> None:
    builder = Builder(dataset)
    outline, key = builder.outline(), f"builder {dataset.id}"
    entries = outline.entries
    text.paragraph(
        f"The report has {count(len(entries), 'section')}." if entries else "The report is empty.", "headline"
    )
    text.caption("On any page with a result, Share puts what you see here. It is kept until you remove it.")
    progress.refusal(_PLACE)
    if entries:
        field = f"{key} called {outline.title}"
        st.text_input(
            "Title of the report",
            outline.title,
            report.LONGEST_TITLE,
            field,
            on_change=lambda: builder.retitle(st.session_state[field]),
        )
    for at, entry in enumerate(entries):
        with st.container(border=True, key=f"entry {entry.id}", gap="xsmall"):
            (_view if entry.page else _words)(builder, entry)
            _buttons(builder, entry, at, len(entries))
    with st.container(horizontal=True):
        st.button("Write at the end", on_click=progress.careful(_PLACE, builder.add_text), icon=":material/edit:")
        if entries:
            with st.popover("Start again", key=f"{key} again"):
                text.paragraph("Remove every section, and what you wrote? Links that were made stay open.")
                st.button("Remove them all", on_click=builder.remove, args=[it.id for it in entries], type="primary")

    def sections() -> list[Section]:
        if not (frozen := builder.sections()):
            raise FairshotError("The report has nothing in it yet.")
        return frozen

    if entries:
        with share.of_sections(dataset, key, sections, builder.outline, outline.title):
            pass


def _view(builder: Builder, entry: Entry) -> None:
    text.caption(f"From {entry.page}, as it was on {datetime.fromtimestamp(entry.added_at):%d %b %Y at %H:%M}")
    text.paragraph(entry.headline, "finding")
    if entry.version != builder.dataset.version:
        text.note("It is of other data than today's. Share it from its page again for the latest numbers.", "warning")
    if entry.pieces:
        field = f"pieces {entry.id}"

        def keep() -> None:
            builder.edit(entry.id, left_out=tuple(it for it in entry.pieces if it not in st.session_state[field]))

        kept = [it for it in entry.pieces if it not in entry.left_out]
        st.multiselect(
            "With", entry.pieces, kept, for_analyst, field, on_change=keep, placeholder="Just the finding and its notes"
        )


def _words(builder: Builder, entry: Entry) -> None:
    def keep(name: str) -> None:
        builder.edit(entry.id, **{name: st.session_state[f"{name} {entry.id}"].strip()})

    most = report.LONGEST_TITLE
    st.text_input("Heading", entry.headline, most, f"headline {entry.id}", on_change=keep, args=("headline",))
    st.text_area("Your words", entry.text, 110, LONGEST_TEXT, f"text {entry.id}", on_change=keep, args=("text",))


def _buttons(builder: Builder, entry: Entry, at: int, entries: int) -> None:
    actions: dict[str, tuple[str, Callable[..., None], tuple[int, ...], bool]] = {
        "Up": ("arrow_upward", builder.move, (at - 1,), at == 0),
        "Down": ("arrow_downward", builder.move, (at + 1,), at == entries - 1),
        "Write above": ("edit", builder.add_text, (), False),
        "Remove": ("close", builder.remove, (), False),
    }
    with st.container(horizontal=True, gap="medium"):
        for label, (icon, action, more, disabled) in actions.items():
            st.button(
                label,
                f"{label} {entry.id}",
                on_click=progress.careful(_PLACE, action),
                args=(entry.id, *more),
                type="tertiary",
                icon=f":material/{icon}:",
                disabled=disabled,
            )
