"""The one search box, for any player, team or match."""

from contextlib import suppress

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.home.analysis import lookup
from fairshot.needs import Has
from fairshot.ui import address, doors, text
from fairshot.workspace.jobs import Unfinished

_MOST = 8


def draw(dataset: Dataset | None) -> None:
    if dataset is None:
        return
    label = "Player, team or match"
    typed = st.text_input(
        label,
        placeholder=label,
        max_chars=80,
        icon=":material/search:",
        label_visibility="collapsed",
        key=f"find anything {address.page()}",
    )
    if not typed.strip():
        return
    with suppress(Unfinished, FairshotError), st.container(border=True, gap="xsmall", key="found"):
        rows, of_team = lookup.find(dataset, typed), "team" if Has.ALL_EVENTS in dataset.has else "matches"
        targets = {
            "player": lambda it: ("player", {"player": it.id}),
            "team": lambda it: (of_team, {"team": it.id}),
            "match": lambda it: ("matches", {"team": it.team_id, "match": it.id}),
        }
        addresses = doors.hrefs([targets[it.kind](it) for it in rows.itertuples()])
        links = [(label, to) for label, to in zip(rows["label"], addresses, strict=True) if to]
        for found in links[:_MOST]:
            text.with_links([found])
        more = f"And {len(links) - _MOST:,} more. Add a word to narrow it." * (len(links) > _MOST)
        text.caption(more if links else "No player, team or match of this dataset has that name.")
