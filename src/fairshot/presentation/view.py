"""The shape of every result, whichever page or report draws it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.presentation.charts import theme
from fairshot.presentation.charts.pitch_images import Picture
from fairshot.presentation.charts.theme import Spec
from fairshot.presentation.typography import true_minus, unsigned_zeros
from fairshot.presentation.wording import count, listed
from fairshot.questions import Question

BLANK = "–"
STAMP = "Simulated data"
_PRINTF = re.compile(r"%([+,]*(?:\.\d+)?[dfg])")


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Spec | Picture
    caption: str = ""
    width: float = 1  # its share of a row, against the blocks beside it
    clips: Question | None = None  # the actions that it shows
    door: Callable[[str], Question | None] | None = None  # from the id of a dot to its actions


@dataclass(frozen=True)
class Link:
    """Whose page a cell leads to."""

    kind: str
    id_column: str

    def by(self, id_column: str) -> "Link":
        return Link(self.kind, id_column)


PLAYER, TEAM, MATCH = Link("player", "player_id"), Link("team", "team_id"), Link("match", "match_id")
Extent = tuple[float, float, float | None]  # from, to and a dot, in per cent of a cell's track


@dataclass(frozen=True)
class Bar:
    """A number's size, drawn beside it. A bar starts at the origin, so its length is true and a negative one goes left.

    A number with a range is a dot on that range instead: a bar would make it look surer than it is.
    """

    origin: float = 0
    most: float | None = None  # where the scale has an end of its own
    ends: tuple[str, str] | None = None  # the columns of the range

    def measured(self, rows: pd.DataFrame, key: str, first: int | None = None) -> tuple[float, list[Extent | None]]:
        """Where the origin lies, and the extent of each row, or of the `first` so many, on the scale of all.

        A range without a far end runs to the edge.
        """
        numbers = rows.reindex(columns=[key, *(self.ends or ())]).to_numpy(float, na_value=np.nan)
        reached = np.append(numbers[np.isfinite(numbers)], [self.origin, *[self.most or 0] * bool(self.most)])
        least, span = reached.min(), np.ptp(reached) or 1
        zero = round(float(100 * (self.origin - least) / span), 1)
        places = (100 * (numbers[:first] - least) / span).clip(0, 100).round(1).tolist()

        def extent(value: float, *ends: float) -> Extent | None:
            if math.isnan(sum(ends, value)):
                return None
            return (ends[0], ends[1], value) if ends else (min(zero, value), max(zero, value), None)

        return zero, [extent(*row) for row in places]


BAR, PERCENT, RANGE = Bar(), Bar(most=100), Bar(ends=("low", "high"))


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    format: str | None = None  # printf style; a column without one is text
    help: str | None = None
    heading: str = ""  # on screen, where its neighbour says the rest; a download has the whole label
    door: Callable[[pd.Series], Question | None] | None = None  # from a row to the actions that its cell counts
    link: Link | None = None
    bar: Bar | None = None  # for the numbers that a reader compares down the table
    technical: bool = False  # one click down on screen, and in a download, but not in a report

    def written(self, values: pd.Series) -> list[str]:
        """The cells as a page and a report both show them."""
        known = zip(values, values.notna(), strict=True)
        if not self.format:
            return [str(value) if is_known else BLANK for value, is_known in known]
        style = _PRINTF.sub(lambda it: f"{{:{it[1].replace('d', '.0f')}}}", self.format).replace("%%", "%")
        return [unsigned_zeros(style.format(value)) if is_known else BLANK for value, is_known in known]


@dataclass(frozen=True)
class Table:
    title: str
    rows: pd.DataFrame
    columns: Sequence[Column]
    caption: str = ""
    id_column: str | None = None  # what choosing a row stands for; also written to the CSV
    brief: Sequence[str] = ()  # the columns that go into a report; by default all
    first_rows: int = 15  # after which a report folds a long table, and a briefing's paper ends it

    def __post_init__(self) -> None:
        if technical := {column.key for column in self.columns if column.technical}:
            keys = self.brief or [column.key for column in self.columns]
            object.__setattr__(self, "brief", tuple(key for key in keys if key not in technical))

    def labelled(self, simulated: bool) -> pd.DataFrame:
        """As it is downloaded."""
        labels = {column.key: column.label for column in self.columns} | (
            {self.id_column: "Id"} if self.id_column else {}
        )
        shown = self.rows[list(labels)].rename(columns=labels)
        return shown.assign(Data=STAMP) if simulated else shown


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    help: str | None = None
    clips: Question | None = None  # the actions that it counts

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", true_minus(unsigned_zeros(self.value)))


@dataclass(frozen=True)
class Figures:
    items: Sequence[Figure]
    caption: str = ""  # for names, which a label must not hold


@dataclass(frozen=True)
class Point:
    text: str
    clips: Question | None = None  # the actions that it counts


@dataclass(frozen=True)
class Points:
    """Findings, a sentence or two each."""

    title: str
    items: Sequence[Point]
    caption: str = ""


@dataclass(frozen=True)
class Heading:
    """Of a part of a long briefing. On paper, the first one begins the second page."""

    title: str


Block = Chart | Table | Figures | Points | Heading


@dataclass(frozen=True)
class View:
    """The answer in a sentence, what to bear in mind, then the evidence. Blocks in one tuple stand side by side."""

    dataset: Dataset
    headline: str
    detail: str = ""
    notes: Sequence[str] = ()
    blocks: Sequence[Block | tuple[Block, ...]] = ()
    method: str = ""  # the statistics: one click down on screen, and at the end of a report
    scope: Sequence[str] = ()  # what a page's own controls show, and the reader of a report must be told

    def __post_init__(self) -> None:
        for block in self.every_block:
            if isinstance(block, Chart) and not callable(block.figure) and self.dataset.simulated:
                theme.stamp(block.figure, STAMP)

    @property
    def every_block(self) -> list[Block]:
        return [block for row in self.blocks for block in (row if isinstance(row, tuple) else (row,))]

    @property
    def footer(self) -> str:
        return f"Data: {provider_name(self.dataset)}. {self.method}" if self.method else ""


def stamp(dataset: Dataset) -> str:
    """What a picture of this dataset must say on its face."""
    return STAMP if dataset.simulated else ""


def provider_name(dataset: Dataset) -> str:
    return " and ".join(tables.PROVIDERS[provider] for provider in dataset.providers) or "uploaded tables"


def scope_of(
    dataset: Dataset, competitions: Sequence[str] = (), seasons: Sequence[str] = (), *narrowed_to: Sequence[str]
) -> list[str]:
    """Which data a view is of, in a line."""
    covered = _covered(dataset, competitions, seasons)
    return ["Covers " + "; ".join(listed(part, 10) for part in (*covered, *narrowed_to) if part) + "."]


@stored()
def _covered(dataset: Dataset, competitions: Sequence[str], seasons: Sequence[str]) -> list[list[str]]:
    held = pd.concat(
        [dataset.table(name)[["competition", "season"]].drop_duplicates() for name in ("matches", "totals")]
    )
    held = held[held["competition"].isin(competitions)] if competitions else held
    parts = [sorted(set(held["competition"])), sorted(seasons or set(held["season"]))]
    matches = dataset.table("matches").merge(held[held["season"].isin(parts[1])].drop_duplicates())
    if len(matches):  # a few weeks of a season must not pass for all of it
        days = dict.fromkeys(
            f"{day:%d %b %Y}" for day in (matches["date"].min(), matches["date"].max()) if pd.notna(day)
        )
        parts.append([", ".join(filter(None, [count(len(matches), "match", "matches"), " to ".join(days)]))])
    return parts


@dataclass(frozen=True)
class Briefing(View):
    """Laid out for paper: two pages, or a first that stands alone and then parts under headings."""

    title: str = ""  # of its report
    printed: Sequence[tuple[Block, ...]] = ()  # what goes on paper, as rows of panels
    whole: Callable[[], "Briefing"] | None = None  # what is shared, where a page shows one part at a time


SUMMARY, EVERYTHING = "Summary", "Everything"
Subject = TypeVar("Subject")
Rows = list[tuple[Block, ...]]
Parts = Mapping[str, Callable[[Subject, list[str]], Rows]]  # by heading, `SUMMARY` first. Each may add to the notes


def in_parts(parts: Parts[Subject], subject: Subject, notes: list[str], shown: str = EVERYTHING) -> Rows:
    """The rows of a long briefing: its first page, and each later part that has anything, under its heading.

    Only the part that is `shown` is worked out.
    """
    rows: Rows = []
    for title in parts if shown == EVERYTHING else [shown]:
        own = [row for row in parts[title](subject, notes) if row]
        rows += [(Heading(title),), *own] if rows and own else own
    if not rows and shown not in (SUMMARY, EVERYTHING):
        notes.append(f"{shown}: there is nothing to show with this data and these choices.")
    return rows


@dataclass(frozen=True)
class Digest(View):
    answers: Mapping[str, View] = field(default_factory=dict)  # by question, each in a sentence and at most a picture
