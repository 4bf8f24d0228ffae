"""A folder of Parquet parts, as Spark, pandas and others write it."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from svmloss_cli.messages import Notes, UserError, listing, reason_of, to_paste
from svmloss_cli.readers.source import FolderColumns

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
# What a folder holds if a log says which of its parts are live.
_LOGS = {
    "_delta_log": "Delta Lake",
    "metadata/*.metadata.json": "Iceberg",
    ".hoodie": "Hudi",
    "_spark_metadata": "Spark streaming",
}


def parts_of(folder: str, notes: Notes) -> list[tuple[str, FolderColumns]]:
    """Each part, with the columns that its subfolders name. `part-2` comes before `part-10`."""
    try:
        files = sorted(_files_in(folder), key=_in_reading_order)
        parts = dict.fromkeys(filter(_is_parquet, files))
    except OSError as error:
        raise UserError(f"cannot read it: {reason_of(error)}.", error.filename) from None
    if not parts:
        advice = f"Name its files, as in {to_paste([os.path.join(folder, '')])}*.csv."
        raise UserError(f"this is a folder, with no .parquet files in it. {advice}", folder)
    _refuse_a_log(parts, folder)
    if others := [os.path.relpath(file, folder) for file in files if file not in parts]:
        notes.note(f"{folder}: skipped what is not Parquet: {listing(others)}.")
    return [(part, _columns_in(os.path.relpath(part, folder))) for part in parts]


def _files_in(folder: str) -> Iterator[str]:
    """Names that start with _ or a full stop are the writer's own, as `_temporary` is."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith(("_", ".")):
                yield from _files_in(entry.path) if entry.is_dir() else [entry.path]


def _in_reading_order(path: str) -> tuple[bool, str]:
    """Gaps come last, since the first part shows what each column holds."""
    return _NO_VALUE in path, re.sub(r"\d+", lambda digits: digits[0].zfill(20), path)


def _refuse_a_log(parts: Iterable[str], folder: str) -> None:
    """The log may also stand above the folder, as Iceberg's does above `data`."""
    for above in {above for part in parts for above in Path(part).absolute().parents}:
        for log, name in _LOGS.items():
            if any(above.glob(log)):
                raise UserError(
                    f"this folder belongs to a table of {name}, so its files may still hold "
                    "deleted rows. Export the table as plain Parquet or CSV.",
                    folder,
                )


def _is_parquet(path: str) -> bool:
    """Hive's parts have no extension, and may be empty."""
    if path.lower().endswith(".parquet"):
        return True
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return (start := file.read(4)) == b"PAR1" or not (start or Path(path).suffix)


def _columns_in(path: str) -> FolderColumns:
    pairs = (name.split("=", 1) for name in path.split(os.sep)[:-1] if "=" in name)
    return {unquote(key): None if value == _NO_VALUE else unquote(value) for key, value in pairs}
