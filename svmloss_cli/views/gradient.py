"""What `grad` says: the derivation if it is small, the gradient, and the steps of `--step`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, NamedMatrix
from svmloss_cli.core.batch import Batch, score
from svmloss_cli.core.breakdown import Breakdown, Term, breakdowns
from svmloss_cli.core.gradient import Descent, Gradient
from svmloss_cli.core.problem import Problem
from svmloss_cli.render import document as doc
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.arithmetic import EquationWriter, reduced
from svmloss_cli.views.matrices import as_written, bias_block, matrix_table, weights_symbol
from svmloss_cli.views.summary import setting_fields, settings_text

MOST_DERIVED_EXAMPLES = 12
MOST_DERIVED_COLUMNS = 6
MOST_VALUES_IN_A_ROW = 20


def main_matrix(problem: Problem, batch: Batch, found: Gradient) -> NamedMatrix:
    """The gradient for W if there is one, and else for the scores."""
    return as_written(problem, batch, found.linear.d_weights if found.linear else found.d_scores)


def gradient_document(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    loss = doc.Span(for_people(found.loss, precision), "strong")
    facts = doc.Facts([("Loss", loss), ("Settings", settings_text(problem))])
    return [facts, *worked_gradient(problem, batch, found, precision)]


def worked_gradient(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    """The steps, if they are few, and then the gradient."""
    widths = problem.model.weights.shape if problem.model else batch.values.shape[1:]
    is_small = len(batch) <= MOST_DERIVED_EXAMPLES and max(widths) <= MOST_DERIVED_COLUMNS
    blocks = _derivation(problem, batch, found, precision) if is_small else []
    blocks.append(matrix_table(main_matrix(problem, batch, found), precision))
    if found.linear and problem.model and problem.model.has_bias:
        blocks.append(bias_block(problem, "∂L/∂b", found.linear.d_bias, precision))
    return blocks


def _derivation(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    rows: list[Sequence[doc.Text]] = []
    for example in breakdowns(problem, score(batch, problem.settings)):
        who: list[doc.Text] = [example.id, doc.Span(problem.classes[example.label], "true")]
        active = [term for term in example.terms if term.slope]
        for term in active:
            name = doc.Span("violated" if problem.binary else problem.classes[term.column], "bad")
            change = _change(problem, example, term, precision)
            rows.append([*who, name, for_people(term.violation, precision), change])
            who = ["", ""]
        if not active:
            rows.append([*who, _without_slope(problem, example), "", "nothing"])
    of_weights = "adds to ∂L_i/∂w" if problem.binary else "adds to the rows of ∂L_i/∂W"
    columns = [
        *map(doc.Column, ("example", "label", "margin" if problem.binary else "violating class")),
        doc.Column("violation", numeric=True),
        doc.Column(of_weights if problem.model else "adds to ∂L_i/∂s"),
    ]
    steps = _weight_rows if found.linear else _score_rows
    caption = "x stands for the features of the example." if problem.model else ""
    return [doc.TableBlock(columns, rows, caption), *steps(problem, batch, found, precision)]


def _without_slope(problem: Problem, example: Breakdown) -> doc.Span:
    """Why an example adds nothing to the gradient: it meets each margin, or pays 0 for it."""
    if any(term.violation > 0 for term in example.terms):
        return doc.Span("violated, at no cost" if problem.binary else "none that costs")
    return doc.Span("met" if problem.binary else "none", "good")


def _change(problem: Problem, example: Breakdown, term: Term, precision: int | None) -> str:
    amount = for_people(term.slope, precision)
    if problem.model:
        amount = f"{'' if term.slope == 1 else f'{amount} '}x"
    name = problem.score_names[term.column]
    if problem.settings.floor_rivals and term.score <= 0:
        return f"-{amount} to {problem.classes[example.label]}"
    if example.compares_rivals:
        return f"+{amount} to {name}, -{amount} to {problem.classes[example.label]}"
    return f"{'-' if term.target > 0 else '+'}{amount}" + ("" if problem.binary else f" to {name}")


def _score_rows(
    problem: Problem, batch: Batch, found: Gradient, precision: int | None
) -> list[doc.Block]:
    equations = []
    for row, number in enumerate(batch.positions):
        writer = EquationWriter(precision)
        weights = batch.sample_weights
        factor = "" if weights is None else f"{writer.datum(weights[row])} × "
        slopes = [factor + writer.vector(found.d_examples[row])]
        writer.line(" ".join(reduced(slopes, problem.settings, found.denominator, writer)))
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
        amounts = found.d_examples[:, row] * batch.sample_weights_or_ones()
        writer, for_bias = EquationWriter(precision), EquationWriter(precision)
        symbol, subscript = weights_symbol(problem), "" if problem.binary else name
        xs = [writer.vector(x) for x in model.inputs(batch.features)[amounts != 0]]
        terms = _signed_sum(amounts[amounts != 0].tolist(), xs, writer)
        pieces = reduced(terms, settings, found.denominator, writer)
        if settings.reg:
            is_l2, strength = settings.penalty == "l2", writer.setting(settings.reg)
            weights = writer.vector(model.weights[row] if is_l2 else np.sign(model.weights[row]))
            factor = "" if settings.slack_cost else f"{'2 × ' if is_l2 else ''}{strength} × "
            writer.line(*pieces, f"+ {factor}{weights}")
            writer.line(
                writer.vector(linear.d_data[row]), f"+ {writer.vector(linear.d_penalty[row])}"
            )
        else:
            writer.line(*pieces)
        writer.line(writer.vector(linear.d_weights[row]))

        terms = _signed_sum(amounts[amounts != 0].tolist(), [""] * len(xs), for_bias)
        for_bias.line(*reduced(terms, settings, found.denominator, for_bias))
        for_bias.line(for_bias.result(linear.d_bias[row]))
        equations = [writer.equation(f"∂L/∂{symbol}", subscript)]
        if model.has_bias:
            equations.append(for_bias.one_line("∂L/∂b", subscript))
        blocks.append(doc.Equations(equations))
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
    fields = setting_fields(problem) | {"loss": found.loss}
    matrix = main_matrix(problem, batch, found).values.tolist()
    if problem.model is None or found.linear is None:
        return fields | {"d_scores": matrix}
    d_bias = problem.model.in_written_order(found.linear.d_bias).tolist()
    return fields | {"d_weights": matrix, "d_bias": d_bias}


class DescentPath(NamedTuple):
    """What is shown of the steps of gradient descent."""

    last: Descent
    losses: Sequence[float]
    values: Sequence[Sequence[AnyArray]]
    """After each step, the scores, or W and b. Empty if they are too many to show."""


def path_of(steps: Iterable[Descent]) -> DescentPath:
    """Takes the steps, of which there is at least one, and keeps what is shown."""
    losses, values = [], []
    for last in steps:
        losses.append(last.loss)
        model = last.problem.model
        if (model.weights if model else last.batch.values).size <= MOST_VALUES_IN_A_ROW:
            bias = [model.in_written_order(model.bias)[None, :]] if model and model.has_bias else []
            values.append([moved_matrix(last).values, *bias])
    return DescentPath(last, losses, values)


def moved_matrix(descent: Descent) -> NamedMatrix:
    """The new W if there is one, and else the new scores."""
    model, batch = descent.problem.model, descent.batch
    return as_written(descent.problem, batch, model.weights if model else batch.values, "new ")


def descent_blocks(path: DescentPath, before: float, precision: int | None) -> list[doc.Block]:
    descent, count = path.last, len(path.losses)
    problem, model, rate = descent.problem, descent.problem.model, as_typed(descent.rate)
    moving = [weights_symbol(problem), *(["b"] if model.has_bias else [])] if model else ["s"]
    rules = [
        doc.Equation(f"{name}'", "", [doc.EquationLine("=", [name, f"- {rate} × ∂L/∂{name}"])])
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
        blocks.append(doc.Hint(f"There is no b. To learn one, add --bias {zeros}."))
    change = f"{for_people(descent.loss, precision)} (it was {for_people(before, precision)})"
    return [*blocks, doc.Facts([("New loss", doc.Span(change, "strong"))])]


def _steps_table(path: DescentPath, moving: Sequence[str], precision: int | None) -> doc.TableBlock:
    def written(matrix: AnyArray) -> str:
        rows = (", ".join(for_people(value, precision) for value in row) for row in matrix.tolist())
        return f"[{'; '.join(rows)}]"

    columns = doc.numeric_columns("step", "loss")
    rows = [[str(n), for_people(loss, precision)] for n, loss in enumerate(path.losses, 1)]
    if path.values:
        columns += map(doc.Column, moving)
        rows = [[*row, *map(written, own)] for row, own in zip(rows, path.values, strict=True)]
    return doc.TableBlock(
        columns, rows, "Each step uses the gradient at the values of the step before."
    )


def descent_fields(path: DescentPath) -> dict[str, object]:
    descent = path.last
    step = {"rate": Verbatim(descent.rate), "loss": descent.loss, "losses": path.losses}
    values = moved_matrix(descent).values.tolist()
    if (model := descent.problem.model) is None:
        return {"step": step | {"scores": values}}
    return {"step": step | {"weights": values, "bias": model.in_written_order(model.bias).tolist()}}
