"""The reference models in use: a club's own where it has fitted them, otherwise those that come with Fairshot."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import tracked
from fairshot.errors import Damaged, FairshotError
from fairshot.methods.xg import features, reference
from fairshot.methods.xg.reference import Reference
from fairshot.needs import Has
from fairshot.roles import Right
from fairshot.workspace import Workspace
from fairshot.workspace.disk import files, seals
from fairshot.workspace.people import access

_CHOSEN = "chosen"


def in_use(dataset: Dataset, kinds: Sequence[str] = reference.KINDS) -> dict[str, Reference]:
    fingerprint(dataset)  # for stored results to depend on
    return of_workspace(dataset.workspace, kinds)


def of_workspace(
    workspace: Workspace, kinds: Sequence[str] = (*reference.KINDS, reference.POST_SHOT)
) -> dict[str, Reference]:
    own = {kind: Reference.from_json(content) for kind in kinds if (content := _kept(workspace, kind))}
    return reference.shipped(kinds, chosen(workspace)) | own


def chosen(workspace: Workspace) -> list[str]:
    """The sources that the analyst has put before the default."""
    return msgspec.json.decode(_kept(workspace, _CHOSEN) or b'{"sources": []}', type=dict[str, list[str]])["sources"]


def choose(workspace: Workspace, sources: Sequence[str]) -> None:
    access.did(workspace, Right.ADMIN, "chose the reference models")
    others = [source for source in reference.SOURCES if source in sources and source != reference.DEFAULT]
    seals.write(workspace.reference_folder / f"{_CHOSEN}.json", msgspec.json.encode({"sources": others}))


def _kept(workspace: Workspace, name: str) -> bytes | None:
    if not (file := workspace.reference_folder / f"{name}.json").exists():
        return None
    if (content := seals.unsealed(file.read_bytes())) is None:
        raise Damaged(
            f"The club's reference model {file.name} is damaged. Restore a backup, fit it again with “fairshot "
            "reference”, or delete it from the workspace's reference_models folder to use the one that is supplied."
        )
    return content


@tracked
def fingerprint(dataset: Dataset) -> list[tuple[str, str | None]]:
    """Changes when the club refits or chooses a reference model, and not when one is copied or restored."""
    return [(file.name, files.sha256_of(file)) for file in sorted(dataset.workspace.reference_folder.glob("*.json"))]


def describe(dataset: Dataset) -> str:
    """What a model of it was fitted on, without the analyst's own name for it."""
    matches = dataset.table("matches")
    seasons = sorted(set(matches["season"]))
    return (
        f"{len(matches):,} {' and '.join(tables.PROVIDERS[name] for name in dataset.providers)} matches of "
        f"{', '.join(sorted(set(matches['competition'])))}, {' to '.join(dict.fromkeys([seasons[0], seasons[-1]]))}"
    )


def require_real(dataset: Dataset) -> None:
    if dataset.simulated:
        raise FairshotError("A reference model scores real shots, so it cannot be fitted on simulated ones.")


def refit(dataset: Dataset, kind: str, credit: str, folder: Path) -> Path:
    """Fits one reference model on the dataset and writes it into `folder`. Pinned models keep their own copies."""
    dataset.require(Has.SHOTS, *([Has.FREEZE_FRAMES] if kind == reference.WITH_FRAMES else []))
    require_real(dataset)
    shots, frames = (
        features.modelled(dataset.table("shots").dropna(subset="goal")),
        dataset.table("freeze_frames"),
    )
    known = features.shot_features(shots, frames if kind == reference.WITH_FRAMES else frames[:0])
    fitted = reference.fit_reference(kind, shots, known, describe(dataset), credit)
    return seals.write(folder / f"{kind}.json", fitted.to_json())
