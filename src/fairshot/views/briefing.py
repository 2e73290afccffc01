"""Views whose reports have a layout of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fairshot.views.view import Chart, Table, View


@dataclass(frozen=True)
class Briefing(View):
    """Laid out for two printed pages."""

    title: str = ""  # of its report
    printed: Sequence[tuple[Chart | Table, ...]] = ()  # what goes on paper, as rows of panels


@dataclass(frozen=True)
class Digest(View):
    answers: Mapping[str, View] = field(default_factory=dict)  # by question, each in a sentence and at most a picture
