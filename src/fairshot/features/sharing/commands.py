"""Any feature's report as a file or a link."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features import declaration
from fairshot.features.data.analysis import loading
from fairshot.presentation.commands import File, Option, among, command, parameters
from fairshot.presentation.commands import note as say
from fairshot.presentation.reports import formats
from fairshot.presentation.reports.sharing import Draft
from fairshot.workspace import address
from fairshot.workspace.disk import files

Named = Annotated[Dataset, Option(metavar="DATASET")]
Title = Annotated[str, Option("in place of the report's own")]
Note = Annotated[str, Option("for the reader, at the top")]
Playlist = Annotated[str, Option("on its own, or after the report that the other options choose", "NAME")]


@command
def report(
    dataset: Named,
    *,
    output: Annotated[File, Option("ending in .html, .pdf or .pptx", "FILE", ["-o", "--output"])],
    title: Title = "",
    note: Note = "",
    playlist: Playlist = "",
    **choices: str | int | None,
) -> None:
    """Writes the leaderboard, or the report that is chosen, as a web page, a PDF or slides, by the file's ending."""
    kind = formats.by_ending(Path(output))
    files.write(Path(output), kind.of(_draft(dataset, choices, playlist, title=title, note=note).document()))


@command
def share(
    dataset: Named,
    *,
    days: Annotated[int | None, Option("until it expires; default: the template's, or 30")] = None,
    recipient: Annotated[str, Option("for your own list of links", "WHOM", ["--for"])] = "",
    title: Title = "",
    note: Note = "",
    playlist: Playlist = "",
    **choices: str | int | None,
) -> str:
    """Makes a link to what `report` writes, and returns its address."""
    if dataset.workspace != loading.opened():
        raise FairshotError(f"A link needs a dataset of the workspace, and {dataset.name} is not stored. Import it.")
    draft = _draft(dataset, choices, playlist, title=title, note=note, recipient=recipient)
    link = (draft if days is None else replace(draft, days=days)).share()
    say(address.reach(dataset.workspace))
    return address.link_url(dataset.workspace, link.token)


def _draft(dataset: Dataset, given: dict[str, str | int | None], playlist: str, **typed: str) -> Draft:
    """Of the report that takes all these choices, and has the fewest of its own."""
    choices = {name: it for name, it in given.items() if it is not None}
    takes = {make: {it.name for it in parameters(make) if not it.positional} for make in declaration.of_all("reports")}
    if not (fitting := [make for make, own in takes.items() if own >= choices.keys()]):
        raise FairshotError(f"No report takes {' with '.join(choices)}.")
    make = min(fitting, key=lambda make: len(takes[make]))
    checked = {it.name: it.checked(choices[it.name]) for it in parameters(make) if it.name in choices}
    playlists = declaration.playlists(dataset) if playlist else {}
    name = among("playlist", [playlist], playlists)[0] if playlist else ""
    draft: Draft = make(dataset, **checked) if choices or not name else Draft(dataset, [], name)
    draft = replace(draft, playlist=playlists.get(name))
    return replace(draft, **{name: text for name, text in typed.items() if text})  # type: ignore[arg-type]
