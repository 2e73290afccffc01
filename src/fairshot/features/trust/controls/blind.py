"""Judging players before seeing the metric. Nothing drawn here depends on its values."""

import hashlib
from functools import partial

import pandas as pd
import streamlit as st

from fairshot.datasets import names
from fairshot.errors import BadFile, FairshotError
from fairshot.features.trust.analysis import reviews, standings
from fairshot.features.trust.analysis.standings import Standings
from fairshot.features.trust.controls import by_link, desk
from fairshot.ingest.sheets.rankings import read_ranking
from fairshot.methods.validity.name_matching import match_name
from fairshot.presentation.wording import count, listed
from fairshot.ui import choices, text
from fairshot.ui.asking import encoding
from fairshot.workspace.records.reviews import Pair, Ranking

_ALL_DONE = "There is nobody left for you to judge blind. The Summary has the result."


def review(ranking: Standings) -> None:
    ways = {"Better of two": _pairs, "Rank a few": _ranking, "Upload a scout's ranking": _upload}
    ways[choices.one_word("How", ways, radio=True, label_visibility="collapsed")](ranking)
    by_link.ask_a_coach(ranking, blind=True)


def _pairs(ranking: Standings) -> None:
    unseen = filter(desk.shown(ranking.dataset).isdisjoint, standings.blind_pairs(ranking))
    pair = reviews.next_pair(ranking.dataset, desk.reviewer(), ranking.metric.key, unseen)
    if pair is None:
        return text.note(_ALL_DONE)
    key = f"pair {ranking.metric.key} {pair}"

    def save(better: str | None) -> None:
        reviews.save(
            ranking.dataset, desk.reviewer(), Pair(pair, better, st.session_state[key].strip()), ranking.snapshot
        )

    text.paragraph(ranking.metric.question, "headline")
    with st.container():
        for column, player in zip(st.columns(2), pair, strict=True):
            with column, st.container(border=True):
                text.paragraph(ranking.players["name"][player], "headline")
                text.caption(", ".join(ranking.players.loc[player, ["team", "position"]].dropna()))
                st.button(
                    "This one", key=f"{key} {player}", type="primary", on_click=desk.saving(partial(save, player))
                )
        desk.comment_box(key)
        st.button("Cannot say", f"{key} neither", on_click=desk.saving(partial(save, None), "Skipped."))
    return None


def _ranking(ranking: Standings) -> None:
    players = reviews.next_set(
        ranking.dataset, desk.reviewer(), ranking.metric.key, standings.blind_sets(ranking), desk.shown(ranking.dataset)
    )
    if players is None:
        return text.note(_ALL_DONE)
    labels, key = ranking.players["label"][players].sort_values(), f"ranking {ranking.metric.key} {players}"

    def save() -> None:
        if len(order := st.session_state[key]) < 2:
            raise FairshotError("Pick at least two players.")
        reviews.save(
            ranking.dataset,
            desk.reviewer(),
            Ranking({player: place for place, player in enumerate(order, 1)}),
            ranking.snapshot,
        )

    text.paragraph(ranking.metric.question, "headline")
    with st.form(f"form {key}", border=False):
        st.multiselect(
            "Pick them in order, the first first. Leave out any you do not know",
            list(labels.index),
            None,
            labels.map(choices.findable).get,
            key,
            wrap=True,
            select_all=False,
        )
        st.form_submit_button("Save the ranking", type="primary", on_click=desk.saving(save))
    return None


def _upload(ranking: Standings) -> None:
    turn = st.session_state.get("_rankings_saved", 0)
    text.caption(
        "A CSV with a Player column, and Rank (1 is best) or Rating (more is better); or just names, "
        "best first. Put the scout's name above."
    )
    # Kept apart from the uploader, which forgets its file at a change of tab.
    kept = f"_scout {ranking.dataset.id} {turn}"
    if file := st.file_uploader("The ranking", key=f"scout {turn}", max_upload_size=1):
        st.session_state[kept] = file.name, file.getvalue()
    if kept not in st.session_state:
        return
    file_name, content = st.session_state[kept]
    try:
        rows = read_ranking(content, encoding.encoding_for(file_name, content))
    except BadFile as error:
        del st.session_state[kept]
        raise BadFile(f"{file_name}: {error}") from error
    text.paragraph(file_name, "title")
    chosen = _matched(ranking, rows, hashlib.sha256(content).hexdigest())
    rated = rows.assign(player_id=chosen)[chosen.isin(ranking.players.index)]
    if len(unrated := rows["name"][chosen.notna() & ~chosen.isin(ranking.players.index)]):
        text.note(f"Left out as goalkeepers, or for too few shots or known minutes: {listed(list(unrated), 10)}.")
    text.paragraph(f"{count(len(rated), 'player')} of {len(rows)} will be compared with the metric.")

    def save() -> None:
        if len(twice := rated["name"][rated["player_id"].duplicated(keep=False)]):
            raise FairshotError(f"{listed(list(twice))} are the same player. Leave one out.")
        by_id = rated.set_index("player_id")
        reviews.save(
            ranking.dataset,
            desk.reviewer(),
            Ranking(by_id["rank"].to_dict(), by_id["comment"].dropna().to_dict()),
            ranking.snapshot,
        )
        st.session_state["_rankings_saved"] = turn + 1

    st.button("Save the ranking", type="primary", disabled=len(rated) < 2, on_click=desk.saving(save))


def _matched(ranking: Standings, rows: pd.DataFrame, file_key: str) -> pd.Series:
    """Each row's player id, or nothing. Everyone in the dataset is a candidate, so a namesake is never overlooked."""
    everyone = names.everyone(ranking.dataset)
    chosen = {}
    for row in rows.astype(object).where(rows.notna(), None).itertuples():
        matched = match_name(row.name, row.team, everyone)
        chosen[row.Index] = matched.player_id
        if matched.player_id is None:
            options = list(dict.fromkeys([*matched.offers, *ranking.players["label"].sort_values().index]))
            with st.container(horizontal=True, vertical_alignment="center"):
                text.paragraph(f"Who is “{row.name}”{f' of {row.team}' if row.team else ''}?")
                key = f"match {file_key} {row.Index}"
                chosen[row.Index] = st.selectbox(
                    f"Player for row {row.Index}",
                    options,
                    None,
                    everyone["label"].map(choices.findable).get,
                    key,
                    placeholder="Leave out",
                    persist_state="session",
                    label_visibility="collapsed",
                )
    return pd.Series(chosen, dtype="str")
