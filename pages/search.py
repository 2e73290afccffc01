import streamlit as st

from fairshot import ui
from fairshot.features.recruitment.controls import lists, search
from fairshot.features.recruitment.views import search as views
from fairshot.features.recruitment.views.projections import projections
from fairshot.features.recruitment.views.squad import squad
from fairshot.ui import choices
from fairshot.ui.share import share

dataset = ui.current_dataset()
tab = ui.open_tab(["Search", "Compare", "Not ranked", "Squad", "Projections"])
top, row = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
with row:
    market = search.market(dataset)

if tab == "Squad":
    ui.present(squad(market), top)
elif tab == "Projections":
    with row:
        key = choices.one_of("Metric", market.pool.labels)
        search.own_levels(market, key)
    ui.present(projections(market, key), top)
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        found = search.found(market)
    shown = (
        search.compared(found)
        if tab == "Compare"
        else [views.search(found) if tab == "Search" else views.left_out(found)]
    )
    with top:
        ui.answer(shown[0])
    ui.blocks(shown[0], on_pick=search.also_compare if tab == "Compare" else lists.pick)
    if tab == "Search" and len(found.ranked):
        lists.add_from(found)
    for view in shown[1:]:
        ui.answer(view)
        ui.blocks(view)
    ui.footer(shown[0])
    if shown[0].blocks:
        share(*shown)
