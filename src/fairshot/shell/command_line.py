"""One command: its options from its function's signature, its dataset from files or by name, and its answer printed."""

import argparse
import inspect
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import pandas as pd

from fairshot import spreadsheet
from fairshot.datasets import pruning
from fairshot.errors import FairshotError
from fairshot.features import declaration
from fairshot.features.data.analysis import loading
from fairshot.features.declaration import Feature
from fairshot.presentation import commands
from fairshot.presentation.commands import Parameter
from fairshot.roles import Right
from fairshot.workspace import Workspace
from fairshot.workspace.people import access

PARTLY_BAD = 1


def options(function: Callable[..., Any]) -> tuple[list[Parameter], list[Parameter]]:
    """Those that say how its dataset is read, if it takes files, and its own."""
    own = list(commands.parameters(function))
    if "choices" in inspect.signature(function).parameters:
        own += [
            it for report in declaration.of_all("reports") for it in commands.parameters(report) if not it.positional
        ]
    # A dataset comes from files or by name, unless its parameter says how it is given.
    reading = (
        list(commands.parameters(loading.files_or_name))
        if own and own[0].name == "dataset" and not own[0].option.metavar
        else []
    )
    if (reading or "choices" in inspect.signature(function).parameters) and "as_of" not in [it.name for it in own]:
        own += commands.parameters(_dated)
    return reading, own[bool(reading) :]


def run(feature: Feature, name: str, argv: Sequence[str]) -> int:
    reading, own = options(function := feature.command(name))
    parser = argparse.ArgumentParser(
        f"fairshot {name}", description=feature.commands[name], argument_default=argparse.SUPPRESS
    )
    for parameter in [*reading, *own]:
        _add(parser, parameter)
    given = vars(parser.parse_args(argv))
    workspace = Workspace.at()  # refuses a newer one, even for a command that would only borrow its mappings
    if workspace.acting:
        access.require(Workspace.open(), feature.rights.get(name, Right.READ))
    with commands.listening() as said, ExitStack() as stack:
        if reading:
            how = {it.name: it.checked(given.pop(it.name)) for it in reading if it.name in given}
            given["dataset"] = stack.enter_context(loading.files_or_name(**how))
        elif "dataset" in given:
            given["dataset"] = loading.named(given["dataset"])
        if "as_of" in given:
            given["dataset"] = given["dataset"].as_of(given.pop("as_of"))
        try:
            _print(function(**given))
        except FairshotError as error:
            _print(error.partial_answer)
            raise
    if workspace.is_open and name != "backup":
        pruning.prune_if_due(workspace)
    return PARTLY_BAD if said.partly_bad else 0


def _dated(*, as_of: commands.AsOf = None) -> None:
    """The option of every command that reads a dataset."""


def _add(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    option, default = parameter.option, parameter.default
    how: dict[str, Any] = {"help": help_of(parameter)}
    if parameter.kind is bool:
        how["action"] = argparse.BooleanOptionalAction if default is None else "store_true"
    else:
        how |= {"type": int if parameter.kind is int else str, "metavar": option.metavar, "nargs": option.nargs}
        how["choices"] = list(map(str, parameter.choices)) or None
        how["action"] = "append" if _is_repeated(parameter) else "store"
    if parameter.positional:
        parser.add_argument(parameter.name, **how)
    else:
        parser.add_argument(*flags(parameter), dest=parameter.name, required=default is inspect.Parameter.empty, **how)


def flags(parameter: Parameter) -> Sequence[str]:
    return parameter.option.flags or [f"--{parameter.name.replace('_', '-')}"]


def help_of(parameter: Parameter) -> str:
    default = parameter.default
    usual = f"default: {default}" if isinstance(default, str | int) and default and default is not True else ""
    return "; ".join(filter(None, [parameter.option.help, usual, "may be repeated" * _is_repeated(parameter)]))


def _is_repeated(parameter: Parameter) -> bool:
    return parameter.several and not (parameter.option.nargs or parameter.positional)


def _print(answer: object) -> None:
    if isinstance(answer, pd.DataFrame):
        sys.stdout.write(spreadsheet.to_csv(answer))
    elif answer is not None:
        print(json.dumps(answer, indent=2) if isinstance(answer, dict) else answer)
    sys.stdout.flush()
