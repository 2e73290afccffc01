"""What surrounds every page: its address, the choice of dataset, and the guard against tracebacks."""

import html
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from fairshot import tables
from fairshot.datasets import first_start, names
from fairshot.features import declaration
from fairshot.features.declaration import Feature
from fairshot.presentation.reports import logos
from fairshot.roles import Person
from fairshot.shell import preloading
from fairshot.ui import address, choices, deleting, doors, progress, session, text
from fairshot.ui.session import chosen_dataset
from fairshot.workspace.jobs import board
from fairshot.workspace.people import access

_ICON = Path(__file__).parent / "icon.svg"  # Streamlit would fetch an emoji or a Material icon from outside
_AS_OF = "Every page as it would have been at the end of that day. Empty is today."
_MENU_STYLE = f"<style>{Path(__file__).with_name('menu.css').read_text('utf-8')}</style>"
_SCRIPT = f"<script>{Path(__file__).with_name('clicks.js').read_text('utf-8')}</script>"


def show(folder: Path, features: Sequence[Feature]) -> None:
    """The menu of these features' pages, whose files are in `folder`, and the page that is chosen."""
    menu: dict[str, list[st.Page]] = {}
    person = session.signed_in()
    for declared in sorted((page for feature in features for page in feature.pages), key=lambda page: page.place):
        # No icons: the browser would fetch the current page's from an outside server.
        shown: Any = "visible" if person.may(declared.right) else "hidden"
        menu.setdefault(declared.group, []).append(
            st.Page(folder / f"{declared.file}.py", title=declared.title, visibility=shown)
        )
    page = st.navigation(menu, expanded=True)
    needs, declared = next((it.needs, own) for it in features for own in it.pages if own.title == page.title)
    st.session_state[session.SHUT] = {it.file for own in features for it in own.pages if not person.may(it.right)}
    doors.follow()
    st.set_page_config(f"{page.title} · Fairshot", page_icon=str(_ICON), layout="wide")
    badge = logos.stored(session.workspace(), logos.CLUB)
    st.logo(badge or str(_ICON.with_name("logo.svg")), size="large", icon_image=badge or str(_ICON))
    st.html(text.STYLE + _MENU_STYLE)
    st.container(key="script").html(_SCRIPT, unsafe_allow_javascript=True)
    progress.start_of_run()
    st.session_state.update({choices.NAME_OF: _name_of, session.PLAYLISTS: declaration.playlists})
    with address.around(page.title), preloading.around_a_page(), progress.guarded():
        with st.sidebar:
            _choose_dataset(declared.dated)
            _draw_features("sidebar")
            _who(person)
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.title(page.title, anchor=False)
        session.open_page(page.title, heading, needs)
        person.require(declared.right)
        with st.container():
            deleting.offer_undo(page.title)
            _draw_features("banner")
        page.run()


def _choose_dataset(dated: bool) -> None:
    st.session_state[session.DAY] = None
    first_start.welcome(session.runner())
    if labels := session.dataset_names():
        with suppress(choices.NotOnOffer):  # the page says so, where it needs one
            choices.one_of("Dataset", labels, pin=True, resets=address.EVERYTHING)
        if dated:
            st.session_state[session.DAY] = choices.day("As of", _AS_OF, True)
    if board.alive(session.workspace()):
        _background_work()


def _who(person: Person) -> None:
    name = f"{person.name} ({person.role})" if access.is_club(session.workspace()) else "Your key"
    st.container(key="who").html(f'<a class="fairshot caption" href="key" target="_self">{html.escape(name)}</a>')


def _draw_features(place: str) -> None:
    for draw in declaration.of_all(place):
        draw(chosen_dataset())


def _name_of(value: str) -> str:
    """What to call an id of the address that a control does not offer."""
    provider, _, own_id = value.partition(":")
    if provider not in tables.PROVIDERS or not (dataset := chosen_dataset()):
        return value
    known = names.teams(dataset).to_dict() | dataset.table("players").set_index("player_id")["name"].to_dict()
    return str(known.get(value.partition("|")[0], own_id))


@st.fragment(run_every=2)
def _background_work() -> None:
    titles = dict.fromkeys(job.title for job in board.alive(session.workspace()))
    if not titles:
        st.rerun()
    for title in titles:
        text.caption(f"In the background: {title[0].lower()}{title[1:]}")
