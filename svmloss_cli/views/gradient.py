"""What `grad` says: the derivation, if it is small, and the gradient."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.batch import Batch, score
from svmloss_cli.core.breakdown import Breakdown, Term, breakdowns
from svmloss_cli.core.gradient import Gradient
from svmloss_cli.core.matrix import NamedMatrix
from svmloss_cli.core.problem import Problem
from svmloss_cli.render import document as doc
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.arithmetic import EquationWriter, enclosed, grouped
from svmloss_cli.views.summary import setting_fields, settings_text

MOST_DERIVED_EXAMPLES = 12
MOST_DERIVED_COLUMNS = 6
MOST_ROWS, MOST_COLUMNS = 20, 10


def as_written(problem: Problem, batch: Batch, values: Matrix) -> NamedMatrix:
    """A gradient for the scores or for W, named, and laid out as the user wrote W."""
    model = problem.model
    if model is None:
        return NamedMatrix("∂L/∂s", values, batch.all_ids(), problem.score_names)
    features = model.feature_names or [f"x{n + 1}" for n in range(values.shape[1])]
    classes = model.in_written_order(np.array(problem.score_names, dtype=object)).tolist()
    matrix = NamedMatrix("∂L/∂W", model.in_written_order(values), classes, features)
    return matrix.transposed() if model.features_by_classes else matrix


def main_matrix(problem: Problem, batch: Batch, found: Gradient) -> NamedMatrix:
    """The gradient for W if there is one, and else for the scores."""
    return as_written(problem, batch, found.linear.d_weights if found.linear else found.d_scores)


def gradient_document(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    """The document of `grad`."""
    widths = problem.model.weights.shape if problem.model else batch.values.shape[1:]
    is_small = len(batch) <= MOST_DERIVED_EXAMPLES and max(widths) <= MOST_DERIVED_COLUMNS
    blocks = _derivation(problem, batch, found, precision) if is_small else []
    blocks.append(_matrix_table(main_matrix(problem, batch, found), precision))
    if found.linear:
        bias = NamedMatrix("class", found.linear.d_bias[:, None], problem.score_names, ["∂L/∂b"])
        blocks.append(_matrix_table(bias, precision))
    loss = doc.Span(for_people(found.loss, precision), "strong")
    return [*blocks, doc.Facts([("Loss", loss), ("Settings", settings_text(problem))])]


def _matrix_table(matrix: NamedMatrix, precision: int | None) -> doc.Table:
    corner = matrix.values[:MOST_ROWS, :MOST_COLUMNS]
    titles = (matrix.columns or ())[:MOST_COLUMNS]
    rows = [
        [name, *(for_people(value, precision) for value in values)]
        for name, values in zip(matrix.rows or (), corner.tolist(), strict=False)
    ]
    is_cut = corner.shape != matrix.values.shape
    caption = f"… a corner of {matrix.size}; -f csv or -f json gives it all" if is_cut else ""
    columns = [doc.Column(matrix.source), *(doc.Column(title, numeric=True) for title in titles)]
    return doc.Table(columns, rows, caption)


def _derivation(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    rows: list[Sequence[doc.Text]] = []
    for example in breakdowns(problem, score(batch, problem.settings)):
        who: list[doc.Text] = [example.id, doc.Span(problem.classes[example.label], "true")]
        active = [term for term in example.terms if term.slope]
        for term in active:
            name = doc.Span(f"✗ {problem.score_names[term.column]}", "bad")
            change = _change(problem, example, term, precision)
            rows.append([*who, name, for_people(term.violation, precision), change])
            who = ["", ""]
        if not active:
            rows.append([*who, doc.Span("✓ none", "good"), "", "nothing"])
    columns = [
        *map(doc.Column, ("example", "label", "violation")),
        doc.Column("by", numeric=True),
        doc.Column("adds to the rows of W" if problem.model else "adds to ∂L_i/∂s"),
    ]
    steps = _weight_rows if found.linear else _score_rows
    return [doc.Table(columns, rows), *steps(problem, batch, found, precision)]


def _change(problem: Problem, example: Breakdown, term: Term, precision: int | None) -> str:
    amount = for_people(term.slope, precision)
    if problem.model:
        amount = f"{'' if term.slope == 1 else f'{amount} '}x_{example.number}"
    name = problem.score_names[term.column]
    if problem.settings.floor_rivals and term.score <= 0:
        return f"-{amount} to {problem.classes[example.label]}"
    if example.compares_rivals:
        return f"+{amount} to {name}, -{amount} to {problem.classes[example.label]}"
    return f"{'-' if term.target > 0 else '+'}{amount}" + ("" if problem.binary else f" to {name}")


def _divided(problem: Problem, found: Gradient, writer: EquationWriter) -> str:
    return f" / {writer.result(found.denominator)}" if problem.settings.reduction == "mean" else ""


def _score_rows(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    equations = []
    for row, number in enumerate(batch.positions):
        writer = EquationWriter(precision)
        weight = "" if batch.sample_weights is None else f"{writer.datum(batch.weights()[row])} × "
        writer.line(
            weight + writer.vector(found.d_examples[row]) + _divided(problem, found, writer)
        )
        writer.line(writer.vector(found.d_scores[row]))
        equations.append(writer.one_line("∂L/∂s", str(number)))
    return [doc.Equations(equations)]


def _weight_rows(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    model, linear, settings = problem.model, found.linear, problem.settings
    assert model and linear and batch.features is not None
    blocks: list[doc.Block] = []
    for row, name in enumerate(problem.score_names):
        amounts = found.d_examples[:, row] * batch.weights()
        writer, for_bias, subscript = (
            EquationWriter(precision),
            EquationWriter(precision),
            "" if problem.binary else name,
        )
        xs = [writer.vector(x) for x in model.inputs(batch.features)[amounts != 0]]
        terms = _signed_sum(amounts[amounts != 0].tolist(), xs, writer)
        pieces = enclosed("", grouped(terms), _divided(problem, found, writer))
        if settings.reg:
            is_l2, strength = settings.penalty == "l2", writer.setting(settings.reg)
            weights = writer.vector(model.weights[row] if is_l2 else np.sign(model.weights[row]))
            writer.line(*pieces, f"+ {'2 × ' if is_l2 else ''}{strength} × {weights}")
            writer.line(
                writer.vector(linear.d_data[row]), f"+ {writer.vector(linear.d_penalty[row])}"
            )
        else:
            writer.line(*pieces)
        writer.line(writer.vector(linear.d_weights[row]))

        terms = _signed_sum(amounts[amounts != 0].tolist(), [""] * len(xs), for_bias)
        for_bias.line(*enclosed("", grouped(terms), _divided(problem, found, for_bias)))
        for_bias.line(for_bias.result(linear.d_bias[row]))
        pair = [writer.equation("∂L/∂W", subscript), for_bias.one_line("∂L/∂b", subscript)]
        blocks.append(doc.Equations(pair))
    return blocks


def _signed_sum(
    amounts: Sequence[float], vectors: Sequence[str], writer: EquationWriter
) -> list[str]:
    pieces: list[str] = []
    for amount, vector in zip(amounts, vectors, strict=True):
        factor = "" if vector and abs(amount) == 1 else writer.result(abs(amount))
        sign = ("- " if amount < 0 else "+ ") if pieces else ("-" if amount < 0 else "")
        pieces.append(sign + " × ".join(filter(None, [factor, vector])))
    return pieces or ["0"]


def gradient_fields(problem: Problem, batch: Batch, found: Gradient) -> dict[str, object]:
    """The JSON of `grad`."""
    fields = setting_fields(problem) | {"loss": found.loss}
    matrix = main_matrix(problem, batch, found).values.tolist()
    if problem.model is None or found.linear is None:
        return fields | {"d_scores": matrix}
    d_bias = problem.model.in_written_order(found.linear.d_bias).tolist()
    return fields | {"d_weights": matrix, "d_bias": d_bias}
