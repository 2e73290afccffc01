"""The Overview's cards, two to a row, each drawn as soon as it is known."""

from collections.abc import Iterator

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.home.analysis import as_stored
from fairshot.features.home.views import TOPICS, Finding, Topic
from fairshot.ui import draw, progress, text
from fairshot.workspace.jobs import NotStored


def cards(dataset: Dataset) -> list[tuple[Topic, Finding]]:
    """Those that were drawn."""
    drawn, waiting, asked = [], [], f"_every_finding {dataset.id} {dataset.version}"
    lacking: dict[str, list[str]] = {}  # questions, by what they need
    places = _places(st.container())
    with progress.guarded():
        for topic in TOPICS:
            try:
                dataset.require(*topic.needs)
                finding = topic.find(as_stored(dataset) if topic.costly and asked not in st.session_state else dataset)
            except NotStored:
                waiting.append(topic)
            except NeedsData as need:
                lacking.setdefault(str(need), []).append(topic.question)
            else:
                drawn.append((topic, finding))
                with next(places):
                    _card(dataset, topic, finding)
        if waiting:
            with next(places):
                text.caption("Not worked out yet")
                for topic in waiting:
                    _link(topic, topic.question, {})
                st.button("Work them out here", on_click=st.session_state.update, args=({asked: True},))
    if lacking:
        with st.expander("What this data cannot answer yet", expanded=len(drawn) < len(TOPICS) / 3):
            for why, questions in lacking.items():
                with st.container(gap=None):
                    text.paragraph(" ".join(questions))
                    text.caption(why)
    return drawn


def _places(area: DeltaGenerator) -> Iterator[DeltaGenerator]:
    while True:
        for column in area.columns(2):
            yield column.container(border=True, height="stretch", gap="xsmall")


def _card(dataset: Dataset, topic: Topic, finding: Finding) -> None:
    text.caption(topic.question)
    text.paragraph(finding.headline, "finding")
    text.paragraph(finding.detail)
    text.caption(" ".join(finding.notes))
    if finding.chart:
        draw.chart(finding.view(dataset), finding.chart)
    _link(topic, topic.link, dict(finding.address))


def _link(topic: Topic, label: str, address: dict[str, str]) -> None:
    st.page_link(
        f"pages/{topic.page}.py",
        label=label,
        icon=":material/arrow_forward:",
        query_params={**topic.address, **address},
    )
