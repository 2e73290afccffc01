"""The Bayesian mixed xG model, and what is different about each team."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["data", "finishing", "model_lab", "xg"],
    needs=[Has.SHOTS, Has.OUTCOMES],
    pages=[Page("team_effects", "Team effects", "Lab", 540)],
    commands={"bayes": "JSON: the Bayesian mixed xG model's held-out scores, effects and teams"},
)
