"""The errors whose message is written for the analyst."""


class FairshotError(Exception):
    """Something the analyst can put right. The message names the cause, and is shown as it stands."""


class BadFile(FairshotError):
    """A file that cannot be read. Whoever knows the file's name puts it in front of the message."""


class NeedsData(FairshotError):
    """The dataset lacks what an analysis needs. The message says which files would supply it."""


def plain_words(error: BaseException) -> str:
    """What to tell the analyst in place of a traceback."""
    if isinstance(error, FairshotError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The workspace'}: {error.strerror}."
    return (
        f"Fairshot ran into a fault of its own ({type(error).__name__}). The terminal that started it has the details."
    )
