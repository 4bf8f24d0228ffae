"""Signs, in the first rows, that two files cannot be compared as they are read."""

from svmloss_cli.errors import UserError, quote, to_paste
from svmloss_cli.load.scores import Loaded
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns.lookup import chosen_columns
from svmloss_cli.readers.columns.names import is_prediction_name
from svmloss_cli.readers.columns.report import skipped_columns


def check_unused_ids(old: Loaded, new: Loaded, notes: Notes) -> None:
    """Objects to pairing by position if a skipped column looks like ids that do not agree."""
    sources, of_new = [own.dataset.first.table.source for own in (old, new)], _unused_ids(new)
    for name, ids in _unused_ids(old).items():
        others = of_new.get(name, ())
        differing = (pair for pair in zip(ids, others, strict=False) if pair[0] != pair[1])
        if (pair := next(differing, None)) is None:
            continue
        as_id, skip = ["--id-column", name], ["--skip-columns", name]
        problem = (
            f"the examples are paired by position, but column {quote(name)} has {quote(pair[0])} "
            f"in {sources[0]} where {sources[1]} has {quote(pair[1])}. If it names the examples, "
            f"pass {to_paste(as_id)}. If not, pass {to_paste(skip)}."
        )
        if not set(ids).isdisjoint(others):
            raise UserError(problem)
        notes.warn(problem, [as_id])


def _unused_ids(loaded: Loaded) -> dict[str, list[str]]:
    """The skipped columns in which every example has a value of its own, and not a class."""
    table, roles = loaded.dataset.first
    asked = chosen_columns(table, loaded.dataset.options.skip_columns, "--skip-columns")
    found, classes = {}, set(map(spelling_key, loaded.classes.names))
    for column in {*skipped_columns(table, roles), *roles.carried.values()} - set(asked):
        name, cells = table.names[column], list(table.sample(column))
        is_result = is_prediction_name(name or "") or classes >= set(map(spelling_key, cells))
        if name and len(set(cells)) == len(cells) > 2 and table.is_text(column) and not is_result:
            found[name] = cells
    return found


def unlike_scales(with_probabilities: str, other: str) -> str:
    """The warning for one file of probabilities beside one of raw scores."""
    return (
        f"the scores of {with_probabilities} look like probabilities, but those of {other} do not, "
        "so their losses cannot be compared. Save both in the same way. If both are raw scores, "
        "pass --raw-scores."
    )
