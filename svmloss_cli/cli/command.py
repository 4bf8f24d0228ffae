"""Commands whose options come in sections: each has a heading in the help, and makes one record."""

import inspect
import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import click
import numpy as np

from svmloss_cli.cli.destination import can_run_again, commit_all, input_paths, say, writing
from svmloss_cli.cli.help import Help
from svmloss_cli.cli.options.values import long_name
from svmloss_cli.load.options import Request
from svmloss_cli.messages import NoInputError, Note, Question, UserError
from svmloss_cli.render.escaping import printable

CHECK_FAILED = 1


class Section(NamedTuple):
    title: str
    options: Sequence[click.Parameter]
    keyword: str | None = None
    """The argument or `Request` field that gets the record. Else each option is an argument."""
    record: Callable[..., object] = dict

    def without(self, *names: str) -> "Section":
        return self._replace(options=[own for own in self.options if own.name not in names])


def option(*names: str, **settings: Any) -> click.Option:
    """An option that takes a value."""
    return click.Option(names, **settings)


def flag(*names: str, help: str) -> click.Option:
    """A pair such as `--a/--no-a` is None unless given."""
    return click.Option(names, is_flag=True, default=None if "/" in names[0] else False, help=help)


class Ending(NamedTuple):
    """What a command returns once its result is out."""

    notes: Sequence[Note] = ()
    ok: bool = True
    """False if a check did not hold."""
    verdicts: Sequence[str] = ()
    """What the checks found, where the result has no room for it. --quiet does not hide it."""


class Command(click.Command):
    def __init__(self, function: Callable[..., Ending], sections: Sequence[Section]) -> None:
        description, _, examples = inspect.cleandoc(function.__doc__ or "").partition("\nExamples:")
        parameters = [parameter for section in sections for parameter in section.options]
        short_help = option(
            "-h", is_flag=True, is_eager=True, expose_value=False, callback=self._show_short_help
        )
        super().__init__(function.__name__, params=[*parameters, short_help], help=description)
        self._function, self._sections = function, sections
        self._help = Help(
            description,
            [(s.title, [p for p in s.options if isinstance(p, click.Option)]) for s in sections],
            [line.strip() for line in examples.strip().splitlines()],
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            _, _, given = self.make_parser(ctx).parse_args(list(args))
        except click.NoSuchOption as error:
            if error.option_name[1:2] in tuple(".0123456789"):
                message = 'a number stands alone. Put quotes around a list: -s "3.2 5.1 -1.7".'
                raise click.UsageError(message, ctx) from None
            raise
        for parameter, times in Counter(given).items():
            takes_one = isinstance(parameter, click.Option) and not parameter.multiple
            if times > 1 and takes_one and not ctx.resilient_parsing:
                raise click.UsageError(f"{long_name(parameter)} is given twice.", ctx)
        with writing(None):  # the help
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> int:
        _refuse_idle_encoding(ctx)
        arguments: dict[str, Any] = {}
        of_request: dict[str, Any] = {}
        for _, options, keyword, record in self._sections:
            values = {p.name: ctx.params[p.name] for p in options if p.name}
            holder = of_request if keyword in Request._fields else arguments
            holder |= {keyword: record(**values)} if keyword else values
        if of_request:
            arguments["request"] = Request(**of_request)
        try:
            with np.errstate(all="ignore"):  # overflow is caught in the results
                ending = self._function(**arguments)
            commit_all(ctx)
            for line in (*ending.notes, *ending.verdicts):
                say(printable(str(line)))
            return 0 if ending.ok else CHECK_FAILED
        except Question as question:
            question.can_run_again = can_run_again(ctx)
            if question.reading:
                from svmloss_cli.load.preview import add_figures

                add_figures(question, arguments["request"])
            raise
        except NoInputError:
            formatter = ctx.make_formatter()
            self.format_usage(ctx, formatter)
            formatter.write_text(f"Give a FILE, a pipe, or -s. See `{ctx.command_path} --help`.")
            self._help.write_examples(formatter)
            say(formatter.getvalue().rstrip())
            return 2

    def get_help(self, ctx: click.Context) -> str:
        return self._help.complete(ctx)

    def _show_short_help(self, ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
        if is_given and not ctx.resilient_parsing:
            click.echo(self._help.short(ctx))
            ctx.exit()


def _refuse_idle_encoding(ctx: click.Context) -> None:
    given = ctx.params
    may_read_a_pipe = "files" in given and not given.get("typed_rows") and not given.get("features")
    has_a_file = any(path == "-" or os.path.exists(path) for path in input_paths(ctx))
    if given.get("encoding") and not may_read_a_pipe and not has_a_file:
        raise UserError("--encoding applies only to a file, and none of the inputs is one.")


def command(*sections: Section) -> Callable[[Callable[..., Ending]], Command]:
    """The function's docstring is the help. It ends with "Examples:" and a command a line.

    `-h` shows its first two paragraphs, the options that the examples use, and as many more as fit,
    taken from the start of each section.
    """
    return lambda function: Command(function, sections)
