import streamlit as st

from fairshot import tables, ui
from fairshot.features.players.analysis import metrics
from fairshot.features.trust.analysis.reliability import Sample, reliability
from fairshot.features.trust.views import reliability as views
from fairshot.needs import Has
from fairshot.ui import choices, filters

dataset = ui.current_dataset()
top, usual, chooses = st.container(), Sample(), "Chooses whose seasons are compared."
with st.container(horizontal=True, vertical_alignment="bottom"):
    metric = filters.metric("Metric", metrics.available(dataset))
    sample = Sample(
        filters.some_of("Competition", dataset.table("matches")["competition"], chooses),
        choices.several("Position", tables.POSITIONS[1:] if Has.MINUTES in dataset.has else (), chooses),
        filters.at_least(
            "Minimum minutes", usual.min_minutes, 90, "In a season.", disabled=Has.MINUTES not in dataset.has
        ),
        filters.at_least(
            "Minimum shots",
            usual.min_shots,
            5,
            "For metrics per shot or attempt, and for all where minutes are unknown.",
        ),
    )
view = views.of_metric(reliability(dataset, sample, [metric.key]), metric.key)
ui.present(view, top)
