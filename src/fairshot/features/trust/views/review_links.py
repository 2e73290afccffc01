"""A review as a link that a coach fills in."""

import msgspec

from fairshot.features.trust.analysis import standings
from fairshot.features.trust.analysis.standings import Standings
from fairshot.features.trust.views import face_validity
from fairshot.presentation import caveats
from fairshot.presentation.reports import report
from fairshot.presentation.reports.review_form import Question, ReviewForm
from fairshot.presentation.view import scope_of
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link
from fairshot.workspace.records.reviews import MARKS

_FROM_EACH_END, _PAIRS = 4, 12  # about two minutes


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
