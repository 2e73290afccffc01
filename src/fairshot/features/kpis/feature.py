"""Counts of actions, once possession and context are taken out."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["players", "season", "xg"],
    pages=[Page("kpis", "KPIs", "Teams", 240)],
    commands={"kpis": "CSV: counts under every normalisation, from events or from tables of totals"},
    metrics=["analysis.metrics:FAMILIES"],
    ahead={"ahead:of_teams": 100},
)
