"""Records with named fields, as JSON and Parquet hold them, laid out as rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.readers.cells import Missing, as_text
from svmloss_cli.readers.table import Chunk, Declared, Row, Table, Wanted

Record = Mapping[str, Any]


class RecordShape(NamedTuple):
    """The columns of records: the entries of one list or object (the container), then fields."""

    container: str | None
    entries: Sequence[str | None]
    fields: Sequence[str]
    must_come_early: Callable[[str], bool]
    """Whether a key matters too much to be missing from the first records."""
    key_orders: set[tuple[str, ...]]
    """Collects the first few orders in which the keys of the numbers come."""
    bare_list_key: str | None = None
    """The key for a list that stands in place of a record, where one may."""

    @property
    def names(self) -> list[str | None]:
        return [*self.entries, *self.fields]

    @property
    def is_keyed(self) -> bool:
        return bool(self.entries) and self.entries[0] is not None

    def rows(
        self, source: str, records: Iterable[tuple[int, object]], unit: str = "row"
    ) -> list[Row]:
        """The cells of numbered records."""
        rows = []
        for number, record in records:
            try:
                rows.append(self._row(record))
            except UserError as error:
                raise error.at(f"{source}, {unit} {number}") from None
        return rows

    def _row(self, record: object) -> Row:
        if self.bare_list_key and isinstance(record, list):
            record = {self.bare_list_key: record}
        if not isinstance(record, dict):
            raise UserError(f"expected a record {{…}}, but found {quote(as_text(record))}.")
        cells = [record.get(field, Missing) for field in self.fields]
        if len(record) > len(cells) - cells.count(Missing) + (self.container is not None):
            self._check_new_keys(record)
        keyed = record if self.container is None else record.get(self.container)
        if isinstance(keyed, dict) and len(self.key_orders) < 20:
            self.key_orders.add(tuple(keyed))
        if self.container is None:
            return cells
        return [*self._entries_of(record.get(self.container, Missing)), *cells]

    def _check_new_keys(self, record: Record) -> None:
        for key in record.keys() - {*self.fields, self.container}:
            is_loose_number = self.container is None and type(record[key]) in (int, float)
            if is_loose_number or self.must_come_early(key):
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


class Records(NamedTuple):
    """A stream of records, before it is known which of their lists to spread over columns."""

    source: str
    head: Sequence[tuple[int, object]]
    """The first records, each with its number."""
    unit: str
    """What those numbers count."""
    read: Callable[[RecordShape, Table, Wanted], Iterator[Chunk]]
    is_large_text: bool = False
    declared: Declared = Declared()
