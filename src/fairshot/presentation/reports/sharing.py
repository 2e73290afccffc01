"""Making links: to a report, or to a review."""

from collections.abc import Sequence

from fairshot.datasets.dataset import Dataset
from fairshot.presentation.reports import report
from fairshot.presentation.reports.content import Section
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link


def share_report(
    dataset: Dataset, title: str, note: str, sections: Sequence[Section], recipient: str, days: int
) -> Link:
    page = report.html(dataset.workspace, title, note, sections)
    return links.make(dataset.workspace, dataset.id, links.REPORT, title, recipient, days, page.encode())
