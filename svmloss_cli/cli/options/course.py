"""The options of `practice` for a whole class, and the files that they name."""

from typing import TYPE_CHECKING, NamedTuple

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import InputPath, Number, TextEncoding
from svmloss_cli.errors import UserError
from svmloss_cli.load.options import Request
from svmloss_cli.readers.options import InputOptions, Task

if TYPE_CHECKING:
    from svmloss_cli.readers.answers.handed_in import HandedIn
    from svmloss_cli.readers.answers.roster import Roster
    from svmloss_cli.readers.answers.students import Student


class Course(NamedTuple):
    roster: str | None
    answers: str | None
    gradebook: str | None
    points: float | None
    name_column: str | None
    answer_column: str | None
    sheet: str | None
    decimal_comma: bool
    encoding: str | None
    strict: bool
    quiet: bool

    def check(self) -> None:
        """Refuses an option whose file is not given."""
        if self.answer_column and not self.answers:
            raise UserError("--answer-column applies only to --answers.")
        if (self.name_column or self.sheet) and not (self.roster or self.answers):
            raise UserError("--name-column and --sheet apply only to --roster and --answers.")
        if self.gradebook is not None and not (self.roster and self.answers):
            raise UserError("--gradebook needs --roster and --answers.")
        if self.gradebook and _is_workbook(self.gradebook):
            raise UserError("--gradebook writes CSV. Give the file a name that ends in .csv.")
        if self.points is not None and self.gradebook is None:
            raise UserError("--points applies only to --gradebook.")
        if self.roster == self.answers == "-":
            raise UserError("--roster and --answers cannot both be standard input.")

    def task(self) -> Task:
        inputs = InputOptions(
            encoding=self.encoding,
            decimal_comma=self.decimal_comma,
            strict=self.strict,
            quiet=self.quiet,
        )
        return Request(inputs).task()

    def read_roster(self, task: Task) -> "Roster | None":
        from svmloss_cli.readers.answers.roster import read_roster

        if not self.roster:
            return None
        own = task.with_options(sheet=None if self._answers_take_sheet else self.sheet)
        return read_roster(self.roster, own, self.name_column, must_have_it=not self.answers)

    def handed_in(self, task: Task, roster: "Roster | None") -> "dict[Student, HandedIn]":
        """Each student's answer. Their name is the one that decided their problem."""
        from svmloss_cli.readers.answers.handed_in import AnswerColumns, read_answers

        assert self.answers
        if not self.roster:
            task.notes.note(
                "a name decides the problem, so each must be spelled as when the problems were "
                "set. Add --roster to check the names, and to see who is missing."
            )
        own = task.with_options(sheet=self.sheet if self._answers_take_sheet else None)
        columns = AnswerColumns(self.name_column, self.answer_column)
        return read_answers(self.answers, own, columns, roster.students if roster else None)

    @property
    def _answers_take_sheet(self) -> bool:
        return bool(self.answers) and (not self.roster or _is_workbook(self.answers or ""))


def _is_workbook(path: str) -> bool:
    from svmloss_cli.readers.formats.catalog import FORMATS

    return any(known.has_sheets and path.lower().endswith(known.extensions) for known in FORMATS)


# fmt: off
COURSE = Section("A whole class", [
    option("--roster", type=InputPath(), help="A problem for each name in the file."),
    option("--answers", type=InputPath(), help="Mark a file with each student's name and answer."),
    option("--gradebook", type=click.Path(readable=False), metavar="FILE",
           help="Write the points as CSV, to import into Canvas or Moodle."),
    option("--points", type=Number(may_be_negative=False), metavar="N",
           help="The points for a right answer; 1 by default."),
    option("--name-column", metavar="COLUMN", help="The names: a title, or a number from 1."),
    option("--answer-column", metavar="COLUMN", help='The answers, if not called "answer".'),
    option("--sheet", metavar="NAME|NUMBER",
           help="Which sheet to read: of the answers if they are a workbook, else of the roster."),
    flag("--decimal-comma", help="The numbers of a gradient are written as 0,25."),
    option("--encoding", type=TextEncoding(), help="The text encoding; UTF-8 by default."),
    flag("--strict", help="Make every warning an error."),
    flag("--quiet", "-q", help="Show no notes."),
], "course", Course)
# fmt: on
