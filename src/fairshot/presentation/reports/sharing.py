"""A report on its way to a file or a link."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairshot.datasets.dataset import Dataset
from fairshot.presentation.reports import report
from fairshot.presentation.reports.content import Section
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link


@dataclass(frozen=True)
class Draft:
    dataset: Dataset
    sections: Sequence[Section]
    title: str
    note: str = ""
    recipient: str = ""
    days: int = links.USUAL_DAYS

    def html(self) -> str:
        return report.html(self.dataset.workspace, self.title, self.note, self.sections)

    def share(self) -> Link:
        where = self.dataset.workspace, self.dataset.id
        return links.make(*where, links.REPORT, self.title, self.recipient, self.days, self.html().encode())
