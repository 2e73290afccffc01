"""The Team effects page's tabs. Each puts its answer into `top`, above the controls."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot.features.model_lab.analysis import named_models
from fairshot.features.team_effects.analysis import bayes_choices, bayes_use
from fairshot.features.team_effects.analysis.bayes_plan import Plan
from fairshot.features.team_effects.analysis.team_effects import TeamEffects, team_effects
from fairshot.features.team_effects.views import bayes_choices as choice_views
from fairshot.features.team_effects.views import team_effects as views
from fairshot.features.xg.analysis import post_shot
from fairshot.features.xg.views import explain
from fairshot.presentation.view import View
from fairshot.roles import Right
from fairshot.ui import choices, draw, progress, session, share, text
from fairshot.workspace.records import saved


def teams(plan: Plan, top: DeltaGenerator) -> None:
    draw.present(views.teams(team_effects(plan)), top)


def effects(plan: Plan, top: DeltaGenerator) -> None:
    draw.present(views.effects(team_effects(plan)), top)


def matches(plan: Plan, top: DeltaGenerator) -> None:
    sampled = team_effects(plan)
    with st.container(horizontal=True):
        match_id = choices.one_of("Match", views.match_labels(sampled), pin=True, resets=["shot"])
        shots = views.match_shots(sampled, match_id)
        labels = explain.shot_labels(shots)
        players = dict(zip(shots["shot_id"], shots["player"].fillna(shots["team"]), strict=True))
        shot_id = choices.one_of("Shot", {key: f"{players[key]}: {label}" for key, label in labels.items()}, pin=True)
    draw.present(views.one_match(sampled, match_id, shot_id), top)


def prior(plan: Plan, top: DeltaGenerator) -> None:
    shown = [_shown(choice_views.prior_check(plan), top)]
    st.header("How much does the prior weigh?", anchor=False, divider="gray")
    with progress.guarded():
        sampled = team_effects(plan)
        shown.append(_shown(choice_views.prior_and_posterior(sampled, bayes_choices.impact(sampled))))
        if choices.yes_no("Compare it with the other priors", "compare"):
            shown.append(_shown(choice_views.priors_compared(plan, bayes_choices.priors_compared(plan))))
    share.share(*shown)


def structure(plan: Plan, top: DeltaGenerator) -> None:
    shown = []
    search = choices.yes_no(f"Search for slopes by {plan.settings.by}", "search_slopes")
    with progress.guarded():
        tried = bayes_choices.structures(plan, search)
        shown.append(_shown(choice_views.structures(plan, tried), top))
        if search and (slopes := bayes_choices.chosen_slopes(tried)):
            st.button("Use these slopes", on_click=choices.choose_all, args=({"slopes": list(slopes)},))
    st.header("Which features are needed?", anchor=False, divider="gray")
    if choices.yes_no("Choose them by forward selection", "select"):
        with progress.guarded():
            steps = bayes_choices.feature_search(plan)
            shown.append(_shown(choice_views.feature_search(plan, steps)))
            chosen = {"features": choice_views.chosen_features(steps), "slopes": []}
            st.button("Use these features", on_click=choices.choose_all, args=(chosen,))
    if shown:
        share.share(*shown)


def scores(plan: Plan, top: DeltaGenerator) -> None:
    sampled = team_effects(plan)
    draw.present(views.quality(sampled), top)
    if not session.may(Right.EDIT):
        return
    st.header("Use it on other pages", anchor=False, divider="gray")
    text.paragraph("They take it without its team and player effects, since those are what they measure.")
    with progress.guarded():
        (_as_xgot if plan.spec.shots.post_shot else _as_xg)(sampled)


def _as_xg(sampled: TeamEffects) -> None:
    key = f"_keeping {sampled.dataset.id} {hash(sampled.plan.spec)}"
    bayes_use.check(sampled)
    with st.form("keep", border=False, width=420):
        name = st.text_input("Name of the model", "Bayesian", saved.LONGEST_NAME)
        asked = st.form_submit_button("Use it on every page", type="primary")
    if asked:
        st.session_state[key] = named_models.free_name(sampled.dataset, name)
    with progress.guarded(give_up=lambda: st.session_state.pop(key, None)):
        if key in st.session_state:
            bayes_use.use_as_xg(sampled, st.session_state[key])
            text.note(
                f"Every page now uses {st.session_state.pop(key)}. Kept models, on the xG model page, has "
                "the way back.",
                "success",
            )


def _as_xgot(sampled: TeamEffects) -> None:
    if post_shot.chosen(sampled.dataset):
        text.note("Keepers and placement take their xGOT from a Bayesian model.", "success")
        st.button("Go back to the default xGOT", on_click=bayes_use.stop_using_as_xgot, args=(sampled.dataset,))
    else:
        bayes_use.check(sampled)
        st.button("Use it as the post-shot model", type="primary", on_click=bayes_use.use_as_xgot, args=(sampled,))


def _shown(view: View, top: DeltaGenerator | None = None) -> View:
    draw.answer_first(top or st.container(), view)
    return view
