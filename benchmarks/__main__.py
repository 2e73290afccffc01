"""Speed and memory, each as a ratio within one run. Exits with status 1 if a target is missed."""

import argparse
import importlib
import inspect
import platform
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import psutil

from benchmarks import real_data
from benchmarks.measured import Measured
from benchmarks.seasons import Options

# Name -> the module whose `measure()` yields its rows.
BENCHMARKS = {
    "reading": "reading_speed",
    "seasons": "season_speed",
    "csv": "event_table",
    "xg": "xg_speed",
    "rgax": "rgax_speed",
    "leaderboard": "leaderboard_speed",
    "reliability": "reliability_speed",
    "values": "values_speed",
    "finder": "finder_speed",
    "teams": "team_speed",
    "skills": "skills_speed",
    "search": "search_speed",
    "outlook": "outlook",
    "table": "table_memory",
    "links": "link_speed",
    "feeds": "feed_speed",
    "scale": "scale",
    "pages": "page_speed",
    "week": "week",
    "people": "people",
    "features": "feature_speed",
}


def table(rows: Sequence[Measured], markdown: bool = False) -> str:
    cells = pd.DataFrame(
        {
            "what": row.what,
            "against": row.against,
            "ratio": "" if not row.against else f"{row.ratio:,.0f}" if row.ratio >= 100 else f"{row.ratio:#.3g}",
            "target": row.target,
            "met": "NO" if row.missed else "yes" if row.target else "",
            "here": row.detail,
        }
        for row in rows
    )
    if markdown:
        lines = [cells.columns, ["---"] * cells.shape[1], *cells.to_numpy()]
        return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)
    widths = [max(len(name), column.str.len().max()) for name, column in cells.items()]
    lines = [cells.columns, ["-" * width for width in widths], *cells.to_numpy()]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    for size, what in (("one", "one season"), ("ten", "ten seasons")):
        kept = f"the workspace of {what}, which is made there if need be and kept (default: a temporary one)"
        parser.add_argument(f"--{size}", type=Path, metavar="FOLDER", help=kept)
    parser.add_argument("--seasons", type=int, choices=(1, 10), nargs="+", default=(1, 10), help="for pages")
    parser.add_argument("--only", nargs="+", default=(), help="these pages, by title or address; or these features")
    parser.add_argument("--wait", type=float, default=Options.wait_s, metavar="S", help="for a job that a page starts")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="write the table there too")
    asked = parser.parse_args(arguments)
    names, options = (
        asked.names or list(BENCHMARKS),
        Options(asked.one, asked.ten, asked.seasons, asked.only, asked.wait),
    )
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark called {unknown[0]}. Choose from {', '.join(BENCHMARKS)}.")
    real_data.require(real_data.STATSBOMB)

    rows: list[Measured] = []
    try:
        for name in names:
            start = time.perf_counter()
            measure = importlib.import_module(f"benchmarks.{BENCHMARKS[name]}").measure
            for row in measure(*[options] * len(inspect.signature(measure).parameters)):
                rows.append(row)
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    finally:  # a late failure does not lose the earlier figures
        if rows:
            memory_gb = psutil.virtual_memory().total / 1e9
            machine = f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores, {memory_gb:.0f} GB"
            print(f"{machine}, Python {platform.python_version()}\n\n{table(rows)}")
            if asked.markdown:
                asked.markdown.write_text(table(rows, markdown=True), encoding="utf-8")
    return int(any(row.missed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
