"""The list of formats, how each is recognised, and what its `parse` is told and gives back."""

import re
from collections.abc import Mapping
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from svmloss_cli.extras import require_extra
from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.source import COMPRESSIONS, Source
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextRows

if TYPE_CHECKING:
    from svmloss_cli.readers.arrays import StoredArray
    from svmloss_cli.readers.records import Records


class ParseOptions(NamedTuple):
    notes: Notes
    delimiter: str | None = None
    decimal_comma: bool = False
    skip_lines: int | None = None
    sheet: str | None = None
    wants_text: bool = False
    """Whether text is wanted more than numbers, so that a space may be part of a cell."""
    index_base: int | None = None


class Document(NamedTuple):
    """A whole JSON value."""

    value: Any


class Arrays(NamedTuple):
    """Arrays by name. A file's only array may have the name ""."""

    named: Mapping[str, "StoredArray"]


Content: TypeAlias = "Table | TextRows | Records | Document | Arrays | str"
"""A table; or, where the file does not say where its columns are, what it does hold."""


class Format(NamedTuple):
    module: str
    extensions: tuple[str, ...]
    start: bytes | None = None
    """A pattern for how such a file begins, whatever its name."""
    is_text: bool = False
    has_lines: bool = False
    """Whether --delimiter and --skip-lines apply."""
    has_sheets: bool = False
    extra: str | None = None
    """The extra that installs its library."""
    only_holds: str = ""
    """For a format that never holds a model's output, what it does hold."""

    def parse(self, source: Source, options: ParseOptions) -> Content:
        """Imports the format's module only now, since most runs need just one."""
        if self.extra:
            require_extra(self.extra, f"{source.name}: reading this format")
        content: Content = import_module(f"{__package__}.{self.module}").parse(source, options)
        return content


_JSON_START = rb'\s*(\{\s*(["\'}]|$)|\[\s*([-\d.\[\]{"]|NaN|null|true|false|$))'

_WORKBOOK_START = (
    rb"(?s)PK\x03\x04.{26}(\[Content_Types\]|mimetype|_rels/|docProps/|xl/)|\xd0\xcf\x11\xe0"
)
_SVMLIGHT_START = (
    rb"(\s*(#.*|[-+]?\d+ *)\n)*\s*[-+]?[\d.]+([ \t]+(qid|\d+):[-+.\deE]+)+[ \t]*([#\r\n]|\S*\Z)"
)
_WEKA_START = rb"(\s*===.*\n)*\s*inst#[,\t]actual[,\t]predicted[,\t]error[,\t]"

DELIMITED = Format("delimited", (), is_text=True, has_lines=True)  # any text that is left
FORMATS = (
    Format("cifar", (".bin",), only_holds="a CIFAR-10 batch holds images"),
    Format(
        "workbook",
        (".xlsx", ".xlsm", ".xls", ".ods"),
        _WORKBOOK_START,
        has_lines=True,
        has_sheets=True,
        extra="excel",
    ),
    Format("npy", (".npy",), rb"\x93NUMPY"),
    Format("npz", (".npz",), rb"PK\x03\x04"),
    Format("parquet", (".parquet",), rb"PAR1\x15", extra="parquet"),
    Format("matlab", (".mat",), rb"MATLAB \d\.\d MAT-file", extra="scipy"),
    Format("json", (".json", ".jsonl", ".ndjson"), _JSON_START, is_text=True),
    Format("arff", (".arff",), rb"(?i)(\s*%.*\n)*\s*@relation\s", is_text=True),
    Format(
        "orange",
        (".tab",),
        rb".*\n(continuous|discrete|string|[cds])\t",
        is_text=True,
        has_lines=True,
    ),
    Format("weka_output", (), _WEKA_START, is_text=True, has_lines=True),
    Format("libsvm_output", (), rb"labels( -?\d+){2,} *\r?\n", is_text=True, has_lines=True),
    Format(
        "svmlight",
        (".svm", ".libsvm", ".svmlight"),
        _SVMLIGHT_START,
        is_text=True,
        only_holds="an svmlight file holds features",
    ),
)
_SAVE = 'In Python, load it, and save the numbers with numpy.save("scores.npy", {}).'
_REFUSED = {
    (".numbers", ".xlsb"): "this kind of workbook is not read. Export it as .xlsx or CSV.",
    (".pt", ".pth"): "a pickle is never loaded. "
    + _SAVE.format("tensor.detach().float().cpu().numpy()"),
    (".pkl", ".pickle", ".joblib"): "a pickle is never loaded. "
    + _SAVE.format("array")
    + " For a scikit-learn model, the array is model.decision_function(X).",
    (".safetensors",): "this format is not read. "
    + _SAVE.format("safetensors.numpy.load_file(path)[name]"),
    (".h5", ".hdf5"): "this format is not read. " + _SAVE.format("array"),
    (".feather", ".arrow"): "this format is not read. Save the table as Parquet or CSV.",
    (".zip", ".zst", ".tar"): "unpack it first. Only .gz, .bz2 and .xz are read as they are.",
}


def find_format(source: Source, encoding: str | None) -> Format:
    """The format of a source, by its name or its first bytes. Text is UTF-8 from here on."""
    is_known = any(source.extension in known.extensions for known in FORMATS)
    for extensions, advice in _REFUSED.items():
        if source.extension in extensions and not is_known:
            raise UserError(advice, source.name)
    # With an encoding the bytes are text, and the decoder must be the first to see them.
    start = b"" if encoding else source.glance(64)
    if found := _fitting(source.extension, start, is_text=False):
        return found
    for extension, (name, signature) in COMPRESSIONS.items():
        if re.match(signature, start):
            advice = f"Unpack it, or give it a name ending in {extension}."
            raise UserError(f"this is compressed with {name}. {advice}", source.name)
    source.as_utf8(encoding)
    start = source.glance(1 << 13)
    # The reader of text tables explains an empty file, and one that is not UTF-8.
    is_readable = start.strip() and b"\0" not in start[:256]
    return _fitting(source.extension if is_readable else "", start, is_text=True) or DELIMITED


def _fitting(extension: str, start: bytes, is_text: bool) -> Format | None:
    formats = [known for known in FORMATS if known.is_text == is_text]
    by_name = (known for known in formats if extension in known.extensions)
    by_start = (known for known in formats if known.start and re.match(known.start, start))
    return next(chain(by_name, by_start), None)
