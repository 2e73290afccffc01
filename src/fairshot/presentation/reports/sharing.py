"""A report on its way to a file or a link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fairshot.datasets.dataset import Dataset
from fairshot.presentation.reports import report
from fairshot.presentation.reports.content import Document, Section
from fairshot.workspace.records import links
from fairshot.workspace.records.documents import Documents
from fairshot.workspace.records.links import Link

Attachment = Callable[[bool], Section]  # a playlist, frozen with its video or without
OF_LINKS = Documents(links.DOCUMENT, Document)  # by token: what its page was made from, for its other formats


@dataclass(frozen=True)
class Draft:
    dataset: Dataset
    sections: Sequence[Section]
    title: str
    note: str = ""
    recipient: str = ""
    days: int = links.USUAL_DAYS
    playlist: Attachment | None = None

    def document(self, with_video: bool = False) -> Document:
        sections = [*self.sections, *([self.playlist(with_video)] if self.playlist else [])]
        return report.document(self.dataset.workspace, self.title, self.note, sections)

    def html(self) -> str:
        return report.page(self.document()).decode()

    def share(self) -> Link:
        document, where = self.document(with_video=True), (self.dataset.workspace, self.dataset.id)
        clips = [it.video for section in document.sections for it in section.clips if it.video]
        link = links.make(*where, links.REPORT, self.title, self.recipient, self.days, report.page(document), clips)
        OF_LINKS.put(*where, link.token, document)
        return link
