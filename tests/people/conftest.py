from dataclasses import dataclass

import pytest

from fairshot import roles
from fairshot.datasets.dataset import open_dataset
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import keys, members
from tests.inputs import as_csv, understat_season


@dataclass
class Club:
    """Each person is called after their role."""

    keys: dict

    def workspace(self, who):
        return Workspace.open().acting_as("" if who == "signed out" else who)

    def dataset(self, who, name="League"):
        return open_dataset(Runner(self.workspace(who)), name)

    def id_of(self, who):
        return members.named(Workspace.open(), who).id


@pytest.fixture
def club(load, runner):
    load({"a.csv": as_csv(understat_season(12))}, "League")
    made = {}
    for name, role in {**{role: role for role in roles.RIGHTS}, "removed": roles.ADMIN}.items():
        made[name] = keys.sign_in(runner.workspace, members.add(runner.workspace, name, role))
    members.remove(runner.workspace, members.named(runner.workspace, "removed"))
    return Club(made | {"signed out": ""})
