"""Following a source, and bringing in what is new there."""

import getpass
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.feeds import records
from fairshot.features.feeds.analysis import following, routine, syncing
from fairshot.features.feeds.sources import accounts
from fairshot.presentation.commands import File, Option, among, command, note
from fairshot.workspace.records.saved import Template

Named = Annotated[Any, Option(metavar="DATASET")]  # a dataset, or the name of one that may have no file yet


@command
def follow(
    name: Named,
    *,
    folder: Annotated[File | None, Option("into which files are dropped", "FOLDER")] = None,
    statsbomb: Annotated[str, Option("the ids of a competition and its season, as in 2/281", "C/S")] = "",
    wyscout: Annotated[str, Option("the id of a season", "S")] = "",
    user: Annotated[str, Option("of the account; its password is asked for, and both are kept", "U")] = "",
    every: Annotated[int | None, Option("0 for only on sync; default: 60, and a folder is watched", "MINUTES")] = None,
    template: Annotated[Sequence[str], Option("to run on each new match", "NAME")] = (),
    stop: Annotated[bool, Option("stop following that source, or running those templates")] = False,
) -> None:
    """Has a dataset follow a source, and creates it if need be. `sync` or the running app then fetches the files."""
    runner = loading.runner_in(loading.opened())
    name, workspace = name.name if isinstance(name, Dataset) else str(name), runner.workspace
    places = {records.FOLDER: str(Path(folder).resolve()) if folder else "", "statsbomb": statsbomb, "wyscout": wyscout}
    places = {source: place for source, place in places.items() if place}
    if len(places) > 1 or (user and not (statsbomb or wyscout)):
        raise FairshotError("Give one of --folder, --statsbomb and --wyscout at a time. --user goes with an account.")
    if template:
        dataset = following.named(runner, name)
        names, now = among("template", template, (it.name for it in dataset.saved(Template))), routine.chosen(dataset)
        routine.choose(dataset, set(now).difference(names) if stop else {*now, *names})
    for source, place in places.items():
        if stop:
            dataset = following.named(runner, name)
            if f"{source} {place}" not in [it.id for it in records.feeds(workspace, dataset.id)]:
                raise FairshotError(f"{dataset.name} does not follow {place}.")
            following.stop(dataset, f"{source} {place}")
        elif source == records.FOLDER:
            following.follow(runner, name, following.of_folder(workspace, Path(place), every))
        else:
            account = accounts.Account(source, (user, _password())) if user else accounts.required(workspace, source)
            following.follow(runner, name, following.of_season(account, place, every))
            if user:
                accounts.store(workspace, account)
    dataset = following.named(runner, name) if not (stop and places) else dataset
    titles = [it.title for it in records.feeds(workspace, dataset.id)]
    note(f"{dataset.name} follows: {'; '.join(titles) or 'nothing'}.")
    note(*(f"{it} runs on each new match." for it in routine.chosen(dataset)))


@command
def sync(name: Named) -> None:
    """Imports what is new in a dataset's feeds, and runs the templates that are due. Their reports wait on Home."""
    dataset = name if isinstance(name, Dataset) else following.named(loading.runner_in(loading.opened()), str(name))
    dataset.require_today("A sync")
    if not records.feeds(dataset.workspace, dataset.id) and not routine.chosen(dataset):
        raise FairshotError(f"{dataset.name} has no feed. Add one on the Data page, or with “fairshot follow”.")
    synced = syncing.sync(dataset)
    for feed in synced.feeds:
        note(f"{feed.title}: {feed.outcome}" * bool(feed.outcome))
        note(*(f"fairshot: {feed.title}: {problem}" for problem in feed.problems), partly_bad=True)
    note(*(f"Waiting on Home: {run.title}" for run in synced.runs))
    note(*(f"fairshot: {failure}" for failure in synced.failures), partly_bad=True)


def _password() -> str:
    """Never an option, which other users of the computer could see."""
    return getpass.getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
