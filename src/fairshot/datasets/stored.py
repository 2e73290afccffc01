"""`@stored`: a use case says what it computes, and this keeps it.

A result is found again by its function, the dataset's version and its arguments. It is served only while all that it
read is unchanged: the version of every stored function that it called, however indirectly, and the value of every
`@tracked` input, such as the model in use. Anything else that it depends on must be an argument.
"""

import contextlib
import dataclasses
import functools
import hashlib
import inspect
import pkgutil
import threading
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast, get_type_hints

import cachetools
import msgspec
import pandas as pd

from fairshot.errors import NeedsData
from fairshot.workspace import results
from fairshot.workspace.jobs import Runner, Task
from fairshot.workspace.results import Output, Result, Rows

if TYPE_CHECKING:
    from fairshot.datasets.dataset import Dataset

P = ParamSpec("P")
T = TypeVar("T")
Reads = dict[str, str]  # the stamp of each stored function and tracked input, by its qualified name
_MOST_BYTES, _LEAST_BYTES = 300 * 2**20, 2**20
_reads: ContextVar[Reads | None] = ContextVar("reads", default=None)


def stored(
    version: int | None = None, job: str = ""
) -> Callable[[Callable[Concatenate["Dataset", P], T]], "Stored[P, T]"]:
    """Raise `version` whenever the function's output changes. Without one, the result is kept only in memory.

    `job` is the title of a progress bar, for work that the app leaves to another process.

    On disk, the result takes the shape of the return annotation: dataclasses and containers of plain values, the
    dataset, data frames and `Rows`. A frame keeps its index only if that has a name. `NeedsData` is kept as an answer.
    """
    return lambda work: Stored(work, version, job)


class _Readable:
    """Known by its qualified name, to other processes and to the results that have read it."""

    def __init__(self, work: Callable[..., Any]) -> None:
        functools.update_wrapper(self, work)  # type: ignore[arg-type]
        self.work, self.name = work, f"{work.__module__}:{work.__qualname__}"

    def __reduce__(self) -> str:
        return self.work.__qualname__

    def stamp(self, dataset: "Dataset") -> str:
        raise NotImplementedError


class tracked(_Readable, Generic[T]):
    """For a function of a dataset whose answer can change while the dataset's version does not."""

    def __init__(self, work: Callable[["Dataset"], T]) -> None:
        super().__init__(work)

    def __call__(self, dataset: "Dataset") -> T:
        with _recording():  # its value stands for all that it read
            value = self.work(dataset)
        _record({self.name: _digest(value)})
        return cast(T, value)

    def stamp(self, dataset: "Dataset") -> str:
        with _recording():
            return _digest(self.work(dataset))


class Stored(_Readable, Generic[P, T]):
    def __init__(self, work: Callable[Concatenate["Dataset", P], T], version: int | None, job: str) -> None:
        super().__init__(work)
        self.version, self.job, self._signature = version, job, inspect.signature(work)

    def __call__(self, dataset: "Dataset", *args: P.args, **kwargs: P.kwargs) -> T:
        call = self._call(dataset, *args, **kwargs)
        if self.version is None:
            return cast(T, _from_memory(call, dataset))
        result = dataset.runner.get(call)
        _record(result.facts["reads"])
        if "needs" in result.facts:
            raise NeedsData(result.facts["needs"])

        def revive(kind: type, table: str) -> object:
            return result.table(table) if kind is pd.DataFrame else Rows(result, table) if kind is Rows else dataset

        return cast(T, msgspec.convert(result.facts["value"], self._returns, strict=False, dec_hook=revive))

    def remember(self, value: T, dataset: "Dataset", *args: P.args, **kwargs: P.kwargs) -> None:
        """Stores what the call would give, for a caller who has had to work that out already."""
        work = functools.partial(_work_out, self, dataset, lambda _: value)
        dataset.runner.get(dataclasses.replace(self._call(dataset, *args, **kwargs), work=work))

    def on_disk(self, dataset: "Dataset", *args: P.args, **kwargs: P.kwargs) -> Result | None:
        """Computes nothing."""
        return self._call(dataset, *args, **kwargs).find(dataset.runner)

    def is_running(self, dataset: "Dataset", *args: P.args, **kwargs: P.kwargs) -> bool:
        return dataset.runner.is_running(self._call(dataset, *args, **kwargs))

    def stamp(self, dataset: "Dataset") -> str:
        return str(self.version)

    @functools.cached_property
    def _returns(self) -> Any:
        return get_type_hints(self.work)["return"]

    def _apply(self, args: tuple[Any, ...], kwargs: dict[str, Any], dataset: "Dataset") -> object:
        return self.work(dataset, *args, **kwargs)

    def _call(self, dataset: "Dataset", *args: Any, **kwargs: Any) -> "_Call":
        bound = self._signature.bind(dataset, *args, **kwargs)
        bound.apply_defaults()
        digest = _digest([self.name, self.version, dataset.version, bound.args[1:], bound.kwargs])
        dataset = dataset.with_runner(dataset.runner)
        work = functools.partial(_work_out, self, dataset, functools.partial(self._apply, args, kwargs))
        return _Call(dataset.id, f"{self.work.__name__.lstrip('_')}-{digest}", self.job, work, dataset)


@dataclasses.dataclass(frozen=True)
class _Call(Task):
    """Its results differ by what they read, and each has a folder of its own."""

    dataset: "Dataset"

    def find(self, runner: Runner) -> Result | None:
        dataset, candidates = (
            self.dataset.with_runner(runner),
            results.under(runner.workspace, self.dataset_id, self.key),
        )
        current = next((it for it in candidates if _unchanged(it.facts["reads"], dataset)), None)
        return current and results.find(runner.workspace, self.dataset_id, current.key)

    def store(self, runner: Runner) -> Result:
        output = self.work(runner)
        return results.store(runner.workspace, self.dataset_id, f"{self.key}-{_digest(output.facts['reads'])}", output)


def _work_out(
    function: Stored[..., Any], dataset: "Dataset", work: Callable[["Dataset"], object], runner: Runner
) -> Output:
    dataset, tables = dataset.with_runner(runner), dict[str, Any]()

    def set_aside(value: Any) -> object:
        if isinstance(value, pd.DataFrame | Rows):
            tables[str(len(tables))] = value.unstored() if isinstance(value, Rows) else value
            return str(len(tables) - 1)
        return "dataset" if isinstance(value, type(dataset)) else value.tolist()  # NumPy's numbers

    with _recording() as reads:
        if function.version is None:
            return Output(facts={"value": work(dataset), "reads": reads})
        _record({function.name: function.stamp(dataset)})
        try:
            answer = {"value": msgspec.to_builtins(work(dataset), enc_hook=set_aside)}
        except NeedsData as why:
            _name_of(dataset)  # which the message may hold
            answer = {"needs": str(why)}
    return Output(tables, answer | {"reads": reads})


@tracked
def _name_of(dataset: "Dataset") -> str:
    return dataset.name


@contextlib.contextmanager
def _recording() -> Iterator[Reads]:
    """Work that fails hands on what it read, since its caller may keep the failure, or what it did instead."""
    token, failed = _reads.set(reads := Reads()), True
    try:
        yield reads
        failed = False
    finally:
        _reads.reset(token)
        if failed:
            _record(reads)


def _record(read: Mapping[str, str]) -> None:
    """An input that changes while the work runs gets a stamp that it can never have, so that result is not reused."""
    if (reads := _reads.get()) is not None:
        for name, stamp in read.items():
            if reads.setdefault(name, stamp) != stamp:
                reads[name] += stamp


def _unchanged(reads: Mapping[str, str], dataset: "Dataset") -> bool:
    for name, stamp in reads.items():
        try:
            source = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):  # it was stored by another release
            return False
        if not isinstance(source, _Readable) or source.stamp(dataset) != stamp:
            return False
    return True


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, enc_hook=_identity, order="deterministic")).hexdigest()[:20]


def _identity(argument: Any) -> object:
    if isinstance(argument, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(argument)
        return list(frame), hashlib.sha256(pd.util.hash_pandas_object(frame).to_numpy()).hexdigest()
    if isinstance(argument, functools.partial):
        return argument.func, argument.args, argument.keywords
    if inspect.isfunction(argument):
        return argument.__module__, argument.__qualname__
    return argument.key if isinstance(argument, Rows) else argument.tolist()


def _from_memory(call: _Call, dataset: "Dataset") -> object:
    """Changing a frame of the result changes only the caller's copy."""
    with _lock:
        kept = _memory.get(call.job_key)
    if kept is None or not _unchanged(kept["reads"], dataset):
        kept = call.work(dataset.runner).facts
        with _lock, contextlib.suppress(ValueError):  # too large to keep
            _memory[call.job_key] = kept
    _record(kept["reads"])
    if isinstance(value := kept["value"], pd.DataFrame | pd.Series):
        return value.copy(deep=False)
    own: dict[str, Any] = {name: frame.copy(deep=False) for name, frame in _frames(value).items()}
    own |= {"dataset": dataset} if hasattr(value, "dataset") else {}
    own |= _anothers(value, dataset)
    return dataclasses.replace(value, **own) if own else value


def _anothers(value: Any, dataset: "Dataset") -> dict[str, Any]:
    """The fields that hold, however deep, the dataset as another person opened it; each with the caller's instead."""
    changed: dict[str, Any] = {}
    for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
        if isinstance(held := getattr(value, field.name), type(dataset)):
            changed |= {field.name: dataset} if _opened_as(held) != _opened_as(dataset) else {}
        elif inner := _anothers(held, dataset):
            changed[field.name] = dataclasses.replace(held, **inner)
    return changed


def _opened_as(dataset: "Dataset") -> tuple[object, ...]:
    return dataset.workspace.acting, dataset.runner, dataset.name


def _frames(value: Any) -> dict[str, pd.DataFrame]:
    fields = vars(value) if dataclasses.is_dataclass(value) else {}
    return {name: field for name, field in fields.items() if isinstance(field, pd.DataFrame)}


def _bytes(kept: Mapping[str, Any]) -> int:
    frames = [kept["value"]] if isinstance(kept["value"], pd.DataFrame) else _frames(kept["value"]).values()
    return max(sum(int(frame.memory_usage().sum()) for frame in frames), _LEAST_BYTES)


_memory: cachetools.LRUCache[str, Mapping[str, Any]] = cachetools.LRUCache(_MOST_BYTES, _bytes)
_lock = threading.Lock()
