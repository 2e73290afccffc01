"""The people and the log, as tables."""

from datetime import datetime

import pandas as pd

from fairshot.workspace import Workspace
from fairshot.workspace.people import access, members


def people(workspace: Workspace) -> pd.DataFrame:
    rows = [(it.name, it.role, int(it.has_joined)) for it in members.listed(workspace)]
    return pd.DataFrame(rows, columns=["name", "role", "joined"])


def log(workspace: Workspace) -> pd.DataFrame:
    """The latest first, on this computer's clock."""
    rows = [
        (f"{datetime.fromtimestamp(it.at):%Y-%m-%d %H:%M:%S}", it.who, it.what, it.dataset or "")
        for it in access.log(workspace)
    ]
    return pd.DataFrame(rows, columns=["when", "who", "what", "dataset"], dtype="str")
