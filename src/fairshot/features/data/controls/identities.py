"""The links across providers: those that wait for an answer, and those that are joined."""

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import editing
from fairshot.features.data.views import identities as views
from fairshot.presentation.view import View
from fairshot.presentation.wording import count
from fairshot.ui import choices, draw, text

_MOST_QUESTIONS = 10


def show(dataset: Dataset) -> None:
    if (links := views.described(dataset)).empty:
        return
    joined, asked = links[links["joined"]], links[~links["joined"]]
    text.paragraph("Links across providers", "title")
    text.paragraph(views.summary(links))
    for link in asked[:_MOST_QUESTIONS].itertuples():
        pair = dataset, link.absorbed, link.kept
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.paragraph(f"Is {link.this} the same {link.what.lower()} as {link.that}? {link.why}.")
            st.button("The same", f"link {link.absorbed} {link.kept}", on_click=editing.link, args=(*pair, True))
            st.button("Different", f"part {link.absorbed} {link.kept}", on_click=editing.link, args=(*pair, False))
    box = st.expander(f"The {count(len(joined), 'link')} made for you", key="joined links", on_change="rerun")
    if len(joined) and box.open:
        with box:
            draw.blocks(View(dataset, ""), [views.table(joined)])
            labels = (joined["this"] + " = " + joined["that"]).map(choices.findable).set_axis(joined["absorbed"])
            with st.container(horizontal=True, vertical_alignment="bottom"):
                if wrong := st.selectbox("A link that is wrong", list(labels.index), None, labels.__getitem__):
                    pair = dataset, wrong, joined.set_index("absorbed")["kept"][wrong]
                    st.button("Separate them", f"separate {wrong}", on_click=editing.link, args=(*pair, False))
