"""ARFF, as Weka and OpenML write it: `@attribute` lines, then `@data` and the rows.

A sparse row, such as `{0 1.5, 7 yes}`, leaves out each 0 and each attribute's first category.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.cells import is_gap, to_number
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.limits import CLASS_LIMIT, OTHER_COLUMNS, rows_in_head
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.sparse import Entries, check_cells, places_of, sparse_chunks
from svmloss_cli.readers.table import Chunk, Declared, Locate, Mark, Table, Wanted, parse_rows
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import NumberedLine, TextBlock, paired_quotes
from svmloss_cli.readers.text.dialect import RowShape
from svmloss_cli.readers.text.quick import quick_parser
from svmloss_cli.scanner import has_scanner

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_BETWEEN_COMMAS = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*,")
_ROW_WEIGHT = re.compile(r"[\s,]+\{\s*([^\s{}]+)\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_WEIGHT_COLUMN = "{weight}"

Cells = Mapping[int, str]


class Attribute(NamedTuple):
    name: str
    is_numeric: bool
    values: list[str] | None
    """The categories of a nominal attribute."""

    @property
    def when_absent(self) -> str:
        """Its value in a sparse row that does not list it."""
        return self.values[0] if self.values else "0" if self.is_numeric else ""


def parse(source: Source, options: ParseOptions) -> Table:
    """A column for each attribute, and one more if the first rows have weights."""
    is_large = blocks.is_large(source)
    attributes, body = _header(map(blocks.not_too_wide, blocks.line_blocks(source)))
    names, declared = [attribute.name for attribute in attributes], _declared(attributes)
    opening, body = blocks.first_lines(body, _lines, rows_in_head(len(names)))
    has_weights = any(_ROW_WEIGHT.search(line) for _, line in opening)
    if has_weights:
        names.append(_WEIGHT_COLUMN)
        declared = declared._replace(marks={**declared.marks, _WEIGHT_COLUMN: "weight"})

    absent = [attribute.when_absent for attribute in attributes] + ["1"] * has_weights
    declared = declared._replace(omits_zeros=any(line[0] == "{" for _, line in opening))

    def rows_of(lines: Iterable[NumberedLine]) -> Iterator[list[str] | Cells]:
        for number, line in lines:
            yield _row(line, len(attributes), has_weights, f"{source.name}, line {number}")

    def whole_rows(lines: Iterable[NumberedLine]) -> list[list[str]]:
        return [row if isinstance(row, list) else _filled(row, absent) for row in rows_of(lines)]

    def read_sparse(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        count = 0
        for block in body:
            if lines := list(_lines(block)):
                count += len(lines)
                check_cells(count * len(wanted.numbers), source.name, options.notes)
                rows = [dict(enumerate(r)) if isinstance(r, list) else r for r in rows_of(lines)]
                locate = table.at_lines([number for number, _ in lines])
                yield from _chunks_of_sparse_rows(rows, absent, wanted, locate)

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        quickly = quick_parser(RowShape(",", len(names), len(names), False), wanted)

        def chunk_of(block: TextBlock) -> Chunk:
            def locate(row: int, column: int | None) -> str:
                number, _ = next(islice(_lines(block), row, None))
                return table.place(f"line {number}", column)

            as_csv = _as_csv(block) if wanted.numbers and not has_weights else None
            chunk = quickly(as_csv, locate) if as_csv else None
            return chunk or parse_rows(whole_rows(_lines(block)), wanted, locate)

        return (ordered_map if has_scanner() else map)(chunk_of, body)

    head = whole_rows(opening)
    if declared.omits_zeros:
        return Table(source.name, names, head, read_sparse, declared=declared)
    return Table(source.name, names, head, read, is_large_text=is_large, declared=declared)


def _lines(block: TextBlock) -> Iterator[NumberedLine]:
    """The numbered lines of a block, without comments."""
    for number, line in block.numbered_lines():
        if bare := _BEFORE_COMMENT.findall(line)[0].strip() if "%" in line else line:
            yield number, bare


def _header(text: Iterator[TextBlock]) -> tuple[list[Attribute], Iterator[TextBlock]]:
    """The attributes, and the text below `@data`."""
    attributes: list[Attribute] = []
    text = _with_attributes_counted(text)
    for block in text:
        for number, line in _lines(block):
            if line.lower().startswith("@data"):
                return attributes, chain([block.from_line(number + 1)], text)
            if not line.lower().startswith("@relation"):
                attributes.append(_attribute(line, f"{block.source}, line {number}"))
    return attributes, text


def _with_attributes_counted(text: Iterator[TextBlock]) -> Iterator[TextBlock]:
    """Refuses a header past the limit before it is parsed, which takes far longer."""
    seen, count, numbered = [], 0, 0
    for block in text:
        seen.append(block)
        data = b"\n" + block.data.lower()
        keywords = re.findall(rb"\n[ \t]*@(a|data)", data)
        count += keywords.count(b"a")
        numbered += len(re.findall(rb"\d[ \t]+(?:numeric|real|integer)\n", data))  # no label or id
        if count > CLASS_LIMIT + OTHER_COLUMNS or numbered > CLASS_LIMIT:
            problem = f"it has more attributes than the limit of {CLASS_LIMIT:,} features."
            raise UserError(problem, block.source)
        if b"data" in keywords or not keywords:
            break
    return chain(seen, text)


def _attribute(line: str, place: str) -> Attribute:
    if not (match := _ATTRIBUTE.fullmatch(line)):
        raise UserError(f"expected @attribute or @data, but found {quote(line)}.", place)
    name, kind = _unquoted(match[1]), match[2]
    if kind.lower() == "relational":
        raise UserError("a relational attribute has a table in each cell, and is not read.", place)
    values = list(map(_unquoted, _WORD.findall(kind.strip("{}")))) if kind[0] == "{" else None
    return Attribute(name, bool(re.match(r"(?i)(numeric|real|integer)\b", kind)), values)


def _declared(attributes: list[Attribute]) -> Declared:
    """The marks of the columns. A copy of the class attribute is Weka's prediction, no category."""
    nominal = {name: values for name, _, values in attributes if values is not None}
    if list(nominal.values()).count(nominal.get("classification", [])) > 1:
        nominal = {n: own for n, own in nominal.items() if n not in ("classification", "error")}
    marks: dict[str | None, Mark] = {
        name: "nominal" if name in nominal else "ignore"
        for name, is_numeric, _ in attributes
        if not is_numeric
    }
    return Declared(marks, nominal=dict(nominal.items()))


def _as_csv(block: TextBlock) -> TextBlock | None:
    """The block as CSV, if it differs from CSV only in its kind of quotes."""
    if len(block.data) < blocks.QUICK_BYTES or any(mark in block.data for mark in b'%{"\\?'):
        return None
    if b"'" not in block.data:
        return block
    data = block.data.replace(b"'", b'"')
    return None if paired_quotes(data, ",") is None else block.with_data(data)


def _row(line: str, width: int, has_weights: bool, place: str) -> list[str] | Cells:
    weight = _ROW_WEIGHT.search(line) if line[-1] == "}" else None
    if weight and not has_weights:
        raise UserError("this row has a weight, so write {1} after the first row too.", place)
    line = line[: weight.start()] if weight else line
    if line[0] == "{":
        listed = _sparse_cells(_words_in_braces(line, place), width, place)
        return {**listed, width: weight[1]} if weight else listed
    # To Weka, a space parts two values as a comma does. Other programs leave spaces unquoted.
    cells = _BETWEEN_COMMAS.findall(line + ",")
    if len(cells) != width or not all(cells):
        cells = _WORD.findall(line)
    if len(cells) != width:
        problem = f"this row has {counted(len(cells), 'value')}, for {counted(width, 'attribute')}."
        raise UserError(problem, place)
    row = list(map(_value, cells))
    return [*row, weight[1] if weight else "1"] if has_weights else row


def _words_in_braces(line: str, place: str) -> list[str]:
    if line[-1] != "}":
        raise UserError("this sparse row has no closing }.", place)
    if any(mark in line for mark in "'\"?"):
        return list(map(_value, _WORD.findall(line[1:-1])))
    return line[1:-1].replace(",", " ").split()


def _value(cell: str) -> str:
    return "" if cell == "?" else _unquoted(cell)


def _unquoted(cell: str) -> str:
    if cell[:1] not in ("'", '"') or not re.fullmatch(_QUOTED, cell):
        return cell
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), cell[1:-1])


def _sparse_cells(words: Sequence[str], width: int, place: str) -> dict[int, str]:
    """The cells of a sparse row, from its words, in which each value follows its index."""
    indexes = words[::2]
    if len(words) % 2 or not "".join(["0", *indexes]).isdecimal():
        problem = "a sparse row has an index before each value, as in {0 1.5, 7 yes}."
        raise UserError(f"{problem} Put quotes around a value with a space in it.", place)
    if len(longest := max(indexes, key=len, default="")) > 18:
        raise UserError(f"{quote(longest)} is too large for an index.", place)
    cells = dict(zip(map(int, indexes), words[1::2], strict=True))
    if len(cells) < len(indexes):
        raise UserError("an index is repeated.", place)
    if (highest := max(cells, default=0)) >= width:
        problem = f"the index {highest} is too high for {counted(width, 'attribute')}"
        raise UserError(f"{problem}, which count from 0.", place)
    return cells


def _filled(cells: Cells, absent: Sequence[str]) -> list[str]:
    return [cells.get(column, otherwise) for column, otherwise in enumerate(absent)]


def _chunks_of_sparse_rows(
    rows: Sequence[Cells], absent: Sequence[str], wanted: Wanted, locate: Locate
) -> Iterator[Chunk]:
    """`absent` has what each column holds where a row does not list it."""
    if not_zero := {column: absent[column] for column in wanted.numbers if absent[column] != "0"}:
        rows = [{**not_zero, **row} for row in rows]
    texts = np.array(list(chain.from_iterable(row.values() for row in rows)), object)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, len(texts))
    every = Entries(texts, columns, np.cumsum([0, *map(len, rows)]))
    own = every.moved(places_of(wanted.numbers, len(absent)))
    numbers = own._replace(values=_numbers(own, np.asarray(wanted.numbers), locate))

    def texts_in(column: int) -> list[str]:
        return [row.get(column, absent[column]) for row in rows]

    return sparse_chunks(numbers, texts_in, wanted, locate)


def _numbers(texts: Entries, columns: Indexes, locate: Locate) -> Vector:
    cells: list[str] = texts.values.tolist()
    if not "".join(cells).strip("0123456789.+-eE"):  # then Python takes only what is a number
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            pass
    known = {}
    for cell in dict.fromkeys(cells):
        try:
            known[cell] = np.nan if is_gap(cell) else to_number(cell)
        except UserError as error:
            at = cells.index(cell)
            raise error.at(locate(texts.row_of(at), int(columns[texts.columns[at]]))) from None
    return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
