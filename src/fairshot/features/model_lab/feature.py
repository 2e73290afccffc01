"""Other xG models: comparing, validating, calibrating, keeping and stressing them."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finishing", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("stress_test", "Stress test", "Lab", 530)],
    commands={"xg": "JSON: the xG model's held-out scores, beside the base rate and the provider's xG"},
)
