"""`fairshot report`, `fairshot share` and `fairshot key`."""

import argparse

from fairshot.datasets.dataset import open_dataset
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.finishing.views import leaderboard as views
from fairshot.features.match.views import match_reports
from fairshot.presentation.reports import briefing, report, sharing
from fairshot.shell.cli.inputs import opened, runner_in
from fairshot.shell.cli.output import notes
from fairshot.workspace import address
from fairshot.workspace.disk import files
from fairshot.workspace.records import links


def leaderboard_report(arguments: argparse.Namespace) -> int:
    """The leaderboard, unless a match or a template is named."""
    workspace = opened()
    dataset = open_dataset(runner_in(workspace), arguments.name)
    template, view = None, None
    if arguments.match is not None or arguments.template is not None:
        match_id, template = match_reports.chosen(dataset, arguments.match, arguments.template)
        view = match_reports.of_match(dataset, match_id, template)
        notes([f"With the template {template.name}." if template else ""])
    title = arguments.title or (view.title if view else "Leaderboard")
    note = arguments.note or (template.note if template else "")
    sections = [briefing.freeze(view or views.leaderboard(leaderboard(dataset)))]
    if arguments.command == "report":
        files.write(arguments.output, report.html(workspace, title, note, sections).encode())
        return 0
    recipient = arguments.recipient or (template.recipient if template else "")
    days = (template.days if template else links.USUAL_DAYS) if arguments.days is None else arguments.days
    print(address.link_url(workspace, sharing.share_report(dataset, title, note, sections, recipient, days).token))
    notes([address.reach(workspace)])
    return 0


def key(arguments: argparse.Namespace) -> int:
    workspace = opened()
    print(f"{address.base_url(workspace)}/?key={workspace.change_key() if arguments.change else workspace.key}")
    return 0
