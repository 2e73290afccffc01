"""A report as PDF and slides both need it: worded for the coach, in rows of panels, with tables that fit their room."""

import base64
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fairshot import tables
from fairshot.presentation import view
from fairshot.presentation.audience import for_coach
from fairshot.presentation.reports import tabulation
from fairshot.presentation.reports.content import Document, FrozenTable, Panel, Section, Sentences

GAP_EM = 0.9  # between a table's columns, and twice that before one of words
_MOST_ACROSS, _BAR_EM = 7, 6
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")


class Grid(Struct, frozen=True):
    """Some columns of a table, and the share of its width that each takes."""

    labels: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    shares: list[float]
    bars: list[Any]  # of each column, as in `FrozenTable`, or None


def worded(document: Document) -> Document:
    """Without what only the analyst should read, and without letters that no file can hold."""

    def each(value: Any) -> Any:
        if isinstance(value, dict):
            return {each(key): it if key == "image" else each(it) for key, it in value.items()}
        if isinstance(value, list | tuple):
            return list(map(each, value))
        return for_coach(_UNWRITABLE.sub("", value)) if isinstance(value, str) else value

    document = msgspec.convert(each(msgspec.to_builtins(document)), Document)
    sections = [replace(it, notes=list(filter(None, it.notes))) for it in document.sections]
    return Document(document.head, sections)


def image_bytes(embedded: str) -> bytes:
    return base64.b64decode(embedded.partition(",")[2])


def stamp(document: Document) -> str:
    """What every page must say on its face, since one may be shown alone."""
    return view.STAMP if any(tables.SIMULATED in section.providers for section in document.sections) else ""


def closing(document: Document) -> list[str]:
    methods = dict.fromkeys(f"Method: {section.method}" for section in document.sections if section.method)
    made = f"Made with Fairshot on {document.head.day}. It shows the data as it stood then."
    return [document.head.credit, made, *methods]


def rows_of(section: Section, most_rows: int | None) -> list[list[Panel]]:
    """All its evidence. A table ends after `most_rows`, or without those where it folds on a screen."""
    rows = [[Panel(sentences=it)] for it in section.sentences]
    for answer in section.answers:
        said = Sentences(answer.question, [answer.headline, answer.detail], " ".join(answer.notes))
        rows.append([Panel(sentences=said), *(Panel(picture=it) for it in answer.pictures)])
    for number, clip in enumerate(section.clips, 1):
        said = Sentences(f"{number}. {clip.title}", [clip.when, clip.note], "")
        rows.append([Panel(sentences=said), *[Panel(picture=clip.drawing)] * bool(clip.drawing)])
    whole = {table.title: table for table in section.tables}
    rows += [[_excerpt(panel, whole) for panel in row] for row in section.rows]
    excerpted = {panel.table.title for row in section.rows for panel in row if panel.table and panel.paper_only}
    rest = [[Panel(picture=it) for it in section.pictures[at : at + 2]] for at in range(0, len(section.pictures), 2)]
    rest += [
        [Panel(table=_cut(it, most_rows or it.unfolded))]
        for it in section.tables
        if most_rows or it.title not in excerpted
    ]
    return [*rows, *[[Panel(heading="In full")]] * bool(section.rows and rest), *rest]


def across(figures: int) -> int:
    """How many figures stand in a line, so that the lines are about equally full."""
    return max(math.ceil(figures / (math.ceil(figures / _MOST_ACROSS) or 1)), 3)


def side_by_side(rows: Sequence[list[Panel]], room_em: float) -> Iterator[list[Panel]]:
    """A table that is too wide for its share of a row takes a row of its own."""
    for row in rows:
        wide = [it for it in row if it.table and sum(widths_em(it.table)) > room_em / len(row) - 1]
        yield from filter(None, [[it for it in row if it not in wide], *([it] for it in wide)])


def widths_em(table: FrozenTable) -> list[float]:
    return [
        GAP_EM * (1 + (kind == "words" and at > 0))
        + tabulation.width_em(label, [row[at] for row in table.rows], kind != "words")
        for at, (label, kind) in enumerate(zip(table.labels, table.kinds, strict=True))
    ]


def grids(table: FrozenTable, room_em: float) -> list[Grid]:
    """One, if its columns fit. Otherwise they are dealt out evenly, and each grid repeats the first."""
    widths, groups = widths_em(table), [[0]]
    parts = -(-sum(widths[1:]) // max(room_em - widths[0], 1)) or 1
    for at in range(1, len(widths)):
        taken = sum(widths[it] for it in groups[-1][1:])
        full = taken >= sum(widths[1:]) / parts or widths[0] + taken + widths[at] > room_em
        if taken and full and "follows" not in table.kinds[at]:
            groups.append([0])
        groups[-1].append(at)
    return [_grid(table, group, [widths[at] for at in group], room_em) for group in groups]


def _grid(table: FrozenTable, columns: list[int], widths: list[float], room_em: float) -> Grid:
    """Spare room goes first to the columns whose words would wrap or that have a bar, and then to all alike."""
    rows = [[row[at] for at in columns] for row in table.rows]
    lacking = [
        max(GAP_EM + 0.55 * max(map(len, cells)) - width, 0)
        for width, *cells in zip(widths, [table.labels[at] for at in columns], *rows, strict=True)
    ]
    lacking = [max(lack, _BAR_EM * (at in table.bars)) for at, lack in zip(columns, lacking, strict=True)]
    given = min(max(room_em - sum(widths), 0) / (sum(lacking) or 1), 1)
    spare = max(room_em - sum(widths) - given * sum(lacking), 0) / len(widths)
    widths = [width + given * lack + spare for width, lack in zip(widths, lacking, strict=True)]
    labels, numeric = [table.labels[at] for at in columns], [table.kinds[at] != "words" for at in columns]
    return Grid(labels, numeric, rows, [width / sum(widths) for width in widths], list(map(table.bars.get, columns)))


def _excerpt(panel: Panel, whole: dict[str, FrozenTable]) -> Panel:
    if not (panel.table and panel.paper_only and (full := whole.get(panel.table.title))):
        return panel
    return Panel(table=replace(panel.table, caption=_cut(full, len(panel.table.rows)).caption))


def _cut(table: FrozenTable, rows: int) -> FrozenTable:
    if len(table.rows) <= rows:
        return table
    caption = f"The first {rows:,} of {len(table.rows):,} rows. {table.caption}".strip()
    return replace(table, rows=table.rows[:rows], caption=caption)
