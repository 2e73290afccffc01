"""The simulated league, as a dataset of the workspace."""

import io
from contextlib import suppress
from dataclasses import replace

from fairshot.datasets.dataset import open_dataset
from fairshot.errors import StorageFault
from fairshot.ingest.providers import simulated
from fairshot.roles import FAIRSHOT
from fairshot.spelling import numbered
from fairshot.workspace.disk import files, locks
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import changes, datasets
from fairshot.workspace.records.changes import Added, Upload

SIMULATED_NAME = "Simulated league"
_SIMULATED_SEED = 1
_ROUNDS_LEFT = 4  # so that there is a next opponent, and a season to forecast


def welcome(runner: Runner) -> None:
    """A first start with no data opens on the simulated league. Once deleted, it stays deleted."""
    workspace = runner.workspace
    if workspace.setting("welcomed") is None and not datasets.listed(workspace := workspace.acting_as(FAIRSHOT)):
        simulated_league(replace(runner, workspace=workspace))
    with suppress(StorageFault):  # a full disk must not keep the analyst from what is stored
        workspace.store_setting("welcomed", "yes")


def simulated_league(runner: Runner) -> str:
    """Its name. It is added if the workspace lacks it, and its matches are played when a page first asks for them."""
    with locks.held(runner.workspace.locks_folder / "simulation"):  # two browsers can arrive together
        held = (name for name in datasets.listed(runner.workspace) if holds_simulation(runner, name))
        return next(held, None) or _add(runner)


def _add(runner: Runner) -> str:
    name, dataset_id = datasets.reserve(
        runner.workspace, next(n for n in numbered(SIMULATED_NAME) if not datasets.find(runner.workspace, n))
    )
    stream = io.BytesIO(simulated.file_for(_SIMULATED_SEED, styles=True, rounds_left=_ROUNDS_LEFT))
    upload = Upload(simulated.FILE_NAME, files.keep(stream, runner.workspace.dataset_folder(dataset_id) / "uploads"))
    changes.record(runner.workspace, dataset_id, Added((upload,)))
    return name


def holds_simulation(runner: Runner, name: str) -> bool:
    """From the log alone, so that asking builds no tables."""
    batches = changes.batches(open_dataset(runner, name).changes)
    return any(upload.name == simulated.FILE_NAME for batch in batches for upload in batch)
