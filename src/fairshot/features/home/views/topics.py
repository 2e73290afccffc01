"""A question on Home, and its answer in the words of the page that it leads to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fairshot.datasets.dataset import Dataset
from fairshot.needs import Has
from fairshot.presentation.view import Chart, View


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    notes: Sequence[str] = ()
    chart: Chart | None = None
    address: Mapping[str, str] = field(default_factory=dict)  # the settings under which its page shows it

    def view(self, dataset: Dataset) -> View:
        return View(dataset, self.headline, self.detail, self.notes, [self.chart] if self.chart else [])


@dataclass(frozen=True)
class Topic:
    question: str
    page: str  # the file in pages/ that has the evidence
    link: str
    find: Callable[[Dataset], Finding]  # raises NeedsData where the dataset has nothing to say
    needs: Sequence[Has] = ()
    address: Mapping[str, str] = field(default_factory=dict)
    costly: bool = False  # takes a job that nothing else here needs, so it waits to be asked for
