"""The `svmloss` command group, and how a run ends."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from svmloss_cli import __version__
from svmloss_cli.cli.destination import prepare_streams, say, writing
from svmloss_cli.messages import Question, UserError, quote, suggestion
from svmloss_cli.render.escaping import printable
from svmloss_cli.scanner import HOW_TO_BUILD, has_scanner

COMMANDS = (
    "loss", "explain", "compare", "diff", "check", "grad", "train", "solve", "predict", "sweep",
    "demo", "practice",
)  # fmt: skip
DEFAULT = "loss"
INTERRUPTED = 130  # as a shell reports Ctrl-C


class Group(click.Group):
    """Loads a command only when it is wanted, and needs none for `loss`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing and sys.stdin.isatty():
            args = ["--help"]
        is_for_group = args[0] in ("-h", "--help", "--version") if args else ctx.resilient_parsing
        with writing(None):  # the help, or the version
            return super().parse_args(ctx, args if is_for_group else _command_first(args))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        if incomplete.startswith("-"):
            return _load(DEFAULT).shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


def _load(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"svmloss_cli.cli.commands.{name}"), name)
    return command


def _command_first(args: list[str]) -> list[str]:
    for index, word in enumerate(args):
        if word in COMMANDS and _are_options(args[:index], _load(word)):
            return [word, *args[:index], *args[index + 1 :]]
    is_word = bool(args) and args[0].isalpha() and not os.path.exists(args[0])
    if is_word and (near := suggestion(args[0], COMMANDS)):
        raise UserError(f"{quote(args[0])} is neither a command nor a file.{near}")
    return [DEFAULT, *args]


def _are_options(args: Sequence[str], command: click.Command) -> bool:
    """Whether these are options with their values, so that the next word is neither."""
    options = (param for param in command.params if isinstance(param, click.Option))
    take_values = {name for option in options if not option.is_flag for name in option.opts}
    words = iter(args)
    for word in words:
        if word == "--" or not word.startswith("-"):
            return False
        if word in take_values and next(words, None) is None:
            return False
    return True


def _show_version(ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given and not ctx.resilient_parsing:
        slow = f"NumPy, without the scanner. {HOW_TO_BUILD}"
        reader = "the compiled scanner." if has_scanner() else slow
        click.echo(f"svmloss {__version__}\nLarge text files are read by {reader}")
        ctx.exit()


@click.group(
    cls=Group,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    options_metavar="",
    subcommand_metavar="[COMMAND] [FILE]... [OPTIONS]",
    epilog="""\b
Examples:
  svmloss demo
  svmloss -s 3.2,5.1,-1.7 -y 0
  svmloss samples/lecture.csv --margin 2 --squared
  svmloss explain samples/lecture.csv
  svmloss practice""",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the fast reader is in use.",
)
def svmloss() -> None:
    """The multiclass SVM (hinge) loss, and where its value comes from.

    Without a command, `loss` runs. A command's -h shows its options.
    """


def run(args: Sequence[str]) -> int:
    """Runs the program, and returns its exit status."""
    prepare_streams()
    try:
        status = _run_and_ask(list(args))
    except UserError as error:
        return _fail(str(error))
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "svmloss"
        return _fail(f"{error.format_message()} See `{path} --help`.")
    except MemoryError:
        return _fail("the input is too large for this machine's memory.")
    except click.Abort:
        return INTERRUPTED
    return int(status or 0)


def _run_and_ask(args: list[str]) -> int | None:
    try:
        status: int | None = svmloss.main(
            args, "svmloss", standalone_mode=False, windows_expand_args=False
        )
    except Question as question:
        from svmloss_cli.cli.asking import ask

        if (flags := ask(question)) is None:
            return 2
        end = args.index("--") if "--" in args else len(args)
        return _run_and_ask([*args[:end], *flags, *args[end:]])
    return status


def _fail(message: str) -> int:
    say(f"Error: {printable(message)}")
    return 2
