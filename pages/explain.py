from fairshot import ui
from fairshot.features.xg.analysis import explain
from fairshot.features.xg.controls import explain_tabs

TABS = {
    "Features and shots": explain_tabs.overall,
    "What if": explain_tabs.board,
    "Curves": explain_tabs.curves,
    "Whose chances": explain_tabs.whose_chances,
    "Zones": explain_tabs.zones,
    "Simple rules": explain_tabs.rules,
    "Odd shots": explain_tabs.odd_shots,
}

dataset = ui.current_dataset()
tab = ui.open_tab(list(TABS))
TABS[tab](explain.explanation(dataset))
