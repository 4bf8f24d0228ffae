"""W and b, as typed or saved, transposed and ordered to fit the features and the classes."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Indexes, Matrix, NamedMatrix, Vector
from svmloss_cli.core.problem import LinearModel
from svmloss_cli.messages import Offer, Question, UserError, counted
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.columns.spellings import (
    Names,
    check_distinct,
    merely_numbers,
    share_a_name,
    spellings_of,
)
from svmloss_cli.readers.deciding.reading import Reading
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import WEIGHT_LAYOUTS, Task
from svmloss_cli.readers.parameters import matrices


def read_penalised_weights(argument: str, task: Task) -> Matrix:
    """W for the penalty alone, where only the bias has to be told from the rest."""
    return matrices.without_bias(matrices.read_matrix("--weights", argument, task)).values.T


def align_weights(
    written: NamedMatrix, bias: str | None, layout: str | None, reading: Reading
) -> tuple[LinearModel, Classes | None]:
    """The model and its classes, which the labels decide if W has one row."""
    given = reading.given_classes()
    is_transposed = _is_features_by_classes(written, layout, reading, given)
    matrix, own_bias = matrices.split_bias(written.transposed() if is_transposed else written)
    count = len(matrix.values)
    if own_bias is not None:
        if len(own_bias) != count or not np.isfinite(own_bias).all():
            problem = f"its bias must be {counted(count, 'finite number')}, one for each score."
            raise UserError(problem, written.source)
        if bias is not None:
            raise UserError("it has a bias of its own, so --bias does not apply.", written.source)
    classes = None if count == 1 else given or Classes(count, origin=written.source)
    order = _order_of_rows(matrix, classes) if classes else None
    ordered = slice(None) if order is None else order
    if bias is not None:
        offsets = _read_bias(bias, count, classes, ordered, reading.task)
    else:
        offsets = np.zeros(count) if own_bias is None else own_bias[ordered]
    is_sparse = reading.first.table.declared.is_sparse
    model = LinearModel(
        matrix.values[ordered],
        offsets,
        None if is_sparse else _feature_names(matrix, reading.first.names),
        features_by_classes=is_transposed,
        written_order=None if order is None else np.argsort(order),
        has_bias=bias is not None or own_bias is not None,
    )
    return model, classes


def _order_of_rows(matrix: NamedMatrix, classes: Classes) -> Indexes | None:
    """Rows that are only numbered stay in their order, unless the classes have those numbers."""
    rows = matrix.rows
    is_counted = rows and merely_numbers(rows) and classes.spellings and classes.find(rows) is None
    return classes.line_up(None if is_counted else rows, len(matrix.values), matrix.source)


def _is_features_by_classes(
    written: NamedMatrix, layout: str | None, reading: Reading, given: Classes | None
) -> bool:
    features = reading.first.width

    def fits(width: int) -> bool:
        """Sparse examples may lack the last features."""
        is_open = reading.first.table.declared.is_sparse and features not in written.values.shape
        return width == features or (is_open and width > features)

    readings = {False: written, True: written.transposed()}
    if layout is not None:
        chosen = layout == WEIGHT_LAYOUTS[1]
        readings = {chosen: readings[chosen]}
    fitting = {
        is_transposed: matrix
        for is_transposed, matrix in readings.items()
        if fits(matrix.values.shape[1] - len(matrices.bias_columns(matrix)))
        and not matrices.bias_columns(matrix.transposed())
    }
    if not fitting:
        raise UserError(
            f"W is {written.size}{f', {layout}' if layout else ''}, which does not fit examples "
            f"of {counted(features, 'feature')}. {_advice_on_size(written, reading)}",
            written.source,
        )
    if len(fitting) == 1 or written.values.size == 1:
        return min(fitting)
    class_names = [*reading.label_sample, *(given.names if given else ())]
    by_name = [
        is_transposed
        for is_transposed, matrix in fitting.items()
        if _names_some(matrix.columns, reading.first.names or ())
        or _names_some(matrix.rows, class_names)
    ]
    if len(by_name) != 1:
        offers = [
            Offer(f"Each row is a {row}.", weights_layout=layout)
            for row, layout in zip(("class", "feature"), WEIGHT_LAYOUTS, strict=True)
        ]
        question = f"W is {written.size}, which fits both ways. Is each row a class, or a feature?"
        raise Question(written.source, question, offers)
    return by_name[0]


def _advice_on_size(written: NamedMatrix, reading: Reading) -> str:
    first, sizes = reading.first, matrices.without_bias(written).values.shape
    of_bias = 'A bias goes in --bias, or in a row or column named "bias".'
    has_own_labels = reading.has_labels and not reading.labels_apart
    if has_own_labels or reading.options.transpose or len(first.table.head) not in sizes:
        return of_bias
    sideways = "If each column is an example, pass --transpose."
    return f"{sideways} {of_bias}" if first.width + 1 in sizes else sideways


def _names_some(own: Names | None, known: Sequence[str]) -> bool:
    words = [name for name in known if not is_number(name)]
    return own is not None and any(share_a_name(names, words) for names in spellings_of(own))


def _feature_names(matrix: NamedMatrix, of_features: Names | None) -> Names | None:
    """The names to pick the features by: W's own, unless either side only numbers them."""
    own = matrix.columns
    if own is None or of_features is None:
        return own or of_features
    check_distinct(own, "feature", matrix.source)
    if not share_a_name(own, of_features) and (merely_numbers(own) or merely_numbers(of_features)):
        return of_features
    return own


def _read_bias(
    argument: str, count: int, classes: Classes | None, ordered: slice | Indexes, task: Task
) -> Vector:
    bias = matrices.read_matrix("--bias", argument, task, rows=1)
    column = bias.transposed() if len(bias.values) == 1 else bias
    if column.values.shape != (count, 1):
        raise UserError(
            f"the bias has {counted(bias.values.size, 'number')}, but W gives "
            f"{counted(count, 'score')}, and each needs one.",
            bias.source,
        )
    if classes is None or column.rows is None or merely_numbers(column.rows):
        return column.values[ordered, 0]
    if not classes.spellings:
        classes.line_up(column.rows, count, bias.source)
    return matrices.in_class_order(column, classes)[:, 0]
