"""The `fairshot` command. Data goes to stdout; progress and notes go to stderr."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import metadata

from fairshot.errors import FairshotError, plain_words
from fairshot.features import declaration

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    """Only the command that is asked for is imported, so that `--help` is instant."""
    root = argparse.ArgumentParser("fairshot", description="Without a command, starts the app and opens the browser.")
    root.add_argument("--host", help="the address to listen on (default: 127.0.0.1, this computer only)")
    root.add_argument("--port", type=_port, help="default: 8501, or the next free one")
    root.add_argument("--public-url", metavar="URL", help="where coaches reach the app; remembered, and '' forgets it")
    root.add_argument("--no-browser", action="store_true", help="only print the signed-in address")
    root.add_argument("--version", action="version", version=f"fairshot {metadata.version('fairshot')}")
    commands = root.add_subparsers(dest="command", metavar="COMMAND")
    for feature in declaration.installed():
        for name, summary in feature.commands.items():
            commands.add_parser(name, help=summary, add_help=False).set_defaults(feature=feature)
    asked, rest = root.parse_known_args(argv)
    atexit.register(gc.freeze)  # or the interpreter spends a third of a second collecting what it is about to drop
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if asked.command is None:
            from fairshot.shell import launch

            root.parse_args(argv)  # refuses what is left over
            return launch.start(asked.host, asked.port, asked.public_url, asked.no_browser)
        from fairshot.shell import command_line

        return command_line.run(asked.feature, asked.command, rest)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (FairshotError, OSError) as error:
        print(f"fairshot: {plain_words(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130


def _port(text: str) -> int:
    if not 1 <= int(text) <= 65_535:
        raise argparse.ArgumentTypeError(f"must be from 1 to 65,535, not {text}")
    return int(text)
