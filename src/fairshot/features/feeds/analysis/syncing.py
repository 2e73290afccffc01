"""Bringing in what is new in a dataset's feeds. It goes through the same import as an upload, and can be undone."""

import dataclasses
import logging
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from fairshot.datasets.dataset import Dataset
from fairshot.errors import BadFile, FairshotError, StorageFault, is_foreseen, plain_words
from fairshot.features.data.analysis import importing, intake
from fairshot.features.data.analysis.import_report import ImportReport
from fairshot.features.feeds import records, schedule
from fairshot.features.feeds.analysis import following, routine
from fairshot.features.feeds.records import FOLDER, STATSBOMB, Feed, Run, Seen
from fairshot.features.feeds.sources import accounts, folder, statsbomb, wyscout
from fairshot.features.feeds.sources.offers import NOT_READY, Listing, Offer
from fairshot.ingest.fetching import Refused
from fairshot.presentation.wording import count, listed
from fairshot.roles import Right
from fairshot.workspace.disk import files, scratch
from fairshot.workspace.jobs.runner import Cancelled
from fairshot.workspace.people import access
from fairshot.workspace.records import changes

_CONNECTIONS = 4  # statsbombpy's least
_MOST_FAILURES = 4  # in a row, after which a service is taken to be down


@dataclass(frozen=True)
class Synced:
    feeds: list[Feed]  # those that were checked, as they now stand
    runs: list[Run]  # the reports that were made
    failures: tuple[str, ...]  # of templates


@dataclass(frozen=True)
class _Arrival:
    offer: Offer
    file: Path
    sha256: str


@dataclass
class _Check:
    """One look at one feed."""

    dataset: Dataset
    seen: dict[str, Seen]
    failures: list[str] = field(default_factory=list)
    failed_in_a_row: int = 0
    new: int = 0
    corrected: int = 0
    files_read: int = 0
    overlapping: set[str] = field(default_factory=set)

    @property
    def outcome(self) -> str:
        waiting = sum(it.stamp.startswith(NOT_READY) for it in self.seen.values())
        said = [count(self.new, "new match", "new matches")] * bool(self.new)
        said += [count(self.corrected, "corrected match", "corrected matches")] * bool(self.corrected)
        return (
            (f"Read {listed(said) or count(self.files_read, 'file')}." if self.files_read else "Nothing new.")
            + f" {count(waiting, 'file is', 'files are')} not ready yet." * bool(waiting)
            + f" {listed(sorted(self.overlapping))}: overlaps an earlier sheet. Say on the Data page which counts."
            * bool(self.overlapping)
        )


def sync(dataset: Dataset, only_due: bool = False) -> Synced:
    """One at a time for a dataset: whoever comes second waits, and then finds nothing new."""
    access.require(dataset.workspace, Right.EDIT, dataset.id)
    where = dataset.workspace, dataset.id
    with records.lock(*where):
        feeds = [feed for feed in records.feeds(*where) if not only_due or schedule.is_due(feed)]
        for feed in feeds:
            _check(dataset.reloaded(), feed, not only_due or feed.asked_at > feed.checked_at)
        runs = routine.run(dataset)
        checked = [feed for feed in records.feeds(*where) if feed.id in {it.id for it in feeds}]
        return Synced(checked, runs, records.routine(*where).failures)


def _check(dataset: Dataset, feed: Feed, asked: bool) -> None:
    """A file that was bad is tried again when someone asks or another comes, which may be its other half."""
    start, complete_at, check = time.time(), feed.complete_at, _Check(dataset, dict(feed.seen))
    try:
        listing = _listing(dataset, feed)
        names, complete_at = {it.name for it in listing.offers}, start
        check.seen = {
            name: Seen("again", it.sha256) if name in listing.changed else it
            for name, it in feed.seen.items()
            if name in names or (it.sha256 and not it.problem)
        }
        wanted = {
            it.name for it in listing.offers if it.name not in check.seen or check.seen[it.name].stamp != it.stamp
        }
        wanted |= {name for name, it in check.seen.items() if it.problem and (asked or wanted)}
        with scratch.folder(dataset.workspace.folder) as place:
            _take_in(check, _fetched(check, [it for it in listing.offers if it.name in wanted], place))
    except Exception as error:
        if not is_foreseen(error):
            logging.getLogger("fairshot").exception("A feed failed")
        check.failures.append(plain_words(error))
    records.update(
        *(dataset.workspace, dataset.id, feed),
        checked_at=start,
        complete_at=complete_at,
        seen=check.seen,
        failures=tuple(dict.fromkeys(check.failures)),
        outcome=check.outcome if check.files_read or not check.failures else "",
    )


def _listing(dataset: Dataset, feed: Feed) -> Listing:
    if feed.source == FOLDER:
        return folder.listing(dataset.workspace, feed)
    account = accounts.required(dataset.workspace, feed.source)
    return (statsbomb if feed.source == STATSBOMB else wyscout).listing(account, feed)


def _fetched(check: _Check, offers: Sequence[Offer], place: Path) -> list[_Arrival]:
    def one(number: int, offer: Offer) -> _Arrival | None:
        before = check.seen.get(offer.name, Seen("")).sha256
        if check.failed_in_a_row >= _MOST_FAILURES:
            return None
        try:
            file = offer.fetch(place / str(number))
        except (BadFile, Refused) as error:
            check.seen[offer.name] = Seen(offer.stamp, before, intake.problem(offer.name, str(error)))
        except FairshotError as error:
            check.failures.append(str(error))
            check.failed_in_a_row += _MOST_FAILURES if isinstance(error, accounts.WrongLogin) else 1
        else:
            check.failed_in_a_row = 0
            if file and (sha256 := files.sha256_of(file)):
                return _Arrival(offer, file, sha256)
            check.seen[offer.name] = Seen(NOT_READY + offer.stamp, before)
        return None

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        return list(filter(None, pool.map(one, range(len(offers)), offers)))


def _take_in(check: _Check, arrivals: Sequence[_Arrival]) -> None:
    """A file that has changed under its name is a correction. Whether another sheet is one is the analyst's to say."""
    held, groups = (
        {sha256 for _, sha256 in changes.uploads(check.dataset.changes)},
        dict[tuple[bool, bool], list[_Arrival]](),
    )
    for it in arrivals:
        before = check.seen.get(it.offer.name, Seen("")).sha256
        if it.sha256 == before or (not before and it.sha256 in held):
            check.seen[it.offer.name] = Seen(it.offer.stamp, it.sha256)
        else:  # an upload that the dataset holds goes back in front only if it comes without new ones
            groups.setdefault((bool(before), it.sha256 in held), []).append(it)
    for (correcting, _), group in sorted(groups.items()):
        _import(check, group, correcting)
        if later := _outranked(check.dataset.reloaded(), group):
            _report(check.dataset, later, "ask")


def _import(check: _Check, group: Sequence[_Arrival], correcting: bool) -> None:
    try:
        report, delivered = _report(check.dataset, group, "replace" if correcting else "ask")
    except (Cancelled, StorageFault):
        raise
    except FairshotError:
        if not correcting:
            raise
        report, delivered = _report(check.dataset, group, "ask")  # sheets that overlap each other
    faults = {it.offer.name: _about(it.offer.name, report.problems) for it in group}
    if not report.files_read and len(group) > 1 and set(report.problems).difference(*faults.values()):
        for half in (group[: len(group) // 2], group[len(group) // 2 :]):  # one of them keeps all from being joined
            _import(check, half, correcting)
        return
    kept = {sha256 for _, sha256 in changes.uploads(check.dataset.reloaded().changes)}
    for it in group:
        name, before = it.offer.name, check.seen.get(it.offer.name, Seen("")).sha256
        if (name, it.sha256) in delivered or faults[name]:
            check.seen[name] = Seen(
                it.offer.stamp, it.sha256 if it.sha256 in kept else before, " ".join(faults[name][:3])
            )
    check.new, check.corrected = check.new + report.new_matches, check.corrected + report.known_matches
    check.files_read += report.files_read
    check.overlapping.update(report.waiting)


def _report(
    dataset: Dataset, group: Sequence[_Arrival], on_overlap: importing.OnOverlap
) -> tuple[ImportReport, set[tuple[str, str]]]:
    """And the uploads that it is on: a file that changed while it was being copied in is left out."""

    def streams() -> Iterator[tuple[str, IO[bytes]]]:
        for it in group:
            with suppress(FileNotFoundError), it.file.open("rb") as stream:
                yield it.offer.name, stream

    if not (now := following.by_id(dataset.runner, dataset.id)):  # a delivery goes by name, which may have changed
        raise Cancelled("The dataset has been deleted.")
    name = now.name
    delivery, expected = (
        importing.deliver(dataset.runner, name, streams()),
        {(it.offer.name, it.sha256) for it in group},
    )
    uploads = tuple(it for it in delivery.uploads if it.id in expected)
    try:
        if not uploads:
            return ImportReport(name, 0, 0, 0, 0, list(delivery.refused)), set()
        delivery = dataclasses.replace(delivery, uploads=uploads, on_overlap=on_overlap)
        return importing.import_delivery(dataset.runner, delivery), {it.id for it in uploads}
    finally:
        importing.discard(dataset.runner, delivery)


def _about(name: str, problems: Sequence[str]) -> list[str]:
    return [it for it in problems if it.startswith(name) and re.match(": |, row |, on its sheet |/", it[len(name) :])]


def _outranked(dataset: Dataset, group: Sequence[_Arrival]) -> list[_Arrival]:
    """Of two copies of a match that come together an import keeps the fuller, but here the later is the correction."""
    if len(group) < 2 or not dataset.changes:
        return []
    order = {it.sha256: at for at, it in enumerate(group)}
    copies = dataset.table("copies").merge(dataset.table("files", ["source", "sha256", "layout"]))
    copies = copies[~copies["twin"] & copies["layout"].isna()]  # the analyst is asked about own sheets
    copies = copies.assign(at=copies["sha256"].map(order)).dropna(subset="at")
    latest, kept = (it.groupby("match_id")["at"].max() for it in (copies, copies[copies["kept"]]))
    return [group[int(at)] for at in sorted(set(latest[latest > kept.reindex(latest.index)]))]
