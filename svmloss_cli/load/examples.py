"""Opening the examples, from files or typed."""

import sys
from collections.abc import Collection

from svmloss_cli.errors import NoInputError, UserError
from svmloss_cli.readers.dataset.parts import Dataset
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.text.typed import is_typed, typed_table


def open_dataset(reading: Reading, known: Collection[str] = (), flag: str = "-s") -> Dataset:
    """FILE, a pipe, or what follows `flag`. A column with a `known` name is data."""
    inputs = reading.options
    if inputs.labels and inputs.labels_file:
        raise UserError("-y and --labels-file cannot go together.")
    if inputs.labels and inputs.label_column:
        raise UserError("-y and --label-column cannot go together.")
    if not inputs.scores:
        if not inputs.files and sys.stdin.isatty():
            raise NoInputError
        return Dataset(reading.with_options(files=inputs.files or ("-",)), known=known)
    if inputs.files:
        raise UserError(
            f"{inputs.files[0]} is taken for a file, and cannot go with {flag}. If it is part of "
            "the typed numbers, put quotes round them all."
        )
    inputs.refuse_text_options(flag)
    return Dataset(reading, typed_table(flag, inputs.scores, reading))


def open_features(reading: Reading, features: tuple[str, ...], known: Collection[str]) -> Dataset:
    """What --features gives: files, or typed numbers."""
    typed = tuple(filter(is_typed, features))
    files = tuple(argument for argument in features if argument not in typed)
    reading = reading.with_options(files=files, scores=typed)._replace(purpose="features")
    return open_dataset(reading, known, "--features")
