"""Finding sequences, exporting playlists, and naming the folders that hold video."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd

from fairshot import questions, spreadsheet
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.finder.analysis import cutting, finding, playlists, ready, timelines
from fairshot.presentation.commands import File, Option, among, command, note
from fairshot.questions import Question
from fairshot.workspace import video_folders as folders
from fairshot.workspace.disk import files
from fairshot.workspace.records.saved import Playlist, SavedQuestion

_MOST_QUERY_BYTES = 2**20
Folders = Sequence[File]


@command
def find(
    dataset: Dataset,
    *,
    query: Annotated[Any, Option("a JSON file, the JSON itself, or a saved or ready question's name", "Q.json")],
    team: Annotated[str, Option("whom a ready question is about")] = "",
    format: Literal["csv", "sportscode"] = "csv",
) -> pd.DataFrame | str:
    """A row for each sequence that answers a question, or Sportscode XML of their clips. `query` may be a dict."""
    question = _question(dataset, query, team)
    found = finding.find(dataset, question)
    note(*found.notes)
    if format == "csv":
        return finding.table(found)
    rows = timelines.timed(dataset, playlists.clips(found))
    note(*timelines.caveats(rows))
    if rows["timeline"].nunique() > 1:
        note("These clips are in several videos, and each has its own code. “matches” in the query chooses one match.")
    return timelines.sportscode(rows, question.title or "Fairshot").decode()


@command
def playlist(
    dataset: Annotated[Dataset, Option(metavar="DATASET")],
    name: str,
    *,
    output: Annotated[File, Option("ending in .csv, .xml, .zip or .mp4", "FILE", ["-o", "--output"])],
) -> None:
    """Writes a playlist as a table, as Sportscode XML, as a zip with the XML of each video, or as one cut video."""
    known = {it.name: it for it in dataset.saved(Playlist)}
    chosen = known[among("playlist", [name], known)[0]]
    rows, ending = timelines.timed(dataset, chosen.clips), Path(output).suffix.lower()
    writers = {
        ".csv": lambda: spreadsheet.to_csv(timelines.table(rows)).encode("utf-8-sig"),
        ".xml": lambda: timelines.sportscode(rows, chosen.name),
        ".zip": lambda: timelines.sportscode_files(rows, chosen.name),
        ".mp4": lambda: cutting.content(cutting.film(dataset, chosen.clips)),
    }
    if ending not in writers:
        raise FairshotError(f"{output} must end in one of {', '.join(writers)}.")
    files.write(Path(output), writers[ending]())
    if ending != ".mp4":
        note(*timelines.caveats(rows))
    elif left_out := cutting.cuts(dataset, chosen.clips).count(None):
        note(f"Left out, for want of a video file with its kick-off marked: {left_out} of the clips.")


@command
def video_folders(
    *,
    add: Annotated[Folders, Option("let the app play the videos in it, and in its subfolders", "FOLDER")] = (),
    remove: Annotated[Folders, Option("take that back", "FOLDER")] = (),
) -> pd.DataFrame:
    """The folders whose videos can be attached to matches."""
    workspace = loading.opened()
    for change, given in ((folders.add, add), (folders.remove, remove)):
        for folder in given:
            change(workspace, Path(folder))
    return pd.DataFrame({"folder": list(map(str, folders.named(workspace)))})


def _question(dataset: Dataset, query: Any, team: str) -> Question:
    """Text is JSON if it starts with a brace, else a question's name if one has it, and else a file's."""
    text = json.dumps(dict(query), default=list) if isinstance(query, Mapping) else str(query).strip()
    saved = {it.name.casefold(): it.question for it in dataset.saved(SavedQuestion)}
    titles = {title.casefold(): title for title in ready.TITLES}
    if text.casefold() in titles.keys() - saved.keys():
        return ready.about(titles[text.casefold()], (team,) * bool(team))
    if team:
        raise FairshotError("team goes with a ready question. Name the team in the query's first step.")
    if isinstance(query, Question):
        return query
    if text.startswith("{") or text.casefold() in saved:
        return questions.read(saved.get(text.casefold(), text))
    if not (file := Path(text).expanduser()).exists():
        raise FairshotError(f"{text} is no file, and no saved question. The ready ones: {'; '.join(ready.TITLES)}.")
    with file.open("rb") as stream:
        content = stream.read(_MOST_QUERY_BYTES + 1)
    if len(content) > _MOST_QUERY_BYTES:
        raise FairshotError(f"{file} is over 1 MB, which no question is.")
    return questions.read(content.decode(json.detect_encoding(content), "replace"))
