"""Opening the examples, from files or typed."""

from collections.abc import Collection

from svmloss_cli.messages import NoInputError, UserError
from svmloss_cli.readers.dataset.stream import Input
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.layouts.pasted import is_table, tidied
from svmloss_cli.readers.layouts.typed import is_typed, typed_table
from svmloss_cli.readers.options import FEATURES, Task
from svmloss_cli.readers.source import Source


def open_examples(task: Task, known: Collection[str] = (), flag: str = "-s") -> Input:
    """FILE, a pipe, or what follows `flag`. A column with a `known` name is data."""
    inputs = task.options
    sources = {
        "-y": inputs.labels,
        "--one-hot-columns": inputs.one_hot_columns,
        "--labels-file": inputs.labels_file,
        "--label-column": inputs.label_column and not inputs.labels_file,
    }
    if len(given := [flag for flag, value in sources.items() if value]) > 1:
        raise UserError(f"{' and '.join(given)} cannot go together.")
    if inputs.labels_in_order and not (inputs.labels_file or (inputs.labels and inputs.files)):
        raise UserError("--labels-in-order applies only with --labels-file, or -y beside a FILE.")
    _check_probability_options(task)
    if not inputs.typed_rows:
        if not inputs.files and not inputs.has_pipe:
            raise NoInputError
        return Input(task.with_options(files=inputs.files or ("-",)), known=known)
    if inputs.files:
        raise UserError(
            f"{inputs.files[0]} is read as a file name, and cannot go with {flag}. If it is part "
            "of the typed numbers, put quotes around them all."
        )
    inputs.refuse_text_options(flag)
    if inputs.header is not None and not inputs.labels_file:
        raise UserError("--header and --no-header apply only to a table in a file.", flag)
    if inputs.sheet is not None:
        raise UserError("--sheet applies only to a workbook.", flag)
    rows = list(map(tidied, inputs.typed_rows))
    if is_table(text := "\n".join(rows)):
        lines = text if "\n" in text else text.replace(";", "\n")
        return Input(task, open_table(Source(flag, lines.encode(errors="replace")), task))
    return Input(task, typed_table(flag, rows, task))


def _check_probability_options(task: Task) -> None:
    inputs, floor = task.options, task.options.probability_floor
    kinds = inputs.kinds
    if inputs.confidence_of is not None:  # which may say in addition what the numbers are
        kinds = (
            [flag for flag in kinds if not flag.startswith("--from-")] if len(kinds) == 2 else kinds
        )
    if len(kinds) > 1:
        raise UserError(f"{' and '.join(kinds)} cannot go together.")
    if kinds and not task.purpose.columns_are_classes:
        raise UserError(f"{kinds[0]} applies to scores, and these are features.")
    if floor is not None and not inputs.are_probabilities:
        raise UserError(
            "--probability-floor applies only with --from-probabilities, --from-percentages, "
            "--from-sigmoids or --confidence-of."
        )
    if floor is not None and not 0 <= floor < 1:
        raise UserError("it must be at least 0 and below 1, as in 1e-6.", "--probability-floor")


def open_features(task: Task, features: tuple[str, ...], known: Collection[str]) -> Input:
    """What --features gives: files, or typed numbers."""
    typed = tuple(filter(is_typed, features))
    files = tuple(argument for argument in features if argument not in typed)
    task = task.with_options(files=files, typed_rows=typed)._replace(purpose=FEATURES)
    return open_examples(task, known, "--features")
