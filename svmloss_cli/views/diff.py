"""What `diff` says: the verdict first, and then where it comes from."""

import json
from collections.abc import Iterator, Sequence

from svmloss_cli.core.arrays import Coded
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.diff import Comparison, Pairs
from svmloss_cli.core.evaluation.columns import column_names
from svmloss_cli.core.evaluation.halves import FEWEST_CLUSTERS, Interval
from svmloss_cli.core.problem import Problem
from svmloss_cli.messages import Notes, counted
from svmloss_cli.render import document as doc
from svmloss_cli.render.numbers import EVERY_DIGIT, as_typed, for_people, percent
from svmloss_cli.render.rows import DataColumn, json_rows
from svmloss_cli.views.losses import for_a_table, shown_columns
from svmloss_cli.views.summary import Group, group_fields, more_groups, settings_text
from svmloss_cli.views.verdicts.finding import Finding

TONES: dict[str, doc.Tone] = {"better": "good", "worse": "bad", "mixed": "bad", "unclear": ""}
_SCALE = "The hinge loss also depends on the scale of the scores, and accuracy does not."
MOST_GROUPS = 50


def finding(comparison: Comparison, tolerance: float, precision: int | None) -> Finding:
    """Whether the new model can be shipped, and why."""
    ok, text = comparison.passes(tolerance), _verdict_text(comparison, precision)
    share = f"the tolerance, {as_typed(100 * tolerance)}% of the old loss"
    if ok and comparison.overall.loss_moved > 0:
        text = f"✓ The rise is not clearly more than {share}. {text.removeprefix('✗ ')}"
    elif tolerance and comparison.overall.loss_moved > 0 and comparison.overall.accuracy_moved >= 0:
        text += f" The rise is clearly more than {share}."
    return Finding(ok, text)


def _verdict_text(comparison: Comparison, precision: int | None) -> str:
    change, counts = comparison.overall, comparison.counts
    if not any((counts.lower, counts.higher, counts.fixed, counts.broken)):
        return "Unclear: every example has the same loss under both models."
    if change.interval is None:
        return f"Unclear: there are too few {_unit(comparison)}s to tell which model is better."
    mean, noun = change.mean or 0, "loss" if _losses_are_means(comparison) else "loss per example"
    loss = f"the {noun} {_moved(mean)} by {for_people(abs(mean), precision)}"
    points = percent(abs(change.accuracy))[:-1]
    accuracy = f"the accuracy {_moved(change.accuracy)} by {points} percentage point"
    accuracy += "" if points == "1" else "s"
    clear = " and ".join([loss] * abs(change.loss_moved) + [accuracy] * abs(change.accuracy_moved))
    return {
        "better": f"✓ The new model is better: {clear}.",
        "worse": f"✗ The new model is worse: {clear}.",
        "mixed": f"✗ The result is mixed: {loss}, but {accuracy}.",
        "unclear": f"Unclear: {f'{clear}, but ' if clear else ''}{loss}, which could be chance.",
    }[change.verdict]


def _moved(change: float) -> str:
    return "fell" if change < 0 else "rose" if change else "changed"


def _has_clusters(comparison: Comparison) -> bool:
    return comparison.clusters < comparison.counts.weighted


def _unit(comparison: Comparison) -> str:
    return "cluster" if _has_clusters(comparison) else "example"


def too_few(comparison: Comparison, in_common: str) -> str:
    """Why there is no interval."""
    unit, clusters = _unit(comparison), comparison.clusters
    text = f"a verdict needs at least {FEWEST_CLUSTERS} {unit}s, and these files have {clusters}"
    text += " with a weight above 0" if comparison.counts.weighted < comparison.old.examples else ""
    if not _has_clusters(comparison):
        return f"{text}."
    return (
        f"{text}. A cluster is the examples with {in_common}. If those have nothing to do with "
        "each other, pass --cluster none."
    )


def add_remarks(notes: Notes, comparison: Comparison, in_common: str, is_asked: bool) -> None:
    """`is_asked` says whether the user chose the clusters."""
    overall, counts = comparison.overall, comparison.counts
    if is_asked and overall.verdict == "unclear" and comparison.one_by_one.verdict == "worse":
        notes.warn(
            "one by one, the examples are clearly worse. The verdict is unclear only because those "
            f"with {in_common} count as one. If they are independent, pass --cluster none."
        )
    if overall.interval is None:
        notes.note(too_few(comparison, in_common))
    elif _has_clusters(comparison) and not is_asked:
        notes.note(
            f"examples with {in_common} go together, so they were judged as "
            f"{counted(comparison.clusters, 'cluster')}. --cluster names another column, or none."
        )
    if (overall.mean or 0) * overall.accuracy > 0:
        way = "higher" if overall.accuracy > 0 else "lower"
        notes.note(
            f"loss and accuracy point in opposite directions: the new model has a {way} loss, but "
            f"also a {way} accuracy. {_SCALE}"
        )
    elif overall.verdict != "unclear" and not counts.fixed and not counts.broken:
        notes.note(f"both models predict the same examples correctly. {_SCALE}")


def _losses_are_means(comparison: Comparison) -> bool:
    """Whether the mean change is the new loss minus the old."""
    settings = comparison.problem.settings
    divides_otherwise = settings.divides_by_count and settings.sample_weight_column is not None
    return settings.reduction == "mean" and not divides_otherwise


def comparison_document(
    comparison: Comparison,
    gate: Finding,
    files: Sequence[str],
    paired_by: str,
    show: Sequence[str],
    precision: int | None,
) -> list[doc.Block]:
    """The verdict and its tables. `files` names the old model's file, and then the new one's."""
    tone = TONES[comparison.overall.verdict]
    blocks: list[doc.Block] = [
        doc.Paragraph(gate.verdict, "strong" if not tone or (tone == "bad" and gate.ok) else tone),
        _models_table(comparison, files, precision),
        _facts(comparison, paired_by, precision),
    ]
    if comparison.keys:
        blocks.append(_groups_table(comparison, precision))
    if len(comparison.worst):
        blocks.append(doc.Heading("Where the loss rose most"))
        blocks.append(_worst_table(comparison, show, precision))
    return blocks


def _models(comparison: Comparison) -> dict[str, dict[str, float]]:
    settings, counts = comparison.problem.settings, comparison.counts
    return {
        model: {"loss": total.data_loss(settings), "accuracy": correct / total.examples}
        for model, total, correct in (
            ("old", comparison.old, counts.old_correct),
            ("new", comparison.new, counts.new_correct),
        )
    }


def _models_table(
    comparison: Comparison, files: Sequence[str], precision: int | None
) -> doc.TableBlock:
    loss = "loss" if comparison.problem.settings.reduction == "mean" else "summed loss"
    rows = [
        [model, file, for_people(own["loss"], precision), percent(own["accuracy"])[:-1]]
        for file, (model, own) in zip(files, _models(comparison).items(), strict=True)
    ]
    return doc.TableBlock(
        [doc.Column("model"), doc.Column("file"), *doc.numeric_columns(loss, "accuracy %")], rows
    )


def _facts(comparison: Comparison, paired_by: str, precision: int | None) -> doc.Facts:
    overall, counts = comparison.overall, comparison.counts
    change = f"{_signed(overall.mean, precision)} per example"
    if overall.interval:
        change += f" (95% interval: {_interval(overall.interval, precision)})"
    accuracy = f"{_signed(100 * overall.accuracy, 2)} percentage points"
    if overall.accuracy_interval:
        low, high = overall.accuracy_interval
        accuracy += f" (99% interval: {_interval((100 * low, 100 * high), 2)})"
    clusters = f" in {counted(comparison.clusters, 'cluster')}" * _has_clusters(comparison)
    return doc.Facts(
        [
            ("Change", change),
            ("Accuracy", accuracy),
            ("Fixed", f"{counts.fixed:,} (only the new model predicts them correctly)"),
            ("Broken", f"{counts.broken:,} (only the old model does)"),
            ("Examples", f"{comparison.old.examples:,}{clusters}, paired by {paired_by}"),
            ("Settings", settings_text(comparison.problem)),
        ]
    )


def _groups_table(comparison: Comparison, precision: int | None) -> doc.TableBlock:
    rows: list[Sequence[doc.Text]] = []
    for old, new, change in comparison.groups[:MOST_GROUPS]:
        losses = _number(old.loss, precision), _number(new.loss, precision)
        mean, interval = _signed(change.mean, precision), _interval(change.interval, precision)
        interval = interval or f"too few {_unit(comparison)}s"
        judged = interval, doc.Span(change.verdict, TONES[change.verdict])
        rows += [[*old.names, f"{old.examples:,}", *losses, mean, *judged]]
    columns = [
        *map(doc.Column, comparison.keys),
        *doc.numeric_columns("count", "old", "new", "change"),
    ]
    columns += map(doc.Column, ("95% interval", "verdict"))
    return doc.TableBlock(columns, rows, *more_groups(len(comparison.groups) - len(rows)))


def _worst_table(
    comparison: Comparison, show: Sequence[str], precision: int | None
) -> doc.TableBlock:
    worst, classes = comparison.worst, comparison.problem.classes
    labels, sample_weights = worst.old.batch.labels, worst.old.batch.sample_weights
    weights = [] if sample_weights is None else [sample_weights]
    titles, shown = for_a_table(_shown(comparison.problem, worst, show), precision)

    def prediction(scored: Scored, row: int) -> doc.Text:
        name = classes[scored.predicted[row]]
        return name if scored.predicted[row] == labels[row] else doc.Span(f"{name} ✗", "bad")

    rows: list[Sequence[doc.Text]] = [
        [
            worst.id_of(row),
            doc.Span(classes[labels[row]], "true"),
            prediction(worst.old, row),
            prediction(worst.new, row),
            *(_number(n[row], precision) for n in (*weights, worst.old.losses, worst.new.losses)),
            doc.Span(_signed(worst.changes[row], precision), "strong"),
            *(cells[row] for cells in shown),
        ]
        for row in range(len(worst))
    ]
    columns = [
        *map(doc.Column, ("id", "label")),
        *(doc.Column(title, if_narrow="drop") for title in ("old says", "new says")),
        *doc.numeric_columns(*["weight"] * len(weights), "old", "new", "change"),
        *titles,
    ]
    hidden = comparison.counts.higher - len(rows)
    caption = f"… and {hidden:,} more whose loss rose" if hidden else ""
    return doc.TableBlock(columns, rows, caption, caption and "(--worst N shows more)")


def _number(value: float | None, precision: int | None) -> str:
    return "" if value is None else for_people(value, precision)


def _signed(value: float | None, precision: int | None) -> str:
    return ("+" if value and value > 0 else "") + _number(value, precision)


def _interval(interval: Interval | None, precision: int | None) -> str:
    return " to ".join(_signed(end, precision) for end in interval or ())


def comparison_fields(comparison: Comparison, show: Sequence[str]) -> dict[str, object]:
    """The JSON keys of the result, without those that say how the input was read."""
    overall, counts = comparison.overall, comparison.counts
    columns = pair_columns(comparison.problem, show, comparison.worst)
    examples = json_rows(columns, len(comparison.worst), EVERY_DIGIT).splitlines()
    groups = group_fields(comparison.keys, group_figures(comparison, is_csv=False))
    return {
        "count": comparison.old.examples,
        "clusters": comparison.clusters,
        **_models(comparison),
        "change": overall.mean,
        "standard_error": comparison.standard_error,
        "interval": overall.interval,
        "accuracy_interval": overall.accuracy_interval,
        "verdict": overall.verdict,
        "fixed": counts.fixed,
        "broken": counts.broken,
        "examples": list(map(json.loads, examples)),
        **({"groups": groups} if groups else {}),
    }


def pair_columns(problem: Problem, show: Sequence[str], pairs: Pairs) -> list[DataColumn]:
    """What `csv`, `jsonl` and `json` write for each example."""
    return [
        DataColumn("id", pairs.ids or pairs.old.batch.positions),
        DataColumn("label", Coded(pairs.old.batch.labels, problem.classes)),
        DataColumn("old", pairs.old.losses),
        DataColumn("new", pairs.new.losses),
        DataColumn("change", pairs.changes),
        *_shown(problem, pairs, show),
    ]


def _shown(problem: Problem, pairs: Pairs, show: Sequence[str]) -> list[DataColumn]:
    """The columns of `--show`. Each model has its own of those that are computed."""
    columns = []
    for name in show:
        if name not in column_names(is_standard=False):
            title = f"input_{name}" if name in ("id", "label", "old", "new", "change") else name
            columns.append(DataColumn(title, pairs.old.batch.carried[name]))
            continue
        for start, scored in (("old_", pairs.old), ("new_", pairs.new)):
            [(_, values, parts)] = shown_columns(problem, scored, [name])
            columns.append(DataColumn(start + name, values, [start + part for part in parts]))
    return columns


def group_figures(comparison: Comparison, is_csv: bool) -> Iterator[Group]:
    for old, new, change in comparison.groups:
        low, high = change.interval or (None, None)
        ends = {"low": low, "high": high} if is_csv else {"interval": change.interval}
        losses = {"count": old.examples, "old": old.loss, "new": new.loss, "change": change.mean}
        yield old.names, {**losses, **ends, "verdict": change.verdict}
