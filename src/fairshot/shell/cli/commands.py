"""What each command prints."""

import argparse

from fairshot import tables
from fairshot.datasets import pruning
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.features.action_values.analysis import action_values
from fairshot.features.data.analysis import contents, export
from fairshot.features.data.views import data
from fairshot.features.data.views.data import import_summary
from fairshot.features.trust.analysis import reliability
from fairshot.features.trust.views import reliability as reliability_view
from fairshot.features.xg.analysis import post_shot, references
from fairshot.methods.xg import reference
from fairshot.presentation import caveats
from fairshot.shell.cli import (
    bayes_command,
    kpi_command,
    model_commands,
    residual_commands,
    share_commands,
    values_command,
    workspace_commands,
)
from fairshot.shell.cli.inputs import dataset_from, import_files, opened, runner_in
from fairshot.shell.cli.output import PARTLY_BAD, among, note, notes, print_csv
from fairshot.workspace import Workspace


def run(arguments: argparse.Namespace) -> int:
    workspace = Workspace.at()  # refuses a newer one, even for a command that would only borrow its mappings
    status = _run(arguments)
    if workspace.is_open and arguments.command != "backup":
        pruning.prune_if_due(workspace)
    return status


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command in _ON_WORKSPACE:
        return _ON_WORKSPACE[arguments.command](arguments)
    with dataset_from(arguments) as (dataset, all_read):
        notes(caveats.of_dataset(dataset))
        _ON_DATA[arguments.command](dataset, arguments)
    return 0 if all_read else PARTLY_BAD


def _import(arguments: argparse.Namespace) -> int:
    runner = runner_in(opened())
    report = import_files(runner, arguments.name, arguments)
    note(import_summary(report))
    notes(data.contents_notes(contents.contents(open_dataset(runner, report.dataset_name))))
    return PARTLY_BAD if report.problems else 0


def _shots(dataset: Dataset, arguments: argparse.Namespace) -> None:
    if dataset.table("matches").empty:
        dataset.require(tables.Has.SHOTS)
    notes(data.contents_notes(contents.contents(dataset)))
    print_csv(export.shot_table(dataset))


def _matches(dataset: Dataset, arguments: argparse.Namespace) -> None:
    if dataset.table("matches").empty:
        dataset.require(tables.Has.SHOTS)
    held = contents.contents(dataset)
    notes([*data.contents_notes(held), *data.score_notes(held)])
    print_csv(export.match_table(held))


def _reliability(dataset: Dataset, arguments: argparse.Namespace) -> None:
    competitions = among("competition", arguments.competition, dataset.table("matches")["competition"])
    positions = among("position", arguments.position, tables.POSITIONS[1:])
    sample = reliability.Sample(competitions, positions, arguments.min_minutes, arguments.min_shots)
    if arguments.values:
        dataset.require(tables.Has.ALL_EVENTS)
    found = reliability.reliability(dataset, sample, action_values.METHODS if arguments.values else ())
    notes(reliability_view.notes(found))
    fixed = ["split_half", "season_to_season", "discrimination", "stability", "independence"]
    table = found.summary.loc[list(found.metrics)].replace(float("inf"), float("nan"))
    if not found.real_minutes:
        table[table.filter(like="half_signal_minutes").columns] = float("nan")
    print_csv(table[fixed].join([table.drop(columns=fixed), found.overlap.add_prefix("overlap_")]).reset_index())


def _reference(dataset: Dataset, arguments: argparse.Namespace) -> None:
    folder = arguments.out or opened().reference_folder
    if arguments.post_shot:
        note(f"Wrote {post_shot.refit_reference(dataset, arguments.credit, folder)}.")
        return
    kind = reference.WITH_FRAMES if arguments.freeze_frames else reference.WITHOUT_FRAMES
    file = references.refit(dataset, kind, arguments.credit, folder)
    note(f"Wrote {file}. Datasets that already have a model keep it until they are refitted.")


_ON_WORKSPACE = {
    "import": _import,
    "residual": residual_commands.residual,
    "report": share_commands.leaderboard_report,
    "share": share_commands.leaderboard_report,
    "key": share_commands.key,
    "backup": workspace_commands.back_up,
    "restore": workspace_commands.restore,
    "prune": workspace_commands.prune,
}
_ON_DATA = {
    "shots": _shots,
    "matches": _matches,
    "xg": model_commands.scores,
    "explain": model_commands.explanation,
    "leaderboard": residual_commands.leaderboard_of_role,
    "forecast": residual_commands.finishing_forecast,
    "robustness": residual_commands.xg_robustness,
    "features": residual_commands.xg_feature_tests,
    "kpis": kpi_command.run,
    "values": values_command.run,
    "bayes": bayes_command.run,
    "reliability": _reliability,
    "reference": _reference,
}
