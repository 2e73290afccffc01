from fairshot import ui
from fairshot.analysis import bayes_plan
from fairshot.tables import Has
from fairshot.ui import bayes_controls, bayes_tabs

TABS = {
    "Teams": bayes_tabs.teams,
    "Effects": bayes_tabs.effects,
    "Matches and shots": bayes_tabs.matches,
    "Prior": bayes_tabs.prior,
    "Structure": bayes_tabs.structure,
    "Scores": bayes_tabs.scores,
}

dataset = ui.current_dataset(needs=[Has.SHOTS, Has.OUTCOMES])
settings = bayes_controls.settings(dataset)
with ui.open_tab(list(TABS)) as tab:
    TABS[tab](bayes_plan.plan(dataset, settings))
