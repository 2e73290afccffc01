"""The tabs of the Explain page."""

import streamlit as st

from fairshot.analysis import explain, interpretation, names, what_if
from fairshot.analysis.explain import Explanation
from fairshot.ui import draw, filters, progress, share, what_if_board
from fairshot.views import explain as explain_views
from fairshot.views import interpretation as views
from fairshot.views.wording import told_apart
from fairshot.xg.features import LABELS


def overall(explained: Explanation) -> None:
    shown = [explain_views.overall(explained)]
    draw.show(shown[0])
    st.header("One shot", anchor=False, divider="gray")
    shot_id = _shot(explained)
    shown.append(explain_views.one_shot(explain.of_shot(explained, shot_id)))
    draw.show(shown[1])
    with progress.guarded():
        shown.append(views.how_sure(explained, interpretation.doubts(explained.dataset), shot_id))
        draw.show(shown[2])
    share.share(*shown)


def board(explained: Explanation) -> None:
    doubts, top = interpretation.doubts(explained.dataset), st.container()
    shot_id = _shot(explained)
    left, right = st.columns(2, gap="large")
    with left:
        pieces, body_part = what_if_board.board(explain.of_shot(explained, shot_id))
    view = views.what_if(explained, doubts, what_if.what_if(explained, shot_id, pieces, body_part))
    waterfall, _, *tables = view.every_block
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
        feature = filters.one_of("Feature", features)
    draw.present(views.curve(interpretation.curve(explained, feature)), top)


def whose_chances(explained: Explanation) -> None:
    shots, top = explained.shots, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["A player", "A team"] if shots["player_id"].count() else ["A team"]
        of_player = st.radio("The chances of", kinds, horizontal=True, key="of", bind="query-params") == "A player"
        column = "player_id" if of_player else "team_id"
        labels = names.shooters(explained.dataset, shots)["label"] if of_player else names.teams(explained.dataset)
        labels = told_apart(labels[shots[column].value_counts().index])
        who = filters.one_of("Player" if of_player else "Team", labels)
    draw.present(views.contrast(interpretation.contrast(explained, column, who, labels[who])), top)


def zones(explained: Explanation) -> None:
    draw.present(views.zones(explained))


def rules(explained: Explanation) -> None:
    draw.present(views.rules(explained.dataset, *interpretation.mimic_tree(explained.dataset)))


def odd_shots(explained: Explanation) -> None:
    view, key = (
        views.odd_shots(explained, interpretation.doubts(explained.dataset)),
        f"_odd {explained.scored.result.key}",
    )
    draw.answer(view)
    draw.blocks(view, view.blocks[:2], on_pick=lambda shot_id: st.session_state.update({key: shot_id}))
    shown = [view]
    with st.container():
        if key in st.session_state:
            shown.append(explain_views.one_shot(explain.of_shot(explained, st.session_state[key])))
            draw.answer(shown[1])
            draw.blocks(shown[1], shown[1].blocks[:1])
    draw.blocks(view, view.blocks[2:], on_pick=lambda shot_id: st.session_state.update({key: shot_id}))
    draw.footer(view)
    share.share(*shown)


def _shot(explained: Explanation) -> str:
    shooter = explained.shots["player_id"].fillna("")
    labels = (
        names.shooters(explained.dataset, explained.shots)["label"]
        .reindex(shooter.value_counts().index)
        .fillna("Nobody named")
    )
    with st.container(horizontal=True):
        player = filters.one_of("Player", labels)
        return filters.one_of("Shot", explain_views.shot_labels(explained.shots[shooter == player]))
