"""The stress test of VAEP's models."""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.action_values.analysis import action_values, value_tables
from fairshot.features.action_values.analysis.action_values import METHODS
from fairshot.methods.values import stress
from fairshot.methods.values.stress import ClockTest
from fairshot.stats.fitting import tree_bounds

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
    action_values.on_ball(dataset, METHODS[tested.method])
    clock, worst, biggest = _value_stress(dataset, tested, tree_bounds.available())
    return ValueStress(dataset, tested, clock, value_tables.described(dataset, worst).iloc[0], biggest)


@stored(version=1, job="Moving the clock under VAEP")
def _value_stress(dataset: Dataset, tested: Tested, _with_proofs: bool) -> tuple[ClockTest, pd.DataFrame, pd.DataFrame]:
    rows = action_values.stream_of(dataset, tested.method)
    clock = stress.clock_test(rows, tested.step_min, lambda done: dataset.progress(done / 2))
    biggest, worst = pd.DataFrame(), rows.iloc[[clock.worst]]
    if tested.in_use:
        values = value_tables.ValueTables(action_values.valued(dataset, tested.method), value_tables.Choice())
        actions = values.actions()
        biggest = values.top(actions[actions["goal"] == 0], BIGGEST)
        worst = actions[actions["row"] == clock.worst]
    return clock, worst, biggest
