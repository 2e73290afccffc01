"""The signed-in session: its page, and the dataset that it has chosen."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset, load_dataset
from fairshot.errors import NeedsData
from fairshot.presentation import caveats
from fairshot.tables import Has
from fairshot.ui import address, progress, text
from fairshot.workspace.records import datasets

HEADING = "_heading"


def page_title() -> str:
    return str(st.session_state[HEADING][0])


def beside_title() -> DeltaGenerator:
    heading: DeltaGenerator = st.session_state[HEADING][1]
    return heading


def chosen_dataset() -> Dataset | None:
    runner, wanted = progress.runner(), address.last(address.DATASET)
    held = (it for it in datasets.listed(runner.workspace).items() if it[1] == wanted)
    return next((load_dataset(runner, *it) for it in held), None)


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
