"""A PowerPoint file in the club's colours, and the shapes that go on its slides. Lengths are points.

The colours are the theme's and the badge is on the master, so a slide that the analyst adds has them too.
"""

import io
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import pptx
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR as Theme
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from fairshot.presentation import colour
from fairshot.presentation.reports import logos
from fairshot.presentation.reports.content import Head
from fairshot.presentation.reports.documents import paper
from fairshot.presentation.reports.documents.paper import Grid


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def in_emu(self) -> list[Any]:
        return [Pt(it) for it in self]


@dataclass(frozen=True)
class Paragraph:
    text: str
    size: float
    style: str = "plain"  # or "bold", "bullet", "muted" or "warning"

    def height(self, width: float) -> float:
        return lines(self.text, self.size, width - _INDENT * (self.style == "bullet")) * _LINE * self.size + self.gap

    @property
    def gap(self) -> float:
        return self.size / 2


WIDTH, HEIGHT, TABLE_PT = 960, 540, 12
TITLE, BODY = Box(40, 24, 760, 66), Box(40, 98, 880, 398)
_FOOTER, _BADGE, _COVER = Box(40, 505, 760, 28), Box(820, 28, 100, 56), Box(60, 150, 740, 120)
_LINE, _LETTER, _INDENT, _CELL_PADDING = 1.2, 0.52, 16, 3
_INKS = {"muted": "555F6B", "warning": "8A5A00"}
_WORDS_INDENT = 13  # in a table, so that words do not run on from the number before them
_PLAIN_TABLE = "{3B4B98B0-60AC-42C2-AFA5-B58CD77FA1E5}"  # PowerPoint's Light Style 1, in the first accent
# PowerPoint shows the marks that isolate a right-to-left name as boxes. One left-to-right mark after it serves.
_ISOLATES = {0x2067: None, 0x2069: "\u200e"}


def lines(text: str, size: float, width: float) -> int:
    """On the safe side, since only PowerPoint knows where it will break them."""
    lengths = (sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in line) for line in text.split("\n"))
    return sum(math.ceil(length * _LETTER * size / max(width, size)) or 1 for length in lengths)


def row_height(cells: Sequence[str], shares: Sequence[float], width: float) -> float:
    """A column is as wide as its longest number or word, so only a cell with a space in it can wrap."""
    wrapping = [(cell, share * width - _WORDS_INDENT) for cell, share in zip(cells, shares, strict=True) if " " in cell]
    return max([1, *(lines(cell, TABLE_PT, room) for cell, room in wrapping)]) * _LINE * TABLE_PT + 2 * _CELL_PADDING


class Deck:
    def __init__(self, head: Head, footer: str) -> None:
        self.file, self.head, self.footer = pptx.Presentation(), head, footer
        self.file.slide_width, self.file.slide_height = Pt(WIDTH), Pt(HEIGHT)
        self.file.element.sldSz.attrib.pop("type")  # the template calls its size 4:3
        about = self.file.core_properties
        about.title, about.author, about.last_modified_by, about.comments = head.title, "", "", ""
        about.created = about.modified = datetime.now()
        layouts: dict[str, Any] = {it.name: it for it in self.file.slide_layouts}
        self._cover, self._titled = layouts["Title Slide"], layouts["Title Only"]
        for layout in [it for it in self.file.slide_layouts if it not in (self._cover, self._titled)]:
            self.file.slide_layouts.remove(layout)
        self._set_theme()
        self._set_master()

    def cover(self, title: str, below: Sequence[Paragraph]) -> None:
        slide = self._slide(self._cover, title, _COVER, 40)
        self._fill(slide.placeholders[1].text_frame, below)

    def slide(self, title: str) -> Any:
        return self._slide(self._titled, title, TITLE, 24)

    def text(self, slide: Any, box: Box, paragraphs: Sequence[Paragraph]) -> float:
        """Like `picture` and `table`, it returns the height that it has taken."""
        if any(it.text for it in paragraphs):
            self._fill(slide.shapes.add_textbox(*box.in_emu()).text_frame, paragraphs)
        return sum(it.height(box.width) for it in paragraphs if it.text)

    def picture(self, slide: Any, box: Box, png: bytes, described: str) -> float:
        shape = slide.shapes.add_picture(io.BytesIO(png), *_fitted(png, box, 0.5).in_emu())
        shape._element.nvPicPr.cNvPr.set("descr", described)
        return float(shape.height.pt)

    def table(self, slide: Any, box: Box, grid: Grid) -> float:
        rows = [grid.labels, *grid.rows]
        table = slide.shapes.add_table(len(rows), len(grid.labels), *box.in_emu()).table
        table._tbl.tblPr.find(qn("a:tableStyleId")).text = _PLAIN_TABLE
        for column, share in zip(table.columns, grid.shares, strict=True):
            column.width = Pt(share * box.width)
        for number, (row, cells) in enumerate(zip(table.rows, rows, strict=True)):
            row.height = Pt(row_height(cells, grid.shares, box.width))
            for at, (cell, words) in enumerate(zip(row.cells, cells, strict=True)):
                cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(_CELL_PADDING)
                if at and not grid.numeric[at]:
                    cell.margin_left = Pt(_WORDS_INDENT)
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                paragraph = cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if grid.numeric[at] and at else PP_ALIGN.LEFT
                _write(paragraph, words or " ", TABLE_PT, bold=not number)
        return float(sum(row.height.pt for row in table.rows))

    def saved(self) -> bytes:
        self.file.save(stream := io.BytesIO())
        return stream.getvalue()

    def _slide(self, layout: Any, title: str, box: Box, largest: int) -> Any:
        slide = self.file.slides.add_slide(layout)
        fits = (it for it in range(largest, 12, -1) if lines(title, 1.08 * it, box.width) * _LINE * it <= box.height)
        _write(slide.shapes.title.text_frame.paragraphs[0], title, next(fits, 12), bold=True)
        self.text(slide, _FOOTER, [Paragraph(self.footer, 8, "muted")])
        return slide

    def _fill(self, frame: Any, paragraphs: Sequence[Paragraph]) -> None:
        frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        for number, it in enumerate(it for it in paragraphs if it.text):
            paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
            paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(it.gap)
            _write(paragraph, it.text, it.size, it.style in ("bold", "warning"), _INKS.get(it.style))
            if it.style == "bullet":
                looks = paragraph._p.get_or_add_pPr()
                looks.attrib.update({"marL": str(Pt(_INDENT)), "indent": str(-Pt(_INDENT))})
                etree.SubElement(looks, qn("a:buChar"), char="•")

    def _set_theme(self) -> None:
        part, own = self.file.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME), self.head.colours
        theme = etree.fromstring(part.blob)
        slots = {"dk1": colour.INK, "dk2": own.lettering, "accent1": own.lettering}
        for slot, value in (slots | {"accent2": own.main, "accent3": own.second}).items():
            element = theme.find(f".//{qn('a:clrScheme')}/{qn(f'a:{slot}')}")
            element.clear()
            etree.SubElement(element, qn("a:srgbClr"), val=value[1:].upper())
        for font in theme.iterfind(f".//{qn('a:fontScheme')}/*/{qn('a:latin')}"):
            font.set("typeface", "Arial")
        part._blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)

    def _set_master(self) -> None:
        master: Any = self.file.slide_master
        below = Box(_COVER.left, _COVER.top + _COVER.height + 14, _COVER.width, 200)
        for layout, boxes in ((master, [TITLE, BODY]), (self._titled, [TITLE]), (self._cover, [_COVER, below])):
            for at, shape in enumerate(list(layout.placeholders)):  # the rest are for a date, a footer and a number
                if at < len(boxes):
                    shape.left, shape.top, shape.width, shape.height = boxes[at].in_emu()
                    shape.text_frame.margin_left = shape.text_frame.margin_top = shape.text_frame.margin_bottom = 0
                else:
                    shape._element.getparent().remove(shape._element)
        titles = master._element.find(f".//{qn('p:titleStyle')}/{qn('a:lvl1pPr')}")
        titles.set("algn", "l")
        titles.find(qn("a:defRPr")).attrib.update({"sz": "2400", "b": "1"})
        titles.find(f".//{qn('a:schemeClr')}").set("val", "tx2")
        for grey in self._cover._element.findall(f".//{qn('a:tint')}"):
            grey.getparent().remove(grey)
        tree = master.shapes._spTree
        for number, (box, fill) in enumerate(
            [(Box(0, 0, WIDTH, 11), Theme.ACCENT_2), (Box(0, 11, WIDTH, 4), Theme.ACCENT_3)], 100
        ):
            band = master.shapes._shape_factory(tree.add_autoshape(number, "Club colour", "rect", *box.in_emu()))
            band.fill.solid()
            band.fill.fore_color.theme_color, band.shadow.inherit = fill, False
            band.line.fill.background()
        providers = [owner for owner in self.head.logos if owner != logos.CLUB]
        for number, (owner, embedded) in enumerate(self.head.logos.items(), 110):
            room = 110 / max(len(providers), 1)
            box = _BADGE if owner == logos.CLUB else Box(810 + room * providers.index(owner), 503, room, 26)
            png = paper.image_bytes(embedded)
            _, relation = master.part.get_or_add_image_part(io.BytesIO(png))
            tree.add_pic(number, re.sub(r"\W", " ", owner), "", relation, *_fitted(png, box, 1).in_emu())


def _write(paragraph: Any, words: str, size: float, bold: bool, ink: str | None = None) -> None:
    paragraph.text = words.translate(_ISOLATES)
    for run in paragraph.runs:
        run.font.size, run.font.bold = Pt(size), bold
        if ink:
            run.font.color.rgb = RGBColor.from_string(ink)


def _fitted(png: bytes, box: Box, rightwards: float) -> Box:
    width, height = Image.open(io.BytesIO(png)).size
    scale = min(box.width / width, box.height / height)
    return Box(box.left + rightwards * (box.width - scale * width), box.top, scale * width, scale * height)
