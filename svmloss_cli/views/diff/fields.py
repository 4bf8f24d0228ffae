"""A comparison for programs: its JSON keys, and its rows."""

from svmloss_cli.core.categories import Coded
from svmloss_cli.core.diff.comparison import Comparison
from svmloss_cli.core.diff.pairs import Pairs
from svmloss_cli.core.problem import Problem
from svmloss_cli.render import json_text
from svmloss_cli.render.escaping import Escape
from svmloss_cli.render.numbers import for_programs
from svmloss_cli.render.rows import DataColumn

_GROUP_TITLES = ["count", "old", "new", "change", "low", "high", "verdict"]


def comparison_fields(comparison: Comparison) -> dict[str, object]:
    """The result itself, without the settings and the reading."""
    overall, counts, worst = comparison.overall, comparison.counts, comparison.worst
    examples = zip(
        map(worst.id_of, range(len(worst))),
        Coded(worst.old.labels, comparison.problem.classes).cells(),
        *(numbers.tolist() for numbers in (worst.old.losses, worst.new.losses, worst.changes)),
        strict=True,
    )
    keys = ("id", "label", "old", "new", "change")
    return {
        "count": overall.examples,
        "old": {"loss": overall.old, "accuracy": counts.old_correct / overall.examples},
        "new": {"loss": overall.new, "accuracy": counts.new_correct / overall.examples},
        "change": overall.mean,
        "standard_error": overall.standard_error,
        "interval": overall.interval,
        "verdict": overall.verdict,
        "fixed": counts.fixed,
        "broken": counts.broken,
        "examples": [dict(zip(keys, example, strict=True)) for example in examples],
        **({"groups": _group_fields(comparison)} if comparison.keys else {}),
    }


def pair_columns(problem: Problem, pairs: Pairs) -> list[DataColumn]:
    """What `csv` and `jsonl` write for each example."""
    return [
        DataColumn("id", pairs.ids or pairs.old.positions),
        DataColumn("label", Coded(pairs.old.labels, problem.classes)),
        DataColumn("old", pairs.old.losses),
        DataColumn("new", pairs.new.losses),
        DataColumn("change", pairs.changes),
    ]


def group_lines(
    comparison: Comparison, format: str, precision: int | None, csv_cell: Escape
) -> str:
    """The groups as `csv` or `jsonl`."""
    if format == "jsonl":
        rows = _group_fields(comparison)
        return "".join(json_text.on_one_line(row, precision) + "\n" for row in rows)
    keys = (f"input_{key}" if key in _GROUP_TITLES else key for key in comparison.keys)
    lines = [[*map(csv_cell, keys), *_GROUP_TITLES]]
    for names, change in comparison.groups:
        numbers = (change.old, change.new, change.mean, *(change.interval or (None, None)))
        cells = ("" if number is None else for_programs(number, precision) for number in numbers)
        lines.append([*map(csv_cell, names), str(change.examples), *cells, change.verdict])
    return "".join(",".join(cells) + "\n" for cells in lines)


def _group_fields(comparison: Comparison) -> list[dict[str, object]]:
    return [
        {
            "by": dict(zip(comparison.keys, names, strict=True)),
            "count": change.examples,
            "old": change.old,
            "new": change.new,
            "change": change.mean,
            "interval": change.interval,
            "verdict": change.verdict,
        }
        for names, change in comparison.groups
    ]
