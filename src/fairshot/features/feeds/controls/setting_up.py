"""Choosing what a dataset follows, and which templates run on its new matches."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

import streamlit as st

from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.feeds import records
from fairshot.features.feeds.analysis import following, routine
from fairshot.features.feeds.controls import home
from fairshot.features.feeds.records import FOLDER, STATSBOMB, WYSCOUT, Feed
from fairshot.features.feeds.sources import accounts, statsbomb, wyscout
from fairshot.roles import Right
from fairshot.ui import progress, session, text
from fairshot.workspace import Workspace
from fairshot.workspace.records.saved import Template

_SOURCES = {FOLDER: "A folder", STATSBOMB: "A StatsBomb account", WYSCOUT: "A Wyscout account"}
_HOW_OFTEN = {None: "As soon as a file is there", 15: "Every 15 minutes", 60: "Every hour", 1440: "Every day"}
_HOW_OFTEN |= {0: "Only when asked"}
_WHICH = "The name of one that you have, or of a new one."


def set_up(dataset: Dataset | None) -> None:
    own = dataset and dataset.reloaded()
    fed = [it for it in [*filter(None, [own]), *following.still_empty(session.runner())] if _feeds(it)]
    with st.expander("Feeds: follow a folder or an account", expanded=bool(fed)):
        with st.container():
            if fed:
                home.watch(lambda: [(home.is_checking(it), [f.checked_at for f in _feeds(it)]) for it in fed])
            for it in fed:
                _followed(it)
        if own:
            _templates(own)
        if session.may(Right.ADMIN):
            with st.container(border=True), progress.guarded():
                _add(own)
        else:
            text.caption("An admin adds and stops feeds.")


def _feeds(dataset: Dataset) -> tuple[Feed, ...]:
    return records.feeds(dataset.workspace, dataset.id)


def _followed(dataset: Dataset) -> None:
    if not dataset.changes:
        text.paragraph(f"{dataset.name} will be among the datasets once its first file has come.")
    for feed in _feeds(dataset):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                text.paragraph(feed.title, "finding")
                often = _HOW_OFTEN.get(feed.every_minutes) or f"Every {feed.every_minutes} minutes"
                last = f"Checked on {datetime.fromtimestamp(feed.checked_at):%d %b at %H:%M}. {feed.outcome}"
                text.caption(f"{often}. {last if feed.checked_at else 'Not checked yet.'}")
            key, said = f"stop {dataset.id} {feed.id}", "What it has brought stays."
            if session.may(Right.ADMIN):
                st.button("Stop following", key, said, following.stop, (dataset, feed.id))
        if feed.problems:
            home.problems(feed)
    home.check_now(dataset, "Check now")


def _templates(dataset: Dataset) -> None:
    if not (names := [it.name for it in dataset.saved(Template)]):
        text.caption("Save a template of a match report, and it can run by itself on each new match of its team.")
        return
    chosen = routine.chosen(dataset)
    key, said = f"routine {dataset.id} {chosen}", "Each report waits on Home until you send it."
    with progress.guarded():
        picked = st.multiselect("Templates to run on each new match", names, chosen, key=key, help=said)
        if set(picked) != set(chosen):
            routine.choose(dataset, picked)
            st.rerun()


def _add(dataset: Dataset | None) -> None:
    workspace = session.workspace()
    source = st.radio("Follow", list(_SOURCES), format_func=_SOURCES.__getitem__, horizontal=True, key="feed source")
    seasons = {} if source == FOLDER else _seasons(workspace, source)
    if source != FOLDER and not seasons:
        return
    with st.form(f"feed {source}", border=False):
        make: Callable[[int | None], Feed]
        if source == FOLDER:
            path = st.text_input("Full path of the folder", help="On the computer that runs Fairshot.")
            make = partial(following.of_folder, workspace, Path(path.strip().strip('"').replace("\0", "")))
        else:
            in_order = sorted(seasons, key=lambda it: seasons[it])
            place = st.selectbox("Season to follow", in_order, format_func=lambda it: seasons[it])
            make = partial(following.of_season, accounts.required(workspace, source), place)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            options = {label: it for it, label in _HOW_OFTEN.items() if it is not None or source == FOLDER}
            often = st.selectbox("How often", list(options), 0 if source == FOLDER else 1)
            real = dataset and not first_start.holds_simulation(dataset.runner, dataset.name)
            name = st.text_input("Dataset that it feeds", dataset.name if dataset and real else "", 80, help=_WHICH)
            submitted = st.form_submit_button("Follow it", type="primary")
    if submitted:
        fed = following.follow(session.runner(), name, make(options[often]))
        if fed.changes:
            session.switch_to(fed.name)
        st.rerun()


def _seasons(workspace: Workspace, source: str) -> dict[str, str]:
    """Those of the account, once they have been asked for. A login is kept only after the provider has taken it."""
    key, known = f"_seasons {source}", accounts.known(workspace, source)
    with st.form(f"login {source}", clear_on_submit=True, border=False):
        text.caption(
            "A login is known here. Leave these empty to use it."
            if known
            else "The login stays on this computer, and out of backups and exports."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            user = st.text_input("User name", autocomplete="off")
            password = st.text_input("Password", type="password", autocomplete="off")
            country = st.text_input("Country", placeholder="ENG", max_chars=3) if source == WYSCOUT else ""
            asked = st.form_submit_button("List the seasons")
    if accounts.is_stored(workspace, source):
        st.button("Forget the login", f"forget {source}", None, accounts.forget, (workspace, source), type="tertiary")
    if asked:
        st.session_state.pop(key, None)
        if not (account := accounts.Account(source, (user.strip(), password)) if user or password else known):
            raise FairshotError("Give the account's user name and password.")
        with st.spinner("Asking for the list"):
            offered = statsbomb.seasons(account) if source == STATSBOMB else wyscout.seasons(account, country)
        if user or password:
            accounts.store(workspace, account)
        if not offered:
            raise FairshotError("The account has no season there.")
        st.session_state[key] = offered
        st.rerun()
    return dict(st.session_state.get(key, {})) if known else {}
