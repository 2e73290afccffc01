import streamlit as st

from fairshot import ui
from fairshot.features.kpis import controls as kpi_controls
from fairshot.features.kpis.analysis.kpi_study import kpi_study
from fairshot.features.kpis.analysis.kpis import kpis
from fairshot.features.kpis.views import kpis as views
from fairshot.features.kpis.views.kpi_study import does_it_help

dataset = ui.current_dataset()
strip, top = st.container(), st.container()
row = st.container(horizontal=True, vertical_alignment="bottom")
if settings := kpi_controls.settings(dataset, row):
    found = kpis(dataset, settings)
    with strip:
        tab = ui.open_tab(kpi_controls.tabs(found))
    with row:
        kpi, normalisation, split_by, shown = kpi_controls.measure_and_rows(found, tab)
    if tab == kpi_controls.STUDY:
        view = does_it_help(kpi_study(found, shown, *kpi_controls.study_choices(found)))
    elif tab == kpi_controls.PROFILE:
        view = views.profile(found, shown, kpi_controls.player(found, shown), normalisation)
    else:
        view = views.comparison(found, shown, kpi, normalisation, split_by)
    ui.present(view, top)
