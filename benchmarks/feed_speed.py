"""A sync against an import of the same files, and a report's PDF and slides against the work of freezing it."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import costs, real_data
from benchmarks.measured import Measured
from fairshot.datasets import fixtures
from fairshot.features.data.analysis import importing
from fairshot.features.feeds.analysis import following, syncing
from fairshot.features.feeds.sources import folder
from fairshot.features.match.views import match_reports
from fairshot.presentation.reports import formats
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner


def measure() -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as drop, scratch.workspace() as workspace:
        shutil.unpack_archive(real_data.STATSBOMB[0], drop)
        runner, folder.QUIET_S = Runner(workspace), 0
        importing.import_paths(runner, "Warm", [next(Path(drop).rglob("events/*.json"))])
        import_s = costs.seconds(partial(importing.import_paths, runner, "Imported", [Path(drop)]))
        dataset = following.follow(runner, "Fed", following.of_folder(workspace, Path(drop)))
        first_s, again_s = (costs.seconds(partial(syncing.sync, dataset)) for _ in range(2))
        for what, seconds, most in (("A folder's first sync", first_s, 1.3), ("A sync with no news", again_s, 0.05)):
            yield Measured(f"{what}: time", "an import", seconds / import_s, at_most=most, detail=f"{seconds:.2f} s")

        dataset = dataset.reloaded()
        draft = partial(match_reports.draft, dataset, match=fixtures.sides(dataset)["match_id"].iloc[-1])
        document, freezing_s = draft().document(), costs.cpu_seconds(draft)
        for kind in (formats.PDF, formats.SLIDES):
            seconds = costs.cpu_seconds(partial(kind.of, document))
            what, detail = f"A match report's {kind.name}: time", f"{seconds:.2f} CPU s"
            yield Measured(what, "drawing its charts", seconds / freezing_s, at_most=1, detail=detail)
