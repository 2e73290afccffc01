"""What surrounds every page: the choice of dataset, and the guard against tracebacks."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.analysis import first_start
from fairshot.analysis.dataset import Dataset, open_dataset
from fairshot.errors import NeedsData
from fairshot.jobs import board
from fairshot.tables import Has
from fairshot.ui import preloading, progress, templates, text
from fairshot.views import caveats
from fairshot.workspace import datasets

_ICON = Path(__file__).parent / "icon.svg"  # Streamlit would fetch an emoji or a Material icon from outside
_CHOICE, _NEXT_CHOICE = "_dataset", "_next_dataset"
_HEADING = "_heading"
FIRST_PAGE = "_on_first_page"  # whether the browser is still on the page that its address opened


def run(page: st.Page) -> None:
    st.set_page_config(f"{page.title} · Fairshot", page_icon=str(_ICON), layout="wide")
    st.logo(str(_ICON.with_name("logo.svg")), size="large", icon_image=str(_ICON))
    st.html(text.STYLE)
    progress.start_of_run()
    opened_on = st.session_state.setdefault("_opened_on", page.title)
    st.session_state[FIRST_PAGE] = st.session_state.get(FIRST_PAGE, True) and opened_on == page.title
    with preloading.around_a_page(), progress.guarded():
        with st.sidebar:
            _choose_dataset()
            templates.buttons(chosen_dataset())
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.title(page.title, anchor=False)
        st.session_state[_HEADING] = page.title, heading
        with st.container():
            templates.outcome(chosen_dataset())
        page.run()


def page_title() -> str:
    return str(st.session_state[_HEADING][0])


def beside_title() -> DeltaGenerator:
    heading: DeltaGenerator = st.session_state[_HEADING][1]
    return heading


def chosen_dataset() -> Dataset | None:
    name = st.session_state.get(_CHOICE)
    return open_dataset(progress.runner(), name) if name else None


def current_dataset(needs: Sequence[Has] = ()) -> Dataset:
    """The chosen dataset, once its tables are there and hold what the page needs."""
    dataset = chosen_dataset()
    if dataset is None:
        if datasets.listed(progress.runner().workspace):
            raise NeedsData(f"There is no dataset called {st.query_params.get('dataset')}. Choose one in the sidebar.")
        raise NeedsData("There is no dataset yet. Upload files on the Data page.")
    with st.container():  # always one element, so that a note that comes or goes does not redraw the page below
        for caveat in caveats.of_dataset(dataset):
            text.note(caveat, "warning")
    dataset.require(*needs)
    return dataset


def open_tab(names: Sequence[str]) -> str:
    """Draws the tabs, and names the open one. Its contents go below them, so that shared controls stay in place."""
    tabs = st.tabs(names, key="tab", bind="query-params", on_change="rerun")
    return next((name for name, tab in zip(names, tabs, strict=True) if tab.open), names[0])


def switch_to(name: str) -> None:
    """Takes effect on the next run, since this one has drawn the select box already."""
    st.session_state[_NEXT_CHOICE] = name


def _choose_dataset() -> None:
    runner = progress.runner()
    first_start.welcome(runner)
    names = list(datasets.listed(runner.workspace))
    addressed = st.query_params.get("dataset")
    wanted = st.session_state.pop(_NEXT_CHOICE, None) or st.session_state.get(_CHOICE)
    if addressed and not wanted:  # an address never gets another dataset's numbers in place of those it names
        wanted = addressed if addressed in names else None
    elif wanted not in names:
        wanted = next(iter(names), None)
    st.session_state[_CHOICE] = wanted
    if names and (chosen := st.selectbox("Dataset", names, 0 if wanted else None, key=_CHOICE)) and chosen != addressed:
        st.query_params["dataset"] = chosen
    if board.alive(runner.workspace):
        _background_work()


@st.fragment(run_every=2)
def _background_work() -> None:
    titles = dict.fromkeys(job.title for job in board.alive(progress.runner().workspace))
    if not titles:
        st.rerun()
    for title in titles:
        text.caption(f"In the background: {title[0].lower()}{title[1:]}")
