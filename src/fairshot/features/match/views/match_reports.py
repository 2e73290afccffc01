"""A match's report, plain or from a saved template."""

from dataclasses import replace
from typing import Annotated

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.presentation.commands import Option, note
from fairshot.presentation.reports import briefing, report
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import Briefing
from fairshot.spelling import folded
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


def draft(
    dataset: Dataset,
    *,
    match: Annotated[str | None, Option("one match in place of the leaderboard; or 'newest'", "ID")] = None,
    template: Annotated[str | None, Option("a saved report template", "NAME")] = None,
) -> Draft:
    match_id, used = chosen(dataset, match, template)
    note(f"With the template {used.name}." if used else "")
    return _draft(dataset, match_id, used)


def share_newest(dataset: Dataset, template: Template) -> Link:
    return _draft(dataset, fixtures.newest(dataset, fixtures.now_called(dataset, template.team_id)), template).share()


def _draft(dataset: Dataset, match_id: str, template: Template | None) -> Draft:
    view = of_match(dataset, match_id, template)
    plain = Draft(dataset, [briefing.freeze(view)], view.title)
    return replace(plain, note=template.note, recipient=template.recipient, days=template.days) if template else plain


def chosen(dataset: Dataset, given: str | None, template_name: str | None) -> tuple[str, Template | None]:
    """A match's id and its template. Unless one is named, it is the latest that was saved for a team in the match."""
    templates = dataset.saved(Template)
    if template_name is not None:
        known = ", ".join(template.name for template in templates) or "none; save one on the Match report page"
        templates = [template for template in templates if folded(template.name) == folded(template_name)]
        if not templates:
            raise FairshotError(f"{dataset.name} has no template called {template_name}. It has: {known}.")
    if given is None or given == NEWEST:
        team_id = (templates[0].team_id if templates else None) if template_name else fixtures.my_team(dataset)
        if not (team_id := team_id or next((template.team_id for template in templates), None)):
            raise FairshotError("Whose newest match? Choose your team on the Match report page, or give a match's id.")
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
