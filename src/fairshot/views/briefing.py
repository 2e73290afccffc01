"""A view that is also laid out for two printed pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairshot.views.view import Chart, Table, View

MOST_ROWS = 25


@dataclass(frozen=True)
class Briefing(View):
    title: str = ""  # of its report
    printed: Sequence[tuple[Chart | Table, ...]] = ()  # rows of panels, in place of the charts and tables of `blocks`
