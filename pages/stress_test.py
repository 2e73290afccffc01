import streamlit as st

from fairshot import ui
from fairshot.features.action_values.analysis import value_stress
from fairshot.features.action_values.views.value_stress import value_stress_test
from fairshot.features.model_lab.analysis import stress
from fairshot.features.model_lab.views import stress as views
from fairshot.ui import choices

dataset = ui.current_dataset()
top, models = st.container(), stress.on_offer(dataset)
of_values = value_stress.on_offer(dataset)
with st.container(width=420):
    name = choices.one_word("Model", (*models, *of_values))
if name in of_values:
    view = value_stress_test(value_stress.value_stress(dataset, of_values[name]), name)
else:
    view = views.stress_test(stress.stress(dataset, models[name]), name)
ui.present(view, top)
