"""A report on A4, with its text, tables and charts still text and lines."""

from typing import Any

from fairshot.presentation.reports.content import Document, Panel
from fairshot.presentation.reports.documents import paper, typesetting

MOST_ROWS = 1_000  # of a table, which is some twenty pages
_WIDTH_PT, _GUTTER_PT = 510, 14
_TABLE_PT, _SMALLEST_PT = 8.0, 6.5
_AS_THEY_ARE = ("headline", "detail", "written", "warnings", "notes", "figures", "figures_caption", "terms")


def write(document: Document) -> bytes:
    document, images = paper.worded(document), dict[str, bytes]()

    def filed(embedded: str) -> str:
        image = paper.image_bytes(embedded)
        images[name := typesetting.file_name(len(images), image)] = image
        return name

    def set_out(panel: Panel, width_pt: float) -> dict[str, Any]:
        if picture := panel.picture:
            return {"title": picture.title, "caption": picture.caption, "image": filed(picture.image)}
        if table := panel.table:
            size_pt = min(max(width_pt / sum(paper.widths_em(table)), _SMALLEST_PT), _TABLE_PT)
            grids = paper.grids(table, width_pt / size_pt + 0.01)
            return {"title": table.title, "caption": table.caption, "grids": grids, "size": size_pt}
        if said := panel.sentences:
            return {"title": said.title, "caption": said.caption, "texts": list(filter(None, said.texts))}
        return {"heading": panel.heading}

    sections = [
        {name: getattr(section, name) for name in _AS_THEY_ARE}
        | {
            "across": paper.across(len(section.figures)),
            "rows": [
                [set_out(panel, (_WIDTH_PT + _GUTTER_PT) / len(row) - _GUTTER_PT) for panel in row]
                for row in paper.side_by_side(paper.rows_of(section, MOST_ROWS), _WIDTH_PT / _SMALLEST_PT)
            ],
        }
        for section in document.sections
    ]
    head = document.head
    data = {"title": head.title, "note": head.note, "day": head.day, "credit": head.credit, "colours": head.colours}
    data |= {"logos": [(owner, filed(logo)) for owner, logo in head.logos.items()], "sections": sections}
    data |= {"stamp": paper.stamp(document), "closing": paper.closing(document)}
    return typesetting.compiled("report", data, images, "pdf")[0]
