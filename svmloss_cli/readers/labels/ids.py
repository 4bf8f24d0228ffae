"""Finding the rows of one file by the ids of another."""

from collections.abc import Iterable, Sequence

from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.cells import spelling_key, whole_number


class RowsById:
    """Hands out each row once."""

    def __init__(self, ids: Sequence[str], source: str, first_wanted: Sequence[str]) -> None:
        """If none of the `first_wanted` is among the ids, their file names may match instead."""
        self._key_of, self.matched_by = id_key, "id"
        if first_wanted and set(map(id_key, first_wanted)).isdisjoint(map(id_key, ids)):
            file_names = set(map(file_name_key, ids))
            if len(file_names) == len(ids) and file_name_key(first_wanted[0]) in file_names:
                self._key_of = file_name_key
                self.matched_by = "the file names at the ends of their ids"
        self._rows: dict[str, int] = {}
        for row, name in enumerate(ids):
            if self._rows.setdefault(self._key_of(name), row) != row:
                raise UserError(f"the id {quote(name)} is repeated.", source)

    def take(self, ids: Iterable[str]) -> list[int]:
        """The row of each id; -1 where none is left."""
        return [self._rows.pop(key, -1) for key in map(self._key_of, ids)]

    def first_left(self) -> int | None:
        """The first row that has not been taken."""
        return next(iter(self._rows.values()), None)


def file_name_key(name: str) -> str:
    """The same for `val/a.png` and `a.png`."""
    return id_key(name.replace("\\", "/").rpartition("/")[2])


def id_key(name: str) -> str:
    """The same for two spellings of one id: "7" and "7.0"."""
    return name if whole_number(name) is None else spelling_key(name)
