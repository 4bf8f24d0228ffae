"""What a file is read for, and what the user said about how to read it."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

from svmloss_cli.core.encoding import Encoding
from svmloss_cli.messages import Notes, UserError, flag_of
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.names import PADDING_LABEL, start_of
from svmloss_cli.readers.table import Mark, Table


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


WEIGHT_LAYOUTS = ("classes-by-features", "features-by-classes")
AUTO = "auto"
_PROBABILITIES = ("confidence_of", "from_probabilities", "from_percentages", "from_sigmoids")
KINDS = (*_PROBABILITIES, "lower_is_better", "raw_scores")


class InputOptions(NamedTuple):
    files: tuple[str, ...] = ()
    typed_rows: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    labels_file: str | None = None
    classes: tuple[str, ...] | None = None
    label_base: int | None = None
    index_base: int | None = None
    label_column: str | None = None
    id_column: str | None = None
    score_columns: tuple[str, ...] | None = None
    skip_columns: tuple[str, ...] = ()
    one_hot_columns: tuple[str, ...] | None = None
    sample_weight_column: str | None = None
    from_probabilities: bool = False
    from_percentages: bool = False
    from_sigmoids: bool = False
    confidence_of: str | None = None
    lower_is_better: bool = False
    probability_floor: float | None = None
    raw_scores: bool = False
    labels_in_order: bool = False
    transpose: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal_comma: bool = False
    header: bool | None = None
    skip_lines: int | None = None
    strict: bool = False
    quiet: bool = False
    has_pipe: bool = False
    """Whether standard input may stand in for a missing FILE: it is not a terminal."""
    ignore_label: tuple[str, ...] = ()
    carried_columns: tuple[str, ...] = ()
    """Columns whose text goes along with each batch, from the examples or the labels file."""
    cluster: str | None = None
    """The carried column whose values say which examples go together, or "none"."""
    may_lack_carried: bool = False
    """Whether a carried column that is not there is simply left out."""
    old_ids: tuple[str, ...] | None = None
    """For the new file of `diff`: the name of the old file's id, and those of its other ids."""
    by_file: bool = False
    """Whether each file is a set of its own, whose name goes along as the column `file`."""
    checks_a_number: bool = False
    """Whether the user is checking a number that was computed from these very values."""
    has_other_inputs: bool = False
    """Whether the same flags must also fit an input that is read apart, as in `diff`."""

    @property
    def are_probabilities(self) -> bool:
        return any(getattr(self, name) for name in _PROBABILITIES)

    @property
    def say_everything(self) -> bool:
        """Whether the flags say where the labels and the scores are, and what kind these are."""
        has_labels = self.label_column or self.labels or self.labels_file or self.one_hot_columns
        return bool(has_labels and self.score_columns and self.kinds)

    @property
    def kinds(self) -> list[str]:
        """The flags by which the user has said what kind of number the scores are."""
        return [flag_of(name) for name in KINDS if getattr(self, name) not in (None, False)]

    def ignored_labels(self, padding_is_a_class: bool = False) -> set[str]:
        """The labels whose examples are left out, as `spelling_key` spells them."""
        padding = () if padding_is_a_class else (PADDING_LABEL,)
        return set(map(spelling_key, (*padding, *self.ignore_label)))

    def refuse_text_options(self, source: str) -> None:
        """For an input that is not a text table."""
        for flag, value in (("--delimiter", self.delimiter), ("--skip-lines", self.skip_lines)):
            if value is not None:
                raise UserError(f"{flag} applies only to a text table.", source)

    def refuse_index_base(self, *tables: Table) -> None:
        """Refuses the flag unless it applies to one of these tables."""
        if self.index_base is not None and not any(table.declared.is_sparse for table in tables):
            raise UserError("--index-base applies only to an svmlight file.", tables[0].source)

    def refuse_transpose(self, source: str) -> None:
        """For an input that has no other direction."""
        if self.transpose:
            raise UserError(
                "--transpose does not apply to this format, where each record is an example.",
                source,
            )


class Preparation(NamedTuple):
    """What is done about categories and missing numbers among the features."""

    categorical: tuple[str, ...] = ()
    """Names, numbers and patterns of columns, and `AUTO`."""
    missing: Literal["mean", "skip"] | None = None
    encoding: Encoding | None = None
    """The model's, if it has been trained already."""
    is_training: bool = True
    """False for the examples that a saved model is applied to."""


class Task(NamedTuple):
    """One input's options, what it is read for, and where its notes go."""

    options: InputOptions
    notes: Notes
    purpose: Purpose = SCORES
    needs_clusters: bool = False
    """Whether it matters which examples go together, as in `diff` and with --folds."""
    may_be_untrained: bool = False
    is_preview: bool = False
    """Whether an answer to a question is only being tried on the first rows."""
    is_binary: bool = False
    """Whether the command needs exactly two classes, of which the second is the positive one."""
    usual_sample_weight_column: str | None = None
    """The sample weights that a model was trained with, to use if they are there."""
    model_features: Sequence[str] | None = None
    """The features that a model was trained on, to take by name if they are there."""
    feature_counts: Collection[int] = ()
    """How many features would fit a W that is given."""
    preparation: Preparation | None = None
    """None where neither the command nor a model can do anything about them."""
    needs_labels: bool = True
    position_shape: tuple[int, ...] | None = None
    """For a labels file: the axes that the examples run over, if they have several."""
    class_names: Collection[str] = ()
    """For a labels file: what the examples' file may call a class, as `spelling_key` spells it."""
    numbered_header: bool | None = None
    """Whether a first row of 0, 1, 2… is a header, where --header is left open."""

    def with_options(self, **changes: Any) -> "Task":
        """The same task, with other options."""
        return self._replace(options=self.options._replace(**changes))

    def names_a_class(self, cell: str) -> bool:
        """Whether a cell of a labels file is a word for one of the examples' classes."""
        return spelling_key(cell) in self.class_names

    def class_in_name(self, name: str) -> str | None:
        """The class that a column is named like: `cat`, for `cat` and for `label_cat`."""
        return next(filter(self.names_a_class, (name, name.removeprefix(start_of(name)))), None)

    def side_file(self, purpose: Purpose) -> "Task":
        """For a file beside the main input, whose layout is its own."""
        main = self.options
        own = InputOptions(encoding=main.encoding, decimal_comma=main.decimal_comma)
        if purpose is LABELS:
            own = own._replace(label_column=main.label_column, id_column=main.id_column)
        return Task(own, self.notes, purpose, numbered_header=main.header)
