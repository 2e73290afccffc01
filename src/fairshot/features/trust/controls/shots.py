"""Reviewing shots."""

from functools import partial

import pandas as pd
import streamlit as st

from fairshot import questions
from fairshot.datasets.dataset import Dataset
from fairshot.features.trust.analysis import reviews, shot_review
from fairshot.features.trust.controls import desk
from fairshot.features.trust.views import shot_review as views
from fairshot.features.xg.views.explain import where_and_when
from fairshot.ui import address, choices, doors, draw, text
from fairshot.workspace.records.reviews import Guess


def review(dataset: Dataset) -> None:
    ways = ["Guess the chance", "Most surprising", "Likely tagging errors"]
    way = choices.one_word("Which", ways, name="shots", radio=True, resets=["shot"], label_visibility="collapsed")
    if way == ways[0]:
        _quiz(dataset)
    else:
        _queue(dataset, shot_review.queue(dataset, errors=way == ways[2]))
    _left_out(dataset)


def _quiz(dataset: Dataset) -> None:
    shown = f"_revealed {dataset.id}"
    picture, side = st.columns([3, 2], gap="large")
    if shown in st.session_state:
        view = views.revealed(dataset, *st.session_state[shown])
        with side:
            draw.answer(view)
            st.button("Next shot", type="primary", on_click=lambda: st.session_state.pop(shown, None))
    elif (shot := shot_review.next_to_guess(dataset, desk.reviewer())) is not None:
        view, key = views.quiz(dataset, shot), f"guess {shot['shot_id']}"

        def save() -> None:
            chance = st.session_state[key] / 100
            reviews.save(dataset, desk.reviewer(), Guess(shot["shot_id"], chance, float(shot["xg"]), int(shot["goal"])))
            st.session_state[shown] = (shot, chance)

        with side, st.form(f"form {key}"):
            draw.answer(view)
            st.slider("Your guess", 1, 99, 20, format="%d%%", key=key)
            st.form_submit_button("Show the xG", type="primary", on_click=desk.saving(save, ""))
    else:
        return text.note("You have guessed every shot in the quiz. The Summary has the result.")
    with picture:
        return draw.blocks(view)


def _queue(dataset: Dataset, shots: pd.DataFrame) -> None:
    if shots.empty:
        return text.note("No shot stands out in this way.")
    shots = shots.set_index("shot_id", drop=False)
    labels = pd.Series([where_and_when(shot) for _, shot in shots.iterrows()], shots.index)
    shot = shots.loc[choices.one_of("Shot", labels, pin=True)]
    view, key = views.suspect(dataset, shot), f"reason {shot['shot_id']}"
    picture, side = st.columns([3, 2], gap="large")
    with picture:
        draw.blocks(view)
    with side:
        draw.answer(view)
        doors.link(questions.of_action(shot["shot_id"]), "Watch it")

        def leave_out() -> None:
            shot_review.leave_out(dataset, shot["shot_id"], st.session_state[key], desk.reviewer())
            address.put("shot")

        with st.container(border=True):
            st.text_input("What is wrong with it?", max_chars=300, key=key, **text.KEPT)
            st.button("Mark as an error and leave it out", f"leave out {key}", on_click=desk.saving(leave_out, ""))
            text.caption("Only for wrong tags. Leaving out real goals or real misses biases everything after.")
    return draw.blocks(views.queue(dataset, shots), on_pick=choices.choose("Shot"))


def _left_out(dataset: Dataset) -> None:
    shots = shot_review.left_out(dataset)
    if len(shots):
        text.paragraph("Left out as errors", "title")
    for _, shot in shots.iterrows():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.paragraph(f"{where_and_when(shot)}. {shot['reviewer']}: {shot['reason'] or 'no reason given'}")
            st.button(
                "Put back",
                f"put back {shot['shot_id']}",
                on_click=partial(shot_review.put_back, dataset, shot["shot_id"]),
            )
