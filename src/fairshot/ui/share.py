"""The Share button, and a link once it is made."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.presentation.reports import briefing, logos, report, sharing
from fairshot.presentation.view import Briefing, Figures, Table, View
from fairshot.presentation.wording import count
from fairshot.ui import address, progress, session, table, text
from fairshot.ui.link import reach_note, show_link
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Unfinished
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link

Make = Callable[[str, str, str, int], Link]
OnScreen = Callable[[], object]  # equal for as long as a link would hold the same


@dataclass(frozen=True)
class _Made:
    link: Link
    typed: list[Any]
    on_screen: object


def share(*views: View) -> None:
    """Beside the page's title. The buttons' callbacks hold these very views, so what is frozen is what was seen."""
    dataset, page = views[0].dataset, session.page_title()
    basket = st.session_state.setdefault(f"_basket {dataset.id}", [])
    key, draft = f"share {page} {dataset.id}", f"_draft {dataset.id}"
    title, note = (
        st.session_state[draft] if basket else (views[0].title if isinstance(views[0], Briefing) else page, "")
    )
    views = tuple(map(table.all_arranged, views))

    playlists = session.playlists(dataset)

    def carried() -> str:
        return st.session_state.get(f"{key} playlist") or ""

    def sections() -> list[report.Section]:
        ticked = [view for at, view in enumerate(views) if st.session_state.get(f"{key} {at}", at == 0)]
        return [*basket, *(section for section in map(_frozen, ticked) if section not in basket)]

    def make(title: str, note: str, recipient: str, days: int) -> Link:
        if not (chosen := sections()):
            raise FairshotError("Tick something to share.")
        link = sharing.Draft(dataset, chosen, title, note, recipient, days, playlists.get(carried())).share()
        basket.clear()
        return link

    def keep() -> None:
        def kept() -> None:
            basket[:] = sections()

        st.session_state.update({draft: _typed(key, title)[:2], f"_making {key}": kept})
        with suppress(Unfinished):
            _go_on_making(key)

    def on_screen() -> object:
        ticks = [st.session_state.get(f"{key} {at}", at == 0) for at in range(len(views))]
        return (
            dataset.version,
            address.choices(),
            ticks,
            carried(),
            [section.headline for section in basket],
            list(map(_said, views)),
        )

    with _popover(dataset.workspace, key, on_screen):
        if basket:
            text.note(
                "\n".join(
                    [f"The report has {count(len(basket), 'view')} so far:", *(section.headline for section in basket)]
                )
            )
            st.button("Empty it", on_click=basket.clear)
        with st.container():
            for at, view in enumerate(views if len(views) > 1 or basket else ()):
                with st.container(horizontal=True, wrap=False):
                    st.checkbox(f"Include view {at + 1}", at == 0, f"{key} {at}", label_visibility="collapsed")
                    text.paragraph(view.headline)
            if any(isinstance(view, Briefing) and view.whole for view in views):
                text.caption("The report has every part, not just the one on the screen.")
            if playlists:
                st.selectbox("Playlist to go with it", playlists, None, key=f"{key} playlist", placeholder="None")
            link_fields(dataset.workspace, key, make, on_screen, title, note)
            st.button("Keep for a report of several views", type="tertiary", on_click=keep, icon=":material/add:")
        if "statsbomb" in dataset.providers and not logos.stored(dataset.workspace, "StatsBomb"):
            text.caption("StatsBomb's terms ask for their logo. Add it, and your club's, on the Shared links page.")


def playlist(dataset: Dataset, name: str, on_screen: OnScreen) -> None:
    """The Share button of a playlist on its own."""
    key, attachment = f"share playlist {name} {dataset.id}", session.playlists(dataset)[name]

    def make(title: str, note: str, recipient: str, days: int) -> Link:
        return sharing.Draft(dataset, [], title, note, recipient, days, attachment).share()

    with _popover(dataset.workspace, key, on_screen):
        text.caption("The link gets its own copy of each clip, and no other part of the video.")
        link_fields(dataset.workspace, key, make, on_screen, name)


def link_fields(workspace: Workspace, key: str, make: Make, on_screen: OnScreen, title: str, note: str = "") -> None:
    """What every link needs, and the button that makes it. Asked for the very same again, it makes no second link."""

    def made() -> None:
        typed = _typed(key, title)
        if (last := _last(workspace, key, on_screen)) and last.typed == typed:
            return
        st.session_state[f"_making {key}"] = functools.partial(_make, make, typed, on_screen)
        with suppress(Unfinished):
            _go_on_making(key)

    fields = _keys(key, title)
    st.text_input("Title", title[: report.LONGEST_TITLE], report.LONGEST_TITLE, fields[0], **text.KEPT)
    st.text_area("Note for the reader", note, 68, report.LONGEST_NOTE, fields[1], **text.KEPT)
    with st.container(horizontal=True):
        st.text_input("Who it is for", max_chars=80, key=fields[2], placeholder="For your own list", **text.KEPT)
        st.number_input("Days it lasts", 1, links.MOST_DAYS, links.USUAL_DAYS, key=fields[3], width=130, **text.KEPT)
    st.button("Create the link", f"create {key}", on_click=made, type="primary")


def last_link(workspace: Workspace, key: str, on_screen: OnScreen) -> None:
    with progress.guarded(give_up=lambda: st.session_state.update({f"_making {key}": None})):
        _go_on_making(key)
    if isinstance(problem := st.session_state.get(f"_made {key}"), str):
        text.note(problem, "error")
        del st.session_state[f"_made {key}"]
    elif made := _last(workspace, key, on_screen):
        text.paragraph(f"Made at {datetime.fromtimestamp(made.link.made_at):%H:%M}: {made.link.title}", "title")
        show_link(workspace, made.link)
        reach_note(workspace)


@contextmanager
def _popover(workspace: Workspace, key: str, on_screen: OnScreen) -> Iterator[None]:
    with session.beside_title(), st.popover("Share", icon=":material/share:"), st.container(width=430):
        with st.container():
            last_link(workspace, key, on_screen)
        yield


def _frozen(view: View) -> report.Section:
    return briefing.freeze(table.all_arranged(view.whole()) if isinstance(view, Briefing) and view.whole else view)


def _make(make: Make, typed: list[Any], on_screen: OnScreen) -> _Made | str:
    try:
        return _Made(make(*typed), typed, on_screen())
    except FairshotError as error:
        return str(error)


def _go_on_making(key: str) -> None:
    """What waits for a job, such as the cutting of its clips, is tried again on each run."""
    if making := st.session_state.get(f"_making {key}"):
        st.session_state.update({f"_made {key}": making(), f"_making {key}": None})


def _last(workspace: Workspace, key: str, on_screen: OnScreen) -> _Made | None:
    """The link that was made last, while it opens and the page still shows what it holds."""
    made = st.session_state.get(f"_made {key}")
    stands = isinstance(made, _Made) and made.on_screen == on_screen() and links.open_link(workspace, made.link.token)
    return made if stands else None


def _keys(key: str, title: str) -> list[str]:
    return [f"{key} {name}" for name in (f"title {title}", "note", "for", "days")]


def _typed(key: str, title: str) -> list[Any]:
    return [st.session_state[field] for field in _keys(key, title)]


def _said(view: View) -> object:
    tables = [block.labelled(False).to_csv() for block in view.every_block if isinstance(block, Table)]
    figures = [block for block in view.every_block if isinstance(block, Figures)]
    return view.headline, view.detail, list(view.notes), list(view.scope), figures, hash(tuple(tables))
