"""The xG model in use, and why each shot got its xG."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data"],
    needs=[Has.SHOTS],
    pages=[Page("xg_model", "xG model", "Lab", 510), Page("explain", "Explain", "Lab", 520)],
    commands={
        "explain": "CSV: each non-penalty shot's xG and SHAP values, in log-odds",
        "features": "CSV: whether each xG feature, and each group of them, adds anything given the rest",
        "reference": "fit the reference model that small datasets borrow, on your own data",
        "references": "JSON: the reference models in use, and a choice of others",
    },
    rights={"reference": Right.ADMIN},
    ahead={"ahead:explanation": 50},
)
