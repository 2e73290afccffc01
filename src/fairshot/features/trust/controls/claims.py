"""Freezing a prediction, and how the earlier ones are doing."""

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.metric_types import Metric
from fairshot.features.trust.analysis import predictions
from fairshot.features.trust.analysis.predictions import OUTSCORE_XG, STAY_AHEAD
from fairshot.features.trust.analysis.standings import IN_A_QUEUE, standings
from fairshot.features.trust.controls import desk
from fairshot.features.trust.views import predictions as views
from fairshot.ui import choices, draw, progress, share, text

_CLAIMS = {OUTSCORE_XG: "Outscore their xG", STAY_AHEAD: "Stay ahead of the rest on this metric"}


def review(dataset: Dataset, metric: Metric) -> None:
    with progress.guarded():
        _freezer(dataset, metric)
    cards = [views.scorecard(card) for card in predictions.scorecards(dataset)]
    for card in cards:
        with st.container(border=True):
            draw.show(card)
    if cards:
        share.share(*cards)


def _freezer(dataset: Dataset, metric: Metric) -> None:
    ranking = standings(dataset, metric)
    labels, key = ranking.players["label"].map(choices.findable), ranking.snapshot.id
    desk.shown(dataset, labels.index[:IN_A_QUEUE])

    def save() -> None:
        predictions.freeze(ranking, desk.reviewer(), st.session_state[f"claim {key}"], st.session_state[f"picks {key}"])

    with st.form(f"freeze {key}"):
        st.multiselect(
            "These players", list(labels.index), list(labels.index[:IN_A_QUEUE]), labels.get, f"picks {key}", wrap=True
        )
        st.radio(
            "will, in later matches",
            list(_CLAIMS),
            int(not metric.exact),
            _CLAIMS.__getitem__,
            f"claim {key}",
            horizontal=True,
        )
        st.form_submit_button("Freeze the claim", type="primary", on_click=desk.saving(save, "Frozen."))
        text.caption("A frozen claim cannot be changed or withdrawn. It is scored when you upload later matches.")
