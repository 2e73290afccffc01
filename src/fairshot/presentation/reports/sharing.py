"""A report on its way to a file or a link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fairshot.datasets.dataset import Dataset
from fairshot.presentation.reports import report
from fairshot.presentation.reports.content import Section
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link

Attachment = Callable[[bool], Section]  # a playlist, frozen with its video or without


@dataclass(frozen=True)
class Draft:
    dataset: Dataset
    sections: Sequence[Section]
    title: str
    note: str = ""
    recipient: str = ""
    days: int = links.USUAL_DAYS
    playlist: Attachment | None = None

    def html(self) -> str:
        return self._html(self._sections(with_video=False))

    def share(self) -> Link:
        sections, where = self._sections(with_video=True), (self.dataset.workspace, self.dataset.id)
        page, clips = self._html(sections).encode(), [it.video for part in sections for it in part.clips if it.video]
        return links.make(*where, links.REPORT, self.title, self.recipient, self.days, page, clips)

    def _sections(self, with_video: bool) -> list[Section]:
        return [*self.sections, *([self.playlist(with_video)] if self.playlist else [])]

    def _html(self, sections: Sequence[Section]) -> str:
        return report.html(self.dataset.workspace, self.title, self.note, sections)
