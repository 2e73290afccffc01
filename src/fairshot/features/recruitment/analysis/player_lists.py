"""Saved lists of players, with the analyst's note on each."""

from collections.abc import Mapping, Sequence

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.fixtures import now_called
from fairshot.errors import FairshotError
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import PlayerList

MOST_PLAYERS, LONGEST_NOTE = 20, 140  # so that a list prints on two pages


def lists(dataset: Dataset) -> list[PlayerList]:
    return [_after_merges(dataset, kept) for kept in dataset.saved(PlayerList)]


def create(dataset: Dataset, name: str, player_ids: Sequence[str]) -> None:
    made = _checked(PlayerList(name.strip(), dict.fromkeys(player_ids, "")))
    dataset.save(made, replace=False)


def edit(dataset: Dataset, kept: PlayerList, notes: Mapping[str, str], without: Sequence[str] = ()) -> None:
    """Adds or annotates the players in `notes`, and takes some off. An empty note for someone new to it erases none."""

    def edited(stored: PlayerList) -> PlayerList:
        now = _after_merges(dataset, stored)
        changed = {
            player: note for player, note in notes.items() if note or player in kept.notes or player not in now.notes
        }
        return _checked(
            PlayerList(now.name, {p: note for p, note in (now.notes | changed).items() if p not in without})
        )

    saved.amend(dataset.workspace, dataset.id, kept, edited, f"players of the list {kept.name}" * bool(without))


def delete(dataset: Dataset, kept: PlayerList) -> None:
    dataset.delete(kept)


def _after_merges(dataset: Dataset, kept: PlayerList) -> PlayerList:
    """Two entries that turn out to be one player keep both notes."""
    notes: dict[str, str] = {}
    for player, note in kept.notes.items():
        player = now_called(dataset, player)
        notes[player] = f"{notes.get(player, '')} {note}".strip()
    return PlayerList(kept.name, notes)


def _checked(kept: PlayerList) -> PlayerList:
    if len(kept.notes) > MOST_PLAYERS:
        raise FairshotError(
            f"A list holds {MOST_PLAYERS} players, and this would make {len(kept.notes)}. Start another."
        )
    if (longest := max(map(len, kept.notes.values()), default=0)) > LONGEST_NOTE:
        raise FairshotError(f"A note takes at most {LONGEST_NOTE} characters; this one has {longest}.")
    return kept
