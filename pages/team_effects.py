import streamlit as st

from fairshot import ui
from fairshot.features.team_effects.analysis import bayes_plan
from fairshot.features.team_effects.controls import bayes_controls, bayes_tabs

TABS = {
    "Teams": bayes_tabs.teams,
    "Effects": bayes_tabs.effects,
    "Matches and shots": bayes_tabs.matches,
    "Prior": bayes_tabs.prior,
    "Structure": bayes_tabs.structure,
    "Scores": bayes_tabs.scores,
}

dataset = ui.current_dataset()
tab, top = ui.open_tab(list(TABS)), st.container()
settings = bayes_controls.settings(dataset)
TABS[tab](bayes_plan.plan(dataset, settings), top)
