import streamlit as st

from fairshot import ui
from fairshot.features.data.analysis.contents import contents
from fairshot.features.feeds import controls as feeds
from fairshot.features.home import controls as findings
from fairshot.features.home import views as overview
from fairshot.needs import Has
from fairshot.ui.share import share

dataset = ui.current_dataset()
feeds.waiting(dataset)
if Has.TOTALS in dataset.has:
    if Has.SHOTS not in dataset.has:
        ui.answer(overview.of_totals(contents(dataset)))
    st.page_link("pages/kpis.py", label="See the tables of totals on the KPIs page", icon=":material/arrow_forward:")
if dataset.simulated:
    st.page_link("pages/data.py", label="Upload your own files", icon=":material/upload:")
dataset.require(Has.SHOTS)
summary = overview.summary(contents(dataset))
ui.show(summary)
share(overview.with_findings(summary, findings.cards(dataset)))
