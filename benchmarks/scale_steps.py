"""The steps of the `scale` benchmark. Each runs in a process of its own, as the app's jobs do."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import costs
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.features.action_values.analysis import action_values, value_tables
from fairshot.features.any_sport.analysis import any_sport, own_table
from fairshot.features.data.analysis import importing
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.kpis.analysis import kpis
from fairshot.features.trust.analysis import reliability
from fairshot.features.xg.analysis import explain, xg
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner

NAME = "Scale"
SECONDS_FILE = "cpu-seconds.txt"
# Loaded before the clock starts: a cost that is the same at every size would flatter the ratio.
_LIBRARIES = ("lightgbm", "shap", "sklearn.linear_model", "fairshot.ingest.assembly.assemble")


def _import(runner: Runner, path: Path) -> None:
    report = importing.import_paths(runner, NAME, [path])
    if report.problems or report.known_matches or not report.new_matches:
        raise SystemExit(f"Not every match came in as a new one: {report}")


def _residual(runner: Runner, path: Path) -> None:
    any_sport.residuals(own_table.add(runner, path.name, path.read_bytes()), own_table.Question("goal", "player"), 20)


def _add_a_match(runner: Runner, path: Path) -> None:
    _import(runner, path)
    leaderboard.leaderboard(open_dataset(runner, NAME))


def _values(dataset: Dataset, method: str) -> object:
    return value_tables.ValueTables(action_values.valued(dataset, method), value_tables.Choice()).table("player")


ON_A_FILE: dict[str, Callable[[Runner, Path], None]] = {
    "import": _import,
    "residual": _residual,
    "one more match": _add_a_match,
}
ON_THE_DATASET: dict[str, Callable[[Dataset], object]] = {
    "xG": xg.scored,
    "explain": explain.explanation,
    "leaderboard": leaderboard.leaderboard,
    "KPIs": lambda dataset: [kpis.kpis(dataset, kpis.KpiSettings(level)) for level in ("team", "player")],
    "xT": lambda dataset: _values(dataset, "xt"),
    "VAEP": lambda dataset: _values(dataset, "vaep"),
    "reliability": reliability.reliability,
}


def load_libraries() -> None:
    for library in _LIBRARIES:
        importlib.import_module(library)


def run(workspace: Path, step: str, file: Path | None = None) -> None:
    runner = Runner(Workspace.open(workspace))
    if file:
        ON_A_FILE[step](runner, file)
    else:
        ON_THE_DATASET[step](open_dataset(runner, NAME))


if __name__ == "__main__":
    folder, name, *files = sys.argv[1:]
    load_libraries()
    spent = costs.seconds(lambda: run(Path(folder), name, *map(Path, files)), costs.family_cpu_s)
    (Path(folder) / SECONDS_FILE).write_text(str(spent), encoding="utf-8")
