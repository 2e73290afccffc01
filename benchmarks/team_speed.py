"""Every team's style from the files, against kloppy; and a briefing on ten seasons, against one.

kloppy only loads its events and counts one measure, PPDA, from them.
"""

import io
import itertools
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kloppy import statsbomb

import fairshot
from benchmarks import costs, real_data, scale_inputs
from benchmarks.action_agreement import event_files
from benchmarks.measured import Measured
from fairshot.datasets import fixtures
from fairshot.features.opponent.analysis.briefing import scouted
from fairshot.features.opponent.views.briefing import briefing

_KLOPPYS_MATCHES = 6


def kloppy_s_a_match() -> float:
    files = list(itertools.islice(scale_inputs.real_matches(), _KLOPPYS_MATCHES))

    def counted() -> None:
        kinds = ["pass", "duel", "interception", "foul_committed"]
        for _, events, lineups in files:
            match = statsbomb.load(io.BytesIO(events), io.BytesIO(lineups), event_types=kinds)
            Counter((it.team, it.event_type, it.coordinates.x < 0.6) for it in match.events if it.coordinates)

    return costs.cpu_seconds(counted) / len(files)


def seconds(times: int) -> tuple[float, float, float]:
    """For the styles the first time and again, and for the briefing on another team."""
    with tempfile.TemporaryDirectory() as folder:
        zipped, _ = scale_inputs.write_events(Path(folder), times)
        with real_data.dataset_of([zipped]) as dataset:
            first, again = (costs.cpu_seconds(lambda: fairshot.style(dataset, last=last)) for last in (10, 9))  # noqa: B023
            teams = fixtures.team_labels(dataset).index[:6]
            briefings = [costs.cpu_seconds(lambda: briefing(scouted(dataset, team))) for team in teams]  # noqa: B023
            return first, again, statistics.median(briefings[1:])


def measure() -> Iterator[Measured]:
    files = real_data.STATSBOMB[:1]
    ours_s = costs.seconds(lambda: costs.of_python("-m", "fairshot", "style", *files), costs.family_cpu_s)
    theirs_s = kloppy_s_a_match() * sum(1 for _ in event_files(files))
    detail = f"{ours_s:.1f} against {theirs_s:.0f} CPU s"
    yield Measured("24 measures from 102 matches' files", "kloppy's one", theirs_s / ours_s, at_least=2, detail=detail)
    names = ("Styles after an import", "Styles again", "A briefing")
    for what, one_s, ten_s in zip(names, seconds(1), seconds(10), strict=True):
        yield Measured(
            f"{what}, ten seasons", "one", ten_s / one_s, at_most=12, detail=f"{ten_s:.1f} and {one_s:.1f} CPU s"
        )
