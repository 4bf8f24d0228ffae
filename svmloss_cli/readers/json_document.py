"""One JSON document: a matrix, a list of records, or an object of columns."""

from collections.abc import Sequence
from typing import Any

from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.notes import note
from svmloss_cli.readers import names
from svmloss_cli.readers.cells import Missing, as_text
from svmloss_cli.readers.grid import Grid, check_rectangle, matrix_grid
from svmloss_cli.readers.json_text import parse_json
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.records import Record, shape_of
from svmloss_cli.readers.source import Source, decode, size_of
from svmloss_cli.readers.table import HEAD_ROWS

DOCUMENT_LIMIT = 256 << 20


def read_document(source: Source) -> Any:
    is_too_large = (size_of(source.path) or 0) > DOCUMENT_LIMIT
    if is_too_large or len(data := source.read(DOCUMENT_LIMIT + 1)) > DOCUMENT_LIMIT:
        raise UserError(
            f"a JSON document is limited to {DOCUMENT_LIMIT >> 20} MB. JSON Lines, with a record "
            "on each line, has no limit.",
            source.name,
        )
    return parse_json(decode(data, source.name), source.name)


def open_document(source: Source, options: InputOptions) -> Grid:
    document = read_document(source)
    if isinstance(document, list):
        return _list_table(source.name, document, options)
    if not isinstance(document, dict):
        raise UserError("the JSON holds one value, not a table.", source.name)
    if {"columns", "data"} <= document.keys():
        return _split_table(source.name, document, options)
    key = next((key for key in document if key.casefold() == "classes"), None)
    classes = document.pop(key) if key is not None and isinstance(document[key], list) else None
    table = _object_table(source.name, document, options)
    table.classes = None if classes is None else [as_text(name) for name in classes]
    return table


def _list_table(source: str, items: list[Any], options: InputOptions) -> Grid:
    if items and isinstance(items[0], dict):
        options.refuse_transpose(source)
        return _record_table(source, items, options)
    if items and isinstance(items[0], list):
        table = matrix_grid(source, _matrix(source, items), options.transpose)
        if any(isinstance(cell, str) for cell in items[0]):
            table.block = range(0)  # a label or an id among the numbers
        return table
    table = matrix_grid(source, [[item] for item in items])
    table.is_vector = True
    return table


def _matrix(source: str, rows: object) -> list[list[Any]]:
    if not isinstance(rows, list):
        raise UserError(f"{quote(as_text(rows))} stands where a list belongs.", source)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list):
            problem = f"{quote(as_text(row))} stands where a list belongs."
            raise UserError(problem, f"{source}, row {number}")
    check_rectangle(source, rows)
    return rows


def _split_table(source: str, document: Record, options: InputOptions) -> Grid:
    """pandas' `orient="split"`."""
    options.refuse_transpose(source)
    [header] = _matrix(source, [document["columns"]])
    rows = _matrix(source, document["data"])
    keys = [as_text(name) for name in header]
    if len(set(keys)) < len(keys) or (rows and len(rows[0]) != len(keys)):
        raise UserError('"columns" must name each value of a row, once.', source)
    records = [dict(zip(keys, row, strict=True)) for row in rows]
    return _record_table(source, _with_index(source, records, document.get("index")), options)


def _object_table(source: str, document: dict[str, Any], options: InputOptions) -> Grid:
    if document and all(isinstance(value, dict) for value in document.values()):
        options.refuse_transpose(source)
        return _record_table(source, _pandas_records(source, document), options)
    if _is_one_example(document, options):
        record = {key: _unwrapped(key, value) for key, value in document.items()}
        return _record_table(source, [record], options)

    columns = {key: value for key, value in document.items() if isinstance(value, list)}
    for key in document.keys() - columns.keys():
        if options.holds == "matrix":
            raise UserError(f"{quote(key)} is no list. Give the matrix alone.", source)
        note(f"{source}: skipped {quote(key)}, which is no list.")
    if options.transpose:
        columns = {key: _turned(source, value) for key, value in columns.items()}
    first, *others = columns
    for key in others:
        if len(columns[key]) != len(columns[first]):
            raise UserError(
                f"{quote(first)} has {counted(len(columns[first]), 'item')}, but {quote(key)} has "
                f"{len(columns[key]):,}.",
                source,
            )
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if (wrapper := _key_of_records(columns, options)) is not None:
        records = [_lifted(source, record, wrapper) for record in records]
    table = _record_table(source, records, options)
    table.is_vector = len(table.names) == 1
    return table


def _key_of_records(columns: dict[str, list[Any]], options: InputOptions) -> str | None:
    """The key that holds whole examples, as in `{"data": [{…}]}`, and not `{class: score}`."""
    nested = [key for key, items in columns.items() if items and isinstance(items[0], dict | list)]
    if len(nested) != 1 or not all(isinstance(item, dict) for item in columns[nested[0]]):
        return None
    [key] = nested
    has_more_than_scores = any(
        isinstance(cell, str | list | dict)
        or (type(cell) is int and (_is_label(name, options) or names.role_key(name) in names.ID))
        for name, cell in columns[key][0].items()
    )
    for_scores = {*names.CONTAINERS[options.holds], *map(str.casefold, options.score_columns or ())}
    is_bare_list = len(columns) == 1 and key.casefold() not in for_scores
    return key if has_more_than_scores or is_bare_list else None


def _lifted(source: str, record: dict[str, Any], key: str) -> dict[str, Any]:
    inner: dict[str, Any] = record.pop(key)
    if repeated := sorted(inner.keys() & record.keys()):
        raise UserError(f"{quote(repeated[0])} stands both in {quote(key)} and beside it.", source)
    return inner | record


def _is_one_example(document: Record, options: InputOptions) -> bool:
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if any(value and isinstance(value[0], list | dict) for value in lists.values()):
        return False
    labels = [value for key, value in document.items() if _is_label(key, options)]
    if labels and options.holds != "labels":
        has_long_list = any(len(value) > 1 for value in lists.values())
        return not isinstance(labels[0], list) or (len(labels[0]) == 1 and has_long_list)
    return not lists


def _is_label(key: str, options: InputOptions) -> bool:
    return names.is_label_name(key) or key == options.label_column


def _unwrapped(key: str, value: object) -> object:
    is_wrapped = isinstance(value, list) and names.role_key(key) in names.LABEL + names.ID
    return value[0] if is_wrapped and isinstance(value, list) and len(value) == 1 else value


def _turned(source: str, column: list[Any]) -> list[Any]:
    if not column or not isinstance(column[0], list):
        return column
    return [list(row) for row in zip(*_matrix(source, column), strict=True)]


def _pandas_records(source: str, document: dict[str, dict[str, Any]]) -> list[Record]:
    """pandas' default `{column: {index: value}}`, or `{index: {column: value}}`."""
    inner = list(dict.fromkeys(key for value in document.values() for key in value))
    if len(document) == 1 and names.role_key(next(iter(document))) in names.CONTAINERS["scores"]:
        return [document] if not all(map(str.isdecimal, inner)) else _by_column(source, document)
    is_numbered = all(map(str.isdecimal, document)) and not all(map(str.isdecimal, inner))
    if is_numbered or any(map(names.is_label_name, inner)):
        return _with_index(source, list(document.values()), list(document))
    return _by_column(source, document)


def _by_column(source: str, columns: dict[str, dict[str, Any]]) -> list[Record]:
    index = list(dict.fromkeys(key for column in columns.values() for key in column))
    records = [
        {name: column.get(key, Missing) for name, column in columns.items()} for key in index
    ]
    return _with_index(source, records, index)


def _with_index(source: str, records: Sequence[Record], index: object) -> list[Record]:
    if index is None:
        return list(records)
    if not isinstance(index, list) or len(index) != len(records):
        raise UserError('"index" must have an item for each row.', source)
    return [{**record, "": name} for record, name in zip(records, index, strict=True)]


def _record_table(source: str, records: Sequence[object], options: InputOptions) -> Grid:
    shape = shape_of(records[:HEAD_ROWS], options, source)
    rows = []
    for number, record in enumerate(records, 1):
        try:
            rows.append(shape.row(record))
        except UserError as error:
            raise error.at(f"{source}, row {number}") from None
    table = Grid(source, shape.names, rows)
    table.block, table.block_name = range(len(shape.entries)), shape.container
    return table
