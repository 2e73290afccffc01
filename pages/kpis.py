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
    counted = kpis(dataset, settings)
    with strip:
        tab = ui.open_tab(kpi_controls.tabs(counted))
    with row:
        kpi, normalisation, split_by, shown = kpi_controls.measure_and_rows(counted, tab)
    if tab == kpi_controls.STUDY:
        view = does_it_help(kpi_study(counted, shown, *kpi_controls.study_choices(counted)))
    elif tab == kpi_controls.PROFILE:
        view = views.profile(counted, shown, kpi_controls.player(counted, shown), normalisation)
    else:
        view = views.comparison(counted, shown, kpi, normalisation, split_by)
    ui.present(view, top)
