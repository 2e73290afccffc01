"""Templates that run when a match arrives. Their reports wait, and only `send` makes a link."""

import hashlib
import logging
import secrets
from collections.abc import Collection, Iterator

import pandas as pd
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, is_foreseen, plain_words
from fairshot.features.feeds import records
from fairshot.features.feeds.records import ROUTINES, Routine, Run
from fairshot.features.match.views import match_reports
from fairshot.presentation.reports.content import Section
from fairshot.presentation.reports.sharing import Draft
from fairshot.roles import Right
from fairshot.workspace.people import access
from fairshot.workspace.records.documents import Documents
from fairshot.workspace.records.saved import Template

MOST_WAITING = 3  # of a template, so that a season which arrives at once does not bury Home


class _Frozen(Struct, frozen=True):
    sections: list[Section]


_REPORTS = Documents("waiting report", _Frozen)


def chosen(dataset: Dataset) -> list[str]:
    known = records.routine(dataset.workspace, dataset.id).known
    return [it.name for it in dataset.saved(Template) if it.name in known]


def choose(dataset: Dataset, names: Collection[str]) -> None:
    """A template starts with the next match, not with those that are there."""
    access.did(dataset.workspace, Right.EDIT, "chose the templates that run on new matches", dataset.id)
    present = {it.name: _matches(dataset, it)["files"].to_dict() for it in dataset.saved(Template) if it.name in names}
    with _turn(dataset):
        now = records.routine(dataset.workspace, dataset.id)
        known = {name: now.known.get(name, matches) for name, matches in present.items()}
        runs = tuple(it for it in now.runs if it.template in known)
        _store(dataset, now, replace(now, known=known, runs=runs, failures=(), done_for=""))


def is_current(dataset: Dataset, run: Run) -> bool:
    """Whether it has the numbers and the sections that the template would give now."""
    return run.made_from in [_key(dataset, it) for it in dataset.saved(Template)]


def draft(dataset: Dataset, run: Run) -> Draft:
    frozen = _REPORTS.get(dataset.workspace, dataset.id, run.id)
    template = next((it for it in dataset.saved(Template) if it.name == run.template), None)
    if not (frozen and template and is_current(dataset, run)):
        raise FairshotError("The data or the template has changed, and this report is being made again.")
    return Draft(dataset, frozen.sections, run.title, template.note, template.recipient, template.days)


def send(dataset: Dataset, run_id: str) -> None:
    """Makes its link. A second click, or a second person's, makes no other."""
    access.require(dataset.workspace, Right.EDIT, dataset.id)
    with _turn(dataset):
        now = records.routine(dataset.workspace, dataset.id)
        if run := next((it for it in now.runs if it.id == run_id and not it.token), None):
            sent = replace(run, token=draft(dataset.reloaded(), run).share().token)
            history = now.sent | {run.template: (*now.sent.get(run.template, ()), run.match_id)}
            _store(dataset, now, replace(now, runs=tuple(sent if it is run else it for it in now.runs), sent=history))


def dismiss(dataset: Dataset, run_id: str) -> None:
    access.require(dataset.workspace, Right.EDIT, dataset.id)
    with _turn(dataset):
        now = records.routine(dataset.workspace, dataset.id)
        _store(dataset, now, replace(now, runs=tuple(it for it in now.runs if it.id != run_id)))


def run(dataset: Dataset) -> list[Run]:
    """Makes the reports that are due, and makes again those that wait and are out of date."""
    where = dataset.workspace, dataset.id
    mark, before, dataset = records.mark(*where), records.routine(*where), dataset.reloaded()
    if not before.known or (before.done_for == mark and not before.failures):
        return []
    made, known, failures = list[tuple[Run, _Frozen]](), dict[str, dict[str, str]](), list[str]()
    for template in (it for it in dataset.saved(Template) if it.name in before.known):
        try:
            matches = _matches(dataset, template)
            made += [_made(dataset, template, it, before) for it in _due(dataset, template, matches, before)]
            known[template.name] = matches["files"].to_dict()
        except Exception as error:
            if not is_foreseen(error):
                logging.getLogger("fairshot").exception("A template failed")
            failures.append(f"{template.name}: {plain_words(error)}")
    with _turn(dataset):
        now = records.routine(*where)
        settled = _subjects(before.runs) - _subjects(now.runs)  # sent or dismissed in the meantime
        made = [(it, frozen) for it, frozen in made if it.template in now.known and not _subjects([it]) & settled]
        for it, frozen in made:
            _REPORTS.put(*where, it.id, frozen)
        failed = {it.name for it in dataset.saved(Template)} - known.keys()  # theirs wait for the next try
        staying = (it for it in now.runs if it.token or it.template in failed or is_current(dataset, it))
        runs = [*(it for it, _ in made), *staying]
        runs = [it for at, it in enumerate(runs) if [r.template for r in runs[:at]].count(it.template) < MOST_WAITING]
        known = {name: known.get(name, matches) for name, matches in now.known.items()}
        _store(dataset, now, replace(now, known=known, runs=tuple(runs), failures=tuple(failures), done_for=mark))
    return [it for it, _ in made]


def _due(dataset: Dataset, template: Template, matches: pd.DataFrame, routine: Routine) -> Iterator[str]:
    """The newest first. A match of long ago that is added now is no news."""
    known, sent = routine.known[template.name], routine.sent.get(template.name, ())
    waiting = {it.match_id: it for it in routine.runs if it.template == template.name and not it.token}
    latest = matches.loc[matches.index.isin(known), "date"].max()
    new = ~matches.index.isin(known) & ~(matches["date"] < latest)
    corrected = matches.index.isin(sent) & (matches["files"] != matches.index.map(known))
    for match_id in matches.index[new | corrected | matches.index.isin(waiting)][::-1][:MOST_WAITING]:
        if match_id not in waiting or not is_current(dataset, waiting[match_id]):
            yield match_id


def _made(dataset: Dataset, template: Template, match_id: str, routine: Routine) -> tuple[Run, _Frozen]:
    made = match_reports.draft(dataset, match=match_id, template=template.name)
    corrected = match_id in routine.sent.get(template.name, ())
    said = made.title, made.sections[0].headline
    run = Run(secrets.token_hex(8), template.name, match_id, *said, _key(dataset, template), corrected)
    return run, _Frozen(list(made.sections))


def _matches(dataset: Dataset, template: Template) -> pd.DataFrame:
    """Its team's, the oldest first, by id: the `date`, and the `files` that supply each."""
    sides, copies = fixtures.sides(dataset), dataset.table("copies")
    own = sides[sides["team_id"] == fixtures.now_called(dataset, template.team_id)].set_index("match_id")[["date"]]
    copies = copies[copies["kept"] & copies["match_id"].isin(own.index)]
    hashes = copies.merge(dataset.table("files", ["source", "sha256"])).groupby("match_id")["sha256"]
    return own.assign(files=hashes.agg(lambda it: " ".join(sorted({one[:12] for one in it})))).fillna({"files": ""})


def _key(dataset: Dataset, template: Template) -> str:
    model = records.xg_version(dataset.workspace, dataset.id)
    return hashlib.sha256(repr((dataset.version, model, template)).encode()).hexdigest()[:16]


def _subjects(runs: Collection[Run]) -> set[tuple[str, str]]:
    return {(it.template, it.match_id) for it in runs if not it.token}


def _turn(dataset: Dataset) -> FileLock:
    return records.lock(dataset.workspace, dataset.id, "routine")


def _store(dataset: Dataset, before: Routine, after: Routine) -> None:
    ROUTINES.put(dataset.workspace, dataset.id, "", after)
    for run_id in {it.id for it in before.runs} - {it.id for it in after.runs if not it.token}:
        _REPORTS.drop(dataset.workspace, dataset.id, run_id)
