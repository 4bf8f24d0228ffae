"""The format of a result, and where it goes."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import click

from svmloss_cli.cli.command import Ending, Section, flag, option
from svmloss_cli.cli.destination import Destination, destination
from svmloss_cli.cli.process import say
from svmloss_cli.errors import UserError, quote
from svmloss_cli.notes import Notes
from svmloss_cli.render import RENDERERS, json_text, render_document
from svmloss_cli.render.document import Block
from svmloss_cli.render.escaping import Escape, csv_cell, exact_csv_cell
from svmloss_cli.render.numbers import EVERY_DIGIT, for_programs
from svmloss_cli.views.verdicts.finding import Finding

_EXTENSIONS = {".json": "json", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"} | {
    extension: name for name, renderer in RENDERERS.items() for extension in renderer.extensions
}


class Output(NamedTuple):
    format: str
    precision: int | None
    to: Destination
    csv_cell: Escape

    def value(self, number: float) -> None:
        self.to.write(for_programs(number, self.precision) + "\n")

    def result(
        self, fields: Callable[[], Mapping[str, object]], blocks: Callable[[], Sequence[Block]]
    ) -> None:
        """JSON from the fields, or a format for people from the blocks."""
        if self.format == "json":
            self.to.write(json_text.render(fields(), self.precision))
        else:
            self.document(blocks())

    def ending(self, notes: Notes, findings: Sequence[Finding]) -> Ending:
        """In a format that has no room for verdicts, they go to standard error."""
        has_room = self.format == "json" or self.format in RENDERERS
        said = [] if has_room else [line for finding in findings for line in finding.sentences()]
        return Ending(notes, all(finding.ok for finding in findings), said)

    def document(self, blocks: Sequence[Block]) -> None:
        """Writes in a format for people."""
        text = render_document(self.format, blocks, self.to.is_terminal)
        self.to.write(text)
        if self.format == "latex" and self.to.path:  # on the screen, its first lines say so
            _note_the_engine(text)


def _note_the_engine(fragment: str) -> None:
    from svmloss_cli.render.latex import needs_other_engine

    if needs_other_engine(fragment) and not click.get_current_context().params.get("quiet"):
        say("Note: pdfLaTeX cannot print some of these names. See the top of the file.")


def output_section(*formats: str) -> Section:
    """The options of a command that has these formats beside `json` and those for people."""
    section = _section(list(dict.fromkeys(["table", "json", *formats, *RENDERERS])))
    decimals = option(
        "--precision",
        type=click.IntRange(0, EVERY_DIGIT),
        metavar="N",
        help=f"Decimals to show; {EVERY_DIGIT} shows every digit.",
    )
    as_read = flag(
        "--no-escape", help="Write CSV text as it was read, with no apostrophe for spreadsheets."
    )
    more = [decimals, as_read] if "csv" in formats else [decimals]
    return section._replace(options=[*section.options, *more])


def document_section() -> Section:
    """The options of a command that has only the formats for people."""
    return _section(list(RENDERERS))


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
    path = to.path
    format = format or _EXTENSIONS.get(os.path.splitext(path or "")[1].lower())
    if format is None or format not in offered:
        raise UserError(
            f"the extension of {quote(path or '')} names no format of this command. Choose one "
            "with -f: "
            f"{', '.join(offered)}."
        )
    if no_escape and format != "csv":
        raise UserError("--no-escape applies only to -f csv.")
    cell = partial(exact_csv_cell, is_terminal=to.is_terminal) if no_escape else csv_cell
    return Output(format, precision, to, cell)
