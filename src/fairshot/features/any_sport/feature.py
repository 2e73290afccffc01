"""The residual test on an analyst's own table."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["data", "finishing", "xg"],
    pages=[Page("any_sport", "Any sport", "Lab", 570)],
    commands={"residual": "CSV: who is above or below expectation in a table from any sport"},
)
