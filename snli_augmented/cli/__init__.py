"""The command line. Each command is a module with a docstring, `add_arguments(parser)` and `run(args)`.

A command imports the heavy libraries inside `run`, so that `--help` answers at once.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

import snli_augmented
from snli_augmented.cli.terminal import printable
from snli_augmented.errors import InputError

COMMANDS = ("build", "audit", "push", "try_", "sample", "score", "evaluate")


def make_parser() -> argparse.ArgumentParser:
    """Return the parser of every command."""
    parser = argparse.ArgumentParser(prog="snli-augmented", description=snli_augmented.__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {snli_augmented.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name.removesuffix("_"), help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    return execute(make_parser().parse_args(argv))


def execute(args: argparse.Namespace) -> int:
    """Call `args.run`, and turn the errors that a user can act on into a message and an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A corpus may hold text that the console cannot encode.
    try:
        args.run(args)
    except (InputError, OSError) as error:
        lines = f"snli-augmented: error: {error}".split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("snli-augmented: interrupted", file=sys.stderr)
        return 130
    return 0
