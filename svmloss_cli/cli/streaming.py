"""Examples written as they are read. Rows may come before an error; a total never does."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Generic, TypeVar

from svmloss_cli.cli.output import Output
from svmloss_cli.render import json_text
from svmloss_cli.render.rows import DataColumn, csv_header, csv_rows, json_rows

Fields = Mapping[str, object]
Rows = TypeVar("Rows", bound=Sized)


class RowStream(Generic[Rows]):
    """Writes `csv`, `jsonl` or `json`. The last has other keys before and after the examples."""

    def __init__(self, output: Output, columns_of: Callable[[Rows], Sequence[DataColumn]]) -> None:
        self._output, self._columns_of = output, columns_of

    def text_of(self, batch: Rows) -> tuple[str, bytes]:
        """The header and the rows of a batch. Any thread can do this part."""
        columns, (format, precision, _, csv_cell) = self._columns_of(batch), self._output
        if format == "csv":
            return csv_header(columns, csv_cell), csv_rows(columns, len(batch), precision, csv_cell)
        around = ("", "\n") if format == "jsonl" else (",\n    ", "")
        return "", json_rows(columns, len(batch), precision, *around)

    def write(
        self, texts: Iterable[tuple[str, bytes]], opening: Fields, closing: Callable[[], Fields]
    ) -> None:
        """`closing` is called after the last row, in every format."""
        to, precision = self._output.to, self._output.precision
        if self._output.format != "json":
            for index, (header, text) in enumerate(texts):
                to.write(text if index else header.encode() + text)
            closing()
            return
        rows = (text for _, text in texts)
        first = next(rows)
        held = ("{\n" + json_text.members(opening, precision)).encode()
        held += b',\n  "examples": [' + first.removeprefix(b",") if first else b""
        for text in rows:  # a small input is written only once it is known to have no error
            to.write(held)
            held = text
        ending = json_text.members(closing(), precision)
        to.write(held + (b"\n  ]" if first else b"") + f",\n{ending}\n}}\n".encode())
