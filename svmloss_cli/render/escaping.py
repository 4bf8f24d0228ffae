"""Users' text as text, wherever it is written."""

import re
from collections.abc import Callable, Iterable

# Controls, line and paragraph separators, overrides of the writing direction, and lone surrogates.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_NOT_TEXT = "[\x00\ud800-\udfff]"
_NEED_ESCAPING = (*'",;\\', " =", " @", " +", " -")
_FORMULA = r"[=@]|[-+](?!(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z)"

Escape = Callable[[str], str]


def printable(text: str) -> str:
    """The text, with each control character spelled out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: match[0].encode("unicode_escape").decode(), text)


def json_string(text: str) -> str:
    """The text as a JSON string, in which no character is left that a terminal would act on."""
    if text.isalnum():
        return f'"{text}"'
    import json

    quoted = json.encoder.encode_basestring(text)
    if quoted.isprintable():
        return quoted
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", quoted)


def csv_cell(text: str) -> str:
    """The text as a cell. An apostrophe keeps a spreadsheet from running it as a formula."""
    if text.isalnum():
        return text
    safe = _printable_lines(text)
    return _quoted(f"'{safe}" if re.match(_FORMULA, safe) else safe)


def exact_csv_cell(text: str, is_terminal: bool) -> str:
    """The text as a cell for `--no-escape`: unchanged, as far as the destination can hold it."""
    if is_terminal:
        return _quoted(_printable_lines(text))
    return _quoted(re.sub(_NOT_TEXT, lambda match: printable(match[0]), text))


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _quoted(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""')) if re.search('[",;\r\n]', cell) else cell


def escape_all(texts: Iterable[str], escape: Escape) -> list[str]:
    """The texts, escaped. One search of them all shows when none needs it, as with most ids."""
    listed = list(texts)
    joined = " ".join(["", *listed])
    is_plain = joined.isprintable() and not any(mark in joined for mark in _NEED_ESCAPING)
    return listed if is_plain else list(map(escape, listed))
