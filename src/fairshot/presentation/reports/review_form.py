"""A face-validity review that a coach fills in on a phone: one form, with no script."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.presentation.reports import pages
from fairshot.presentation.reports.content import Head, Section
from fairshot.workspace.records.reviews import LONGEST_COMMENT, MARKS, Mark, Pair, Snapshot


class Question(Struct, frozen=True):
    text: str
    choices: list[str]
    players: tuple[str, ...]  # one for a card, and two for a blind pair; never sent to the coach
    card: Section | None = None


class ReviewForm(Struct, frozen=True):
    head: Head
    context: list[str]
    questions: list[Question]
    seen: Snapshot  # stays on the server, so a blind review's page holds nothing of the metric

    def html(self, given: Mapping[str, str] | None = None, problem: str = "") -> str:
        """With what was `given`, so that a form which is sent back loses nothing."""
        shown = {"head": self.head, "context": self.context, "questions": self.questions}
        return pages.render("review", title=self.head.title, given=given or {}, problem=problem, **shown)

    def answers(self, given: Mapping[str, str]) -> list[Mark | Pair]:
        """A comment without a choice is kept, as "unsure" or "cannot say"."""
        answered: list[Mark | Pair] = []
        for number, question in enumerate(self.questions, start=1):
            choice = {str(at): at for at in range(len(question.choices))}.get(given.get(f"answer-{number}", ""))
            comment = given.get(f"comment-{number}", "").replace("\r\n", "\n").strip()[:LONGEST_COMMENT]
            if choice is None and not comment:
                continue
            if question.card:
                answered.append(Mark(question.players[0], "unsure" if choice is None else MARKS[choice], comment))
            else:
                first, second = question.players
                answered.append(Pair((first, second), {0: first, 1: second, 2: None, None: None}[choice], comment))
        if not answered:
            raise FairshotError("Answer at least one question.")
        return answered

    @staticmethod
    def from_json(content: bytes) -> "ReviewForm":
        return msgspec.json.decode(content, type=ReviewForm)
