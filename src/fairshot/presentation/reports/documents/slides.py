"""A report as slides. Its words are text boxes and its tables are tables; what does not fit goes on to the next."""

import itertools
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec

from fairshot.presentation.reports.content import Document, Panel, Section
from fairshot.presentation.reports.documents import deck as decks
from fairshot.presentation.reports.documents import paper, typesetting
from fairshot.presentation.reports.documents.deck import BODY, Box, Deck, Paragraph

T = TypeVar("T")
Draw = Callable[[Any], Any]  # on a slide
_GUTTER, _FIGURE_HEIGHT = 28, 80
_LONGEST_PIECE = 500  # in letters; a longer paragraph is broken, so that each piece fits a slide
_LONGEST_COVER_NOTE = 300


def write(document: Document) -> bytes:
    document = paper.worded(document)
    head, stamp = document.head, paper.stamp(document)
    deck = Deck(head, f"{stamp}. {head.credit}" if stamp else head.credit)
    on_cover = len(head.note) <= _LONGEST_COVER_NOTE and head.note.count("\n") < 4
    deck.cover(
        head.title,
        [Paragraph(head.day, 18, "muted"), Paragraph(stamp, 18, "warning"), Paragraph(head.note * on_cover, 18)],
    )
    if not on_cover:
        _say(deck, head.title, _paragraphs(head.note, 18))
    rows = [list(paper.side_by_side(paper.rows_of(it, None), BODY.width / decks.TABLE_PT)) for it in document.sections]
    pngs = _as_png({panel.picture.image for own in rows for row in own for panel in row if panel.picture})
    for section, own in zip(document.sections, rows, strict=True):
        _open(deck, section, head.title)
        heading = ""
        for row in own:
            if row[0].heading:
                heading = row[0].heading
            else:
                _show(deck, row, heading, pngs)
    terms = [f"{term}. {meaning}" for section in document.sections for term, meaning in section.terms.items()]
    small_print = [*paper.closing(document), *dict.fromkeys(terms)]
    _say(deck, "Data and method", [it for text in small_print for it in _paragraphs(text, 12)])
    return deck.saved()


def _as_png(embedded: set[str]) -> dict[str, bytes]:
    images = {it: paper.image_bytes(it) for it in embedded}
    names = {it: typesetting.file_name(number, image) for number, (it, image) in enumerate(images.items())}
    if not (drawings := {it: name for it, name in names.items() if name.endswith(".svg")}):
        return images
    files = {name: images[it] for it, name in drawings.items()}
    return images | dict(
        zip(drawings, typesetting.compiled("pictures", {"files": list(files)}, files, "png"), strict=True)
    )


def _open(deck: Deck, section: Section, untitled: str) -> None:
    """The finding, its figures, and what to bear in mind."""
    title, top = section.headline or untitled, BODY.top + 8
    slide = deck.slide(title)
    if section.figures:
        deck.text(slide, BODY._replace(top=top, height=20), [Paragraph(section.figures_caption, 13, "bold")])
        top += 24 * bool(section.figures_caption)
        in_a_line = paper.across(len(section.figures))
        width, longest = BODY.width / in_a_line, max((value for _, value in section.figures), key=len)
        size = next((it for it in (26, 22, 19) if decks.lines(longest, it, width - 10) == 1), 15)
        for at, (label, value) in enumerate(section.figures):
            down, across = divmod(at, in_a_line)
            box = Box(BODY.left + across * width, top + down * _FIGURE_HEIGHT, width - 10, _FIGURE_HEIGHT)
            deck.text(slide, box, [Paragraph(value, size, "bold"), Paragraph(label, 12, "muted")])
        top += (down + 1) * _FIGURE_HEIGHT + 8
    said = [*_paragraphs(section.detail, 17), *_paragraphs(section.written, 20)]
    said += [it for text in section.warnings for it in _paragraphs(text, 14, "warning")]
    said += [it for text in section.notes for it in _paragraphs(text, 13, "muted")]
    room = BODY._replace(top=top, height=BODY.top + BODY.height - top)
    first = next(_dealt(said, lambda it: it.height(BODY.width), room.height))
    deck.text(slide, room, first)
    if rest := said[len(first) :]:
        _say(deck, title, rest)


def _say(deck: Deck, title: str, paragraphs: Sequence[Paragraph]) -> None:
    for some in _dealt(paragraphs, lambda it: it.height(BODY.width), BODY.height):
        deck.text(deck.slide(title), BODY, some)


def _show(deck: Deck, row: Sequence[Panel], heading: str, pngs: Mapping[str, bytes]) -> None:
    """Panels side by side. One that is alone gives the slide its title."""
    pieces = [it for panel in row if (it := panel.picture or panel.table or panel.sentences)]
    width, alone = (BODY.width + _GUTTER) / len(row) - _GUTTER, len(row) == 1
    title = " · ".join(filter(None, dict.fromkeys([heading, pieces[0].title * alone]))) or deck.head.title
    columns = []
    for at, (panel, piece) in enumerate(zip(row, pieces, strict=True)):
        box = BODY._replace(left=BODY.left + at * (width + _GUTTER), width=width)
        above = Paragraph("" if alone else piece.title, 16, "bold")
        columns.append(list(_column(deck, panel, box, above, Paragraph(piece.caption, 11, "muted"), pngs)))
    for drawings in itertools.zip_longest(*columns):
        slide = deck.slide(title)
        for draw in filter(None, drawings):
            draw(slide)


def _column(
    deck: Deck, panel: Panel, box: Box, above: Paragraph, below: Paragraph, pngs: Mapping[str, bytes]
) -> Iterator[Draw]:
    """A panel between its title and its caption, on as many slides as it takes."""
    if below.height(box.width) > box.height / 4:
        below = replace(below, size=9)
    top, bottom = (it.height(box.width) if it.text else 0 for it in (above, below))
    room = box._replace(top=box.top + top, height=box.height - top - bottom - 6)

    def framed(inner: Draw) -> Draw:
        def draw(slide: Any) -> None:
            deck.text(slide, box._replace(height=top), [above])
            taken = min(inner(slide) + 10, room.height + 6)
            deck.text(slide, box._replace(top=room.top + taken, height=bottom), [below])

        return draw

    if picture := panel.picture:
        yield framed(partial(deck.picture, box=room, png=pngs[picture.image], described=picture.title))
    if said := panel.sentences:
        size = 20 if box.width > BODY.width / 2 else 16
        bullets = [it for text in said.texts for it in _paragraphs(text, size, "bullet")]
        for some in _dealt(bullets, lambda it: it.height(box.width), room.height):
            yield framed(partial(deck.text, box=room, paragraphs=some))
    for grid in paper.grids(panel.table, box.width / decks.TABLE_PT) if panel.table else ():
        height = partial(decks.row_height, shares=grid.shares, width=box.width)
        for rows in _dealt(grid.rows, height, room.height - height(grid.labels)):
            yield framed(partial(deck.table, box=room, grid=msgspec.structs.replace(grid, rows=rows)))


def _paragraphs(text: str, size: float, style: str = "plain") -> list[Paragraph]:
    return [Paragraph(it, size, style) for line in text.splitlines() for it in textwrap.wrap(line, _LONGEST_PIECE)]


def _dealt(things: Iterable[T], height: Callable[[T], float], room: float) -> Iterator[list[T]]:
    """As many to a slide as fit, and at least one slide."""
    some, used = list[T](), 0.0
    for thing in things:
        if some and used + height(thing) > room:
            yield some
            some, used = [], 0.0
        some.append(thing)
        used += height(thing)
    yield some
