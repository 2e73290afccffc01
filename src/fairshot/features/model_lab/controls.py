"""The model lab's tabs on the xG model page."""

import functools
from contextlib import suppress
from dataclasses import replace
from typing import cast

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.model_lab.analysis import calibration, lab, named_models
from fairshot.features.model_lab.views import calibration as calibration_views
from fairshot.features.model_lab.views import lab as lab_views
from fairshot.features.model_lab.views import model_card, model_export, validation
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg.features import LABELS, NAMES
from fairshot.methods.xg.recipe import Recipe
from fairshot.presentation.view import View
from fairshot.roles import Right
from fairshot.spelling import safe_name
from fairshot.stats.fitting.learners import LEARNERS, Learner
from fairshot.stats.recalibration import METHODS, Method
from fairshot.stats.splits import SPLITS, Split
from fairshot.ui import address, choices, deleting, draw, progress, session, share, text
from fairshot.workspace.records import saved


def compare(dataset: Dataset) -> None:
    top, shown = st.container(), list[View]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        split, recipe = _split(), _recipe(dataset)
        if session.may(Right.EDIT):
            with st.popover("Keep a model", icon=":material/bookmark:"):
                _keep_form(dataset, recipe)
    being_kept(dataset)
    with progress.guarded():
        shown.append(lab_views.comparison(lab.compare(dataset, recipe, split)))
        draw.answer_first(top, shown[-1])
    st.header("Which features are needed?", anchor=False, divider="gray")
    if choices.yes_no("Choose them by forward selection", "select"):
        with progress.guarded():
            steps = lab.forward_selection(dataset, recipe.situations)
            shown.append(lab_views.selection(dataset, steps))
            draw.show(shown[-1])
            st.button(
                "Compare the models on these features",
                on_click=choices.choose_all,
                args=({"features": lab_views.chosen_features(steps)},),
            )
    if shown:
        share.share(*shown)


def validate(dataset: Dataset) -> None:
    being_kept(dataset)
    top, shown = st.container(), list[View]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        split, learner = (
            _split(),
            cast(Learner, choices.one_of("Learner", {str(key): name for key, name in LEARNERS.items()})),
        )
        why = "For calling a shot a goal."
        threshold = choices.number("Threshold", "threshold", 0.3, 0.01, 0.99, 0.05, help=why, width=130)
        recipe = replace(_recipe(dataset), learner=learner)
    with progress.guarded():
        shown.append(validation.validation(lab.trial(dataset, recipe, split), threshold))
        draw.answer_first(top, shown[-1])
    st.header("Would more data help, or newer?", anchor=False, divider="gray")
    if choices.yes_no("Draw the learning curves", "curves"):
        with progress.guarded():
            shown.append(validation.learning_curves(dataset, recipe, *lab.learning_curves(dataset, recipe)))
            draw.show(shown[-1])
    if shown:
        share.share(*shown)


def calibrate(dataset: Dataset) -> None:
    being_kept(dataset)
    groups, top = calibration.subgroups(dataset), st.container()
    offered = {
        key: label for key, label in calibration.DIMENSIONS.items() if any(it.column == key for it in groups.subgroups)
    }
    with st.container(width=260):
        shown = [calibration_views.subgroups(groups, choices.one_of("Diagram", offered))]
    draw.answer_first(top, shown[0])
    for title, view in (
        ("Does recalibrating help?", lambda: calibration_views.recalibration(calibration.recalibrated(dataset))),
        ("Whose finishing is average?", lambda: calibration_views.finisher_bias(calibration.finisher_bias(groups))),
    ):
        st.header(title, anchor=False, divider="gray")
        with progress.guarded():
            shown.append(view())
            draw.show(shown[-1])
    share.share(*shown)


def kept_models(dataset: Dataset) -> None:
    being_kept(dataset)
    in_use = xg.rated(dataset)
    text.paragraph(f"Every page uses {in_use.title}.", "headline")
    if session.may(Right.EDIT):
        _back_to_default(dataset, bool(in_use.name))
        _bring_in(dataset)
    homes = session.dataset_names()
    kept = {f"{it.dataset_id} {it.name}": it for it in named_models.listed(dataset) if it.dataset_id in homes}
    if not kept:
        text.note(
            "No model has been kept yet. Keep one under Compare; it can then be used here, or on any other dataset."
        )
        return
    chosen = choices.one_of(
        "Model", {key: f"{it.name} (in {homes[it.dataset_id]})" for key, it in kept.items()}, pin=True
    )
    named, is_used = kept[chosen], False
    with suppress(FairshotError):  # why it cannot be used here is said below
        is_used = named_models.is_in_use(dataset, named)
    shown = [model_card.card(dataset, named_models.card_of(named))]
    with st.container(horizontal=True):
        label, why = "In use" if is_used else "Use it on every page", "It becomes this dataset's next model version."
        use = session.may(Right.EDIT) and st.button(label, f"use {chosen}", why, type="primary", disabled=is_used)
        export = functools.partial(model_export.archive, dataset, named)
        st.download_button(
            "Export with its card",
            export,
            f"{safe_name(named.name)}.zip",
            "application/zip",
            on_click="ignore",
            icon=":material/download:",
        )

        def delete() -> None:
            named_models.delete(dataset, named)
            address.put("model")

        deleting.button(f"the model {named.name}", chosen, delete, "Datasets that use it keep their own copy.")
    with progress.guarded():
        if use:
            named_models.use(dataset, named)
            st.rerun()
        draw.answer(shown[0])
        text.caption(" ".join(shown[0].scope))
        draw.blocks(shown[0])
        st.header("On this dataset", anchor=False, divider="gray")
        shown.append(model_card.tried(dataset, named.name, named_models.tried_on(dataset, named)))
        draw.show(shown[-1])
        share.share(shown[-1])


def _bring_in(dataset: Dataset) -> None:
    with st.expander("Bring in an exported model"), progress.guarded():
        file = st.file_uploader("Its zip, or the model.json in it", key=f"model file {dataset.id}")
        if file and st.button("Add it to this dataset's models"):
            named_models.from_file(dataset, file.name, file.getvalue())
            st.rerun()


def _split() -> Split:
    return cast(Split, choices.one_of("Split", {str(key): name for key, (name, _) in SPLITS.items()}))


def _recipe(dataset: Dataset) -> Recipe:
    """In a form, since every change would otherwise start a fit."""
    recorded = lab.recorded_features(dataset)
    with choices.Menu("Features and shots", width=420).opened(), st.form("recipe", border=False):
        features = choices.several(
            "Features", tuple(recorded), "None chosen means all but the minute.", LABELS.__getitem__
        )
        situations = choices.several(
            "Shots", tuple(lab_views.SITUATIONS), "The shots to model.", lab_views.SITUATIONS.__getitem__
        )
        method = choices.one_of("Recalibration", {"none": "None", **{str(key): name for key, name in METHODS.items()}})
        why = "The trees may not find that distance or a defender helps the shooter."
        monotone = choices.yes_no("Monotone trees", "monotone", True, why, tick=True)
        st.form_submit_button("Apply", type="primary")
    chosen = tuple(name for name in recorded if name in features) or tuple(NAMES)
    return Recipe("default", chosen, situations, monotone, None if method == "none" else cast(Method, method))


def _keep_form(dataset: Dataset, recipe: Recipe) -> None:
    with st.form("keep", border=False):
        learner = st.selectbox("Which model", list(LEARNERS), format_func=LEARNERS.__getitem__)
        name = st.text_input("Name of the model", max_chars=saved.LONGEST_NAME)
        if st.form_submit_button("Fit and keep it", type="primary"):
            with progress.guarded():
                recipe = replace(recipe, learner=learner)
                st.session_state[f"_keeping {dataset.id}"] = named_models.check(dataset, name, recipe), recipe


def being_kept(dataset: Dataset) -> None:
    key = f"_keeping {dataset.id}"
    with st.container(), progress.guarded(give_up=lambda: st.session_state.pop(key, None)):
        if key in st.session_state:
            named_models.save(dataset, *st.session_state[key])
            text.note(f"{st.session_state.pop(key)[0]} is kept. Use, export or delete it under Kept models.", "success")


def _back_to_default(dataset: Dataset, offered: bool) -> None:
    key, version = f"_default {dataset.id}", xg.next_version(dataset)
    if st.session_state.get(key) == version:
        with progress.guarded(give_up=lambda: st.session_state.pop(key, None)):
            xg.refit(dataset, version, Recipe())
            st.rerun()
    elif offered:
        st.button("Go back to the default model", on_click=st.session_state.update, args=({key: version},))
