"""One season and ten, as workspaces that benchmarks share; and what the command line says about them."""

import functools
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import costs, scale_inputs
from benchmarks.scale_steps import NAME
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.shell import ahead
from fairshot.workspace import Workspace
from fairshot.workspace.catalogue import copy_catalogue
from fairshot.workspace.jobs import Runner

CALLED = {1: "One season", 10: "Ten seasons"}
_scratch = functools.cache(tempfile.TemporaryDirectory)  # lasts as long as the command


@dataclass(frozen=True)
class Options:
    one: Path | None = None
    ten: Path | None = None
    seasons: Sequence[int] = (1, 10)
    only: Sequence[str] = ()
    wait_s: float = 20

    def workspace(self, seasons: int) -> Path:
        """With what the app works out after an import. It is made if it is not there."""
        home = {1: self.one, 10: self.ten}[seasons] or Path(_scratch().name) / str(seasons)
        if not home.exists():
            with tempfile.TemporaryDirectory() as folder:
                zipped, _ = scale_inputs.write_events(Path(folder), seasons)
                costs.of_python("-m", "benchmarks.scale_steps", home, "import", zipped)
        if not (stamp := home / "prepared").exists():
            costs.of_python("-m", "benchmarks.seasons", home)
            stamp.touch()
        return home.resolve()


def dataset_in(home: Path) -> Dataset:
    return open_dataset(Runner(Workspace.open(home)), NAME)


@contextmanager
def copy_of(home: Path) -> Iterator[Path]:
    """To be changed. A dataset's files are never written to again, so the copy can share them."""
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        copy = Path(folder) / "workspace"
        shutil.copytree(home / "datasets", copy / "datasets", copy_function=os.link)
        with Workspace.open(home).reading() as catalogue:
            copy_catalogue(catalogue, Workspace(copy).catalogue)
        try:
            yield copy
        finally:
            Workspace(copy).close()


if __name__ == "__main__":
    import sys

    from fairshot.features.action_values.analysis import action_values
    from fairshot.features.match.ahead import newest_match

    dataset = dataset_in(Path(sys.argv[1]))
    fixtures.set_my_team(dataset, fixtures.usual_team(dataset))
    ahead.prepare(dataset)
    newest_match(dataset)  # a first look, which pins the models
    action_values.valued(dataset, "xt")
