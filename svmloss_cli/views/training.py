"""What `train` says."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import NamedMatrix
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.core.totals import Totals
from svmloss_cli.core.training.outcome import Outcome, Solution
from svmloss_cli.messages import listing
from svmloss_cli.render import document as doc
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent
from svmloss_cli.views import summary
from svmloss_cli.views.matrices import feature_names, matrix_table, weights_symbol

MOST_CLASSES, MOST_FEATURES = 10, 6  # of a W that is shown


def candidates_blocks(
    candidates: Sequence[Outcome], kept: Outcome, precision: int | None
) -> list[doc.Block]:
    """A row for each λ that was tried; nothing if there was only one."""
    if len(candidates) < 2:
        return []

    def row_of(outcome: Outcome) -> Sequence[doc.Text]:
        totals = outcome.totals
        cells = [for_people(totals.loss, precision), percent(totals.accuracy)[:-1]]
        for held_out in _held_out(outcome).values():
            cells += [for_people(held_out.data_loss, precision), percent(held_out.accuracy)[:-1]]
        mark = doc.Span("◀ kept", "good") if outcome is kept else ""
        return [as_typed(totals.problem.settings.reg), *cells, mark]

    titles = ["λ", "loss", "accuracy %"]
    for name in _held_out(kept):
        titles += [f"{name} loss", f"{name} accuracy %"]
    columns = [*doc.numeric_columns(*titles), doc.Column("")]
    return [
        doc.TableBlock(columns, list(map(row_of, candidates))),
        doc.Paragraph(_how_it_was_chosen(kept)),
    ]


def _held_out(outcome: Outcome) -> dict[str, Totals]:
    """The measures on examples that were not trained on, by what the tables call them."""
    return {name: own for name, own in (("CV", outcome.folds), ("test", outcome.test)) if own}


def _how_it_was_chosen(kept: Outcome) -> str:
    if not kept.folds:
        return (
            "λ was chosen with the test examples, so the test accuracy of the model that was kept "
            "is optimistic. For a fair figure, measure it on new examples."
        )
    fairness = (
        "The test examples had no say in that."
        if kept.test
        else "The best of several figures is a little optimistic. New examples give a fair one."
    )
    return f"λ was chosen by its accuracy in cross-validation (CV). {fairness}"


def candidates_fields(candidates: Sequence[Outcome]) -> dict[str, object]:
    """The JSON key `candidates`, if there were several."""
    rows = [
        {
            "reg": Verbatim(o.totals.problem.settings.reg),
            "loss": o.totals.loss,
            "accuracy": o.totals.accuracy,
            **_held_out_fields(o),
        }
        for o in candidates
    ]
    return {"candidates": rows} if len(rows) > 1 else {}


def _held_out_fields(outcome: Outcome) -> dict[str, object]:
    test, folds = outcome.test, outcome.folds
    return {
        "test_accuracy": test and test.accuracy,
        "test_loss": test and test.data_loss,
        "cv_accuracy": folds and folds.accuracy,
        "cv_loss": folds and folds.data_loss,
    }


def solution_blocks(outcome: Outcome, solution: Solution, precision: int | None) -> list[doc.Block]:
    """W and b, if they are small, and what they act on."""
    problem, model = outcome.totals.problem, solution.model
    count, width = model.weights.shape
    if count > MOST_CLASSES or width > MOST_FEATURES:
        return []
    symbol, values = weights_symbol(problem), np.column_stack([model.weights, model.bias])
    rows = [""] if problem.binary else problem.classes
    matrix = NamedMatrix(f"{symbol} and b", values, rows, [*feature_names(model), "bias"])
    remarks, hints = [f"{symbol} and b act on the features as given."], []
    if problem.binary:
        remarks.append(f"Where w·x + b > 0, the class is {problem.classes[1]}.")
    if solution.bias_range:
        low, high = (for_people(end, precision) for end in solution.bias_range)
        remarks.append(f"Every b from {low} to {high} gives the same loss; this is the middle.")
    if outcome.model.scaling and problem.settings.reg:
        remarks.append(
            "For training, the features were standardised (scaled to mean 0 and standard "
            f"deviation 1), and the penalty was on the standardised {symbol}."
        )
        hints.append(doc.Hint("To get a textbook's answer, add --no-standardize."))
    return [matrix_table(matrix, precision), doc.Paragraph(" ".join(remarks), "faint"), *hints]


def _binary_facts(solution: Solution, precision: int | None) -> list[doc.Fact]:
    if solution.support is None:
        return []
    width, support = solution.margin_width, solution.support
    names = f": {listing(support)}" if support else ""
    return [
        (
            "Margin width",
            "none, since w = 0" if width is None else f"{for_people(width, precision)} (2Δ/‖w‖)",
        ),
        (
            "Support vectors",
            f"{len(support):,} on or inside the margin{names}",
        ),
    ]


def _held_out_facts(name: str, totals: Totals | None, precision: int | None) -> list[doc.Fact]:
    if totals is None:
        return []
    return [
        (f"{name} loss", for_people(totals.data_loss, precision)),
        (f"{name} accuracy", summary.accuracy_text(totals)),
    ]


def _encoding_facts(encoding: Encoding | None) -> list[doc.Fact]:
    if encoding is None or not encoding.categories:
        return []
    sizes = [f"{column} ({len(values):,})" for column, values in encoding.categories.items()]
    return [("Features", f"{encoding.width:,}, with the categories of {listing(sizes)}")]


def training_facts(outcome: Outcome, solution: Solution, precision: int | None) -> doc.Facts:
    totals, problem = outcome.totals, outcome.totals.problem
    rivals, initial = len(problem.classes) - 1, outcome.history[0]
    is_plain = abs(initial - rivals) < 1e-9
    against = f"K - 1 = {rivals}" if is_plain else f"K - 1 = {rivals} under the default options"
    start = "w = 0" if problem.binary else f"W = 0, where {against}"
    ending = "converged" if outcome.converged else "stopped before converging"
    pairs: list[doc.Fact] = [
        ("Initial loss", f"{for_people(initial, precision)} ({start})"),
        *summary.loss_facts(totals, precision),
        ("Accuracy", summary.accuracy_text(totals)),
        *_held_out_facts("Cross-validated", outcome.folds, precision),
        *_held_out_facts("Test", outcome.test, precision),
        *_binary_facts(solution, precision),
        ("Steps", f"{len(outcome.history) - 1:,}, {ending}"),
        ("Classes", listing(problem.classes)),
        *_encoding_facts(outcome.model.encoding),
        ("Settings", summary.settings_text(problem)),
    ]
    return doc.Facts(pairs)


def training_fields(outcome: Outcome, solution: Solution) -> dict[str, object]:
    of_binary = {"margin_width": solution.margin_width, "support": solution.support}
    return {
        **summary.setting_fields(outcome.totals.problem),
        **summary.total_fields(outcome.totals),
        "initial_loss": outcome.history[0],
        **_held_out_fields(outcome),
        "converged": outcome.converged,
        "history": outcome.history,
        "features": outcome.model.feature_names,
        "weights": solution.model.weights.tolist(),
        "bias": solution.model.bias.tolist(),
        **(of_binary if outcome.totals.problem.binary else {}),
    }
