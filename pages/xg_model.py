import streamlit as st

from fairshot import ui
from fairshot.features.finishing.views import keepers
from fairshot.features.model_lab import controls as lab_tabs
from fairshot.features.xg.analysis import model_quality, post_shot, xg, xg_features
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
elif tab != "xG":
    if tab == "Feature tests":
        view = feature_tests.of_xg(xg_features.xg_feature_tests(dataset))
    else:
        view = keepers.model_report(post_shot.on_target(dataset))
    ui.present(view)
else:
    quality = model_quality.model_quality(dataset)
    view = xg_model.model_report(quality)
    ui.answer(view)

    wanted, version = f"_refit {dataset.id}", xg.next_version(dataset)
    if st.session_state.get(wanted) == version or xg.being_refitted(dataset):
        with ui.guarded(give_up=lambda: st.session_state.update({wanted: None})):
            xg.refit(dataset, version)
            st.rerun()
    elif not xg.up_to_date(dataset):
        st.button(
            "Refit on all the data",
            type="primary" if quality.scored.outgrown else "secondary",
            help="Until you refit, new matches are scored by the pinned model, and earlier shots keep their xG.",
            on_click=st.session_state.update,
            args=({wanted: version},),
        )
    if moved := model_quality.movement(dataset):
        with st.expander("What the last refit moved", expanded=bool(st.session_state.get(wanted))):
            ui.show(xg_model.what_moved(dataset, moved))

    ui.blocks(view)
    ui.footer(view)
    share(view)
