"""The options of `loss` that look closer at a model: groups, more columns, and the margins."""

from itertools import chain
from typing import NamedTuple

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.selection import Selection
from svmloss_cli.cli.options.values import ColumnName, Names
from svmloss_cli.cli.output import PLOT
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, column_names
from svmloss_cli.errors import UserError, either
from svmloss_cli.load.options import Request

_TO_SHOW = column_names(is_standard=False)


class Evaluation(NamedTuple):
    by: tuple[str, ...]
    by_file: bool
    show: tuple[tuple[str, ...], ...]
    histogram: bool
    plot: str | None

    @property
    def keys(self) -> list[str]:
        """What the examples are grouped by."""
        return list(dict.fromkeys(["file", *self.by] if self.by_file else self.by))

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(chain(*self.show)))

    def check(self, format: str, selection: Selection) -> None:
        """Refuses what the format has no room for."""
        has_rows = format in ("csv", "jsonl")
        rules = (
            (self.plot and not self.histogram, "--plot needs --histogram, which it draws."),
            (
                self.histogram and not self.plot and (has_rows or format == "value"),
                f"--histogram does not apply to -f {format}. Try -f json, or --plot.",
            ),
            (
                format == "value" and (self.keys or self.show),
                "--by and --show do not apply to -f value. Try -f json.",
            ),
            (
                has_rows and self.keys and (self.show or selection.worst or selection.example),
                f"with --by, -f {format} writes the groups and no examples. Try -f json.",
            ),
            (self.show and selection.summary, "--show and --summary cannot go together."),
        )
        for is_broken, message in rules:
            if is_broken:
                raise UserError(message)

    def applied_to(self, request: Request) -> Request:
        """The request, asking for the input columns that are needed."""
        grouped = (name for name in self.by if name not in TO_GROUP_BY)
        carried = (*grouped, *(name for name in self.shown if name not in _TO_SHOW))
        carried = tuple(name for name in carried if not (self.by_file and name == "file"))
        inputs = request.inputs._replace(
            carried_columns=tuple(dict.fromkeys(carried)), by_file=self.by_file
        )
        return request._replace(inputs=inputs)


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
