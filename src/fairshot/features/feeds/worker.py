"""The process in which the app's schedule syncs one dataset: `worker WORKSPACE DATASET_ID`."""

import sys
from pathlib import Path

from fairshot.features.feeds.analysis import following, syncing
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner

if __name__ == "__main__":
    if dataset := following.by_id(Runner(Workspace.open(Path(sys.argv[1]))), sys.argv[2]):
        syncing.sync(dataset, only_due=True)
