"""How much a dataset has of all that is kept with it."""

from fairshot.workspace import Workspace
from fairshot.workspace.records import changes, links, models, reviews, saved


def of(workspace: Workspace, dataset_id: str) -> dict[str, int]:
    where = workspace, dataset_id
    claims = len(reviews.entered(*where, reviews.Claim))
    log = [entry.change for entry in changes.log(*where) if not entry.undone]
    return {
        "upload": len(changes.uploads(log)),
        "correction": sum(not isinstance(change, changes.Added) for change in log),
        "model": len(models.pins(*where, None)) + len(saved.listed(*where, saved.NamedModel)),
        "review answer": reviews.count(*where) - claims - len(reviews.entered(*where, reviews.Video)),
        "frozen prediction": claims,
        "list": len(saved.listed(*where, saved.PlayerList)),
        "template": len(saved.listed(*where, saved.Template)),
        "question": len(saved.listed(*where, saved.SavedQuestion)),
        "playlist": len(saved.listed(*where, saved.Playlist)),
        "age": sum(len(table.people) for table in saved.listed(*where, saved.PlayerTable)),
        "open link": sum(link.live and link.dataset_id == dataset_id for link in links.listed(workspace)),
    }
