"""Putting players on lists, moving them through the stages, and asking scouts."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.recruitment.analysis import player_lists, search
from fairshot.features.recruitment.analysis.player_lists import STAGES
from fairshot.features.recruitment.analysis.search import Market, Search
from fairshot.features.recruitment.views import lists as views
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import address, choices, deleting, progress, session, share, text
from fairshot.ui.asking import keeping
from fairshot.workspace.people import access
from fairshot.workspace.records import saved
from fairshot.workspace.records.reviews import LONGEST_COMMENT, VERDICTS
from fairshot.workspace.records.saved import PlayerList

_PLACE, _ADDED = "lists", "_players_added"
_MOST_OFFERED = 200


def add_from(found: Search) -> None:
    """Those of a search, of whom a click on the table chooses one."""
    if not session.may(Right.RECRUIT):
        return
    market, labels = found.market, found.ranked["label"][:_MOST_OFFERED]
    keys, held = (
        [key for key, weight in found.need.weights.items() if weight],
        [it.name for it in player_lists.lists(market.dataset)],
    )
    chosen = st.session_state["players to add"] = [
        it for it in st.session_state.get("players to add", ()) if it in labels.index
    ]

    def add() -> None:
        name = st.session_state["list to add to"] or ""
        player_lists.add(market.dataset, name, st.session_state["players to add"], market, keys)
        st.session_state.update(
            {_ADDED: f"{count(len(st.session_state['players to add']), 'player')} now on {name}.", "players to add": []}
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Players to add",
            list(labels.index),
            format_func=labels.map(choices.findable).to_dict().__getitem__,
            key="players to add",
            placeholder="Choose, or click their rows",
        )
        st.selectbox(
            "To the list",
            held or ["Targets"],
            key="list to add to",
            accept_new_options=True,
            help="Type a name for a new one.",
            width=240,
        )
        st.button("Add to the list", on_click=progress.careful(_PLACE, add), disabled=not chosen, type="primary")
    progress.refusal(_PLACE)
    with st.container():
        if said := st.session_state.pop(_ADDED, None):
            text.note(said, "success")


def pick(player_id: str) -> None:
    st.session_state["players to add"] = list(dict.fromkeys([*st.session_state.get("players to add", ()), player_id]))


def chosen_list(dataset: Dataset) -> PlayerList | None:
    every = {kept.name: kept for kept in player_lists.lists(dataset)}

    def create() -> None:
        name, readers = st.session_state["name of the list"], st.session_state.get("readers of the list", ())
        player_lists.create(dataset, name, [], readers)
        address.put("list", name.strip(), resets=["player"])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept = every[choices.one_word("List", every, pin=True, resets=["player"])] if every else None
        if not session.may(Right.RECRUIT):
            return kept
        with st.popover("New list", icon=":material/add:"), st.container(width=380):
            st.text_input("Name of the list", max_chars=saved.LONGEST_NAME, key="name of the list", **text.KEPT)
            if len(people := keeping.colleagues()) > 1:
                looks = {"key": "readers of the list", "placeholder": "Every analyst and scout", **text.KEPT}
                st.multiselect("Keep it to", people, None, people.__getitem__, **looks)
            st.button("Save the list", on_click=progress.careful("new list", create), type="primary")
            progress.refusal("new list")
        if kept:
            _add_anyone(dataset, kept)
            _ask_scouts(dataset, kept)
            keep = partial(player_lists.keep_to, dataset, kept)
            keeping.who_sees(f"{dataset.id} {kept.name}", kept.kept_to, keep, Right.RECRUIT)
            delete = partial(_delete, dataset, kept)
            deleting.button(
                f"the list {kept.name}",
                f"{dataset.id} {kept.name}",
                delete,
                "Its notes and history go with it.",
                right=Right.RECRUIT,
            )
    return kept


def edit(dataset: Dataset, kept: PlayerList) -> None:
    """One player's stage and note. Each is saved as it is changed."""
    if not kept.notes or not session.may(Right.RECRUIT):
        return
    called, stages = player_lists.called_now(dataset, list(kept.notes), kept), player_lists.stages(kept)
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        player = choices.one_of("Player", called)
        stage, note = (
            f"{what} {dataset.id} {kept.name} {player} {now[player]}"
            for what, now in (("stage", stages), ("note", kept.notes))
        )

        def restage() -> None:
            player_lists.set_stage(dataset, kept, player, st.session_state[stage])

        def annotate() -> None:
            player_lists.edit(dataset, kept, {player: st.session_state[note].strip()})

        def remove() -> None:
            player_lists.edit(dataset, kept, {}, [player])
            address.put("player")

        st.selectbox(
            "Stage",
            STAGES,
            STAGES.index(stages[player]),
            key=stage,
            on_change=progress.careful(_PLACE, restage),
            width=140,
        )
        longest = max(player_lists.LONGEST_NOTE, len(kept.notes[player]))  # two people's may have been joined
        st.text_input("Note", kept.notes[player], longest, note, on_change=progress.careful(_PLACE, annotate))
        _report(dataset, player)
        deleting.button(
            f"{called[player]} from the list", f"{kept.name} {player}", remove, label="Take off", right=Right.RECRUIT
        )
    by = player_lists.noted_by(kept, player) if kept.notes[player] and access.is_club(dataset.workspace) else ""
    with st.container():
        text.caption(f"The note is by {by}." * bool(by))
    progress.refusal(_PLACE)


def _report(dataset: Dataset, player_id: str) -> None:
    verdict, comment = (f"{what} of a report {dataset.id} {player_id}" for what in ("verdict", "comment"))

    def send() -> None:
        player_lists.report_on(dataset, player_id, st.session_state[verdict], st.session_state[comment])
        st.session_state.update({verdict: None, comment: ""})

    with st.popover("Write a report", icon=":material/edit_note:"), st.container(width=430):
        st.radio("Verdict", VERDICTS, None, key=verdict, horizontal=True, **text.KEPT)
        st.text_area("What you saw", max_chars=LONGEST_COMMENT, key=comment, **text.KEPT)
        st.button("Save the report", f"report {player_id}", on_click=progress.careful("report", send), type="primary")
        progress.refusal("report")


def _add_anyone(dataset: Dataset, kept: PlayerList) -> None:
    market: Market | None = None
    with suppress(NeedsData):
        market = search.market(dataset, _destination(dataset, kept))
    labels: pd.Series = (
        market.pool.players.sort_values("minutes", ascending=False)["label"]
        if market
        else names.everyone(dataset)["label"]
    )
    key = f"add to {dataset.id} {kept.name} {len(kept.notes)}"

    def add(players: Sequence[str]) -> None:
        for player in players:
            keys = list(dict.fromkeys(it.metric for it in kept.frozen if market and it.metric in market.pool.totals))
            known = market and player in market.pool.players.index
            player_lists.add(
                dataset,
                kept.name,
                [player],
                market,
                keys or (list(market.usual_weights(market.kind_of(player))) if market and known else []),
            )

    popover = st.popover("Add players", icon=":material/person_add:", key=f"add players {kept.name}", on_change="rerun")
    with popover, st.container(width=430):
        if popover.open:  # there may be many thousands
            shown = labels.drop(list(kept.notes), errors="ignore").map(choices.findable).to_dict()
            st.multiselect("Players to add", list(shown), format_func=shown.__getitem__, key=key, **text.KEPT)
            st.button(
                "Add them", on_click=progress.careful("add players", lambda: add(st.session_state[key])), type="primary"
            )
            if market and (unfrozen := [it for it in kept.notes if it not in {one.player_id for one in kept.frozen}]):
                st.button(
                    "Freeze the others' projections", on_click=progress.careful("add players", partial(add, unfrozen))
                )
            progress.refusal("add players")


def _destination(dataset: Dataset, kept: PlayerList) -> search.Destination:
    """That of the list's first projection, while its league is in the data."""
    usual = search.usual_destination(dataset)
    first = kept.frozen[0] if kept.frozen else None
    return (
        search.Destination(first.league, first.team)
        if first and first.league in search.pool(dataset).leagues
        else usual
    )


def _ask_scouts(dataset: Dataset, kept: PlayerList) -> None:
    key = f"scouts {dataset.id} {kept.name}"
    with st.popover("Ask a scout", icon=":material/smartphone:"), st.container(width=430):
        text.caption(
            "A form for a phone, with these players' names and clubs and nothing else. Reports come to this list."
        )
        stages = tuple(st.multiselect("Those at the stages", STAGES, STAGES[:3], key=f"{key} stages"))

        def on_screen() -> object:
            return stages, list(kept.notes)

        with st.container():
            share.last_link(dataset.workspace, key, on_screen)
        share.link_fields(
            dataset.workspace,
            key,
            partial(views.ask_scouts, dataset, kept, stages),
            on_screen,
            "Your reports on some players",
        )


def _delete(dataset: Dataset, kept: PlayerList) -> None:
    player_lists.delete(dataset, kept)
    address.put("list", resets=["player"])
