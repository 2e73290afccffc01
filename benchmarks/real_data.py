"""Where the real data is, and a dataset of it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.features.data.analysis import importing
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner

FOLDER = Path(os.environ.get("FAIRSHOT_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
STATSBOMB = sorted(FOLDER.glob("statsbomb-premier-league-2015-16/*.zip"))
UNDERSTAT = sorted(FOLDER.glob("understat/*_epl_*.csv"))
WHOSCORED = FOLDER / "whoscored-premier-league-2024-25.zip"
WYSCOUT = FOLDER / "wyscout-2017-18" / "england.zip"
WYSCOUT_ALL = sorted(FOLDER.glob("wyscout-2017-18/*.zip"))
EURO = sorted(FOLDER.glob("flat/statsbombpy_euro*.csv"))
WOMEN = sorted(FOLDER.glob("flat/statsbombr_women*.csv"))
TABLES = FOLDER / "tables"


def require(files: Sequence[Path]) -> None:
    if not files:
        raise SystemExit(f"The real data is not in {FOLDER}. Point FAIRSHOT_TEST_DATA at it.")


@contextmanager
def dataset_of(files: Sequence[Path]) -> Iterator[Dataset]:
    require(files)
    with scratch.workspace() as workspace:
        runner = Runner(workspace)
        importing.import_paths(runner, "Real data", files)
        yield open_dataset(runner, "Real data")
