import streamlit as st

from fairshot import ui
from fairshot.analysis.contents import contents
from fairshot.analysis.leaderboard import leaderboard
from fairshot.analysis.model_quality import model_quality
from fairshot.tables import Has
from fairshot.ui.share import share
from fairshot.views import overview

dataset = ui.current_dataset()
if Has.TOTALS in dataset.has:
    st.page_link("pages/kpis.py", label="See the tables of totals on the KPIs page", icon=":material/arrow_forward:")
dataset.require(Has.SHOTS)
held = contents(dataset)
summary = overview.summary(held)
ui.show(summary)

findings = overview.findings(held, leaderboard(dataset), model_quality(dataset))
for finding in findings:
    with st.container(border=True):
        st.subheader(finding.question, anchor=False)
        ui.paragraph(finding.answer)
        st.page_link(f"pages/{finding.page}.py", label=finding.link, icon=":material/arrow_forward:")
share(overview.with_findings(summary, findings))
