"""The options of `practice` for a whole class, and the files that they name."""

from typing import TYPE_CHECKING, NamedTuple

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import InputPath, Number, TextEncoding
from svmloss_cli.load.options import Request
from svmloss_cli.messages import UserError
from svmloss_cli.readers.options import InputOptions, Task

if TYPE_CHECKING:
    from svmloss_cli.readers.answers.handed_in import HandedIn
    from svmloss_cli.readers.answers.owners import StudentIndex
    from svmloss_cli.readers.answers.roster import Roster
    from svmloss_cli.readers.answers.students import Student


class Course(NamedTuple):
    roster: str | None
    key: str | None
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
        if self.gradebook is not None and not self.key:
            raise UserError(
                "--gradebook needs --key: the file that -o key.csv wrote when the problems were "
                "set. Without it, a student whose name has changed since would get 0."
            )
        if self.key and not self.answers:
            raise UserError("--key applies only to --answers. To write a key, use -o key.csv.")
        if self.gradebook and _is_workbook(self.gradebook):
            raise UserError("--gradebook writes CSV. Give the file a name that ends in .csv.")
        if self.points is not None and self.gradebook is None:
            raise UserError("--points applies only to --gradebook.")
        if [self.roster, self.key, self.answers].count("-") > 1:
            raise UserError("only one of --roster, --key and --answers can be standard input.")

    def task(self) -> Task:
        inputs = InputOptions(encoding=self.encoding, decimal_comma=self.decimal_comma)
        inputs = inputs._replace(strict=self.strict, quiet=self.quiet)
        return Request(inputs).task()

    def read_roster(self, task: Task) -> "Roster | None":
        from svmloss_cli.readers.answers.roster import read_roster

        if not self.roster:
            return None
        own = task.with_options(sheet=None if self._answers_take_sheet else self.sheet)
        return read_roster(self.roster, own, self.name_column, must_have_it=not self.answers)

    def handed_in(self, task: Task, roster: "StudentIndex | None") -> "dict[Student, HandedIn]":
        """Each student's answer."""
        from svmloss_cli.readers.answers.handed_in import AnswerColumns, read_answers

        assert self.answers
        if not roster:
            task.notes.note(
                "a name decides the problem, so each must be spelled as when the problems were "
                "set. Add --key to check the names, and to see who is missing."
            )
        own = task.with_options(sheet=self.sheet if self._answers_take_sheet else None)
        columns = AnswerColumns(self.name_column, self.answer_column)
        return read_answers(self.answers, own, columns, roster)

    @property
    def _answers_take_sheet(self) -> bool:
        return bool(self.answers) and (not self.roster or _is_workbook(self.answers or ""))


def _is_workbook(path: str) -> bool:
    from svmloss_cli.readers.formats.catalog import FORMATS

    return any(known.has_sheets and path.lower().endswith(known.extensions) for known in FORMATS)


# fmt: off
COURSE = Section("A whole class", [
    option("--roster", type=InputPath(), help="A problem for each name in the file."),
    option("--key", type=InputPath(), help="Mark against the key that -o key.csv wrote."),
    option("--answers", type=InputPath(), help="Mark a file with each student's name and answer."),
    option("--gradebook", type=click.Path(readable=False), metavar="FILE",
           help="With --key: the points as CSV, to import into Canvas or Moodle."),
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
