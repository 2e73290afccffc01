"""The stress test of VAEP's models."""

from dataclasses import asdict, dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.action_values.analysis import action_values, value_tables
from fairshot.features.action_values.analysis.action_values import METHODS
from fairshot.methods.values import atoms, stress
from fairshot.methods.values.stress import ClockTest
from fairshot.stats.fitting import tree_bounds
from fairshot.workspace import results
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 1
BIGGEST = 200


@dataclass(frozen=True)
class Tested:
    method: str
    step_min: int = 1  # of the clock that it is given
    in_use: bool = True  # the models in use have no clock, and are then set beside those that have


@dataclass(frozen=True)
class ValueStress:
    dataset: Dataset
    tested: Tested
    clock: ClockTest
    worst: pd.Series  # the action that the clock moves most, with its `value` if the models are in use
    biggest: pd.DataFrame  # the most valuable actions by the models in use, flagged; none for a model that is not


def on_offer(dataset: Dataset) -> dict[str, Tested]:
    if action_values.with_events(dataset).empty:
        return {}
    return {
        "VAEP": Tested("vaep"),
        "Atomic VAEP": Tested("atomic"),
        "VAEP with the clock in quarter hours": Tested("vaep", 15, in_use=False),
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
    clock = stress.clock_test(rows, tested.step_min, lambda done: dataset.runner.report(done / 2))
    biggest, worst = pd.DataFrame(), rows.iloc[[clock.worst]]
    if tested.in_use:
        found = value_tables.ValueTables(action_values.valued(dataset, tested.method), value_tables.Choice())
        actions = found.actions()
        biggest = found.top(actions[actions["goal"] == 0], BIGGEST)
        worst = actions[actions["row"] == clock.worst]
    return Output({"worst": worst, "biggest": biggest}, asdict(clock))
