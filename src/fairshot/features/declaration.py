"""What a feature tells the shell in its `feature.py`. Nothing heavy is imported until it is used."""

import functools
import importlib
import keyword
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any

from fairshot import features
from fairshot.needs import Has
from fairshot.roles import Right


@dataclass(frozen=True)
class Page:
    file: str  # in pages/, without its ending
    title: str
    group: str
    place: int  # in the whole menu
    dated: bool = True  # whether it goes by the as-of date
    right: Right = Right.READ  # what it takes to open it


@dataclass(frozen=True)
class Feature:
    module: str  # its `feature.py`'s `__name__`
    uses: Sequence[str] = ()  # the features whose analysis and views it may import
    needs: Sequence[Has] = ()  # its pages say which files would supply what a dataset lacks
    pages: Sequence[Page] = ()
    commands: Mapping[str, str] = field(default_factory=dict)  # the summary of each function in its commands.py
    rights: Mapping[str, Right] = field(default_factory=dict)  # of the commands that take another than `READ`
    # The rest are named as "module:name", within the feature's folder.
    reports: Sequence[str] = ()  # functions from a dataset to a `Draft`. Their keywords become options of `report`
    metrics: Sequence[str] = ()  # lists of `Family`
    playlists: Sequence[str] = ()  # functions from a dataset to what a report can carry, by name
    sidebar: Sequence[str] = ()  # drawn on every page, given the chosen dataset or None
    banner: Sequence[str] = ()  # likewise, under the page's title
    # Functions of a dataset that ask for what a page first shows, each with its turn. They are run after an import.
    ahead: Mapping[str, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.module.split(".")[-2]

    def load(self, reference: str) -> Any:
        return pkgutil.resolve_name(f"{features.__name__}.{self.name}.{reference}")

    def command(self, name: str) -> Any:
        return self.load(f"commands:{function_name(name)}")


def installed() -> list[Feature]:
    """Each after those that it uses."""
    return list(_installed_in(tuple(features.__path__)))


@functools.cache
def _installed_in(places: tuple[str, ...]) -> list[Feature]:
    folders = sorted(module.name for module in pkgutil.iter_modules(places) if module.ispkg)
    declared = {name: importlib.import_module(f"{features.__name__}.{name}.feature").FEATURE for name in folders}
    return [
        declared[name] for name in TopologicalSorter({name: it.uses for name, it in declared.items()}).static_order()
    ]


def of_all(part: str) -> list[Any]:
    """Every feature's `reports`, `metrics`, `playlists`, `sidebar` or `banner`, loaded."""
    return [feature.load(reference) for feature in installed() for reference in getattr(feature, part)]


def playlists(dataset: object) -> dict[str, Any]:
    return {name: it for of in of_all("playlists") for name, it in of(dataset).items()}


def function_name(command: str) -> str:
    return command.replace("-", "_") + "_" * keyword.iskeyword(command)
