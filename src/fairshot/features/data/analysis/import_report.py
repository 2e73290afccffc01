"""What became of an upload."""

from dataclasses import dataclass, field

from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import intake
from fairshot.ingest import formats, parts
from fairshot.ingest.sheets import totals
from fairshot.workspace.records.changes import Upload


@dataclass(frozen=True)
class Unmapped:
    """A sheet that waits in its delivery for a mapping."""

    upload: Upload
    file: str
    problem: str


@dataclass(frozen=True)
class ImportReport:
    dataset_name: str
    files_read: int
    new_matches: int
    known_matches: int  # in these files, and in the dataset already
    tables_of_totals: int
    problems: list[str]  # each names a file and the cause
    unmapped: list[Unmapped] = field(default_factory=list)  # these are among the problems
    replaced: list[str] = field(default_factory=list)  # earlier files, of which these are corrections
    remembered: list[str] = field(default_factory=list)  # sheets that were read with the mapping of an earlier one
    waiting: list[str] = field(default_factory=list)  # files that overlap others, and wait for an answer
    differences: list[str] = field(default_factory=list)  # those that were answered beforehand
    from_two_providers: int = 0  # matches
    unknown: list[str] = field(default_factory=list)  # files in a zip or a folder that are in no known format
    encodings: list[tuple[str, str, str]] = field(default_factory=list)  # a file, its encoding, its accented words


def report_on(before: Dataset, after: Dataset, delivered: set[str]) -> ImportReport:
    """`delivered` are the hashes of the uploads that make the difference."""
    listed, copies = after.table("files"), after.table("copies")
    own = listed[listed["sha256"].isin(delivered)]
    read = intake.with_data(own)
    waiting = after.table("overlaps")["later"]
    brought = copies[copies["source"].isin(read["source"]) & copies["match_id"].isin(_played(after))]
    new = max(len(_played(after)) - (len(_played(before)) if before.changes else 0), 0)
    twins = copies.loc[copies["twin"], "match_id"]
    unknown = own[(own["status"] == parts.SKIPPED) & own["detail"].str.contains(formats.UNKNOWN, regex=False)]
    return ImportReport(
        before.name,
        len(read),
        new,
        max(brought["match_id"].nunique() - new, 0),
        int((read["detail"] == totals.FORMAT).sum()),
        [],
        replaced=_replaced(before, after),
        waiting=sorted(listed.loc[listed["source"].isin(waiting), "file"]),
        from_two_providers=twins[twins.isin(brought["match_id"])].nunique(),
        unknown=sorted(unknown["file"]),
        encodings=[(it.file, it.encoding, it.accented) for it in read.dropna(subset="encoding").itertuples()],
    )


def _played(dataset: Dataset) -> list[str]:
    return [match for name in ("matches", "results") for match in dataset.table(name, ["match_id"])["match_id"]]


def _replaced(before: Dataset, after: Dataset) -> list[str]:
    """The files of which more matches have been dropped than before."""
    if not before.changes:
        return []
    then, now = (
        (~copies["kept"]).groupby([copies["sha256"], copies["file"]]).sum()
        for copies in (it.table("copies").merge(it.table("files")) for it in (before, after))
    )
    more = now.sub(then).dropna()
    return sorted(set(more[more > 0].index.get_level_values("file")))
