import streamlit as st

from fairshot import ui
from fairshot.features.finishing.views import keepers
from fairshot.features.model_lab import controls as lab_tabs
from fairshot.features.xg.analysis import model_quality, post_shot, xg_features
from fairshot.features.xg.controls import refitting
from fairshot.features.xg.views import feature_tests, xg_model
from fairshot.ui.share import share

LAB = {
    "Compare": lab_tabs.compare,
    "Validate": lab_tabs.validate,
    "Calibrate": lab_tabs.calibrate,
    "Kept models": lab_tabs.kept_models,
}

dataset = ui.current_dataset()
tab = ui.open_tab(["xG", *LAB, "Post-shot (xGOT)", "Feature tests"])
if tab in LAB:
    LAB[tab](dataset)
elif tab == "Feature tests":
    ui.present(feature_tests.of_xg(xg_features.xg_feature_tests(dataset)))
elif tab != "xG":
    view, top = keepers.model_report(post_shot.on_target(dataset)), st.container()
    refitting.with_what_moved(dataset, post_shot.MODEL)
    ui.present(view, top)
else:
    view = xg_model.model_report(model_quality.model_quality(dataset))
    ui.answer(view)
    refitting.of_xg(dataset)
    ui.blocks(view)
    refitting.reference_models(dataset)
    ui.footer(view)
    share(view)
