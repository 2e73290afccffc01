"""The `fairshot` command. Data goes to stdout; progress and notes go to stderr."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from fairshot.errors import FairshotError, plain_words
from fairshot.shell.cli.parser import parser

BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    atexit.register(gc.freeze)  # or the interpreter spends a third of a second collecting what it is about to drop
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if arguments.command is None:
            from fairshot.shell import launch

            return launch.start(arguments.host, arguments.port, arguments.public_url, arguments.no_browser)
        from fairshot.shell.cli import commands

        return commands.run(arguments)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (FairshotError, OSError) as error:
        print(f"fairshot: {plain_words(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
