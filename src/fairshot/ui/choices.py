"""Controls whose value lives in the page's address. A choice that is not on offer is said to be so, never replaced."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, TypeAlias

import pandas as pd
import streamlit as st

from fairshot.errors import NeedsData
from fairshot.presentation.wording import listed, told_apart
from fairshot.spelling import name_key
from fairshot.ui import address, text

Labels: TypeAlias = Mapping[Any, str] | pd.Series  # by id
NAME_OF = "_name_of"


class NotOnOffer(NeedsData):
    def __init__(self, label: str, values: Sequence[str]) -> None:
        super().__init__(
            f"{label}: {listed([_called(value) for value in values])} is not here with this data and these filters. "
            "Choose another, or change the filters."
        )


def one_of(
    label: str,
    labels: Labels,
    default: int = 0,
    help: str | None = None,
    *,
    name: str = "",
    pin: bool = False,
    resets: Sequence[str] = (),
    radio: bool = False,
    **looks: Any,
) -> str:
    """The id that was chosen. With `pin`, the default goes into the address too: it may be another next week."""
    name, shown = name or _name(label), _shown(labels)
    usual, asked = list(shown)[default], address.last(name)
    chosen = usual if asked is None else _id_for(asked, labels)
    if chosen is not None:
        address.put(name, *[chosen] * (pin or asked is not None))

    key = address.widget_key(name, chosen, lambda it: [] if it is None else [it], tuple(shown.items()), resets)
    index = None if chosen is None else default
    if radio:
        st.radio(label, list(shown), index, shown.__getitem__, key, help, horizontal=True, **looks)
    else:
        st.selectbox(label, list(shown), index, shown.__getitem__, key, help, placeholder="Choose", **looks)
    if chosen is None:
        raise NotOnOffer(label, [str(asked)])
    _tell_menu(label, shown[chosen], chosen != usual)
    return chosen


def one_word(label: str, words: Iterable[str], **more: Any) -> str:
    return one_of(label, {word: word for word in words}, **more)


def at_most_one(
    label: str, labels: Labels | Sequence[str], help: str, empty: str = "Choose", resets: Sequence[str] = ()
) -> str | None:
    labels = labels if isinstance(labels, Mapping | pd.Series) else {word: word for word in labels}
    name, shown = _name(label), _shown(labels)
    asked = address.last(name)
    chosen = asked and (_id_for(asked, labels) or asked)
    lost = {chosen: f"{_called(chosen)} (not here)"} if chosen and chosen not in shown else {}
    shown |= lost
    key = address.widget_key(name, chosen or None, lambda it: [it] if it else [], tuple(shown.items()), resets)
    st.selectbox(label, list(shown), None, shown.__getitem__, key, help, placeholder=empty)
    if lost:
        raise NotOnOffer(label, list(lost))
    _tell_menu(label, shown.get(chosen or "", ""), bool(chosen))
    return chosen or None


def several(
    label: str,
    values: Iterable[str],
    help: str,
    shown_as: Callable[[str], str] = str,
    empty: str = "All",
    most: int | None = None,
    name: str = "",
) -> tuple[str, ...]:
    """Any of the values; choosing none means `empty`. A tuple keeps its order, and anything else is sorted."""
    labels = {value: shown_as(value) for value in (values if isinstance(values, tuple) else sorted(set(values)))}
    name, shown = name or _name(label), _shown(labels)
    chosen = list(dict.fromkeys(_id_for(asked, labels) or asked for asked in address.get(name) if asked))[:most]
    lost = {value: f"{_called(value)} (not here)" for value in chosen if value not in shown}
    shown |= lost
    key = address.widget_key(name, chosen, list, tuple(shown.items()))
    st.multiselect(
        label,
        list(shown),
        None,
        shown.__getitem__,
        key,
        help,
        max_selections=most,
        placeholder=empty,
        disabled=not shown,
    )
    if lost:
        raise NotOnOffer(label, list(lost))
    _tell_menu(label, listed([labels[value] for value in chosen], 3), bool(chosen))
    return tuple(sorted(chosen))


def number(label: str, name: str, default: Any, least: Any, most: Any = None, step: Any = 1, **looks: Any) -> Any:
    """Whole if `least` is. A default of None lets it be empty."""

    def parse(asked: str) -> Any:
        if not least <= (value := type(least)(asked)) <= (most or 10**9):
            raise ValueError(asked)
        return value

    value, key = _typed(label, name, default, parse)
    empty: dict[str, Any] = {"value": None} if default is None else {}
    st.number_input(label, least, most or 10**9, step=step, key=key, **empty, **looks)
    return value


def yes_no(
    label: str, name: str, default: bool = False, help: str | None = None, offered: bool = True, tick: bool = False
) -> bool:
    """A toggle, or with `tick` a tick box. It is always off where it is not `offered`."""
    value, key = _typed(label, name, default, {"true": True, "false": False}.__getitem__, offered)
    (st.checkbox if tick else st.toggle)(label, key=key, help=help, disabled=not offered)
    return bool(value)


def words(label: str, name: str, **looks: Any) -> str:
    value, key = _typed(label, name, "", str)
    st.text_input(label, key=key, **looks)
    return str(value)


def day(label: str, help: str, offered: bool) -> date | None:
    first, last = date(1850, 1, 1), date(2199, 12, 31)
    value, key = _typed(label, _name(label), None, lambda it: min(max(date.fromisoformat(it), first), last), offered)
    st.date_input(label, None, first, last, key, help, format="YYYY-MM-DD", disabled=not offered)
    return value if isinstance(value, date) else None


def tab(names: Sequence[str]) -> str:
    """Draws the tabs, and names the open one. Its contents go below them, so that shared controls stay in place."""
    parse = dict(zip(names, names, strict=True)).__getitem__
    value, key = _typed("Tab", address.TAB, names[0], parse, variant=tuple(names))
    st.tabs(names, key=key, on_change="rerun")
    return str(value)


def choose(label: str) -> Callable[[str], None]:
    """Sets the `one_of` with this label, from a click elsewhere."""
    return lambda chosen: address.put(_name(label), chosen)


def choose_all(values: Mapping[str, Sequence[str]]) -> None:
    for name, chosen in values.items():
        address.put(name, *chosen)


class Menu:
    """Controls behind a button. Those that are set are named beside it, so that none acts unseen."""

    def __init__(self, label: str, icon: str = "tune", width: int = 380) -> None:
        self._inside = st.popover(label, icon=f":material/{icon}:").container(width=width)
        self._beside, self._set = st.empty(), list[str]()

    @contextmanager
    def opened(self) -> Iterator[None]:
        st.session_state[address.IN_MENU] = self._set
        try:
            with self._inside:
                yield
        finally:
            st.session_state[address.IN_MENU] = None
        if self._set:
            with self._beside:
                text.paragraph("; ".join(self._set), "set")


@functools.lru_cache(maxsize=2**16)
def findable(label: str) -> str:
    """A list's own search minds accents, so the words that have any are followed by their plain spelling."""
    words = (word.strip("(),") for word in ([] if label.isascii() else label.split()))
    plain = [key.title() for word in words if (key := name_key(word)).isascii() and key != word.casefold()]
    return f"{label} · {' '.join(plain)}" if plain else label


def _typed(
    label: str, name: str, default: Any, parse: Callable[[str], Any], offered: bool = True, variant: object = ""
) -> tuple[Any, str]:
    """The address's value, and the key of a widget that shows it."""
    asked, value = address.last(name), default
    try:
        value = parse(asked) if asked else default
        if value != default and not offered:
            raise ValueError(asked)
    except (KeyError, ValueError):
        text.note(f"{label}: the address asks for {asked}, which is not on offer here. It is not in force.", "warning")
        value = default
    _tell_menu(label, {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value), value != default)

    def written(now: Any) -> list[str]:
        return [] if now in (default, None) else [str(now).lower() if isinstance(now, bool) else str(now)]

    return value, address.widget_key(name, value, written, variant)


def _shown(labels: Labels) -> dict[str, str]:
    shown = {str(key): findable(label) for key, label in labels.items()}
    return shown if len(set(shown.values())) == len(shown) else told_apart(pd.Series(shown)).to_dict()


def _id_for(asked: str, labels: Labels) -> str | None:
    """An address that was typed may give a label, if only one thing has it."""
    if asked in labels.keys():  # noqa: SIM118
        return asked
    named = [str(key) for key, label in labels.items() if label == asked]
    return named[0] if len(named) == 1 else None


def _called(value: str) -> str:
    return str(st.session_state[NAME_OF](value))


def _tell_menu(label: str, value: str, is_set: bool) -> None:
    if is_set and (in_menu := st.session_state.get(address.IN_MENU)) is not None:
        in_menu.append(f"{label}: {value}")


def _name(label: str) -> str:
    return label.lower().replace(" ", "_")
