"""Which examples `loss` and `explain` show."""

import math
from typing import NamedTuple

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.core.evaluation.report import First, Named, Picker, Report, Worst
from svmloss_cli.errors import UserError
from svmloss_cli.notes import Notes
from svmloss_cli.readers.options import flag_of


class Selection(NamedTuple):
    all: bool
    worst: int | None
    example: tuple[str, ...]
    summary: bool
    by_class: bool

    @property
    def picks_some(self) -> bool:
        return bool(self.worst or self.example or self.summary)

    def check(self, output_format: str, has_groups: bool = False) -> None:
        """Refuses what cannot go together, or what the format has no room for."""
        given = [flag_of(name) for name, value in self._asdict().items() if value]
        if len(rivals := [name for name in given if name != "--by-class"]) > 1:
            raise UserError(f"{' and '.join(rivals)} cannot go together.")
        no_totals = ("--by-class",) if has_groups else ("--summary", "--by-class")
        unfit = {"value": set(given) - {"--summary"}, "csv": no_totals, "jsonl": no_totals}
        for name in given:
            if name in unfit.get(output_format, ()):
                raise UserError(f"{name} does not apply to -f {output_format}. Try -f json.")

    def picker(self, most: int) -> Picker:
        if self.worst:
            return Worst(self.worst)
        if self.example:
            return Named(self.example)
        return First(0 if self.summary else math.inf if self.all else most)

    def note_the_rest(self, report: Report, notes: Notes) -> None:
        if not self.picks_some and len(report.examples) < report.totals.count:
            notes.note(
                f"showing {len(report.examples)} of {report.totals.count:,} examples. --all shows "
                "every one, --worst N the highest losses, --example ID one."
            )


# fmt: off
SELECTION = Section("Examples to show", [
    flag("--all", help="Show every example."),
    option("--worst", type=click.IntRange(1), metavar="N", help="The N highest losses."),
    option("--example", multiple=True, metavar="ID", help="One example, by id or position from 1."),
    flag("--summary", help="Show only the totals."),
    flag("--by-class", help="Add the count, loss and accuracy of each true class."),
], "selection", Selection)
# fmt: on
