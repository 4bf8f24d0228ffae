"""The classes of a data set, and the matcher for its labels."""

from functools import partial

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError, counted, listing
from svmloss_cli.readers.dataset.advice import advice_on_label
from svmloss_cli.readers.dataset.head import Dataset
from svmloss_cli.readers.dataset.parts import Part
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import BinaryMatcher, ClassMatcher, Matcher, binary_names


def given_classes(dataset: Dataset) -> Classes | None:
    """Those of --classes, or those that the first file lists."""
    if dataset.options.classes is not None:
        return Classes.named(dataset.options.classes)
    table = dataset.first.table
    if table.classes is None and dataset.label_names:
        return Classes.named(dataset.label_names, table.source, may_rename=True)
    return None if table.classes is None else Classes.named(table.classes, table.source)


def binary_classes(dataset: Dataset) -> tuple[Classes, Matcher]:
    """The negative and the positive class, for one score an example."""
    given, base = given_classes(dataset), _label_base(dataset, 2)
    if given is not None and given.count != 2:
        raise UserError(
            f"one score per example is the binary case, but {counted(given.count, 'class')} are "
            f"named ({listing(given.names)}). If each row is a class, pass --transpose.",
            dataset.first.table.source,
        )
    matcher = BinaryMatcher(given.names if given else None, base)
    return given or Classes.named(binary_names(dataset.label_sample, base)), matcher


def class_matcher(
    dataset: Dataset, classes: Classes, part: Part | None = None, order: Indexes | None = None
) -> Matcher:
    """For the labels of a part, by default the first, whose scores stand in this order."""
    advice = partial(advice_on_label, part or dataset.first, dataset.options)
    base = _label_base(dataset, classes.count)
    return ClassMatcher(classes, base, order, advice, first_labels=dataset.label_sample)


def _label_base(dataset: Dataset, class_count: int) -> int | None:
    if (apart := dataset.labels_apart) is None or (width := apart.one_hot_width) is None:
        base = dataset.options.label_base
        return 0 if base is None and dataset.label_names else base
    if width != class_count:
        problem = f"its one-hot rows have {width:,} entries, but there are {class_count:,} classes."
        raise UserError(problem, apart.source)
    return 0
