"""The stress test of VAEP's models."""

from dataclasses import asdict, dataclass

import pandas as pd

from fairshot.analysis import action_values, value_tables
from fairshot.analysis.action_values import METHODS
from fairshot.analysis.dataset import Dataset
from fairshot.stats import tree_bounds
from fairshot.values import atoms, stress
from fairshot.values.stress import ClockTest
from fairshot.workspace import results
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 1
BIGGEST = 200


@dataclass(frozen=True)
class Tested:
    method: str
    exact_clock: bool = False


@dataclass(frozen=True)
class ValueStress:
    dataset: Dataset
    tested: Tested
    clock: ClockTest
    worst: pd.Series  # the action that the clock moves most
    biggest: pd.DataFrame  # the most valuable actions by the models in use, flagged; none for a model that is not


def on_offer(dataset: Dataset) -> dict[str, Tested]:
    if action_values.with_events(dataset).empty:
        return {}
    return {
        "VAEP": Tested("vaep"),
        "Atomic VAEP": Tested("atomic"),
        "VAEP with the exact minute": Tested("vaep", exact_clock=True),
    }


def value_stress(dataset: Dataset, tested: Tested) -> ValueStress:
    read = action_values.on_ball(dataset, METHODS[tested.method])
    key = results.key_for("value-stress", METHOD_VERSION, read.key, tested, tree_bounds.available())
    stored = dataset.in_job(key, "Moving the clock under VAEP", _stress, read, tested)
    worst = value_tables.described(dataset, stored.table("worst")).iloc[0]
    return ValueStress(dataset, tested, ClockTest(**stored.facts), worst, stored.table("biggest"))


def _stress(dataset: Dataset, read: Result, tested: Tested) -> Output:
    rows = action_values.actions_of(read)
    rows = atoms.atomic(rows) if tested.method == "atomic" else rows
    clock = stress.clock_test(rows, tested.exact_clock, lambda done: dataset.runner.report(done / 2))
    biggest = pd.DataFrame()
    if not tested.exact_clock:
        found = value_tables.ValueTables(action_values.valued(dataset, tested.method), value_tables.Choice())
        actions = found.actions()
        biggest = found.top(actions[actions["goal"] == 0], BIGGEST)
    return Output({"worst": rows.iloc[[clock.worst]], "biggest": biggest}, asdict(clock))
