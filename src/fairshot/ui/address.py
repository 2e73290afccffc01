"""A page's choices live in its address, by id, and nowhere else. So the address always gives the screen back.

The session has the working copy, since the browser's can be a click behind. The browser's is taken over when it says
something new: on arrival, on another page, and on Back.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

DATASET, AS_OF, TAB = "dataset", "as_of", "tab"
EVERYTHING = ("*",)  # as what a choice resets: all others, but for the dataset and the tab
Choices = dict[str, list[str]]
_STATE, IN_MENU = "_address", "_set_in_menu"
_REMEMBERED = 20


@dataclass
class _Widget:
    name: str
    shown: Any
    written: Callable[[Any], Sequence[str]]
    resets: Sequence[str]


@dataclass
class _State:
    page: str = ""
    choices: Choices = field(default_factory=dict)
    sent: deque[Choices] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    widgets: dict[str, _Widget] = field(default_factory=dict)  # by key


@contextmanager
def around(page: str) -> Iterator[None]:
    """Takes in what has changed before the page is drawn, and writes the address once, afterwards."""
    state, browser, context = _state(), _in_browser(), get_script_run_ctx()
    went_back = bool(context and context.is_history_navigation)
    if page != state.page:
        state.widgets = {}  # Back keeps them: a change can cut its run short before they have been drawn again
    if page != state.page or browser not in state.sent or went_back:
        carried = (DATASET, AS_OF) if page != state.page and not went_back else (DATASET,)
        kept = {name: state.choices[name] for name in carried if name in state.choices}
        state.page, state.choices = page, kept | browser
        state.sent.append(browser)
    for key, widget in state.widgets.items():
        if key in st.session_state and st.session_state[key] != widget.shown:
            widget.shown = st.session_state[key]
            if not went_back:  # what comes with Back is older than it
                put(widget.name, *widget.written(widget.shown), resets=widget.resets)
    yield
    if state.choices != _in_browser():
        state.sent.append(dict(state.choices))
        st.query_params.from_dict(state.choices)


def get(name: str) -> list[str]:
    return _state().choices.get(name, [])


def last(name: str) -> str | None:
    return next(reversed(get(name)), None)


def put(name: str, *values: str, resets: Sequence[str] = ()) -> None:
    """No values takes the choice out. `resets` names the choices that mean nothing once this one has changed."""
    state = _state()
    for other in list(state.choices) if list(values) != get(name) else ():
        if other in resets or (
            resets == EVERYTHING and other not in (name, DATASET, TAB, *[AS_OF] * (name != DATASET))
        ):
            del state.choices[other]
    state.choices = {key: it for key, it in (state.choices | {name: list(values)}).items() if it}


def page() -> str:
    return _state().page


def choices() -> Choices:
    return dict(_state().choices)


def widget_key(
    name: str, value: Any, written: Callable[[Any], Sequence[str]], variant: object = "", resets: Sequence[str] = ()
) -> str:
    """The key for a widget that is to show `value`. `written` says what goes into the address when that is changed.

    A browser knows an option by its label, so a widget with other options must be another `variant`.
    """
    state = _state()
    key = f"{name} {hash((state.page, variant))}"
    # A browser makes a menu's widgets when it is opened, and learns their values only from the last run.
    if key not in st.session_state or st.session_state[key] != value or st.session_state.get(IN_MENU) is not None:
        st.session_state[key] = value
    state.widgets = {other: it for other, it in state.widgets.items() if it.name != name}
    state.widgets[key] = _Widget(name, value, written, resets)
    return key


def _state() -> _State:
    return st.session_state.setdefault(_STATE, _State())


def _in_browser() -> Choices:
    return {name: st.query_params.get_all(name) for name in st.query_params}
