"""What `grad --step` says: a row for each step, and the values after the last."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.gradient import Descent
from svmloss_cli.core.matrix import NamedMatrix
from svmloss_cli.render import document as doc
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.matrices import as_written, bias_block, matrix_table, weights_symbol

MOST_VALUES_IN_A_ROW = 20


class Path(NamedTuple):
    """The steps that were taken."""

    last: Descent
    losses: Sequence[float]
    values: Sequence[Sequence[AnyArray]]
    """After each step, the scores, or W and b. Empty if they are too many to show."""


def path_of(steps: Iterable[Descent]) -> Path:
    """Takes the steps, of which there is at least one, and keeps what is shown."""
    losses, values = [], []
    for last in steps:
        losses.append(last.loss)
        model = last.problem.model
        if (model.weights if model else last.batch.values).size <= MOST_VALUES_IN_A_ROW:
            bias = [model.in_written_order(model.bias)[None, :]] if model and model.has_bias else []
            values.append([moved_matrix(last).values, *bias])
    return Path(last, losses, values)


def moved_matrix(descent: Descent) -> NamedMatrix:
    """The new W if there is one, and else the new scores."""
    model, batch = descent.problem.model, descent.batch
    return as_written(descent.problem, batch, model.weights if model else batch.values, "new ")


def descent_blocks(path: Path, before: float, precision: int | None) -> list[doc.Block]:
    """What `--step` adds to the document."""
    descent, count = path.last, len(path.losses)
    problem, model, rate = descent.problem, descent.problem.model, as_typed(descent.rate)
    moving = [weights_symbol(problem), *(["b"] if model.has_bias else [])] if model else ["s"]
    rules = [
        doc.Equation(f"{name}'", "", [doc.Line("=", [name, f"- {rate} × ∂L/∂{name}"])])
        for name in moving
    ]
    blocks: list[doc.Block] = [
        doc.Heading(f"{f'{count:,} steps' if count > 1 else 'One step'} of gradient descent"),
        doc.Equations(rules),
        *([_steps_table(path, moving, precision)] if count > 1 else []),
        matrix_table(moved_matrix(descent), precision),
    ]
    if model and model.has_bias:
        blocks.append(bias_block(problem, "new b", model.bias, precision))
    elif model:
        zeros = ",".join("0" * len(model.bias)) if len(model.bias) <= 10 else "with zeros"
        blocks.append(doc.Paragraph(f"There is no b. To learn one, add --bias {zeros}.", "faint"))
    change = f"{for_people(descent.loss, precision)} (it was {for_people(before, precision)})"
    return [*blocks, doc.Facts([("New loss", doc.Span(change, "strong"))])]


def _steps_table(path: Path, moving: Sequence[str], precision: int | None) -> doc.Table:
    def written(matrix: AnyArray) -> str:
        rows = (", ".join(for_people(value, precision) for value in row) for row in matrix.tolist())
        return f"[{'; '.join(rows)}]"

    columns = [doc.Column("step", numeric=True), doc.Column("loss", numeric=True)]
    rows = [[str(n), for_people(loss, precision)] for n, loss in enumerate(path.losses, 1)]
    if path.values:
        columns += map(doc.Column, moving)
        rows = [[*row, *map(written, own)] for row, own in zip(rows, path.values, strict=True)]
    return doc.Table(columns, rows, "Each step uses the gradient at the values of the step before.")


def descent_fields(path: Path) -> dict[str, object]:
    """The JSON key `step`."""
    descent = path.last
    step = {"rate": Verbatim(descent.rate), "loss": descent.loss, "losses": path.losses}
    values = moved_matrix(descent).values.tolist()
    if (model := descent.problem.model) is None:
        return {"step": step | {"scores": values}}
    return {"step": step | {"weights": values, "bias": model.in_written_order(model.bias).tolist()}}
