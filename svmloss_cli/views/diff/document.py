"""A comparison for people: the verdict first, and then where it comes from."""

from collections.abc import Sequence

from svmloss_cli.core.diff.change import Change
from svmloss_cli.core.diff.comparison import Comparison
from svmloss_cli.core.diff.pairs import Outcomes
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Block, Column, Facts, Heading, Paragraph, Span, Table, Text
from svmloss_cli.render.numbers import for_people, percent
from svmloss_cli.views.diff.verdict import TONES, verdict_text
from svmloss_cli.views.summary import settings_text

MOST_GROUPS = 50


def comparison_document(
    comparison: Comparison, files: Sequence[str], paired_by: str, precision: int | None
) -> list[Block]:
    """`files` are the old and the new."""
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
    return Table([Column("model"), Column("file"), *_numeric(loss, "accuracy %")], rows)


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
        *_numeric("count", "old", "new", "change"),
        Column("95% interval"),
        Column("verdict"),
    ]
    hidden = len(comparison.groups) - len(rows)
    caption = f"… and {counted(hidden, 'other group')}; -f csv gives them all" if hidden else ""
    return Table(columns, rows, caption)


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
        *_numeric(*["weight"] * is_weighted, "old", "new", "change"),
    ]
    hidden = comparison.counts.higher - len(rows)
    caption = f"… and {hidden:,} more whose loss rose; --worst N shows more" if hidden else ""
    return Table(columns, rows, caption)


def _numeric(*titles: str) -> list[Column]:
    return [Column(title, numeric=True) for title in titles]


def _number(value: float | None, precision: int | None) -> str:
    return "" if value is None else for_people(value, precision)


def _signed(value: float | None, precision: int | None) -> str:
    return ("+" if value and value > 0 else "") + _number(value, precision)


def _interval(change: Change, precision: int | None) -> str:
    return " to ".join(_signed(end, precision) for end in change.trusted_interval or ())
