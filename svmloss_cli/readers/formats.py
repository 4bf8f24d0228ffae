"""Which reader a file needs."""

import re

from svmloss_cli.errors import UserError
from svmloss_cli.extras import require_extra
from svmloss_cli.readers.lecture import labelled_examples, turned
from svmloss_cli.readers.limits import check_width
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text import TextTable

_JSON_START = re.compile(rb'\s*(\{\s*(["\'}]|$)|\[\s*([-\d.\[\]{"]|NaN|null|true|false|$))')
_REFUSED = {
    (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"): "a workbook cannot be read. Save it as CSV.",
    (".pt", ".pth", ".pkl", ".pickle"): "a pickle is never loaded. Save the array with numpy.save.",
    (".feather", ".arrow", ".h5", ".hdf5", ".mat"): "this format is not read. Save it as CSV.",
    (".zip", ".bz2", ".xz", ".zst", ".tar"): "unpack it first. Only gzip is read as it is.",
}


def open_table(source: Source, options: InputOptions) -> Table:
    for extensions, advice in _REFUSED.items():
        if source.extension in extensions:
            raise UserError(advice, source.name)
    # With an encoding the bytes are text, and the decoder must be the first to see them.
    is_binary_name = source.extension in (".npy", ".npz", ".parquet", ".bin")
    table = _open_binary(source, options) if is_binary_name or not options.encoding else None
    if table is None:
        table = _open_text(source, options)
    check_width(len(table.names), source.name)
    if not table.head or not table.names:
        wanted = {"labels": "labels", "matrix": "numbers"}.get(options.holds, "examples")
        raise UserError(f"there are no {wanted} in it.", source.name)
    return table


def _open_binary(source: Source, options: InputOptions) -> Table | None:
    start = source.peek(8)
    if source.extension == ".bin":
        from svmloss_cli.readers.cifar import CifarTable

        if options.holds == "scores":
            raise UserError(
                "a CIFAR-10 batch holds images, not scores. Give it to `svmloss train`, or as "
                "--features with --model.",
                source.name,
            )
        options.refuse_transpose(source.name)
        table: Table = CifarTable(source)
    elif start.startswith(b"\x93NUMPY") or source.extension == ".npy":
        from svmloss_cli.readers.arrays import open_npy

        table = open_npy(source, options)
    elif source.extension == ".npz" or start.startswith(b"PK\x03\x04"):
        from svmloss_cli.readers.npz import open_npz

        if b".npy" not in source.peek(300) and source.extension != ".npz":
            raise UserError("this is a workbook or an archive. Save it as CSV.", source.name)
        table = open_npz(source, options)
    elif source.extension == ".parquet" or start.startswith(b"PAR1\x15"):
        require_extra("fast", f"{source.name}: Parquet")
        from svmloss_cli.readers.parquet import ParquetTable

        options.refuse_transpose(source.name)
        table = ParquetTable(source, options)
    elif start.startswith(b"\x1f\x8b"):
        raise UserError("this is gzipped. Unpack it, or give it a name ending in .gz.", source.name)
    else:
        return None
    options.refuse_text_options(source.name)
    return table


def _open_text(source: Source, options: InputOptions) -> Table:
    source.as_utf8(options.encoding)
    start = source.peek(256)
    is_json_name = source.extension in (".json", ".jsonl", ".ndjson") and b"\0" not in start
    if start.strip() and (is_json_name or _JSON_START.match(start)):
        from svmloss_cli.readers.json_document import open_document
        from svmloss_cli.readers.json_lines import JsonLines, is_json_lines

        options.refuse_text_options(source.name)
        if not is_json_lines(source):
            return open_document(source, options)
        options.refuse_transpose(source.name)
        return JsonLines(source, options)
    table = TextTable(source, options)
    if table.head and (options.transpose or labelled_examples(table)):
        return turned(table, options)
    return table
