"""What Shortlist and Search need, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.recruitment.analysis import search, shortlist
from fairshot.needs import Has


def players(dataset: Dataset) -> None:
    dataset.require(Has.SHOTS)
    shortlist.pool(dataset, (), shortlist.periods(dataset)[0], ("none",) * (Has.ALL_EVENTS in dataset.has))


def market(dataset: Dataset) -> None:
    search.market(dataset, search.usual_destination(dataset))
