import streamlit as st

from fairshot import ui
from fairshot.analysis.kpi_study import kpi_study
from fairshot.analysis.kpis import kpis
from fairshot.ui import filters, kpi_controls
from fairshot.views import kpis as views
from fairshot.views.kpi_study import does_it_help

dataset = ui.current_dataset()
top = st.container()
if settings := kpi_controls.settings(dataset):
    found = kpis(dataset, settings)
    kpi, normalisation, split_by, shown = kpi_controls.choices(found)
    view = views.comparison(found, shown, kpi, normalisation, split_by)
    with top:
        ui.answer(view)

    ranking, profile, study = st.tabs(
        ["Ranking", "Player profile", "Does it help?"], key="tab", bind="query-params", on_change="rerun"
    )
    if ranking.open:
        with ranking:
            ui.blocks(view)
            ui.footer(view)
    elif study.open:
        with study, ui.guarded():
            ui.show(does_it_help(kpi_study(found, shown, *kpi_controls.study_choices(found))))
    elif settings.level == "player":
        with profile, ui.guarded():
            players = shown.of(found.totals).sort_values("minutes", ascending=False)
            label = filters.one_of("Player", {label: label for label in players["label"]})
            [row] = players.index[players["label"] == label]
            ui.show(views.profile(found, players, row, normalisation, shown.min_minutes))
    else:
        with profile:
            ui.note("A profile is drawn for one player. Choose Players under Rows, or add a table of players.")
