"""The StatsBomb zips to a leaderboard, start-up and unzipping included, against `json.loads` alone on their files."""

import contextlib
import json
import statistics
import subprocess
import sys
import time
import zipfile

import psutil

from benchmarks.real_data import FOLDER, STATSBOMB

ROUNDS = 3


def bare_parsing_s() -> float:
    spent = 0.0
    for path in STATSBOMB:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                content = archive.read(name)
                start = time.perf_counter()
                json.loads(content)
                spent += time.perf_counter() - start
    return spent


def leaderboard_s_and_bytes() -> tuple[float, int]:
    """Memory is the peak of the sum over the command and all its workers."""
    start, peak = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, "-m", "fairshot", "leaderboard", *STATSBOMB], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in (command, *command.children(recursive=True))))
        time.sleep(0.05)
    if command.returncode:
        raise SystemExit("The leaderboard command failed.")
    return time.perf_counter() - start, peak


if __name__ == "__main__":
    if not STATSBOMB:
        raise SystemExit(f"The real data is not in {FOLDER}. Point FAIRSHOT_TEST_DATA at it.")
    ratios = []
    for _ in range(ROUNDS):
        bare, (ours, peak) = bare_parsing_s(), leaderboard_s_and_bytes()
        ratios.append(ours / bare)
        print(f"json.loads {bare:.1f} s, leaderboard {ours:.1f} s, peak memory {peak / 1e9:.2f} GB")
    print(f"Median ratio {statistics.median(ratios):.2f} (target: at most 1, in under 1.5 GB)")
