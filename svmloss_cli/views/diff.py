"""What `diff` says: the verdict first, and then where it comes from."""

from collections.abc import Iterator, Sequence

from svmloss_cli.core.categories import Coded
from svmloss_cli.core.diff import (
    FEWEST_EXAMPLES,
    STANDARD_ERRORS,
    Change,
    Comparison,
    Outcomes,
    Pairs,
)
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import counted
from svmloss_cli.render import json_text
from svmloss_cli.render.document import (
    Block,
    Column,
    Facts,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
    Tone,
    numeric_columns,
)
from svmloss_cli.render.escaping import Escape
from svmloss_cli.render.numbers import for_people, percent
from svmloss_cli.render.rows import DataColumn
from svmloss_cli.views.summary import groups_as_csv, more_groups, settings_text

TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "unclear": ""}
_SCALE = "The hinge loss also depends on the scale of the scores, and accuracy does not."
MOST_GROUPS = 50
_GROUP_TITLES = ["count", "old", "new", "change", "low", "high", "verdict"]


def verdict_text(comparison: Comparison, precision: int | None) -> str:
    """Which model is better, and by how much, in one sentence."""
    overall, counts = comparison.overall, comparison.counts
    if not counts.lower and not counts.higher:
        return "Unclear: every example has the same loss under both models."
    mean, reach = overall.mean or 0, STANDARD_ERRORS * (overall.standard_error or 0)
    if overall.trusted_interval is None:
        return "Unclear: there are too few examples to tell which model is better."
    loss = "the loss" if _losses_are_means(comparison) else "the loss per example"
    amount = f"{for_people(abs(mean), precision)} ± {for_people(reach, precision)}"
    moved = f"{loss} {'fell' if mean < 0 else 'rose' if mean else 'changed'} by {amount}"
    return {
        "better": f"✓ The new model is better: {moved}.",
        "worse": f"✗ The new model is worse: {moved}.",
        "unclear": f"Unclear: {moved}, which could be chance.",
    }[overall.verdict]


def remarks(comparison: Comparison) -> Iterator[str]:
    overall, counts = comparison.overall, comparison.counts
    if overall.trusted_interval is None:
        there = f"these files have {overall.examples:,}"
        if overall.examples >= FEWEST_EXAMPLES:
            alike = counted(overall.effective_examples, "example")
            there = f"with their sample weights, these tell only as much as {alike} of equal weight"
        yield f"a verdict needs at least {FEWEST_EXAMPLES} examples, and {there}."
    mean, gain = overall.mean or 0, counts.fixed - counts.broken
    if mean * gain > 0:
        way = "higher" if gain > 0 else "lower"
        yield (
            f"loss and accuracy point in opposite directions: the new model has a {way} loss, but "
            f"also a {way} accuracy. {_SCALE}"
        )
    elif overall.verdict != "unclear" and not counts.fixed and not counts.broken:
        yield f"both models predict the same examples correctly. {_SCALE}"


def _losses_are_means(comparison: Comparison) -> bool:
    """Whether the mean change is the new loss minus the old."""
    settings = comparison.problem.settings
    divides_otherwise = settings.divides_by_count and settings.sample_weight_column is not None
    return settings.reduction == "mean" and not divides_otherwise


def comparison_document(
    comparison: Comparison, files: Sequence[str], paired_by: str, precision: int | None
) -> list[Block]:
    """The verdict and its tables. `files` names the old model's file, and then the new one's."""
    tone = TONES[comparison.overall.verdict] or "strong"
    blocks: list[Block] = [
        Paragraph(verdict_text(comparison, precision), tone),
        _models_table(comparison, files, precision),
        _facts(comparison, paired_by, precision),
    ]
    if comparison.keys:
        blocks.append(_groups_table(comparison, precision))
    if len(comparison.worst):
        blocks += [Heading("Where the loss rose most"), _worst_table(comparison, precision)]
    return blocks


def _models_table(comparison: Comparison, files: Sequence[str], precision: int | None) -> Table:
    overall, counts = comparison.overall, comparison.counts
    loss = "loss" if comparison.problem.settings.reduction == "mean" else "summed loss"
    rows = [
        [model, file, _number(total, precision), percent(correct / overall.examples)[:-1]]
        for model, file, total, correct in (
            ("old", files[0], overall.old, counts.old_correct),
            ("new", files[1], overall.new, counts.new_correct),
        )
    ]
    return Table([Column("model"), Column("file"), *numeric_columns(loss, "accuracy %")], rows)


def _facts(comparison: Comparison, paired_by: str, precision: int | None) -> Facts:
    overall, counts = comparison.overall, comparison.counts
    change = f"{_signed(overall.mean, precision)} per example"
    if interval := _interval(overall, precision):
        change += f" (95% interval: {interval})"
    return Facts(
        [
            ("Change", change),
            ("Fixed", f"{counts.fixed:,} (only the new model predicts them correctly)"),
            ("Broken", f"{counts.broken:,} (only the old model does)"),
            ("Examples", f"{overall.examples:,}, paired by {paired_by}"),
            ("Settings", settings_text(comparison.problem)),
        ]
    )


def _groups_table(comparison: Comparison, precision: int | None) -> Table:
    rows: list[Sequence[Text]] = [
        [
            *names,
            f"{change.examples:,}",
            _number(change.old, precision),
            _number(change.new, precision),
            _signed(change.mean, precision),
            _interval(change, precision) or "too few examples",
            Span(change.verdict, TONES[change.verdict]),
        ]
        for names, change in comparison.groups[:MOST_GROUPS]
    ]
    columns = [
        *map(Column, comparison.keys),
        *numeric_columns("count", "old", "new", "change"),
        Column("95% interval"),
        Column("verdict"),
    ]
    return Table(columns, rows, more_groups(len(comparison.groups) - len(rows)))


def _worst_table(comparison: Comparison, precision: int | None) -> Table:
    worst, classes = comparison.worst, comparison.problem.classes
    is_weighted = comparison.problem.settings.sample_weight_column is not None
    weights = [worst.old.sample_weights] if is_weighted else []

    def prediction(outcomes: Outcomes, row: int) -> Text:
        name = classes[outcomes.predicted[row]]
        return name if outcomes.predicted[row] == outcomes.labels[row] else Span(f"{name} ✗", "bad")

    rows: list[Sequence[Text]] = [
        [
            worst.id_of(row),
            Span(classes[worst.old.labels[row]], "true"),
            prediction(worst.old, row),
            prediction(worst.new, row),
            *(_number(n[row], precision) for n in (*weights, worst.old.losses, worst.new.losses)),
            Span(_signed(worst.changes[row], precision), "strong"),
        ]
        for row in range(len(worst))
    ]
    columns = [
        *map(Column, ("id", "label")),
        *(Column(title, if_narrow="drop") for title in ("old says", "new says")),
        *numeric_columns(*["weight"] * is_weighted, "old", "new", "change"),
    ]
    hidden = comparison.counts.higher - len(rows)
    caption = f"… and {hidden:,} more whose loss rose; --worst N shows more" if hidden else ""
    return Table(columns, rows, caption)


def _number(value: float | None, precision: int | None) -> str:
    return "" if value is None else for_people(value, precision)


def _signed(value: float | None, precision: int | None) -> str:
    return ("+" if value and value > 0 else "") + _number(value, precision)


def _interval(change: Change, precision: int | None) -> str:
    return " to ".join(_signed(end, precision) for end in change.trusted_interval or ())


def comparison_fields(comparison: Comparison) -> dict[str, object]:
    """The JSON keys of the result, without those that say how the input was read."""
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
        return json_text.lines(_group_fields(comparison), precision)
    rows = (
        [*names, c.examples, c.old, c.new, c.mean, *(c.interval or (None, None)), c.verdict]
        for names, c in comparison.groups
    )
    return groups_as_csv(comparison.keys, _GROUP_TITLES, rows, precision, csv_cell)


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
