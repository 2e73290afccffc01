"""Sheets that overlap what a dataset holds and differ from it: the difference, and the analyst's answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import pandas as pd

from fairshot import spreadsheet, tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import renaming
from fairshot.workspace.records import changes
from fairshot.workspace.records.changes import Answered, File, Overlap, Word

_ALWAYS_SHOWN = ["only_in", "match", "minute", "player", "team", "x", "y", "result"]
_SHOWN_IF_THEY_VARY = ["date", "period", "body_part", "situation", "provider_xg"]
_MOST_LINES, _MOST_FILES = 12, 3


@dataclass(frozen=True)
class Question:
    file: File
    same_upload: bool  # as a file that it overlaps, so that neither is the later
    rows: pd.DataFrame  # its own and the earlier files', which have a `sha256` and a `path`

    @property
    def uploads(self) -> set[str]:
        return {self.file.sha256, *self.rows.loc[self.rows["in_use"], "sha256"]}

    @property
    def summary(self) -> str:
        rows, earlier = self._in_use, " and ".join(sorted(set(self.rows.loc[self.rows["in_use"], "path"])))
        old, new = (int((rows["differs"] & (rows["is_later"] == later)).sum()) for later in (False, True))
        both = int((~rows["differs"] & rows["is_later"]).sum())
        return (
            f"{self.file.path} overlaps the earlier {earlier}, and differs. "
            f"Rows only in the earlier: {old:,}. Only in the new: {new:,}. In both: {both:,}."
        )

    @property
    def difference(self) -> pd.DataFrame:
        """The rows that only one of the two has."""
        rows = self._in_use.query("differs").sort_values(["minute", "player", "is_later", "match_id", "x"])
        rows = rows.assign(
            only_in=rows["is_later"].map({True: "new", False: "earlier"}),
            match=tables.without_provider(rows["match_id"]),
            date=rows["date"].dt.strftime("%Y-%m-%d"),
            result=rows["outcome"]
            .str.replace("_", " ")
            .fillna(rows["goal"].map({1: "goal", 0: "no goal"}).astype("str")),
        )
        return rows[_ALWAYS_SHOWN + [name for name in _SHOWN_IF_THEY_VARY if rows[name].nunique(dropna=False) > 1]]

    @property
    def _in_use(self) -> pd.DataFrame:
        """A later row is new only if none of the earlier files has it."""
        return self.rows.query("in_use").sort_values("differs", kind="stable").drop_duplicates(["source", "key"])


def questions(dataset: Dataset) -> list[Question]:
    """One for each file that waits, the earliest first."""
    waiting = dataset.table("overlaps")
    if waiting.empty:
        return []
    files = dataset.table("files").set_index("source")
    waiting = waiting.assign(
        is_later=waiting["source"] == waiting["later"],
        sha256=waiting["earlier"].map(files["sha256"]),
        path=waiting["earlier"].map(files["file"]),
        same_upload=waiting["in_use"]
        & (waiting["earlier"].map(files["batch"]) == waiting["later"].map(files["batch"])),
    )
    by_file = dict(list(waiting.groupby("later")))
    return [
        Question(File(file.sha256, file.file), bool(by_file[file.Index]["same_upload"].any()), by_file[file.Index])
        for file in files[files.index.isin(by_file)].itertuples()
    ]


def refusal(asked: Sequence[Question]) -> str:
    """For the command line, which cannot ask."""
    lines = []
    for question in asked[:_MOST_FILES]:
        rows = question.difference
        lines += [question.summary, *spreadsheet.to_csv(rows[:_MOST_LINES].round(2)).splitlines()]
        lines += [f"and {len(rows) - _MOST_LINES:,} more rows"] * (len(rows) > _MOST_LINES)
    lines += [f"And {len(asked) - _MOST_FILES:,} more files."] * (len(asked) > _MOST_FILES)
    lines.append(
        "Nothing was imported. These came together, so neither is the later. Leave one out, or give --add."
        if any(question.same_upload for question in asked)
        else "Nothing was imported. Give --replace if it is a correction, or --add if these are more shots."
    )
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def answer(dataset: Dataset, question: Question, word: Word) -> None:
    """Does nothing if that question has been answered meanwhile."""
    made = answered(dataset, [question], word)
    with dataset.workspace.transaction() as connection:
        standing = [overlap for _, overlap in changes.answers(dataset.reloaded().changes)]
        if standing == [overlap for _, overlap in changes.answers(dataset.changes)]:
            changes.record_in(dataset.workspace, connection, dataset.id, made)


def answered(dataset: Dataset, asked: Sequence[Question], word: Word) -> Answered:
    """What is replaced includes what the replaced files had replaced, so that undoing those brings nothing back."""
    overlaps = []
    for question in asked:
        rows = question.rows if word == "replace" else question.rows[question.rows["in_use"]]
        for (sha256, path), pair in rows.groupby(["sha256", "path"]):
            going = [] if word == "add" else pair.loc[pair["is_later"] == (word == "keep"), "key"]
            overlaps.append(Overlap(question.file, File(sha256, path), tuple(sorted(set(going)))))
    made = Answered(word, tuple(overlaps))
    if word != "replace" or not renaming.has_edits(dataset):
        return made
    return msgspec.structs.replace(made, renamed=renaming.of_repeated_shots(dataset, dataset.after(made)))
