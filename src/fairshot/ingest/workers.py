"""Who reads the parts of an import: this machine's cores, or the Dask cluster that FAIRSHOT_DASK names."""

import hashlib
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
from joblib.externals.loky import get_reusable_executor

from fairshot.errors import FairshotError

SETTING = "FAIRSHOT_DASK"
_MOST_LOCAL_WORKERS = 4  # each holds a part in memory
_CONNECT_S = 5
_LONGEST_PART_S = 600  # joblib would wait for ever for a part whose worker or scheduler has died


@dataclass(frozen=True)
class Pool:
    parallel: joblib.Parallel
    same_disk: bool

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        yield from self.parallel(map(joblib.delayed(work), items))


@contextmanager
def pool(useful_workers: int) -> Iterator[Pool]:
    """Work for a single worker is done in this process, so adding a match never depends on a cluster."""
    if useful_workers > 1 and (address := os.environ.get(SETTING, "").strip()):
        with _cluster(address) as parallel:
            yield Pool(parallel, same_disk=False)
        return
    workers = max(1, min(joblib.cpu_count(), _MOST_LOCAL_WORKERS, useful_workers))
    local = joblib.Parallel(
        workers,
        return_as="generator",
        batch_size=1,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )
    try:
        yield Pool(local, same_disk=True)
    finally:
        if workers > 1:  # joblib would keep them for five minutes, and the fit needs their memory
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """A worker whose parent has been killed would wait for ever to hand over its part."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def readers_digest() -> str:
    """Of the code that turns files into tables. A worker with other code could give other numbers unnoticed."""
    package = Path(__file__).parents[1]
    files = [*package.glob("ingest/**/*.py"), package / "tables.py", package / "pitch.py"]
    return hashlib.sha256("".join(sorted(file.read_text(encoding="utf-8") for file in files)).encode()).hexdigest()


@contextmanager
def _cluster(address: str) -> Iterator[joblib.Parallel]:
    def refusal(cause: str, remedy: str) -> FairshotError:
        return FairshotError(f"{SETTING} is {address}, but {cause}. {remedy}, or unset it to read on this machine.")

    try:
        from distributed import Client
    except ImportError as error:
        raise refusal("Dask is not installed", 'Run pip install "dask[distributed]"') from error
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise refusal("no Dask scheduler answers there", "Start one, give its address as tcp://host:port") from error
    with client:
        if sum(client.nthreads().values()) < 2:  # with one, joblib would quietly do the work here
            raise refusal("its workers have fewer than two threads in all", "Start more workers")
        try:
            digests = {client.run_on_scheduler(readers_digest), *client.run(readers_digest).values()}
        except (ImportError, AttributeError):
            digests = set()
        if digests != {readers_digest()}:
            raise refusal(
                "the cluster does not run this version of Fairshot", "Install it on the scheduler and workers"
            )
        try:
            with joblib.parallel_config("dask", client=client):
                parallel = joblib.Parallel(-1, return_as="generator", batch_size=1, timeout=_LONGEST_PART_S)
            yield parallel
        except multiprocessing.TimeoutError as error:
            raise refusal("the cluster has stopped answering", "Check its workers and try again") from error
