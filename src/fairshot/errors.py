"""The errors whose message is written for the analyst."""

import errno

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class FairshotError(Exception):
    """Something the analyst can put right. The message names the cause, and is shown as it stands."""

    partial_answer: object = None  # what a command can still print


class BadFile(FairshotError):
    """A file that cannot be read. Whoever knows the file's name puts it in front of the message."""


class NeedsData(FairshotError):
    """The dataset lacks what an analysis needs. The message says which files would supply it."""


class StorageFault(FairshotError):
    """The workspace cannot be read or written. What was asked for was in order, and can be asked for again."""


class Damaged(StorageFault):
    """Something that cannot be computed again is missing from the workspace, or is no longer what was stored."""


def no_room(place: object = None) -> str:
    return (
        f"The disk{f' that holds {place}' if place else ''} is full. Nothing that was stored is lost. "
        "Make room, with “fairshot prune --all” or by deleting other files, and try again."
    )


def is_foreseen(error: BaseException) -> bool:
    """Whether `plain_words` says all that there is to say, so that no traceback need be logged."""
    return isinstance(error, FairshotError) or (isinstance(error, OSError) and bool(error.strerror))


def plain_words(error: BaseException) -> str:
    """What to tell the analyst in place of a traceback."""
    if isinstance(error, FairshotError):
        return str(error)
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return no_room(error.filename)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The workspace'}: {error.strerror}."
    return (
        f"Fairshot ran into a fault of its own ({type(error).__name__}). The terminal that started it has the details."
    )
