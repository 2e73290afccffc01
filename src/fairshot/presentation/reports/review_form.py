"""A review for a coach, or reports for a scout, to fill in on a phone: one form, with no script."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.presentation.reports import pages
from fairshot.presentation.reports.content import Head, Section
from fairshot.workspace.records.reviews import LONGEST_COMMENT, MARKS, VERDICTS, Mark, Pair, ScoutReport, Snapshot


class Question(Struct, frozen=True):
    text: str
    choices: list[str]
    players: tuple[str, ...]  # one for a card, and two for a blind pair; never sent to the coach
    card: Section | None = None


class ReviewForm(Struct, frozen=True):
    head: Head
    context: list[str]
    questions: list[Question]
    # It stays on the server, so a blind review's page holds nothing of the metric. A scout's form has none.
    seen: Snapshot | None

    def html(self, given: Mapping[str, str] | None = None, problem: str = "") -> str:
        """With what was `given`, so that a form which is sent back loses nothing."""
        shown = {"head": self.head, "context": self.context, "questions": self.questions, "scouting": not self.seen}
        return pages.render("review", title=self.head.title, given=given or {}, problem=problem, **shown)

    def answers(self, given: Mapping[str, str]) -> list[Mark | Pair | ScoutReport]:
        """A comment without a choice is kept, as "unsure" or "cannot say"."""
        answered: list[Mark | Pair | ScoutReport] = []
        for number, question in enumerate(self.questions, start=1):
            choice = {str(at): at for at in range(len(question.choices))}.get(given.get(f"answer-{number}", ""))
            comment = given.get(f"comment-{number}", "").replace("\r\n", "\n").strip()[:LONGEST_COMMENT]
            if choice is None and not comment:
                continue
            if not self.seen:
                answered.append(
                    ScoutReport(question.players[0], "No verdict" if choice is None else VERDICTS[choice], comment)
                )
            elif question.card:
                answered.append(Mark(question.players[0], "unsure" if choice is None else MARKS[choice], comment))
            else:
                first, second = question.players
                answered.append(Pair((first, second), {0: first, 1: second, 2: None, None: None}[choice], comment))
        if not answered:
            raise FairshotError("Answer at least one question.")
        return answered

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @staticmethod
    def from_json(content: bytes) -> "ReviewForm":
        return msgspec.json.decode(content, type=ReviewForm)
