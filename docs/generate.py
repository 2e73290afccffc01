"""Writes the reference of the commands and of the Python names from the code: `python docs/generate.py`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fairshot
from fairshot.features import declaration
from fairshot.features.data.analysis import loading
from fairshot.presentation import commands
from fairshot.presentation.commands import Parameter
from fairshot.roles import RIGHTS, Right
from fairshot.shell import command_line

_GENERATED = "<!-- Written by docs/generate.py. Change the code, and run that. -->"


def _written(it: Parameter) -> str:
    value = "\\|".join(map(str, it.choices)) or it.option.metavar or ("N" if it.kind is int else it.name.upper())
    value += "..." * (it.option.nargs in ("*", "+"))
    if it.positional:
        return value
    flag = command_line.flags(it)[0]
    return (flag.replace("--", "--[no-]") if it.default is None else flag) if it.kind is bool else f"{flag} {value}"


def _options(parameters: list[Parameter]) -> Iterator[str]:
    if parameters:
        yield from ("| option | meaning |", "|---|---|")
        yield from (f"| `{_written(it)}` | {command_line.help_of(it)} |" for it in parameters)
        yield ""


def _commands() -> Iterator[str]:
    yield from ("# Commands", "", _GENERATED, "")
    yield from (
        "Every command and option. [Command line](command-line.md) has what they print, and the conventions.",
        "",
    )
    yield from ("A command that takes `FILE...` also takes `--as-of DATE`, and these:", "")
    yield from _options(list(commands.parameters(loading.files_or_name)))
    every = {name: feature for feature in declaration.installed() for name in feature.commands}
    for name, feature in sorted(every.items()):
        reading, own = command_line.options(feature.command(name))
        needed = [it for it in own if it.positional or it.default is inspect.Parameter.empty]
        usage = " ".join(["fairshot", name, *["FILE..."] * bool(reading), *map(_written, needed)]).replace("\\", "")
        who = [role for role, rights in RIGHTS.items() if feature.rights.get(name, Right.READ) in rights]
        summary = feature.commands[name]
        yield from (
            f"## {name}",
            "",
            f"`{usage}`",
            "",
            f"{summary[0].upper()}{summary[1:]}. Roles: {', '.join(who)}.",
            "",
        )
        yield from _options(
            [it for it in own if not (reading and it.name == "as_of") and (it not in needed or it.option.help)]
        )


def _signature(name: str, thing: Any) -> str:
    """Without types, whose spelling differs between versions of Python."""
    plain = [
        it.replace(annotation=it.empty, default=str(it.default) if isinstance(it.default, str) else it.default)
        for it in inspect.signature(thing).parameters.values()
        if it.name != "self"
    ]
    return f"{name}{inspect.Signature(plain)}"


def _api() -> Iterator[str]:
    yield from ("# Python names", "", _GENERATED, "")
    yield from ("All that `import fairshot` offers. [Python](python.md) shows how they go together.", "")
    for name in sorted(dir(fairshot), key=str.casefold):
        thing = fairshot.feature_tests if name == "features" else getattr(fairshot, name)
        is_made = inspect.isfunction(thing) or hasattr(thing, "fit")
        yield from (f"## {name}", "", *([f"`fairshot.{_signature(name, thing)}`", ""] if is_made else []))
        yield from (inspect.cleandoc(thing.__doc__ or ""), "")
        members = [it for it in ("fit", "predict_proba", "explain", "rate") if is_made and hasattr(thing, it)]
        for member in ["shots", "actions", "matches", "as_of"] if name == "Dataset" else members:
            found = getattr(thing, member)
            written = member if isinstance(found, property) else _signature(member, found)
            yield f"- `.{written}` {' '.join((found.__doc__ or '').split())}".strip()
        yield from [""] * inspect.isclass(thing)


def pages() -> dict[Path, str]:
    written = {"commands.md": _commands(), "api.md": _api()}
    return {
        Path(__file__).with_name(name): "\n".join(lines).replace("\n\n\n", "\n\n").strip() + "\n"
        for name, lines in written.items()
    }


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text, encoding="utf-8")
