"""Making links: to a report, or to a review."""

from collections.abc import Sequence

import msgspec

from fairshot.analysis import standings
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.standings import Standings
from fairshot.reports import report
from fairshot.reports.content import Section
from fairshot.reports.review_form import Question, ReviewForm
from fairshot.views import caveats, face_validity
from fairshot.views.view import scope_of
from fairshot.workspace import links
from fairshot.workspace.links import Link
from fairshot.workspace.reviews import MARKS

_FROM_EACH_END, _PAIRS = 4, 12  # about two minutes


def share_report(
    dataset: Dataset, title: str, note: str, sections: Sequence[Section], recipient: str, days: int
) -> Link:
    page = report.html(dataset.workspace, title, note, sections)
    return links.make(dataset.workspace, dataset.id, links.REPORT, title, recipient, days, page.encode())


def share_review(found: Standings, blind: bool, title: str, note: str, recipient: str, days: int) -> Link:
    dataset = found.dataset
    head = report.head(dataset.workspace, title, note, dataset.providers)
    context = (
        [caveats.SIMULATED] * dataset.simulated
        + scope_of(dataset)
        + ([] if blind else face_validity.what_is_listed(found))
    )
    form = ReviewForm(head, context, _pairs(found) if blind else _cards(found), found.snapshot)
    return links.make(
        dataset.workspace,
        dataset.id,
        links.BLIND_REVIEW if blind else links.REVIEW,
        title,
        recipient,
        days,
        msgspec.json.encode(form),
    )


def _pairs(found: Standings) -> list[Question]:
    labels = found.players["label"]
    return [
        Question(found.metric.question, [*labels[list(pair)], "Cannot say"], pair)
        for pair in standings.blind_pairs(found)[:_PAIRS]
    ]


def _cards(found: Standings) -> list[Question]:
    players = dict.fromkeys([*found.players.index[:_FROM_EACH_END], *found.players.index[-_FROM_EACH_END:]])
    cards = {
        player: msgspec.structs.replace(report.freeze(face_validity.card(found, player)), warnings=[], notes=[])
        for player in players
    }
    return [
        Question("Does that match what you see?", [mark.title() for mark in MARKS], (player,), card)
        for player, card in cards.items()
    ]
