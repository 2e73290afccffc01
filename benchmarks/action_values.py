"""Action values on the StatsBomb season: speed, memory, held-out scores, leaders, reliability and the clock."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import psutil

from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.analysis.action_values import METHODS, valued
from fairshot.analysis.reliability import Sample, reliability
from fairshot.analysis.value_stress import on_offer, value_stress
from fairshot.analysis.value_tables import Choice, Shown, ValueTables
from fairshot.analysis.win_chances import win_chances

_COMPARED = ["xt", "vaep", "vaep_without_shots", "atomic", "atomic_without_shots", "wpa"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    start = time.perf_counter()
    with dataset_of(STATSBOMB) as dataset:
        dataset.table("matches")
        reading = time.perf_counter() - start
        print(f"Reading the files: {reading:.1f} s")
        for key, method in METHODS.items():
            ratio, found = seconds(partial(valued, dataset, key)) / reading, valued(dataset, key)
            print(f"{method.label} takes {ratio:.2f} readings{' (target: under 1)' * (key == 'xt')}: {found.quality}")
            leaders = ValueTables(found, Choice()).players(Shown())[:8]
            print("  " + ", ".join(f"{player.name} {player.per_90:.2f}" for player in leaders.itertuples()))
        print("xT down the middle:", np.array(valued(dataset, "xt").stored.facts["surface"])[:, 5].round(3))
        for sample in (Sample(), Sample(positions=("Forward",))):
            summary = reliability(dataset, sample, METHODS).summary
            print(sample, summary.loc[_COMPARED].filter(like="split_half").round(2).to_string(), sep="\n")
        for name, tested in on_offer(dataset).items():
            clock = value_stress(dataset, tested).clock
            print(f"{name}: found {clock.found}, proven {clock.proven}, worst swing {np.ptp(clock.curve):.3f}")
        print("Win probability, StatsBomb:", win_chances(dataset).quality)
    with dataset_of(UNDERSTAT) as dataset:
        print("Win probability, Understat:", win_chances(dataset).quality)
    print(f"fairshot values --method vaep: {peak_bytes() / 1e9:.2f} GB (target: under 2)")


def peak_bytes() -> int:
    """Of the command and the processes that read its files, together."""
    options = ["values", *STATSBOMB, "--method", "vaep"]
    command, peak = psutil.Popen([sys.executable, "-m", "fairshot", *options], stdout=subprocess.DEVNULL), 0
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (command, *command.children(recursive=True))))
        time.sleep(0.05)
    if command.returncode:
        raise SystemExit("The values command failed.")
    return peak


if __name__ == "__main__":
    main()
