"""What may be behind labels that do not fit the examples."""

from svmloss_cli.errors import listing, quote
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.dataset.parts import Dataset, Part
from svmloss_cli.readers.options import InputOptions, Reading

_TRANSPOSE = " If the classes run down the rows, pass --transpose."


def advice_on_label(part: Part, options: InputOptions, label: str) -> str:
    """For a label that fits no class: a sentence after a space, or nothing."""
    table, roles = part
    row_names = table.sample(0 if table.is_text(0) and not table.list_columns else None)
    keys = list(map(spelling_key, row_names))
    has_row = spelling_key(label) in keys and len(set(keys)) == len(keys) > 1
    if has_row and (roles.label != 0 or names.role_key(table.names[0] or "") == "class"):
        return "" if options.transpose else _TRANSPOSE
    used = {*roles.values, roles.label, roles.weight}
    unused = (name for column, name in enumerate(table.names) if name and column not in used)
    skipped = [quote(name) for name in unused if names.role_key(name) in names.ALWAYS_SKIPPED]
    return f" If {listing(skipped)} is a class, pass --score-columns." if skipped else ""


def advice_on_counts(dataset: Dataset, labels: int, examples: int) -> str:
    """For more labels than examples, or fewer."""
    options, first, advice = dataset.options, dataset.first, ""
    if labels == first.width and not options.transpose and dataset.reading.purpose == "scores":
        advice += _TRANSPOSE
    if labels == examples + 1 and options.labels_file:
        advice += ' If the first label is a header, change it to "label".'
    if labels == examples - 1 and options.files and not first.table.has_names:
        advice += " If the first example is a header, pass --header."
    return advice


def note_if_none_is_zero(positions: set[int], reading: Reading) -> None:
    """Labels that are positions, and never 0, may count from 1."""
    if positions and 0 not in positions:
        label, what = min(positions), "score" if reading.purpose == "scores" else "class"
        ordinals = {1: "second", 2: "third", 3: "fourth", 4: "fifth"}
        where = (
            f"the {ordinals[label]} {what}" if label in ordinals else f"{what} number {label + 1}"
        )
        advice = "If yours count from 1, pass --label-base 1."
        reading.notes.note(f"labels count from 0, so label {label} is {where}. {advice}")
