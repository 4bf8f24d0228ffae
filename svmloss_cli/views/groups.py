"""What `--by`, `--by-file` and `--by-class` say."""

import math
from collections.abc import Sequence

from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.totals import GroupTotals
from svmloss_cli.errors import counted
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Column, Table, Text
from svmloss_cli.render.escaping import Escape
from svmloss_cli.render.numbers import for_people, for_programs, percent


def group_table(
    titles: Sequence[str],
    groups: Sequence[GroupTotals],
    precision: int | None,
    most: float = math.inf,
) -> Table:
    """A row for each group, up to the most that are wanted."""
    rows: list[Sequence[Text]] = [
        [
            *names,
            f"{count:,}",
            "" if loss is None else for_people(loss, precision),
            "" if accuracy is None else percent(accuracy)[:-1],
        ]
        for names, count, loss, accuracy in groups[: int(min(most, len(groups)))]
    ]
    numbers = [Column(title, numeric=True) for title in ("count", "loss", "accuracy %")]
    hidden = len(groups) - len(rows)
    caption = f"… and {counted(hidden, 'other group')}; -f csv gives them all" if hidden else ""
    return Table([*map(Column, titles), *numbers], rows, caption)


def group_fields(groups: Groups) -> list[dict[str, object]]:
    """The JSON key `groups`."""
    return [
        {
            "by": dict(zip(groups.keys, names, strict=True)),
            "count": count,
            "loss": loss,
            "accuracy": accuracy,
        }
        for names, count, loss, accuracy in groups.rows()
    ]


def group_lines(groups: Groups, format: str, precision: int | None, csv_cell: Escape) -> str:
    """The groups as `csv` or `jsonl`."""
    if format == "jsonl":
        return "".join(json_text.on_one_line(row, precision) + "\n" for row in group_fields(groups))
    totals = ["count", "loss", "accuracy"]
    lines = [[csv_cell(f"input_{key}" if key in totals else key) for key in groups.keys] + totals]
    for names, count, *shares in groups.rows():
        numbers = ("" if number is None else for_programs(number, precision) for number in shares)
        lines.append([*map(csv_cell, names), str(count), *numbers])
    return "".join(",".join(cells) + "\n" for cells in lines)
