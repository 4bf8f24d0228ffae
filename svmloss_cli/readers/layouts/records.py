"""Records as a table: one of their lists is spread over columns."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, filterfalse

from svmloss_cli.messages import Offer, Question, UserError, listing, quote
from svmloss_cli.readers.cells import as_text, is_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import pattern_of
from svmloss_cli.readers.limits import HEAD_ROWS, check_width
from svmloss_cli.readers.options import PURPOSES, Task
from svmloss_cli.readers.records import Record, Records, RecordShape
from svmloss_cli.readers.table import Table, grid


def record_table(records: Records, task: Task) -> Table:
    keyed = [{"scores": held} if isinstance(held, list) else held for _, held in records.head]
    shape = _shape(keyed, task, records.source)._replace(bare_list_key="scores")
    head = shape.rows(records.source, records.head, records.unit)
    table = Table(records.source, shape.names, head, partial(records.read, shape))
    return _with_list(table, shape)._replace(
        is_large_text=records.is_large_text, declared=records.declared
    )


def record_grid(source: str, records: Sequence[object], task: Task) -> Table:
    """The table of records that are in memory."""
    shape = _shape(records[:HEAD_ROWS], task, source)
    return _with_list(grid(source, shape.names, shape.rows(source, enumerate(records, 1))), shape)


def _with_list(table: Table, shape: RecordShape) -> Table:
    table = table._replace(list_columns=range(len(shape.entries)), list_name=shape.container)
    return table._replace(key_orders=shape.key_orders)


def _shape(head: Sequence[object], task: Task, source: str) -> RecordShape:
    records = [record for record in head if isinstance(record, dict)]
    first: Record = records[0] if records else {}
    containers = [key for key, value in first.items() if _holds_numbers(value)]
    loose = [key for key, value in first.items() if type(value) is float and value % 1]
    container = None
    if not _are_chosen(first.keys() - containers, task):
        _refuse_a_batch(first, task, source)
        regular = [key for key in containers if not _is_ragged_and_whole(records, key)]
        container = choose_container(
            regular if regular or len(loose) > 1 else containers, loose, task, source
        )
    held = [] if container is None else first[container]
    check_width(len(held), source)
    entries = list(held) if isinstance(held, dict) else [None] * len(held)
    fields = [key for key in dict.fromkeys(chain.from_iterable(records)) if key != container]
    return RecordShape(
        container, entries, fields, lambda key: names.role_key(key) in names.SAMPLE_WEIGHT, set()
    )


def _holds_numbers(value: object) -> bool:
    entries = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )
    return any(isinstance(entry, float) or is_number(as_text(entry)) for entry in entries)


def _are_chosen(fields: Collection[str], task: Task) -> bool:
    """Whether --score-columns asks only for fields that are no lists."""
    patterns = [pattern_of(given) for given in task.options.score_columns or ()]
    return bool(patterns) and all(any(map(matches, fields)) for matches in patterns)


def _refuse_a_batch(first: Record, task: Task, source: str) -> None:
    for key in first.keys() & (task.options.score_columns or task.purpose.list_names):
        if isinstance(first[key], list) and any(isinstance(item, list) for item in first[key]):
            raise UserError(f"{quote(key)} holds a batch. Write a record for each example.", source)


def _is_ragged_and_whole(records: Sequence[Record], key: str) -> bool:
    """Whether a key holds whole numbers in lists of different lengths, as tokens are."""
    lists = [held for record in records if isinstance(held := record.get(key), list)]
    is_usual = any(key in purpose.list_names for purpose in PURPOSES)
    is_ragged = len(set(map(len, lists))) > 1
    return is_ragged and not is_usual and all(type(n) is int for n in chain(*lists))


def choose_container(
    containers: Sequence[str], loose: Sequence[str], task: Task, source: str
) -> str | None:
    """Which of the lists holds the scores; None if the loose numbers beside them do."""
    wanted = set(map(str.casefold, task.options.score_columns or ()))
    chosen = [name for name in containers if name.casefold() in wanted]
    by_key = {names.role_key(name): name for name in reversed(containers)}
    if chosen := chosen + [by_key[usual] for usual in task.purpose.list_names if usual in by_key]:
        return chosen[0]
    containers = list(filterfalse(names.is_label_name, containers))
    loose = [name for name in loose if names.role_key(name) not in names.ALWAYS_SKIPPED]
    if not containers or task.purpose.values_are_text or (wanted and loose):
        return None
    if len(containers) == 1 and len(loose) < 2:
        return containers[0]
    problem = f"the numbers could be in {listing([*containers, *loose])}."
    if not task.purpose.has_examples or wanted:
        raise UserError(f"{problem} Keep only one of them.", source)
    offers = [Offer(f"Use {quote(name)}.", score_columns=(name,)) for name in containers]
    if loose:
        offers[3:] = [Offer(f"Use {listing(loose)}.", score_columns=tuple(loose))]
    raise Question(source, f"{problem} Which are the {task.purpose.noun}?", offers)
