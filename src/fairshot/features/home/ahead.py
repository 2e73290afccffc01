"""What Home's cards need, asked for after an import."""

from collections.abc import Iterable
from contextlib import suppress

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.home.views import league, week
from fairshot.features.home.views.topics import Topic
from fairshot.needs import Has


def first_cards(dataset: Dataset) -> None:
    _find(dataset, (topic for topic in (*week.TOPICS, *league.TOPICS) if not topic.costly))


def costly_cards(dataset: Dataset) -> None:
    """Last, when other pages have worked out most of what these need."""
    _find(dataset, (topic for topic in league.TOPICS if topic.costly))


def _find(dataset: Dataset, topics: Iterable[Topic]) -> None:
    for topic in topics:
        with suppress(NeedsData):
            dataset.require(Has.SHOTS, *topic.needs)
            topic.find(dataset)
