"""The Share button, and a link once it is made."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.presentation.reports import briefing, formats, logos, report, sharing
from fairshot.presentation.reports.building import Builder
from fairshot.presentation.reports.formats import Format
from fairshot.presentation.view import Briefing, Figures, Table, View
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import address, doors, progress, session, table, text
from fairshot.ui.link import download, reach_note, show_link
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Unfinished
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link

Make = Callable[[str, str, str, int], Link]  # from a title, a note, a recipient and a number of days
Compose = Callable[[str, str, str, int], sharing.Draft]  # likewise
OnScreen = Callable[[], object]  # equal for as long as a link would hold the same


@dataclass(frozen=True)
class _File:
    title: str
    kind: Format
    content: bytes


@dataclass(frozen=True)
class _Made:
    thing: Link | _File
    typed: list[Any]
    on_screen: object


def share(*views: View) -> None:
    """Beside the page's title. The buttons' callbacks hold these very views, so what is frozen is what was seen."""
    dataset, page = views[0].dataset, session.page_title()
    key, title = f"share {page} {dataset.id}", views[0].title if isinstance(views[0], Briefing) else page
    views = tuple(map(table.all_arranged, views))

    def ticks() -> list[bool]:
        return [st.session_state.get(f"{key} {at}", at == 0) for at in range(len(views))]

    def sections() -> list[report.Section]:
        if not any(ticks()):
            raise FairshotError("Tick something to share.")
        return list(map(_frozen, itertools.compress(views, ticks())))

    def add() -> None:
        for section in sections():
            Builder(dataset).add_view(section, page)

    def on_screen() -> object:
        return dataset.version, address.choices(), ticks(), list(map(_said, views))

    with of_sections(dataset, key, sections, on_screen, title) as above:
        with above:
            for at, view in enumerate(views if len(views) > 1 else ()):
                with st.container(horizontal=True, wrap=False):
                    st.checkbox(f"Include view {at + 1}", at == 0, f"{key} {at}", label_visibility="collapsed")
                    text.paragraph(view.headline)
            if any(isinstance(view, Briefing) and view.whole for view in views):
                text.caption("The report has every part, not just the one on the screen.")
        if not session.may(Right.SHARE):
            return
        st.button("Add to the report builder", on_click=_start, args=(key, add), icon=":material/add:", type="tertiary")
        if entries := Builder(dataset).outline().entries:
            label = f"Open the report builder: {count(len(entries), 'section')} so far"
            doors.page_link("report_builder", label)


@contextmanager
def of_sections(
    dataset: Dataset, key: str, sections: Callable[[], list[report.Section]], on_screen: OnScreen, title: str
) -> Iterator[DeltaGenerator]:
    """The Share button of any report. The block draws below its fields, and is given the place above them."""
    playlists = session.playlists(dataset)

    def carried() -> str:
        return st.session_state.get(f"{key} playlist") or ""

    def compose(title: str, note: str, recipient: str, days: int) -> sharing.Draft:
        return sharing.Draft(dataset, sections(), title, note, recipient, days, playlists.get(carried()))

    def with_playlist() -> object:
        return on_screen(), carried()

    with _popover(dataset.workspace, key, with_playlist):
        above = st.container()
        with st.container():
            if playlists:
                st.selectbox("Playlist to go with it", playlists, None, key=f"{key} playlist", placeholder="None")
            _report_fields(dataset.workspace, key, compose, with_playlist, title)
        yield above
        if "statsbomb" in dataset.providers and not logos.stored(dataset.workspace, "StatsBomb"):
            text.caption("StatsBomb's terms ask for their logo. Add it, and your club's, on the Shared links page.")


def playlist(dataset: Dataset, name: str, on_screen: OnScreen) -> None:
    """The Share button of a playlist on its own."""
    key, attachment = f"share playlist {name} {dataset.id}", session.playlists(dataset)[name]

    def compose(title: str, note: str, recipient: str, days: int) -> sharing.Draft:
        return sharing.Draft(dataset, [], title, note, recipient, days, attachment)

    with _popover(dataset.workspace, key, on_screen):
        text.caption("The link gets its own copy of each clip, and no other part of the video.")
        _report_fields(dataset.workspace, key, compose, on_screen, name)


def link_fields(workspace: Workspace, key: str, make: Make, on_screen: OnScreen, title: str) -> DeltaGenerator:
    """What every link needs, and a row with the button that makes it. Asked for the very same, it makes no second."""

    def made() -> None:
        typed, last = _typed(key, title), _last(workspace, key, on_screen)
        if not (last and last.typed == typed):
            _start(key, lambda: _Made(make(*typed), typed, on_screen()))

    fields = _keys(key, title)
    st.text_input("Title", title[: report.LONGEST_TITLE], report.LONGEST_TITLE, fields[0], **text.KEPT)
    st.text_area("Note for the reader", "", 68, report.LONGEST_NOTE, fields[1], **text.KEPT)
    if not session.may(Right.SHARE):  # they can still have a file
        return st.container(horizontal=True)
    with st.container(horizontal=True):
        st.text_input("Who it is for", max_chars=80, key=fields[2], placeholder="For your own list", **text.KEPT)
        st.number_input("Days it lasts", 1, links.MOST_DAYS, links.USUAL_DAYS, key=fields[3], width=130, **text.KEPT)
    row = st.container(horizontal=True)
    row.button("Create the link", f"create {key}", on_click=made, type="primary")
    return row


def last_link(workspace: Workspace, key: str, on_screen: OnScreen) -> None:
    with progress.guarded(give_up=lambda: st.session_state.update({f"_making {key}": None})):
        _go_on_making(key)
    progress.refusal(key)
    written = st.session_state.get(f"_written {key}")
    if written and written.on_screen == on_screen():
        file = written.thing
        download(
            f"Download the {file.kind.name} file", file.kind, file.title, file.content, f"written {key}", "primary"
        )
    if (made := _last(workspace, key, on_screen)) and isinstance(link := made.thing, Link):
        text.paragraph(f"Made at {datetime.fromtimestamp(link.made_at):%H:%M}: {link.title}", "title")
        show_link(workspace, link)
        reach_note(workspace)


def _report_fields(workspace: Workspace, key: str, compose: Compose, on_screen: OnScreen, title: str) -> None:
    """A file is made by one click and fetched by the next: only a click brings what has been typed to the server."""

    def write(kind: Format) -> None:
        typed = _typed(key, title)
        _start(key, lambda: _Made(_File(typed[0], kind, kind.of(compose(*typed).document())), typed, on_screen()))

    with link_fields(workspace, key, lambda *typed: compose(*typed).share(), on_screen, title):
        for kind in (formats.PDF, formats.SLIDES):
            st.button(f"Make {kind.name}", f"write {kind.ending} {key}", on_click=write, args=(kind,))


@contextmanager
def _popover(workspace: Workspace, key: str, on_screen: OnScreen) -> Iterator[None]:
    with session.beside_title(), st.popover("Share", icon=":material/share:"), st.container(width=430):
        with st.container():
            last_link(workspace, key, on_screen)
        yield


def _frozen(view: View) -> report.Section:
    return briefing.freeze(table.all_arranged(view.whole()) if isinstance(view, Briefing) and view.whole else view)


def _start(key: str, work: Callable[[], _Made | None]) -> None:
    st.session_state[f"_making {key}"] = work
    with suppress(Unfinished):
        _go_on_making(key)


def _go_on_making(key: str) -> None:
    """What waits for a job, such as the cutting of its clips, is tried again on each run."""

    def make(work: Callable[[], _Made | None]) -> None:
        if made := work():
            st.session_state[f"_made {key}" if isinstance(made.thing, Link) else f"_written {key}"] = made

    if making := st.session_state.get(f"_making {key}"):
        progress.careful(key, make)(making)
        st.session_state[f"_making {key}"] = None


def _last(workspace: Workspace, key: str, on_screen: OnScreen) -> _Made | None:
    """The link that was made last, while it opens and the page still shows what it holds."""
    made = st.session_state.get(f"_made {key}")
    return made if made and made.on_screen == on_screen() and links.open_link(workspace, made.thing.token) else None


def _keys(key: str, title: str) -> list[str]:
    return [f"{key} {name}" for name in (f"title {title}", "note", "for", "days")]


def _typed(key: str, title: str) -> list[Any]:
    return [st.session_state.get(field) for field in _keys(key, title)]


def _said(view: View) -> object:
    tables = [block.labelled(False).to_csv() for block in view.every_block if isinstance(block, Table)]
    figures = [block for block in view.every_block if isinstance(block, Figures)]
    return view.headline, view.detail, list(view.notes), list(view.scope), figures, hash(tuple(tables))
