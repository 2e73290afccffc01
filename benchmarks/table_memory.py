"""The peak memory of `fairshot residual` on the 233,110 NBA shots, for each of their two outcomes."""

import contextlib
import subprocess
import sys
import time

import psutil

from benchmarks.real_data import TABLES


def peak_bytes(outcome: str) -> int:
    options = ["residual", TABLES / "nba-shots.parquet", "--outcome", outcome, "--actor", "player"]
    command, peak = psutil.Popen([sys.executable, "-m", "fairshot", *options], stdout=subprocess.DEVNULL), 0
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, command.memory_info().rss)
        time.sleep(0.01)
    if command.returncode:
        raise SystemExit("The residual command failed.")
    return peak


if __name__ == "__main__":
    for name in ("score_value", "scoring_ind"):
        print(f"{name}: {peak_bytes(name) / 1e9:.2f} GB (target: under 1.5)")
