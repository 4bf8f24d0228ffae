"""The options for output, and how a result is written in the format that they choose."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, TextIO, TypeVar, cast

import click

from svmloss_cli.cli.command import Ending, Section, flag, option
from svmloss_cli.cli.destination import Destination, destination, say
from svmloss_cli.cli.options.values import FigurePath, figure_kind
from svmloss_cli.load.options import Request
from svmloss_cli.messages import Notes, UserError, quote
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Block
from svmloss_cli.render.escaping import Escape, csv_cell, exact_csv_cell
from svmloss_cli.render.numbers import EVERY_DIGIT, for_programs
from svmloss_cli.render.rows import DataColumn, csv_header, csv_rows, json_rows
from svmloss_cli.views.summary import Group, group_lines
from svmloss_cli.views.verdicts.finding import Finding

if TYPE_CHECKING:
    from svmloss_cli.render.figures import Draw
    from svmloss_cli.render.terminal import Terminal

FORMATS_FOR_PEOPLE = ("table", "markdown", "latex")
_EXTENSIONS = {
    "table": ("", ".txt", ".out", ".log"),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "json": (".json",),
    "csv": (".csv",),
    "jsonl": (".jsonl", ".ndjson"),
}
PAUSE = flag("--pause", help="Stop at each question. Enter shows the answer.")
PLOT = option("--plot", type=FigurePath(), help="Save a figure: .png, .svg or .pdf.")

Fields = Mapping[str, object]
Rows = TypeVar("Rows", bound=Sized)


class Output(NamedTuple):
    format: str
    precision: int | None
    to: Destination
    csv_cell: Escape

    @property
    def is_for_people(self) -> bool:
        return self.format in FORMATS_FOR_PEOPLE

    def value(self, number: float) -> None:
        self.to.write(for_programs(number, self.precision) + "\n")

    def csv(self, rows: Iterable[Sequence[str]]) -> str:
        return "".join(",".join(map(self.csv_cell, row)) + "\n" for row in rows)

    def groups(self, keys: Sequence[str], groups: list[Group]) -> None:
        self.to.write(group_lines(keys, groups, self.format, self.precision, self.csv_cell))

    def result(self, fields: Callable[[], Fields], blocks: Callable[[], Sequence[Block]]) -> None:
        """Writes the fields as JSON, or the blocks in a format for people."""
        if self.format == "json":
            self.to.write(json_text.render(fields(), self.precision))
        else:
            self.document(blocks())

    def document(self, blocks: Sequence[Block]) -> None:
        """Writes the blocks in a format for people. Only that format's module is imported."""
        if self.format == "table":
            self.terminal().write(blocks)
        elif self.format == "markdown":
            from svmloss_cli.render import markdown

            self.to.write(markdown.render(blocks))
        else:
            from svmloss_cli.render import latex

            self.to.write(fragment := latex.render(blocks))
            is_quiet = click.get_current_context().params.get("quiet")
            # On the screen, the fragment's own first lines say this.
            if self.to.path and not is_quiet and latex.needs_other_engine(fragment):
                say("Note: pdfLaTeX cannot print some of these names. See the top of the file.")

    def terminal(self) -> "Terminal":
        from svmloss_cli.render.terminal import Terminal

        return Terminal(cast(TextIO, self.to), self.to.is_terminal)

    def check_can_pause(self, request: Request | None = None) -> None:
        if self.format != "table" or self.to.path:
            raise UserError("--pause is for the screen, so it cannot go with -f or -o.")
        if request and "-" in request.with_file_as_features().model.features + request.inputs.files:
            raise UserError("--pause waits for Enter, so it cannot read a pipe. Name a FILE.")

    def in_steps(self, steps: Iterable[Sequence[Block]]) -> None:
        """Writes a document, and waits for a line of standard input between its steps.

        On a screen it also waits within a step that would scroll away.
        """
        if not (self.to.is_terminal and sys.stdin.isatty()):
            for index, step in enumerate(steps):
                if index:
                    self.to.write("\n")
                    sys.stdin.readline()
                self.document(step)
            return
        terminal = self.terminal()
        for index, part in enumerate(chain.from_iterable(map(terminal.screenfuls, steps))):
            if index:
                click.echo("(Enter) ", nl=False, err=True)
                sys.stdin.readline()
                terminal.blank_the_line_above()
            terminal.console.print(part, crop=False)

    def ending(self, notes: Notes, findings: Sequence[Finding]) -> Ending:
        """How the command ends. Verdicts that the format has no room for go to standard error."""
        has_room = self.format == "json" or self.is_for_people
        said = [] if has_room else [line for finding in findings for line in finding.sentences()]
        return Ending(notes, all(finding.ok for finding in findings), said)


def output_section(*formats: str, has_text: bool = True) -> Section:
    """The options of a command that has these formats beside `json` and those for people."""
    section = _section(list(dict.fromkeys(["table", "json", *formats, *FORMATS_FOR_PEOPLE])))
    decimals = option(
        "--precision",
        type=click.IntRange(0, EVERY_DIGIT),
        metavar="N",
        help=f"Decimals to show; {EVERY_DIGIT} shows every digit.",
    )
    as_read = flag(
        "--no-escape", help="Write CSV text as it was read, with no apostrophe for spreadsheets."
    )
    more = [decimals, as_read] if "csv" in formats and has_text else [decimals]
    return section._replace(options=[*section.options, *more])


def document_section() -> Section:
    """The options of a command that has only the formats for people."""
    return _section(FORMATS_FOR_PEOPLE)


def _section(offered: Sequence[str]) -> Section:
    # fmt: off
    return Section("Output", [
        option("-f", "--format", type=click.Choice(offered), metavar="FORMAT",
               help=f"table (the default), {', '.join(offered[1:])}."),
        option("-o", "--output", type=click.Path(readable=False), metavar="FILE",
               help="Write to a file. Its extension chooses the format."),
    ], "output", partial(_open_output, offered))
    # fmt: on


def _open_output(
    offered: Sequence[str],
    format: str | None,
    output: str | None,
    precision: int | None = None,
    no_escape: bool = False,
) -> Output:
    to = destination(output)
    extension = os.path.splitext(to.path or "")[1].lower()
    format = format or next((f for f in offered if extension in _EXTENSIONS.get(f, ())), None)
    if format is None:
        raise UserError(
            f"the extension of {quote(to.path or '')} names no format of this command. Choose one "
            f"with -f: {', '.join(offered)}."
        )
    if no_escape and format != "csv":
        raise UserError("--no-escape applies only to -f csv.")
    cell = partial(exact_csv_cell, is_terminal=to.is_terminal) if no_escape else csv_cell
    return Output(format, precision, to, cell)


class RowStream(Generic[Rows]):
    """Writes examples as `csv`, `jsonl` or `json` while they are read.

    Rows may come before an error, but a total never does.
    """

    def __init__(self, output: Output, columns_of: Callable[[Rows], Sequence[DataColumn]]) -> None:
        self._output, self._columns_of = output, columns_of

    def text_of(self, batch: Rows) -> tuple[str, bytes]:
        """The header and the rows of a batch. Any thread can do this part."""
        columns, (format, precision, _, csv_cell) = self._columns_of(batch), self._output
        if format == "csv":
            return csv_header(columns, csv_cell), csv_rows(columns, len(batch), precision, csv_cell)
        around = ("", "\n") if format == "jsonl" else (",\n    ", "")
        return "", json_rows(columns, len(batch), precision, *around)

    def write(
        self, texts: Iterable[tuple[str, bytes]], opening: Fields, closing: Callable[[], Fields]
    ) -> None:
        """In `json`, `opening` and `closing` give the keys around the examples.

        `closing` is called after the last row in every format, since it may judge the total.
        """
        to, precision = self._output.to, self._output.precision
        if self._output.format != "json":
            for index, (header, text) in enumerate(texts):
                to.write(text if index else header.encode() + text)
            closing()
            return
        rows = (text for _, text in texts)
        first = next(rows)
        held = ("{\n" + json_text.members(opening, precision)).encode()
        held += b',\n  "examples": [' + first.removeprefix(b",") if first else b""
        for text in rows:  # a small input is written only once it is known to have no error
            to.write(held)
            held = text
        ending = json_text.members(closing(), precision)
        to.write(held + (b"\n  ]" if first else b"") + f",\n{ending}\n}}\n".encode())


class FigureFile(NamedTuple):
    to: Destination
    kind: str

    def save(self, draw: "Draw", notes: Notes) -> None:
        from svmloss_cli.render.figures import saved

        data, missing = saved(draw, self.kind)
        self.to.write(data)
        if missing:
            notes.note(
                f"{self.to.path}: no installed font has {quote(missing)}, so the figure shows "
                "boxes there. Install a font for that script, or rename the classes with --classes."
            )


def open_figure(path: str | None) -> FigureFile | None:
    """The file of `--plot`. It is opened before the work, so that an error comes at once."""
    if path is None:
        return None
    from svmloss_cli.render.figures import load_matplotlib

    load_matplotlib()
    return FigureFile(destination(path), figure_kind(path))
