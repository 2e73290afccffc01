"""The process in which the app's schedule syncs one dataset: `worker WORKSPACE DATASET_ID`."""

import sys
from pathlib import Path

from fairshot.features.feeds.analysis import following, syncing
from fairshot.roles import stand_in
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner

if __name__ == "__main__":
    workspace = Workspace.open(Path(sys.argv[1])).acting_as(stand_in("A feed"))
    if dataset := following.by_id(Runner(workspace), sys.argv[2]):
        syncing.sync(dataset, only_due=True)
