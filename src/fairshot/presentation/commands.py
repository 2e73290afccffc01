"""A command is a typed function. The command line is made from its signature, and Python calls it as it is."""

import functools
import inspect
import numbers
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, Union, cast, get_args, get_origin

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.presentation import caveats
from fairshot.presentation.audience import for_analyst
from fairshot.spelling import name_key

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    """Goes with a parameter's type, in `Annotated`."""

    help: str = ""
    metavar: str | None = None
    flags: Sequence[str] = ()  # where they are not the parameter's name
    nargs: str | None = None  # where several values follow one flag
    between: tuple[int, int] | None = None


Only = Annotated[Sequence[str], Option("only this one")]
AsOf = Annotated[date | str | None, Option("as at the end of this day, with nothing later", "DATE")]
File = Path | str
_TAKES: dict[type, tuple[Any, str]] = {
    bool: (bool | np.bool_, "True or False"),
    int: (numbers.Integral, "a whole number"),
    str: (str | numbers.Integral, "text"),
    Path: (str | os.PathLike, "a file's path"),
    Dataset: (Dataset, "a dataset, as from fairshot.load(file) or fairshot.open_workspace()[name]"),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Any  # of one value
    choices: tuple[str, ...]
    several: bool
    positional: bool
    default: Any
    option: Option

    def checked(self, given: Any) -> Any:
        """One value stands for a list of it, text for a path, a number for a season or id, and None for the default."""
        if given is None and self.default is not inspect.Parameter.empty:
            return self.default
        if self.several:
            return tuple(map(self._one, given if pd.api.types.is_list_like(given) else [given]))
        return self._one(given)

    def _one(self, value: Any) -> Any:
        accepted, wanted = _TAKES.get(self.kind, (object, ""))
        if not isinstance(value, accepted):
            shown = repr(value) if pd.api.types.is_scalar(value) else f"a {type(value).__name__}"
            raise FairshotError(f"{self.name} must be {wanted}, not {shown}.")
        if self.choices and value not in self.choices:
            raise FairshotError(f"{self.name} must be one of {', '.join(self.choices)}, not {value}.")
        if (ends := self.option.between) and not ends[0] <= value <= ends[1]:
            raise FairshotError(f"{self.name} must be from {ends[0]:,} to {ends[1]:,}, not {value}.")
        if self.kind is Path:
            return Path(value).expanduser()
        return self.kind(value) if self.choices or self.kind in (bool, int, str) else value


def parameters(function: Callable[..., Any]) -> Iterator[Parameter]:
    for name, it in inspect.signature(function).parameters.items():
        if it.kind is it.VAR_KEYWORD:
            continue
        kind, option = get_args(it.annotation) if get_origin(it.annotation) is Annotated else (it.annotation, Option())
        if several := get_origin(kind := _first_of_union(kind)) is Sequence:
            kind = _first_of_union(*get_args(kind))
        choices = tuple(kind) if inspect.isclass(kind) and issubclass(kind, StrEnum) else ()
        if get_origin(kind) is Literal:
            kind, choices = str, get_args(kind)
        yield Parameter(name, kind, choices, several, it.kind is not it.KEYWORD_ONLY, it.default, option)


def _first_of_union(kind: Any) -> Any:
    parts = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
    return next(part for part in parts if part is not NoneType)


class Record(dict[str, Any]):
    """What a command prints as JSON. In a notebook its scores and lists are tables."""

    notes: Sequence[str] = ()

    def _repr_html_(self) -> str:
        scores = {name: it for name, it in self.items() if isinstance(it, dict)}
        lists = {name: it for name, it in self.items() if isinstance(it, list) and it and isinstance(it[0], dict)}
        rest = pd.Series({name: it for name, it in self.items() if name not in scores | lists}, dtype=object)
        tables = [
            pd.DataFrame(scores).T,
            rest.to_frame(""),
            *(pd.DataFrame(it).rename_axis(columns=name) for name, it in lists.items()),
        ]
        return "".join(table.to_html(na_rep="") for table in tables if len(table))


def command(function: Callable[P, T]) -> Callable[P, T]:
    """Checks the arguments, and gives the result what was noted on the way: a table has them in `attrs["notes"]`."""

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        bound = inspect.signature(function).bind(*args, **kwargs)
        for parameter in parameters(function):
            if parameter.name in bound.arguments:
                bound.arguments[parameter.name] = parameter.checked(bound.arguments[parameter.name])
        with listening() as said:
            if dataset := bound.arguments.get("dataset"):
                dataset = bound.arguments["dataset"] = dataset.as_of(bound.arguments.get("as_of"))
                note(*caveats.of_dataset(dataset))
            answer = function(*bound.args, **bound.kwargs)
        if isinstance(answer, pd.DataFrame):
            answer = answer.reset_index(drop=True)
            answer.attrs["notes"] = said.notes
        elif isinstance(answer, Record):
            answer.notes = said.notes
        return cast(T, answer)

    return checked


@dataclass
class Notes:
    notes: list[str] = field(default_factory=list)
    partly_bad: bool = False


_listeners: ContextVar[tuple[Notes, ...]] = ContextVar("listeners", default=())


@contextmanager
def listening() -> Iterator[Notes]:
    token = _listeners.set((*_listeners.get(), said := Notes()))
    try:
        yield said
    finally:
        _listeners.reset(token)


def note(*texts: str, partly_bad: bool = False) -> None:
    """To stderr. Control characters in a file's text could drive the terminal, so they are left out."""
    for text in filter(None, texts):
        print(shown := "".join(filter(str.isprintable, for_analyst(text))), file=sys.stderr)
        for said in _listeners.get():
            said.notes.append(shown)
            said.partly_bad |= partly_bad


def among(what: str, wanted: Sequence[str], known: Iterable[str]) -> tuple[str, ...]:
    """The `known` words that were asked for, whatever their case or accents."""
    options = sorted(set(known))
    chosen = []
    for word in wanted:
        if not (alike := [option for option in options if name_key(option) == name_key(word.strip())]):
            raise FairshotError(f"There is no {what} called {word}. The data has: {', '.join(options) or 'none'}.")
        chosen += alike
    return tuple(sorted(set(chosen)))


def seasons_among(rows: pd.DataFrame, competition: Only, season: Only) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return among("competition", competition, rows["competition"]), among("season", season, rows["season"])
