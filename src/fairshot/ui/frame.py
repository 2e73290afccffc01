"""What surrounds every page: its address, the choice of dataset, and the guard against tracebacks."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot import tables
from fairshot.analysis import first_start, names
from fairshot.analysis.dataset import Dataset, as_it_stands
from fairshot.errors import NeedsData
from fairshot.jobs import board
from fairshot.tables import Has
from fairshot.ui import address, choices, deleting, preloading, progress, templates, text
from fairshot.views import caveats
from fairshot.workspace import datasets

_ICON = Path(__file__).parent / "icon.svg"  # Streamlit would fetch an emoji or a Material icon from outside
_SCRIPT = f"<script>{Path(__file__).with_name('clicks.js').read_text('utf-8')}</script>"
_HEADING = "_heading"


def run(page: st.Page) -> None:
    st.set_page_config(f"{page.title} · Fairshot", page_icon=str(_ICON), layout="wide")
    st.logo(str(_ICON.with_name("logo.svg")), size="large", icon_image=str(_ICON))
    st.html(text.STYLE)
    st.container(key="script").html(_SCRIPT, unsafe_allow_javascript=True)
    progress.start_of_run()
    st.session_state[choices.NAME_OF] = _name_of
    with address.around(page.title), preloading.around_a_page(), progress.guarded():
        with st.sidebar:
            _choose_dataset()
            templates.buttons(chosen_dataset())
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.title(page.title, anchor=False)
        st.session_state[_HEADING] = page.title, heading
        with st.container():
            deleting.offer_undo(page.title)
            templates.outcome(chosen_dataset())
        page.run()


def page_title() -> str:
    return str(st.session_state[_HEADING][0])


def beside_title() -> DeltaGenerator:
    heading: DeltaGenerator = st.session_state[_HEADING][1]
    return heading


def chosen_dataset() -> Dataset | None:
    runner, wanted = progress.runner(), address.last(address.DATASET)
    held = (it for it in datasets.listed(runner.workspace).items() if it[1] == wanted)
    return next((as_it_stands(runner, *it) for it in held), None)


def current_dataset(needs: Sequence[Has] = ()) -> Dataset:
    """The chosen dataset, once its tables are there and hold what the page needs."""
    dataset = chosen_dataset()
    if dataset is None:
        if asked := address.last(address.DATASET):
            raise NeedsData(
                f"There is no dataset called {asked}. Choose one in the sidebar; a deleted one is on the Data page."
            )
        raise NeedsData("There is no dataset yet. Upload files on the Data page.")
    with st.container():  # always one element, so that a note that comes or goes does not redraw the page below
        for caveat in caveats.of_dataset(dataset):
            text.note(caveat, "warning")
    dataset.require(*needs)
    return dataset


def switch_to(name: str) -> None:
    """Takes effect on the next run, since this one has drawn the select box already."""
    dataset_id = datasets.listed(progress.runner().workspace).get(name)
    address.put(address.DATASET, *filter(None, [dataset_id]), resets=address.EVERYTHING)


def _choose_dataset() -> None:
    runner = progress.runner()
    first_start.welcome(runner)
    if labels := {dataset_id: name for name, dataset_id in datasets.listed(runner.workspace).items()}:
        with suppress(choices.NotOnOffer):  # the page says so, where it needs one
            choices.one_of("Dataset", labels, pin=True, resets=address.EVERYTHING)
    if board.alive(runner.workspace):
        _background_work()


def _name_of(value: str) -> str:
    """What to call an id of the address that a control does not offer."""
    provider, _, own_id = value.partition(":")
    if provider not in tables.PROVIDERS or not (dataset := chosen_dataset()):
        return value
    known = names.teams(dataset).to_dict() | dataset.table("players").set_index("player_id")["name"].to_dict()
    return str(known.get(value.partition("|")[0], own_id))


@st.fragment(run_every=2)
def _background_work() -> None:
    titles = dict.fromkeys(job.title for job in board.alive(progress.runner().workspace))
    if not titles:
        st.rerun()
    for title in titles:
        text.caption(f"In the background: {title[0].lower()}{title[1:]}")
