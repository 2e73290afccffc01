"""A stored result is served while all that it read is unchanged, and never after."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from fairshot import simulation
from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard, teams
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg.recipe import Recipe
from fairshot.workspace.results import Rows
from tests.inputs import as_csv, understat_season

runs, world = [], {}


@pytest.fixture
def club(load):
    runs.clear()
    world.update(weight=1)
    return load({"epl.csv": as_csv(understat_season(2))})


@tracked
def weight(_dataset):
    return world["weight"]


@stored(version=1)
def weighted(dataset, scale: int = 1) -> int:
    runs.append("weighted")
    return len(dataset.table("shots")) * scale * weight(dataset)


@stored()
def in_memory(dataset) -> int:
    runs.append("in_memory")
    return weighted(dataset)


@stored(version=1, job="Doubling")
def doubled(dataset) -> int:
    runs.append("doubled")
    return 2 * in_memory(dataset)


def test_work_is_done_once_however_its_arguments_are_given(club):
    assert [weighted(club), weighted(club, 1), weighted(club, scale=1), weighted(club, 2)] == [48, 48, 48, 96]
    assert runs == ["weighted", "weighted"]


def test_a_change_in_what_was_read_reaches_every_result_built_on_it(club, add):
    assert (doubled(club), doubled(club)) == (96, 96)
    world["weight"] = 10
    assert doubled(club) == 960
    world["weight"] = 1
    assert doubled(club) == 96
    assert runs == ["doubled", "in_memory", "weighted"] * 2
    add({"more.csv": as_csv(understat_season(1, 3000))})
    assert doubled(club.reloaded()) == 144


def test_a_new_version_of_a_method_outdates_what_read_it_even_from_the_store(club, monkeypatch):
    weighted(club)
    doubled(club)
    runs.clear()
    monkeypatch.setattr(weighted, "version", 2)
    doubled(club)
    assert runs == ["doubled", "in_memory", "weighted"]


@stored(version=1)
def interrupted(dataset) -> int:
    first, world["weight"] = weight(dataset), 5
    return first + weight(dataset)


def test_a_result_whose_input_changed_under_it_is_not_served_again(club):
    assert [interrupted(club), interrupted(club)] == [6, 10]


@dataclass(frozen=True)
class Shapes:
    dataset: Dataset
    named: pd.DataFrame
    unnamed: pd.DataFrame | None
    lazy: dict[str, Rows]
    numbers: tuple[float, int]


@stored(version=1)
def shapes(dataset, frame: pd.DataFrame) -> Shapes:
    return Shapes(dataset, frame.set_index("id"), frame[1:], {"all": Rows(frame)}, (np.float64("nan"), np.int64(3)))


def test_a_result_comes_back_in_its_own_shape_and_a_frame_is_known_by_its_content(club):
    frame = pd.DataFrame({"id": ["a", "b"], "n": [1.0, 2.0]})
    shaped = shapes(club, frame)
    assert shaped.dataset is club and math.isnan(shaped.numbers[0]) and shaped.numbers[1] == 3
    assert shaped.named["n"].to_dict() == {"a": 1.0, "b": 2.0} and shaped.unnamed["n"].to_dict() == {0: 2.0}
    assert shaped.lazy["all"].where("id", ["b"])["n"].tolist() == [2.0]
    assert shapes(club, frame.assign(n=[1.0, 2.5])).named["n"]["b"] == 2.5


@stored(version=1, job="Refusing")
def refusal(dataset) -> None:
    runs.append("refusal")
    raise NeedsData(f"{dataset.name} has too little.")


def test_too_little_data_is_an_answer_that_follows_the_datasets_name(club):
    for name in (club.name, club.name, "Renamed"):
        with pytest.raises(NeedsData, match=f"{name} has too little"):
            refusal(Dataset(club.runner, club.id, name, club.changes))
    assert runs == ["refusal", "refusal"]


@pytest.mark.parametrize(
    "board",
    [
        lambda dataset: leaderboard.leaderboard(dataset).tested,
        lambda dataset: teams.teams(dataset, teams.Side.ATTACK).tested,
    ],
    ids=["players", "teams"],
)
def test_a_refit_reaches_the_leaderboards(runner, league, monkeypatch, board):
    monkeypatch.setattr(simulation, "league", lambda *_, **__: league)
    simulated = open_dataset(runner, first_start.simulated_league(runner))
    before = board(simulated)["xg"].tolist()
    xg.refit(simulated, xg.next_version(simulated), Recipe("logistic", ("distance_m",)))
    assert board(simulated)["xg"].tolist() != before


@stored()
def heavy_enough(dataset) -> int:
    if weight(dataset) < 5:
        raise NeedsData("Too light.")
    return weight(dataset)


@stored(version=1)
def built_on_a_refusal(dataset) -> int:
    return heavy_enough(dataset)


def test_a_refusal_from_memory_is_kept_only_while_what_it_read_is_unchanged(club):
    with pytest.raises(NeedsData):
        built_on_a_refusal(club)
    world["weight"] = 10
    assert built_on_a_refusal(club) == 10
