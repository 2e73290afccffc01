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


def share_review(ranking: Standings, blind: bool, title: str, note: str, recipient: str, days: int) -> Link:
    dataset = ranking.dataset
    head = report.head(dataset.workspace, title, note, dataset.providers)
    context = (
        [caveats.SIMULATED] * dataset.simulated
        + scope_of(dataset)
        + ([] if blind else face_validity.what_is_listed(ranking))
    )
    form = ReviewForm(head, context, _pairs(ranking) if blind else _cards(ranking), ranking.snapshot)
    return links.make(
        dataset.workspace,
        dataset.id,
        links.BLIND_REVIEW if blind else links.REVIEW,
        title,
        recipient,
        days,
        form.to_json(),
    )


def _pairs(ranking: Standings) -> list[Question]:
    labels = ranking.players["label"]
    return [
        Question(ranking.metric.question, [*labels[list(pair)], "Cannot say"], pair)
        for pair in standings.blind_pairs(ranking)[:_PAIRS]
    ]


def _cards(ranking: Standings) -> list[Question]:
    players = dict.fromkeys([*ranking.players.index[:_FROM_EACH_END], *ranking.players.index[-_FROM_EACH_END:]])
    cards = {
        player: msgspec.structs.replace(report.freeze(face_validity.card(ranking, player)), warnings=[], notes=[])
        for player in players
    }
    return [
        Question("Does that match what you see?", [mark.title() for mark in MARKS], (player,), card)
        for player, card in cards.items()
    ]
