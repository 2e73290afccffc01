"""Each feature by its command and by its Python function, on one match and on ten seasons, in CPU seconds.

What the app works out after an import is stored; the rest is worked out here, by Python's first call. The commands
come afterwards, so their time is that of starting, reading what is stored, and printing.
"""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fairshot
from benchmarks import costs, scale_inputs, scale_steps
from benchmarks.measured import Measured
from benchmarks.seasons import Options, copy_of, dataset_in
from fairshot.errors import NeedsData
from fairshot.features.declaration import function_name

# Those that fit many models for minutes have benchmarks of their own: bayes, features, robustness and VAEP.
FEATURES: dict[str, dict[str, str]] = {
    **{name: {} for name in ("matches", "shots", "actions", "xg", "explain", "leaderboard", "forecast", "kpis")},
    "values": {"method": "xt"},
    "find": {"query": "question.json"},
    **{name: {} for name in ("style", "skills", "project", "outlook", "reliability")},
}
_QUESTION = {"steps": [{"type": "pass", "tags": ["switch"]}, {"type": "shot", "within_s": 15}]}


def measure(options: Options) -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder, copy_of(options.workspace(10)) as ten, contextlib.chdir(folder):
        Path("question.json").write_text(json.dumps(_QUESTION), encoding="utf-8")
        scale_steps.run(small := Path(folder) / "workspace", "import", scale_inputs.write_one_more(Path(folder)))
        scale_steps.load_libraries()
        bare = costs.seconds(partial(costs.of_python, "-c", "import pandas, pyarrow.parquet"), costs.family_cpu_s)
        for name in options.only or FEATURES:
            for size, home in (("one match", small), ("ten seasons", ten)):
                if (python := _in_python(home, name)) is None:
                    print(f"{name} needs more than {size}", file=sys.stderr)
                    continue
                for way, seconds in (("Python", python), ("command", _by_command(home, name))):
                    what, detail = f"{name}, {size}, {way}", f"{seconds:.2f} CPU s"
                    yield Measured(what, "importing pandas", seconds / bare, detail=detail)


def _in_python(home: Path, name: str) -> float | None:
    call = partial(getattr(fairshot, function_name(name)), dataset_in(home), **FEATURES[name])
    with contextlib.suppress(NeedsData), contextlib.redirect_stderr(io.StringIO()):
        return costs.seconds(call, costs.family_cpu_s)
    return None


def _by_command(home: Path, name: str) -> float:
    given = [f"--{option}={value}" for option, value in FEATURES[name].items()]
    command = [sys.executable, "-m", "fairshot", name, "--dataset", scale_steps.NAME, *given]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    run = partial(subprocess.run, command, env=os.environ | {"FAIRSHOT_HOME": str(home)}, check=True, **quiet)
    return costs.seconds(run, costs.family_cpu_s)
