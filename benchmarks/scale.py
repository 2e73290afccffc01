"""The usual size against ten times that: how CPU time grows, and the peak memory of all processes together."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from benchmarks import costs, scale_inputs, scale_steps
from benchmarks.costs import Cost
from benchmarks.measured import Measured, within

TIMES, MOST_GROWTH, MOST_GB = 10, 12, 4

Steps = Mapping[str, Path | None]


def event_steps(folder: Path, times: int) -> Steps:
    zipped, more = scale_inputs.write_events(folder, times)
    analyses = dict.fromkeys(("xG", "leaderboard", "KPIs", "xT", "VAEP", "reliability"))
    return {"import": zipped, **analyses, "one more match": more}


def shot_steps(folder: Path, times: int) -> Steps:
    sheets, table = scale_inputs.write_shots(folder, times)
    return {"import": sheets, **dict.fromkeys(("xG", "explain", "leaderboard", "reliability")), "residual": table}


def cost_of(workspace: Path, step: str, file: Path | None) -> Cost:
    whole = costs.of_python("-m", "benchmarks.scale_steps", workspace, step, *([file] if file else []))
    return Cost(float((workspace / scale_steps.SECONDS_FILE).read_text(encoding="utf-8")), whole.peak_bytes)


def compared(what: str, steps_in: Callable[[Path, int], Steps]) -> Iterator[Measured]:
    """The two sizes take turns, step by step, so that a busy spell slows them alike."""
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        sizes = [(Path(folder), steps_in(Path(folder), times)) for folder, times in ((small, 1), (large, TIMES))]
        found = {}
        for step in sizes[0][1]:
            print(f"{what}: {step}", file=sys.stderr)
            found[step] = [cost_of(folder / "workspace", step, steps[step]) for folder, steps in sizes]
    found["all steps"] = [
        Cost(sum(cost.seconds for cost in size), max(cost.peak_bytes for cost in size))
        for size in zip(*found.values(), strict=True)
    ]
    for step, (usual, big) in found.items():
        detail = f"{big.seconds:.1f} against {usual.seconds:.1f} CPU s, in {big.peak_bytes / 1e9:.2f} GB"
        growth = big.seconds / usual.seconds
        yield Measured(f"{what}, {step}: time", "a tenth of that", growth, at_most=MOST_GROWTH, detail=detail)
    yield within(what, found["all steps"][1].peak_bytes, MOST_GB)


def events() -> Iterator[Measured]:
    return compared(f"{TIMES * scale_inputs.MATCHES:,} matches", event_steps)


def shots() -> Iterator[Measured]:
    return compared(f"{TIMES * scale_inputs.SHOTS:,} simulated shots", shot_steps)


def measure() -> Iterator[Measured]:
    yield from shots()
    yield from events()
