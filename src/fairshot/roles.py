"""What each role may do."""

from dataclasses import dataclass
from enum import StrEnum

from fairshot.errors import FairshotError


class Right(StrEnum):
    """Each value ends the sentence "A viewer cannot ..."."""

    ENTER = "open Fairshot"
    READ = "open the analysis of matches, teams and models"
    RECRUIT = "change lists or report on players"
    SHARE = "make or revoke links"
    EDIT = "change the data, its models or what is saved with it"
    ADMIN = "manage people, settings and the workspace, or export or delete a dataset"


PERSON_HEADER = "x-fairshot-person"  # in which the gate tells the app who is signed in
ADMIN, ANALYST, SCOUT, VIEWER = "admin", "analyst", "scout", "viewer"
RIGHTS = {
    ADMIN: set(Right),
    ANALYST: set(Right) - {Right.ADMIN},
    SCOUT: {Right.ENTER, Right.RECRUIT, Right.SHARE},
    VIEWER: {Right.ENTER, Right.READ},
}


class NotAllowed(FairshotError):
    pass


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    role: str

    def may(self, right: Right) -> bool:
        return right in RIGHTS[self.role]

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise NotAllowed(f"{'An' if self.role == ANALYST else 'A'} {self.role} cannot {right}. Ask an admin.")

    def is_among(self, kept_to: tuple[str, ...]) -> bool:
        """What is kept to nobody is everybody's. An admin, who holds the backups, sees all."""
        return not kept_to or self.id in kept_to or self.role == ADMIN


def stand_in(name: str) -> Person:
    """For what is done with nobody signed in, by a feed or through a link. The log knows it by this name."""
    return Person(name, name, ADMIN)


FAIRSHOT = stand_in("Fairshot")  # for what the app does by itself
