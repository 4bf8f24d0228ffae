"""What `loss` and `explain` show: which examples, and which groups, columns and margins."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import ColumnName, Names
from svmloss_cli.cli.output import PLOT
from svmloss_cli.core.batch import Batch, gather_scored
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, column_names
from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.evaluation.report import First, Highest, Named, Picker, Report, Scorer
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded
from svmloss_cli.messages import Notes, UserError, either, flag_of, refuse_if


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
            return Highest(self.worst, attrgetter("losses"), gather_scored)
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


_TO_SHOW = column_names(is_standard=False)


def check_room(format: str, groups: object, examples: object) -> None:
    """Refuses the groups, or the chosen examples, that a format has no room for."""
    if format == "value" and (groups or examples):
        raise UserError("--by, --worst and --show do not apply to -f value. Try -f json.")
    if format in ("csv", "jsonl") and groups and examples:
        raise UserError(f"with --by, -f {format} writes the groups and no examples. Try -f json.")


class Evaluation(NamedTuple):
    by: tuple[str, ...]
    by_file: bool
    show: tuple[tuple[str, ...], ...]
    histogram: bool
    plot: str | None

    @property
    def keys(self) -> list[str]:
        """The names that the examples are grouped by."""
        return list(dict.fromkeys(["file", *self.by] if self.by_file else self.by))

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(chain(*self.show)))

    @property
    def is_overview(self) -> bool:
        """Beside groups or a histogram, examples are shown only on request."""
        return bool(self.keys or self.histogram) and not self.show

    def check(self, format: str, selection: Selection) -> None:
        """Refuses what the format has no room for."""
        selection.check(format, bool(self.keys))
        refuse_if(self.plot and not self.histogram, "--plot needs --histogram, which it draws.")
        if format in ("csv", "jsonl", "value") and self.histogram and not self.plot:
            raise UserError(f"--histogram does not apply to -f {format}. Try -f json, or --plot.")
        check_room(format, self.keys, self.show or selection.worst or selection.example)
        refuse_if(self.show and selection.summary, "--show and --summary cannot go together.")

    def scorer(self, loaded: Loaded) -> Scorer:
        batches = _noting_differences(loaded.batches, loaded.notes) if self.by_file else None
        found = Scorer(loaded.problem, batches or loaded.batches, self.keys, self.histogram)
        found.files = Groups(loaded.problem, ["file"]) if self.by_file else None
        return found

    def applied_to(self, request: Request) -> Request:
        """The request, asking for the input columns that are needed."""
        grouped = (name for name in self.by if name not in TO_GROUP_BY)
        carried = (*grouped, *(name for name in self.shown if name not in _TO_SHOW))
        carried = tuple(name for name in carried if not (self.by_file and name == "file"))
        carried = tuple(dict.fromkeys(carried))
        return request.with_inputs(carried_columns=carried, by_file=self.by_file)


def _noting_differences(batches: Iterable[Batch], notes: Notes) -> Iterator[Batch]:
    """The same batches. After the last, a note says if the files' counts or ids differ."""
    counts: Counter[str] = Counter()
    fingerprints: Counter[str] = Counter()  # a sum of hashes needs no memory, and has no order
    for batch in batches:
        [file] = batch.carried["file"].texts
        counts[file] += len(batch)
        if batch.ids is not None:
            fingerprints[file] += sum(map(hash, batch.ids))
        yield batch
    for by_file, what in ((counts, "numbers of examples"), (fingerprints, "ids")):
        first, *others = list(by_file) or [""]
        if other := next((file for file in others if by_file[file] != by_file[first]), None):
            notes.note(
                f"{first} and {other} have different {what}, so their losses do not show which "
                "model is better. To compare two models example by example, use `svmloss diff`."
            )
            return


# fmt: off
EVALUATION = Section("Looking closer", [
    option("--by", multiple=True, type=ColumnName(TO_GROUP_BY), metavar="COLUMN",
           help=f"Totals for each value of a column, or of {either(TO_GROUP_BY)}."),
    flag("--by-file", help="Totals for each FILE."),
    option("--show", multiple=True, type=Names(False, _TO_SHOW), metavar="NAMES",
           help=f"More for each example: input columns, {either(_TO_SHOW)}."),
    flag("--histogram", help="How the margins are spread."),
    PLOT,
], "evaluation", Evaluation)
# fmt: on
