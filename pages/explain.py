import streamlit as st

from fairshot import ui
from fairshot.analysis import explain, names
from fairshot.tables import Has
from fairshot.ui import filters
from fairshot.ui.share import share
from fairshot.views import explain as views

dataset = ui.current_dataset(needs=[Has.SHOTS])
explained = explain.explanation(dataset)
overall = views.overall(explained)
ui.show(overall)

st.header("One shot", anchor=False, divider="gray")
shooter = explained.shots["player_id"].fillna("")
labels = names.shooters(dataset, explained.shots)["label"].reindex(shooter.value_counts().index).fillna("Nobody named")
with st.container(horizontal=True):
    player = filters.one_of("Player", labels)
    shot = filters.one_of("Shot", views.shot_labels(explained.shots[shooter == player]))
one_shot = views.one_shot(explain.of_shot(explained, shot))
ui.show(one_shot)
share(overall, one_shot)
