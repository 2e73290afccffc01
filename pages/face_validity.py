import streamlit as st

from fairshot import ui
from fairshot.features.players.analysis import metrics
from fairshot.features.trust.analysis import reviews
from fairshot.features.trust.analysis.standings import standings
from fairshot.features.trust.controls import blind, cards, claims, desk, shots
from fairshot.features.trust.views import face_validity as views
from fairshot.ui import filters
from fairshot.ui.share import share

dataset = ui.current_dataset()
tab = ui.open_tab(["Blind", "Players", "Shots", "Summary", "Predictions"])
top = st.container()
with st.container(horizontal=True):
    metric = filters.metric("Metric", metrics.available(dataset), resets=("player", "against"))
    desk.reviewer_box()
answers = reviews.summary(dataset, metric.key)
summary = views.summary(answers, metric)

with top:  # a running score would teach a blind reviewer the metric, answer by answer
    ui.answer(views.invitation(dataset, tab) or summary)
desk.last_message()
if tab == "Blind":
    blind.review(standings(dataset, metric))
elif tab == "Players":
    cards.review(standings(dataset, metric))
elif tab == "Shots":
    shots.review(dataset)
elif tab == "Predictions":
    claims.review(dataset, metric)
else:
    desk.shown(dataset, answers.placed)
    ui.blocks(summary)
    ui.footer(summary)
    share(views.without_reviewers(summary))
