"""Home's cards, two to a row, each drawn as soon as it is known."""

import itertools
from collections.abc import Iterator, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.home.analysis import waiting
from fairshot.features.home.analysis.league import as_stored
from fairshot.features.home.views.topics import Finding, Topic
from fairshot.ui import doors, draw, progress, text
from fairshot.workspace.jobs import NotStored


def places() -> Iterator[DeltaGenerator]:
    area = st.container()
    rows = (area.columns(2) for _ in itertools.count())
    return (column.container(border=True, height="stretch", gap="xsmall") for row in rows for column in row)


def cards(dataset: Dataset, topics: Sequence[Topic], free: Iterator[DeltaGenerator]) -> list[tuple[Topic, Finding]]:
    """Those that were drawn."""
    drawn, later, asked = [], [], f"_every_finding {dataset.id} {dataset.version}"
    lacking: dict[str, list[str]] = {}  # questions, by what they need
    with progress.guarded():
        for topic in topics:
            try:
                dataset.require(*topic.needs)
                finding = topic.find(as_stored(dataset) if topic.costly and asked not in st.session_state else dataset)
            except NotStored:
                later.append(topic)
            except NeedsData as need:
                lacking.setdefault(str(need), []).append(topic.question)
            else:
                drawn.append((topic, finding))
                with next(free):
                    _card(dataset, topic, finding)
        if later:
            with next(free):
                text.caption("Not worked out yet")
                for topic in later:
                    doors.page_link(topic.page, topic.question, **topic.address)
                st.button("Work them out here", on_click=st.session_state.update, args=({asked: True},))
    if lacking:
        with st.expander("What this data cannot answer yet", expanded=len(drawn) < len(topics) / 3):
            for why, questions in lacking.items():
                with st.container(gap=None):
                    text.paragraph(" ".join(it if it.endswith("?") else f"{it}." for it in questions))
                    text.caption(why)
    return drawn


def waits_for_me(dataset: Dataset, above: bool = False) -> None:
    """`above` is whether reports or failed feeds are shown at the top of the page."""
    tasks = list(waiting.tasks(dataset))
    if not tasks:
        text.paragraph("Nothing but what is at the top of this page." if above else "Nothing waits for you.", "finding")
    for task in tasks:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.paragraph(task.words)
            doors.page_link(task.page, task.link, **task.address)
    text.caption(waiting.arrivals(dataset))


def _card(dataset: Dataset, topic: Topic, finding: Finding) -> None:
    text.caption(topic.question)
    draw.sentence(dataset, finding.headline, "finding")
    draw.sentence(dataset, finding.detail)
    text.caption(" ".join(finding.notes))
    doors.page_link(topic.page, topic.link, **{**topic.address, **finding.address})
    if finding.chart:
        draw.chart(finding.view(dataset), finding.chart)
