"""The tabs of the Explain page."""

import streamlit as st

from fairshot.datasets import names
from fairshot.features.xg.analysis import explain, interpretation, what_if
from fairshot.features.xg.analysis.explain import Explanation
from fairshot.features.xg.controls import what_if_board
from fairshot.features.xg.views import explain as explain_views
from fairshot.features.xg.views import interpretation as views
from fairshot.methods.xg.features import LABELS
from fairshot.presentation.wording import told_apart
from fairshot.ui import address, choices, draw, progress, share

_NOBODY, _OF_A_SHOT = "nobody", ("shot", *what_if_board.CHOICES)


def overall(explained: Explanation) -> None:
    shown = [explain_views.overall(explained)]
    draw.show(shown[0])
    st.header("One shot", anchor=False, divider="gray")
    shot_id = _shot(explained)
    shown.append(explain_views.one_shot(explain.of_shot(explained, shot_id)))
    draw.show(shown[1])
    with progress.guarded():
        shown.append(views.how_sure(explained, interpretation.uncertainty(explained.dataset), shot_id))
        draw.show(shown[2])
    share.share(*shown)


def board(explained: Explanation) -> None:
    uncertainty, top = interpretation.uncertainty(explained.dataset), st.container()
    shot_id = _shot(explained)
    left, right = st.columns(2, gap="large")
    with left:
        pieces, body_part = what_if_board.board(explain.of_shot(explained, shot_id))
    view = views.what_if(explained, uncertainty, what_if.what_if(explained, shot_id, pieces, body_part))
    _, waterfall, *tables = view.every_block
    with top, st.container(key="steady"):
        draw.answer(view)
    with right:
        draw.blocks(view, [waterfall])
    draw.blocks(view, tables[::-1])
    draw.footer(view)
    share.share(view)


def curves(explained: Explanation) -> None:
    by_size = explained.shap.abs().mean().sort_values(ascending=False).index
    features = {
        name: LABELS[name] for name in by_size if name in explained.features and explained.features[name].count()
    }
    top = st.container()
    with st.container(width=320):
        feature = choices.one_of("Feature", features, pin=True)
    draw.present(views.curve(interpretation.curve(explained, feature)), top)


def whose_chances(explained: Explanation) -> None:
    shots, top = explained.shots, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["A player", "A team"] if shots["player_id"].count() else ["A team"]
        of_player = choices.one_word("The chances of", kinds, name="of", radio=True) == "A player"
        column = "player_id" if of_player else "team_id"
        labels = names.shooters(explained.dataset, shots)["label"] if of_player else names.teams(explained.dataset)
        labels = told_apart(labels[shots[column].value_counts().index])
        who = choices.one_of("Player" if of_player else "Team", labels, pin=True, resets=_OF_A_SHOT)
    draw.present(views.contrast(interpretation.contrast(explained, column, who, labels[who])), top)


def zones(explained: Explanation) -> None:
    draw.present(views.zones(explained))


def rules(explained: Explanation) -> None:
    draw.present(views.rules(explained.dataset, *interpretation.mimic_tree(explained.dataset)))


def odd_shots(explained: Explanation) -> None:
    view, pick = views.odd_shots(explained, interpretation.uncertainty(explained.dataset)), choices.choose("Odd shot")
    draw.answer(view)
    draw.blocks(view, view.blocks[:2], on_pick=pick)
    shown = [view]
    with st.container():
        if (shot_id := address.last("odd_shot")) and (explained.shots["shot_id"] == shot_id).any():
            shown.append(explain_views.one_shot(explain.of_shot(explained, shot_id)))
            draw.answer(shown[1])
            draw.blocks(shown[1], shown[1].blocks[:1])
    draw.blocks(view, view.blocks[2:], on_pick=pick)
    draw.footer(view)
    share.share(*shown)


def _shot(explained: Explanation) -> str:
    shooter = explained.shots["player_id"].fillna(_NOBODY)
    labels = (
        names.shooters(explained.dataset, explained.shots)["label"]
        .reindex(shooter.value_counts().index)
        .fillna("Nobody named")
    )
    with st.container(horizontal=True):
        player = choices.one_of("Player", labels, pin=True, resets=_OF_A_SHOT)
        shots = explain_views.shot_labels(explained.shots[shooter == player])
        return choices.one_of("Shot", shots, pin=True, resets=what_if_board.CHOICES)
