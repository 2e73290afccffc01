"""The signed-in session: its workspace, its page, and the dataset that it has chosen.

Pages and controls reach storage only through this, or through a dataset that it gave them.
"""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset, load_dataset
from fairshot.errors import NeedsData
from fairshot.needs import Has
from fairshot.presentation import caveats
from fairshot.presentation.reports.sharing import Attachment
from fairshot.roles import PERSON_HEADER, NotAllowed, Person, Right
from fairshot.ui import address, text
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import access
from fairshot.workspace.records import datasets

_PAGE, _PERSON, PLAYLISTS, DAY = "_page", "_person", "_playlists", "_day"
SHUT = "_shut_pages"  # those that this person's role cannot open


def runner() -> Runner:
    """As the person whom the gate has let in. Without one it would be the first admin's, so it refuses."""
    if not (person_id := st.context.headers.get(PERSON_HEADER)):
        raise NotAllowed("Nobody is signed in. Start the app with “fairshot”, or “streamlit run app.py”.")
    return Runner(Workspace.open().acting_as(person_id), in_background=True)


def workspace() -> Workspace:
    return runner().workspace


def person() -> Person:
    return access.person(workspace())


def signed_in() -> Person:
    """At the start of a run. Someone else who signs in on this browser inherits nothing of the session."""
    if st.session_state.setdefault(_PERSON, (now := person()).id) != now.id:
        st.session_state.clear()
        st.session_state[_PERSON] = now.id
    return now


def may(right: Right) -> bool:
    """For leaving out a control. Storage refuses the change itself."""
    return person().may(right)


def dataset_names() -> dict[str, str]:
    """By id."""
    return {dataset_id: name for name, dataset_id in datasets.listed(workspace()).items()}


def dataset(dataset_id: str | None) -> Dataset | None:
    name = dataset_names().get(dataset_id or "")
    return load_dataset(runner(), name, dataset_id) if name and dataset_id else None


def open_page(title: str, heading: DeltaGenerator, needs: Sequence[Has]) -> None:
    st.session_state[_PAGE] = title, heading, needs


def page_title() -> str:
    return str(st.session_state[_PAGE][0])


def beside_title() -> DeltaGenerator:
    heading: DeltaGenerator = st.session_state[_PAGE][1]
    return heading


def playlists(dataset: Dataset) -> dict[str, Attachment]:
    """Those that a report can carry, by name."""
    return dict(st.session_state[PLAYLISTS](dataset))


def chosen_dataset() -> Dataset | None:
    chosen = dataset(address.last(address.DATASET))
    return chosen and chosen.as_of(st.session_state.get(DAY))


def current_dataset() -> Dataset:
    """The chosen dataset, once its tables are there and hold what the page's feature needs."""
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
    dataset.require(*st.session_state[_PAGE][2])
    return dataset


def switch_to(name: str) -> None:
    """Takes effect on the next run, since this one has drawn the select box already."""
    dataset_id = datasets.listed(workspace()).get(name)
    address.put(address.DATASET, *filter(None, [dataset_id]), resets=address.EVERYTHING)
