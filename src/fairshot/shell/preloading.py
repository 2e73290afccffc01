"""Importing the slow libraries while the analyst reads the first page, so that no later click waits for them."""

import importlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LIBRARIES = ("mplsoccer", "matplotlib.backends.backend_agg", "lightgbm", "sklearn.neighbors")


def _import_all() -> None:
    for name in _LIBRARIES:
        with suppress(ImportError, OSError):  # the page that needs it says what is wrong
            importlib.import_module(name)


_thread, _not_started = threading.Thread(target=_import_all, daemon=True), threading.Semaphore()


@contextmanager
def around_a_page() -> Iterator[None]:
    if _thread.is_alive():
        _thread.join()  # two threads that import one package can each be handed half of it
    yield
    if _not_started.acquire(blocking=False):
        _thread.start()
