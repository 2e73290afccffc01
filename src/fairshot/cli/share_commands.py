"""`fairshot report`, `fairshot share` and `fairshot key`."""

import argparse

from fairshot.analysis.dataset import open_dataset
from fairshot.analysis.leaderboard import leaderboard
from fairshot.cli.inputs import runner_in
from fairshot.cli.output import notes
from fairshot.reports import report, sharing
from fairshot.views import leaderboard as views
from fairshot.workspace import Workspace, address


def leaderboard_report(arguments: argparse.Namespace) -> int:
    workspace = Workspace.open()
    dataset = open_dataset(runner_in(workspace), arguments.name)
    title, sections = (
        arguments.title or "Leaderboard",
        [report.freeze(views.leaderboard(leaderboard(dataset)))],
    )
    if arguments.command == "report":
        arguments.output.write_bytes(report.html(workspace, title, arguments.note, sections).encode())
    else:
        link = sharing.share_report(dataset, title, arguments.note, sections, arguments.recipient, arguments.days)
        print(address.link_url(workspace, link.token))
        notes([address.reach(workspace)])
    return 0


def key(arguments: argparse.Namespace) -> int:
    workspace = Workspace.open()
    print(f"{address.base_url(workspace)}/?key={workspace.change_key() if arguments.change else workspace.key}")
    return 0
