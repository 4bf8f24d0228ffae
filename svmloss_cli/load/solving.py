"""The examples of `solve`, as an exact problem."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.solving.problem import MarginProblem, ProblemNames, common_denominator
from svmloss_cli.messages import Notes, UserError, comma_list, listing, quote, to_paste
from svmloss_cli.readers.dataset.features import read_training_set
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.layouts.exact import exact_number
from svmloss_cli.readers.layouts.typed import typed_number

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNSIGNED = rf"\\[dt]?frac(?:\s*(?:\{{[^{{}}]*\}}|\d)){{2}}|{_DECIMAL}(?: */ *[-+−]?{_DECIMAL})?"


def exact_rows(values: AnyArray, typed: Sequence[str]) -> list[list[Fraction]]:
    """The readers give floats. Each becomes what was typed, or else its shortest decimal."""
    written: dict[float, Fraction] = {}
    for text in re.findall(_UNSIGNED, ";".join(typed)):
        number = abs(exact_number(text))
        if written.setdefault(abs(typed_number(text)), number) != number:
            raise UserError(
                f"{quote(text)} differs from another number only after the 15th digit. Write "
                "them alike, or with fewer digits."
            )

    def exact(value: np.generic) -> Fraction:
        shortest = Fraction(str(value))  # NumPy's text is as short as its type of float allows
        size = written.get(abs(float(shortest)), abs(shortest))
        return size if shortest > 0 else -size

    return [
        list(map(exact, row)) for row in (values.astype(int) if values.dtype == bool else values)
    ]


def are_widened(values: AnyArray) -> bool:
    """Whether these were float32 numbers, whose 0.1 has become 0.10000000149011612."""
    is_long = any(float(f"{value:.15g}") != value for value in values.ravel().tolist())
    return values.dtype == np.float64 and is_long and np.array_equal(values, values.astype("f4"))


MOST_EXAMPLES, MOST_FEATURES = 200, 10
MOST_DIGITS = 40  # of the features, over their common denominator; the time grows with them
_USE_TRAIN = "Use `svmloss train`, which works in decimals, with --binary for two classes."


class Points(NamedTuple):
    problem: MarginProblem
    names: ProblemNames
    batch: Batch


def load_examples(stream: Stream, cost: Fraction | None, has_bias: bool) -> Points:
    """Reads the opened features, and stops as soon as they are too many."""
    reading = stream.reading
    _check_width(reading.first.width)
    classes, features, batches = read_training_set(stream, _few_of_two_classes)
    if classes.count > 2:
        raise UserError(
            f"solve needs exactly two classes, but there are {classes.count:,}: "
            f"{listing(classes.names)}. Use `svmloss train`, which takes any number."
        )
    note_reversed_signs(classes.names, reading.task.notes)
    batch = gather(batches)
    values, typed = batch.values, reading.task.options.typed_rows
    if not typed and are_widened(values):
        values = values.astype("float32")
        reading.task.notes.note(
            "the features are float32 numbers. Each is taken as its shortest decimal, such as 0.1 "
            "for 0.10000000149011612."
        )
    points = exact_rows(values, typed)
    _check_digits(list(chain(*points)))
    signs = [1 if label else -1 for label in batch.labels]
    problem = MarginProblem(points, signs, cost, has_bias)
    return Points(problem, ProblemNames(classes.names, batch.all_ids(), features), batch)


def note_reversed_signs(classes: Sequence[str], notes: Notes) -> None:
    """The second of two classes is the positive one, even if its name says otherwise."""
    first, second = classes
    if second in ("-", "-1"):
        flags = to_paste(["--classes", comma_list([second, first])])
        notes.note(
            f"the second class, {second}, is taken as the positive one, so the signs of w and b "
            f"are reversed. To change that, pass {flags}."
        )


def _few_of_two_classes(batches: Iterator[Batch]) -> list[Batch]:
    kept = []
    for batch in batches:
        kept.append(batch)
        _check_width(batch.values.shape[1])  # a later sparse file may add features
        if sum(map(len, kept)) > MOST_EXAMPLES:
            raise UserError(f"solve takes at most {MOST_EXAMPLES} examples. {_USE_TRAIN}")
    if len({label for batch in kept for label in batch.labels.tolist()}) < 2:
        raise UserError("solve needs examples of two classes, but all have the same label.")
    return kept


def _check_width(count: int) -> None:
    if count > MOST_FEATURES:
        raise UserError(
            f"solve takes at most {MOST_FEATURES} features, but there are {count:,}. {_USE_TRAIN}"
        )


def _check_digits(numbers: Sequence[Fraction]) -> None:
    largest = max(abs(number) for number in [*numbers, Fraction(1)])
    if largest * common_denominator(numbers) > 10**MOST_DIGITS:
        raise UserError(
            f"the features need more than {MOST_DIGITS} digits when written with a common "
            "denominator, which is too many for exact arithmetic. Round or rescale them, or use "
            "`svmloss train --binary`."
        )
