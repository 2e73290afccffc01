"""Action values on the StatsBomb season: held-out scores, leaders, reliability and the clock."""

import numpy as np

from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.features.action_values.analysis.action_values import METHODS, valued
from fairshot.features.action_values.analysis.value_stress import on_offer, value_stress
from fairshot.features.action_values.analysis.value_tables import Choice, Shown, ValueTables
from fairshot.features.action_values.analysis.win_chances import win_chances
from fairshot.features.trust.analysis.reliability import Sample, reliability

_COMPARED = ["xt", "vaep", "vaep_without_shots", "atomic", "atomic_without_shots", "wpa"]


def main() -> None:
    with dataset_of(STATSBOMB) as dataset:
        for key, method in METHODS.items():
            found = valued(dataset, key)
            print(f"{method.label}: {found.quality}")
            leaders = ValueTables(found, Choice()).players(Shown())[:8]
            print("  " + ", ".join(f"{player.name} {player.per_90:.2f}" for player in leaders.itertuples()))
        print("xT down the middle:", np.array(valued(dataset, "xt").surface)[:, 5].round(3))
        for sample in (Sample(), Sample(positions=("Forward",))):
            summary = reliability(dataset, sample, METHODS).summary
            print(sample, summary.loc[_COMPARED].filter(like="split_half").round(2).to_string(), sep="\n")
        for name, tested in on_offer(dataset).items():
            clock = value_stress(dataset, tested).clock
            print(f"{name}: found {clock.largest}, proven {clock.proven}, worst swing {np.ptp(clock.curve):.3f}")
        print("Win probability, StatsBomb:", win_chances(dataset).quality)
    with dataset_of(UNDERSTAT) as dataset:
        print("Win probability, Understat:", win_chances(dataset).quality)


if __name__ == "__main__":
    main()
