"""One folder for each feature. The command line, the menu and the reports are built from their `feature.py`."""

import sys
from types import ModuleType
from typing import Any


class _AlsoTheCommand(ModuleType):
    """Every command is a function of its name in `fairshot`, and this package has the name of one."""

    def __call__(self, dataset: Any) -> Any:
        return sys.modules["fairshot"].feature_tests(dataset)


sys.modules[__name__].__class__ = _AlsoTheCommand
