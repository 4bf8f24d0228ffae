"""svmlight and LIBSVM data: `target index:value …` on each line, where an absent value is 0."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Vector
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.arrays import array_chunk, cells_of_arrays
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.limits import check_classes
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Declared, Table, Wanted, rows_in_head, rows_per_chunk
from svmloss_cli.readers.text.blocks import numbered_lines

CELL_LIMIT = 500_000_000
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = re.compile(rf"(\d{{1,18}}):({_NUMBER})", re.ASCII)


def parse(source: Source, options: ParseOptions) -> Table:
    """A column for each index, named by it. The file is read whole, to learn the highest."""
    lines, targets, entries = [], [], []
    first, last = 1, 1
    for number, line in numbered_lines(source):
        if not (words := line.partition("#")[0].split()):
            continue
        pairs = [] if options.wants_text else [w for w in words[1:] if not w.startswith("qid:")]
        indexes, values = _entries(words[0], pairs, f"{source.name}, line {number}")
        lines.append(number)
        targets.append(words[0])
        entries.append((indexes, values))
        first, last = int(indexes.min(initial=first)), int(indexes.max(initial=last))
        check_classes(last - first + 1, source.name)
        if len(lines) * (last - first + 1) > CELL_LIMIT:
            raise UserError(
                f"with the zeros filled in, it would be over the limit of {CELL_LIMIT // 10**6} "
                "million cells. Use fewer examples or fewer features.",
                source.name,
            )
    width = last - first + 1

    def dense(rows: slice) -> list[AnyArray]:
        matrix = np.zeros((len(entries[rows]), width))
        for row, (indexes, values) in zip(matrix, entries[rows], strict=True):
            row[indexes - first] = values
        return [matrix, np.array(targets[rows], dtype=str).reshape(-1, 1)]

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        step = rows_per_chunk(width)
        for rows in (slice(start, start + step) for start in range(0, len(lines), step)):
            yield array_chunk(dense(rows), wanted, table.at_lines(lines[rows]))

    names = [*map(str, range(first, last + 1)), "label"]
    head = cells_of_arrays(dense(slice(rows_in_head(width))))
    return Table(source.name, names, head, read, range(width), declared=Declared(is_sparse=True))


def _entries(target: str, pairs: Sequence[str], place: str) -> tuple[Indexes, Vector]:
    if not re.fullmatch(_NUMBER, target):
        raise UserError(f"the line starts with {quote(target)}, not with one number.", place)
    found = {}
    for pair in pairs:
        if not (match := _PAIR.fullmatch(pair)):
            raise UserError(f"{quote(pair)} is not of the form index:number.", place)
        found[int(match[1])] = float(match[2])
    if len(found) < len(pairs):
        raise UserError("an index is repeated.", place)
    return np.fromiter(found, np.int64), np.fromiter(found.values(), np.float64)
