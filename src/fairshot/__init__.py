"""Football analytics in which every number comes with how far it can be trusted.

`load`, `from_kloppy`, `from_spadl` and `open_workspace` give a dataset. Each command of the command line is a function
of its name, and `rgax` is the leaderboard. `XGClassifier`, `ExpectedThreat` and `VAEP` work on data frames.
Nothing is imported until it is used.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from fairshot import features as features
from fairshot.features import declaration as _declaration

if TYPE_CHECKING:
    from fairshot.api.action_values import VAEP as VAEP
    from fairshot.api.action_values import ExpectedThreat as ExpectedThreat
    from fairshot.api.classifier import XGClassifier as XGClassifier
    from fairshot.api.datasets import from_spadl as from_spadl
    from fairshot.api.datasets import load as load
    from fairshot.api.datasets import open_workspace as open_workspace
    from fairshot.api.kloppy_events import from_kloppy as from_kloppy
    from fairshot.datasets.dataset import Dataset as Dataset
    from fairshot.errors import FairshotError as FairshotError
    from fairshot.features.action_values.commands import values as values
    from fairshot.features.any_sport.commands import residual as residual
    from fairshot.features.data.commands import actions as actions
    from fairshot.features.data.commands import backup as backup
    from fairshot.features.data.commands import import_ as import_
    from fairshot.features.data.commands import matches as matches
    from fairshot.features.data.commands import prune as prune
    from fairshot.features.data.commands import restore as restore
    from fairshot.features.data.commands import shots as shots
    from fairshot.features.feeds.commands import follow as follow
    from fairshot.features.feeds.commands import sync as sync
    from fairshot.features.finder.commands import find as find
    from fairshot.features.finder.commands import playlist as playlist
    from fairshot.features.finder.commands import video_folders as video_folders
    from fairshot.features.finishing.commands import forecast as forecast
    from fairshot.features.finishing.commands import leaderboard as leaderboard
    from fairshot.features.finishing.commands import rgax as rgax
    from fairshot.features.finishing.commands import robustness as robustness
    from fairshot.features.kpis.commands import kpis as kpis
    from fairshot.features.model_lab.commands import xg as xg
    from fairshot.features.outlook.commands import outlook as outlook
    from fairshot.features.people.commands import key as key
    from fairshot.features.people.commands import people as people
    from fairshot.features.recruitment.commands import project as project
    from fairshot.features.sharing.commands import report as report
    from fairshot.features.sharing.commands import share as share
    from fairshot.features.skills.commands import skills as skills
    from fairshot.features.team_effects.commands import bayes as bayes
    from fairshot.features.team_style.commands import style as style
    from fairshot.features.trust.commands import reliability as reliability
    from fairshot.features.xg.commands import explain as explain
    from fairshot.features.xg.commands import feature_tests as feature_tests
    from fairshot.features.xg.commands import reference as reference
    from fairshot.features.xg.commands import references as references

_NAMES = {
    **{name: f"api.datasets:{name}" for name in ("load", "from_spadl", "open_workspace")},
    **{name: f"api.action_values:{name}" for name in ("ExpectedThreat", "VAEP")},
    "from_kloppy": "api.kloppy_events:from_kloppy",
    "XGClassifier": "api.classifier:XGClassifier",
    "Dataset": "datasets.dataset:Dataset",
    "FairshotError": "errors:FairshotError",
    "rgax": "features.finishing.commands:rgax",
    "feature_tests": "features.xg.commands:feature_tests",
}


def _public() -> dict[str, str]:
    commands = ((it.name, _declaration.function_name(name)) for it in _declaration.installed() for name in it.commands)
    return {name: f"features.{feature}.commands:{name}" for feature, name in commands} | _NAMES


def __dir__() -> list[str]:
    return sorted(_public())


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return __dir__()
        if name not in (public := _public()):
            raise AttributeError(f"module 'fairshot' has no attribute {name!r}")
        return pkgutil.resolve_name(f"fairshot.{public[name]}")
