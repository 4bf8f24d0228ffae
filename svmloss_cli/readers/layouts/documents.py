"""One JSON document: a matrix, a list of records, or an object of columns."""

from collections.abc import Sequence
from typing import Any

from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.readers.cells import Missing, as_text
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.layouts.records import record_grid
from svmloss_cli.readers.options import SCORES, Task
from svmloss_cli.readers.records import Record
from svmloss_cli.readers.table import Table, check_rectangle, grid, matrix_grid


def document_table(source: str, document: object, task: Task) -> Table:
    if isinstance(document, list):
        return _list_table(source, document, task)
    if not isinstance(document, dict):
        raise UserError("the JSON holds one value, not a table.", source)
    if {"columns", "data"} <= document.keys():
        return _split_table(source, document, task)
    key = next((key for key in document if key.casefold() == "classes"), None)
    listed = document.pop(key) if key is not None and isinstance(document[key], list) else None
    classes = None if listed is None else list(map(as_text, listed))
    return _object_table(source, document, task)._replace(classes=classes)


def _list_table(source: str, items: list[Any], task: Task) -> Table:
    if items and isinstance(items[0], dict):
        task.options.refuse_transpose(source)
        return record_grid(source, items, task)
    if items and isinstance(items[0], list):
        table = matrix_grid(source, _matrix(source, items), task.options.transpose)
        has_text = any(isinstance(cell, str) for cell in items[0])  # a label or an id
        return table._replace(list_columns=range(0)) if has_text else table
    return matrix_grid(source, [[item] for item in items])._replace(is_vector=True)


def _matrix(source: str, rows: object) -> list[list[Any]]:
    if not isinstance(rows, list):
        raise UserError(f"expected a list, but found {quote(as_text(rows))}.", source)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list):
            problem = f"expected a list, but found {quote(as_text(row))}."
            raise UserError(problem, f"{source}, row {number}")
    check_rectangle(source, rows)
    return rows


def _split_table(source: str, document: Record, task: Task) -> Table:
    """pandas' `orient="split"`."""
    task.options.refuse_transpose(source)
    [header] = _matrix(source, [document["columns"]])
    rows = _matrix(source, document["data"])
    keys = [as_text(name) for name in header]
    if len(set(keys)) < len(keys) or (rows and len(rows[0]) != len(keys)):
        raise UserError('"columns" must name each value of a row, once.', source)
    records = [dict(zip(keys, row, strict=True)) for row in rows]
    return record_grid(source, _with_index(source, records, document.get("index")), task)


def _object_table(source: str, document: dict[str, Any], task: Task) -> Table:
    if document and all(isinstance(value, dict) for value in document.values()):
        task.options.refuse_transpose(source)
        return record_grid(source, _pandas_records(source, document), task)
    if task.purpose.values_are_text and _maps_ids_to_labels(document, task):
        return grid(source, ["id", "label"], list(document.items()))
    if _is_one_example(document, task):
        record = {key: _unwrapped(key, value) for key, value in document.items()}
        return record_grid(source, [record], task)

    columns = {key: value for key, value in document.items() if isinstance(value, list)}
    for key in document.keys() - columns.keys():
        if task.purpose.may_have_bias:
            raise UserError(f"{quote(key)} is not a list. Give only the matrix.", source)
        task.notes.note(f"{source}: skipped {quote(key)}, which is not a list.")
    if task.options.transpose:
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
    if (wrapper := _key_of_records(columns, task)) is not None:
        records = [_lifted(source, record, wrapper) for record in records]
    table = record_grid(source, records, task)
    return table._replace(is_vector=len(table.names) == 1)


def _key_of_records(columns: dict[str, list[Any]], task: Task) -> str | None:
    """The key that holds whole examples, as in `{"data": [{…}]}`, rather than scores by class."""
    nested = [key for key, items in columns.items() if items and isinstance(items[0], dict | list)]
    if len(nested) != 1 or not all(isinstance(item, dict) for item in columns[nested[0]]):
        return None
    [key] = nested
    has_more_than_scores = any(
        isinstance(cell, str | list | dict)
        or (type(cell) is int and (_is_label(name, task) or names.role_key(name) in names.ID))
        for name, cell in columns[key][0].items()
    )
    for_scores = {*task.purpose.list_names, *map(str.lower, task.options.score_columns or ())}
    is_bare_list = len(columns) == 1 and key.casefold() not in for_scores
    return key if has_more_than_scores or is_bare_list else None


def _lifted(source: str, record: dict[str, Any], key: str) -> dict[str, Any]:
    inner: dict[str, Any] = record.pop(key)
    if repeated := sorted(inner.keys() & record.keys()):
        raise UserError(f"{quote(repeated[0])} is both inside and outside {quote(key)}.", source)
    return inner | record


def _maps_ids_to_labels(document: Record, task: Task) -> bool:
    is_flat = not any(isinstance(value, list | dict) for value in document.values())
    may_be_ids = names.ALSO_CLASSES if len(document) > 1 else ()
    return is_flat and not any(_is_label(key, task) and key not in may_be_ids for key in document)


def _is_one_example(document: Record, task: Task) -> bool:
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if any(value and isinstance(value[0], list | dict) for value in lists.values()):
        return False
    labels = [value for key, value in document.items() if _is_label(key, task)]
    labels += [own for key, own in document.items() if key not in lists and names.says_label(key)]
    if labels and not task.purpose.values_are_text:
        has_long_list = any(len(value) > 1 for value in lists.values())
        return not isinstance(labels[0], list) or (len(labels[0]) == 1 and has_long_list)
    return not lists


def _is_label(key: str, task: Task) -> bool:
    return names.is_label_name(key) or key == task.options.label_column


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
    if len(document) == 1 and names.role_key(next(iter(document))) in SCORES.list_names:
        return [document] if not all(map(str.isdecimal, inner)) else _by_column(source, document)
    is_numbered = all(map(str.isdecimal, document)) and not all(map(str.isdecimal, inner))
    if is_numbered or any(map(names.is_label_name, inner)):
        return _with_index(source, list(document.values()), list(document))
    return _by_column(source, document)


def _by_column(source: str, columns: dict[str, dict[str, Any]]) -> list[Record]:
    index = list(dict.fromkeys(key for column in columns.values() for key in column))
    records = [{name: own.get(key, Missing) for name, own in columns.items()} for key in index]
    return _with_index(source, records, index)


def _with_index(source: str, records: Sequence[Record], index: object) -> list[Record]:
    if index is None:
        return list(records)
    if not isinstance(index, list) or len(index) != len(records):
        raise UserError('"index" must have an item for each row.', source)
    return [{**record, "": name} for record, name in zip(records, index, strict=True)]
