"""Sending a review to a coach."""

from functools import partial

import streamlit as st

from fairshot.features.trust.analysis.standings import Standings
from fairshot.features.trust.views import review_links
from fairshot.ui import share, text


def ask_a_coach(ranking: Standings, blind: bool) -> None:
    key = f"review {blind} {ranking.dataset.id} {ranking.metric.key}"
    with st.expander("Ask a coach, by link", key=f"open {key}"):
        what = (
            "Twelve pairs of players, and nothing of the metric."
            if blind
            else "The cards of the top four and the bottom four."
        )
        text.caption(f"{what} It takes about two minutes on a phone, and the answers come to the Summary.")
        workspace, make = ranking.dataset.workspace, partial(review_links.share_review, ranking, blind)
        share.link_fields(workspace, key, make, lambda: ranking.snapshot.id, "Your view of some players")
        share.last_link(workspace, key, lambda: ranking.snapshot.id)
