"""Records with named fields, as JSON and Parquet hold them, laid out as rows."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.readers import names
from svmloss_cli.readers.cells import Missing, as_text, is_word
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.table import Row

Record = Mapping[str, Any]


class RecordShape(NamedTuple):
    """The columns: first the entries of the one list or object of scores, then the other fields."""

    container: str | None
    entries: Sequence[str | None]
    fields: Sequence[str]

    @property
    def names(self) -> list[str | None]:
        return [*self.entries, *self.fields]

    @property
    def is_keyed(self) -> bool:
        return bool(self.entries) and self.entries[0] is not None

    def row(self, record: object) -> Row:
        if not isinstance(record, dict):
            raise UserError(f"{quote(as_text(record))} stands where a record {{…}} belongs.")
        cells = [record.get(field, Missing) for field in self.fields]
        if len(record) > len(cells) - cells.count(Missing) + (self.container is not None):
            self._check_new_keys(record)
        if self.container is None:
            return cells
        return [*self._entries_of(record.get(self.container, Missing)), *cells]

    def _check_new_keys(self, record: Record) -> None:
        for key in record.keys() - {*self.fields, self.container}:
            may_be_score = self.container is None and type(record[key]) in (int, float)
            if may_be_score or names.role_key(key) in names.SAMPLE_WEIGHT:
                raise UserError(f"the first records have no key {quote(key)}, but this one has.")

    def _entries_of(self, held: object) -> Row:
        name, wanted = quote(self.container or ""), dict if self.is_keyed else list
        if not isinstance(held, list | dict) or not isinstance(held, wanted):
            found = "missing" if held is Missing else as_text(held)
            raise UserError(f"{name} is {found}, but {as_text(wanted())} in the first record.")
        if len(held) != len(self.entries):
            raise UserError(
                f"{name} has {counted(len(held), 'value')}, but {len(self.entries)} in the first "
                "record."
            )
        return [held.get(key, Missing) for key in self.entries] if isinstance(held, dict) else held


def shape_of(head: Sequence[object], options: InputOptions, source: str) -> RecordShape:
    records = [record for record in head if isinstance(record, dict)]
    first = records[0] if records else {}
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    containers = [key for key, value in first.items() if _holds_numbers(value)]
    for key in first.keys() & names.CONTAINERS[options.holds]:
        if isinstance(first[key], list) and any(isinstance(item, list) for item in first[key]):
            raise UserError(f"{quote(key)} holds a batch. Write a record for each example.", source)
    loose = [key for key, value in first.items() if type(value) is float and value % 1]
    container = choose_container(containers, loose, options, source)
    held = [] if container is None else first[container]
    entries = list(held) if isinstance(held, dict) else [None] * len(held)
    return RecordShape(container, entries, [key for key in keys if key != container])


def _holds_numbers(value: object) -> bool:
    if not isinstance(value, list | dict):
        return False
    entries = value.values() if isinstance(value, dict) else value
    return any(not is_word(as_text(entry)) for entry in entries)


def choose_container(
    containers: Sequence[str], loose: Sequence[str], options: InputOptions, source: str
) -> str | None:
    """Which of the lists holds the scores; None if the loose numbers beside them do."""
    wanted = {name.casefold() for name in options.score_columns or ()}
    if chosen := [name for name in containers if name.casefold() in wanted]:
        return chosen[0]
    for usual in names.CONTAINERS[options.holds]:
        if chosen := [name for name in containers if names.role_key(name) == usual]:
            return chosen[0]
    containers = [name for name in containers if not names.is_label_name(name)]
    loose = [name for name in loose if names.role_key(name) not in names.ANY_EXTRAS]
    if not containers or options.holds == "labels" or (wanted and loose):
        return None
    if len(containers) > 1 or len(loose) > 1:
        raise UserError(
            f"the numbers could be in any of {listing([*containers, *loose])}. "
            "Choose with --score-columns.",
            source,
        )
    return containers[0]
