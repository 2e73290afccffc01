"""A match's report, plain or from a saved template."""

from dataclasses import replace

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.presentation.reports import briefing, report, sharing
from fairshot.presentation.view import Briefing
from fairshot.workspace.records import saved
from fairshot.workspace.records.datasets import folded
from fairshot.workspace.records.links import Link
from fairshot.workspace.records.saved import Template

NEWEST = "newest"


def of_match(dataset: Dataset, match_id: str, template: Template | None = None) -> Briefing:
    """From the side of the template's team; without one, of the analyst's if it played."""
    mine = fixtures.my_team(dataset)
    team_id = (
        fixtures.now_called(dataset, template.team_id)
        if template
        else mine
        if mine in _playing(dataset, match_id)
        else None
    )
    view = match.match(match_story(dataset, match_id, team_id), template.parts if template else ())
    title = f"{template.name}: {view.title}" if template else view.title
    return replace(view, title=title[: report.LONGEST_TITLE])


def share_newest(dataset: Dataset, template: Template) -> Link:
    view = of_match(dataset, fixtures.newest(dataset, fixtures.now_called(dataset, template.team_id)), template)
    sections = [briefing.freeze(view)]
    return sharing.share_report(dataset, view.title, template.note, sections, template.recipient, template.days)


def chosen(dataset: Dataset, given: str | None, template_name: str | None) -> tuple[str, Template | None]:
    """A match's id and its template. Unless one is named, it is the latest that was saved for a team in the match."""
    templates = saved.listed(dataset.workspace, dataset.id, Template)
    if template_name is not None:
        known = ", ".join(template.name for template in templates) or "none; save one on the Matches page"
        templates = [template for template in templates if folded(template.name) == folded(template_name)]
        if not templates:
            raise FairshotError(f"{dataset.name} has no template called {template_name}. It has: {known}.")
    if given is None or given == NEWEST:
        team_id = (templates[0].team_id if templates else None) if template_name else fixtures.my_team(dataset)
        if not (team_id := team_id or next((template.team_id for template in templates), None)):
            raise FairshotError("Whose newest match? Choose your team on the Matches page, or give a match's id.")
        match_id = fixtures.newest(dataset, fixtures.now_called(dataset, team_id))
    else:
        match_id = fixtures.match_called(dataset, given)
    playing = _playing(dataset, match_id)
    return match_id, next(
        (each for each in templates if template_name or fixtures.now_called(dataset, each.team_id) in playing), None
    )


def _playing(dataset: Dataset, match_id: str) -> set[str]:
    sides = fixtures.sides(dataset)
    return set(sides.loc[sides["match_id"] == match_id, "team_id"])
