"""Going through players' cards."""

import streamlit as st

from fairshot.errors import NeedsData
from fairshot.features.players.analysis import metrics
from fairshot.features.trust.analysis import reviews, standings
from fairshot.features.trust.analysis.standings import IN_A_QUEUE, Standings
from fairshot.features.trust.controls import by_link, desk
from fairshot.features.trust.views import face_validity as views
from fairshot.ui import choices, draw, filters, text
from fairshot.workspace.records.reviews import MARKS, Mark


def review(ranking: Standings) -> None:
    dataset, other = ranking.dataset, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        which = choices.one_word(
            "Go through", ["Top", "Bottom", "Surprises"], name="queue", radio=True, resets=["player"]
        )
        if which == "Surprises":
            others = {key: metric for key, metric in metrics.available(dataset).items() if key != ranking.metric.key}
            other = standings.standings(dataset, filters.metric("Against", others, "goals", resets=("player",)))
        queue = list(
            standings.surprises(ranking, other)
            if other
            else ranking.players.index[:: 1 if which == "Top" else -1][:IN_A_QUEUE]
        )
        if not queue:
            raise NeedsData("No player has a large enough sample on both metrics. Add matches.")
        player = choices.one_of("Player", ranking.players["label"][queue], pin=True)
    desk.shown(dataset, queue)

    earlier = {
        e.answer.player_id: e.answer for e in reviews.answers_of(dataset, desk.reviewer(), Mark, ranking.metric.key)
    }
    key = f"{dataset.id} {ranking.metric.key} {player}"

    def save() -> None:
        mark = st.session_state[f"mark {key}"]
        if mark is None:
            raise NeedsData("Choose agree, unsure or disagree.")
        reviews.save(
            dataset, desk.reviewer(), Mark(player, mark, st.session_state[f"comment {key}"].strip()), ranking.snapshot
        )
        at = queue.index(player)
        choices.choose("Player")(
            next((later for later in queue[at + 1 :] + queue[:at] if later not in earlier), player)
        )

    evidence, verdict = st.columns([3, 2], gap="large")
    with evidence:
        draw.show(views.card(ranking, player, other))
    with verdict, st.container(border=True):
        if player in earlier:
            text.caption(f"You marked this card “{earlier[player].mark}”. {earlier[player].comment}")
        st.radio("Does that match what you see?", MARKS, None, str.title, f"mark {key}", horizontal=True, **text.KEPT)
        desk.comment_box(f"comment {key}")
        st.button("Save and next", f"save {key}", type="primary", on_click=desk.saving(save))
        text.caption(f"You have marked {len(earlier.keys() & set(queue))} of these {len(queue)}.")
    by_link.ask_a_coach(ranking, blind=False)
