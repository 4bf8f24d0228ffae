"""What a file is read for, and all that follows from that."""

from typing import Literal, NamedTuple

from svmloss_cli.readers.columns import names
from svmloss_cli.readers.table import Mark


class Purpose(NamedTuple):
    noun: str
    """What a message calls the values."""
    row_noun: str
    """And the rows."""
    list_names: tuple[str, ...]
    """The keys under which JSON, .npz and Parquet hold the values, if there is a choice."""
    more_axes: Literal["positions", "flattened", "refused"] = "refused"
    """What becomes of an array of three or more axes."""
    has_examples: bool = False
    """Whether each row is an example, with other columns beside its values."""
    columns_are_classes: bool = False
    """Whether each value is the score of a class. Labels then name or count the columns, -inf
    masks a class, and a single column is the binary case."""
    booleans_are_numbers: bool = False
    unused_marks: tuple[Mark, ...] = ()
    """How a file marks the columns that hold no such values."""
    unused_names: tuple[str, ...] = names.ALWAYS_SKIPPED
    unused_if_whole: tuple[str, ...] = ()
    """The names of more such columns, unless they hold fractions."""
    values_are_text: bool = False
    """Whether a word may be a value, so that it does not show a header or a title."""
    may_have_bias: bool = False


SCORES = Purpose(
    "scores",
    "examples",
    ("scores", "logits"),
    more_axes="positions",
    has_examples=True,
    columns_are_classes=True,
    unused_marks=("class", "index", "ignore", "nominal", "partition"),
    unused_names=("epoch",),
    unused_if_whole=names.NO_SCORES_IF_WHOLE,
)
FEATURES = Purpose(
    "features",
    "examples",
    ("features", "x"),
    more_axes="flattened",
    has_examples=True,
    booleans_are_numbers=True,
    unused_marks=("class", "index", "ignore", "meta"),
)
LABELS = Purpose("labels", "labels", names.LABEL, values_are_text=True)
MATRIX = Purpose("matrix", "numbers", ("weights", "w"), may_have_bias=True)
PURPOSES = (SCORES, FEATURES, LABELS, MATRIX)
