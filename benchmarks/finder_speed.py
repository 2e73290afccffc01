"""A three-step question on loaded data, against kloppy's pattern matching, and on ten seasons against one.

kloppy is timed twice. The same question lets a few events come between the steps, since StatsBomb writes a receipt
and a carry after each pass. Its quickest form asks for three neighbours, among the passes and shots alone.
"""

import io
import itertools
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from kloppy import event_pattern_matching as patterns
from kloppy import statsbomb

import fairshot
from benchmarks import costs, real_data, scale_inputs
from benchmarks.measured import Measured
from fairshot.datasets.dataset import Dataset

_KLOPPYS_MATCHES, _REPEATS, _EVENTS_BETWEEN = 10, 9, 3
_PASS = {"type": "any_pass", "result": "success"}
QUERY = {"steps": [_PASS, _PASS | {"within_actions": 2}, {"type": "any_shot", "within_actions": 2}]}


def kloppy_s_a_match(same_question: bool) -> float:
    same = {"team": patterns.same_as("first.team")}
    pattern = patterns.match_pass(success=True, capture="first")
    for step in (patterns.match_pass(success=True, **same), patterns.match_shot(**same)):
        pattern = pattern + patterns.match_any() * slice(0, _EVENTS_BETWEEN) + step if same_question else pattern + step
    loaded = [
        statsbomb.load(io.BytesIO(events), io.BytesIO(lineups), event_types=None if same_question else ["pass", "shot"])
        for _, events, lineups in itertools.islice(scale_inputs.real_matches(), _KLOPPYS_MATCHES)
    ]
    return costs.cpu_seconds(lambda: [patterns.search(match, pattern) for match in loaded]) / len(loaded)


def asking(times: int) -> Iterator[tuple[Dataset, Callable[[], object]]]:
    with tempfile.TemporaryDirectory() as folder:
        zipped, _ = scale_inputs.write_events(Path(folder), times)
        with real_data.dataset_of([zipped]) as dataset:
            yield dataset, lambda: fairshot.find(dataset, query=QUERY)


def measure() -> Iterator[Measured]:
    for (season, on_one), (_, on_ten) in zip(asking(1), asking(10), strict=True):
        first_s = costs.cpu_seconds(on_one), costs.cpu_seconds(on_ten)
        rounds = [(costs.cpu_seconds(on_one), costs.cpu_seconds(on_ten)) for _ in range(_REPEATS)]
        one_s, ten_s = map(statistics.median, zip(*rounds, strict=True))
        theirs_s, quickest_s = (kloppy_s_a_match(same) * len(season.table("matches")) for same in (True, False))
        what = "A three-step question on a season"
        yield Measured(
            what, "kloppy", theirs_s / one_s, at_least=500, detail=f"{one_s:.3f} against {theirs_s:.0f} CPU s"
        )
        yield Measured(what, "kloppy's quickest form", quickest_s / one_s)
        yield Measured("On ten seasons: time", "one", ten_s / one_s, at_most=10, detail=f"{ten_s:.2f} CPU s")
        detail = f"{first_s[0]:.1f} CPU s, and {first_s[1]:.1f} on ten seasons"
        yield Measured("The first question after an import", "kloppy", theirs_s / first_s[0], detail=detail)
