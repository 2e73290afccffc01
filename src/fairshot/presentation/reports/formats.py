"""The kinds of file that a report comes as."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from fairshot.errors import FairshotError
from fairshot.presentation.reports.content import Document


@dataclass(frozen=True)
class Format:
    name: str
    ending: str
    media_type: str
    writer: str  # imported only when it is used

    def of(self, document: Document) -> bytes:
        return bytes(pkgutil.resolve_name(f"fairshot.presentation.reports.{self.writer}")(document))


HTML = Format("Web page", ".html", "text/html", "report:page")
PDF = Format("PDF", ".pdf", "application/pdf", "documents.pdf:write")
SLIDES = Format(
    "PowerPoint",
    ".pptx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "documents.slides:write",
)
ALL = HTML, PDF, SLIDES


def by_ending(file: Path) -> Format:
    known = {it.ending: it for it in ALL} | {"": HTML, ".htm": HTML}
    if file.suffix.lower() not in known:
        raise FairshotError(f"{file.name}: a report is written as .html, .pdf or .pptx, not as {file.suffix}.")
    return known[file.suffix.lower()]
