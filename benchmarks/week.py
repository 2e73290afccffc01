"""Adding a match and opening its report: ten seasons against one, in CPU seconds, with no work done ahead."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import costs, scale_inputs, scale_steps
from benchmarks.measured import Measured
from benchmarks.seasons import Options, copy_of, dataset_in
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.presentation.view import SUMMARY

MOST = 2


def measure(options: Options) -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder:
        file = scale_inputs.write_one_more(Path(folder))
        one, ten = (_spent(options.workspace(seasons), file) for seasons in (1, 10))
    for what in one:
        detail = f"{ten[what]:.1f} against {one[what]:.1f} CPU s"
        most = MOST if what.startswith("Both") else None
        yield Measured(f"A match added to ten seasons. {what}", "to one", ten[what] / one[what], None, most, detail)


def _spent(home: Path, file: Path) -> dict[str, float]:
    with copy_of(home) as copy:
        costs.of_python("-m", "benchmarks.week", copy, file)
        adding, opening = json.loads((copy / scale_steps.SECONDS_FILE).read_text(encoding="utf-8"))
    with copy_of(home) as copy:
        run = partial(costs.of_python, "-m", "fairshot", env=os.environ | {"FAIRSHOT_HOME": str(copy)})
        start = costs.family_cpu_s()
        run("import", file, "--name", scale_steps.NAME)
        run("report", scale_steps.NAME, "--match", file.stem, "-o", copy / "report.html")
        commands = costs.family_cpu_s() - start
    return {
        "Adding it": adding,
        "Opening its page": opening,
        "Both, with the libraries loaded": adding + opening,
        "Both, by commands that write every part": commands,
    }


def _open(home: Path, file: Path) -> None:
    match.match(match_story(dataset_in(home), f"statsbomb:{file.stem}"), shown=SUMMARY)


if __name__ == "__main__":
    workspace, more = map(Path, sys.argv[1:])
    scale_steps.load_libraries()
    steps = partial(scale_steps.run, workspace, "import", more), partial(_open, workspace, more)
    seconds = [costs.seconds(step, costs.family_cpu_s) for step in steps]
    (workspace / scale_steps.SECONDS_FILE).write_text(json.dumps(seconds), encoding="utf-8")
