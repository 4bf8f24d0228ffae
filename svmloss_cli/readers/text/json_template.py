"""JSON Lines as a template for the scanner, where a program wrote every line in one way."""

import json
import re
from collections.abc import Callable, Generator, Iterable

from svmloss_cli.readers.records import RecordShape
from svmloss_cli.readers.table import Wanted
from svmloss_cli.readers.text.template import Kind, Slots, Template

Path = tuple[str | int | None, ...]
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_BEFORE_MEMBER = re.compile(r'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')
_DECODER = json.JSONDecoder(strict=False)


def record_template(line: str, shape: RecordShape, wanted: Wanted) -> Template | None:
    """From a line that is known to be valid. None if it lacks a wanted column."""
    start = len(line) - len(line.lstrip())
    in_list: Path = () if line[start] == "[" else (shape.container,)
    paths = [(*in_list, place if key is None else key) for place, key in enumerate(shape.entries)]
    column_at = {path: column for column, path in enumerate([*paths, *zip(shape.fields)])}
    try:
        values = list(_values(line, start, (), in_list))
    except RecursionError:
        return None
    numeric, columns = set(wanted.numbers), [column_at.get(path) for path, _, _ in values]
    if not set(columns).issuperset(wanted.columns):
        return None
    kinds = [Kind.JSON_NUMBER if column in numeric else Kind.JSON_VALUE for column in columns]
    ends, starts = [0, *(end for _, _, end in values)], [*(start for _, start, _ in values), None]
    after = [line[end:following].encode() for end, following in zip(ends, starts, strict=True)]
    after[-1] += b"\n"
    return Template(Slots([Kind.NOTHING, *kinds], [None, *columns], after), wanted, _texts)


def _values(
    line: str, start: int, path: Path, in_list: Path
) -> Generator[tuple[Path, int, int], None, int]:
    """Where each value starts and ends. A list counts as one value, except that at `in_list`."""
    value, end = _DECODER.raw_decode(line, start)
    if isinstance(value, dict) or (isinstance(value, list) and path == in_list):
        before = _BEFORE_MEMBER if isinstance(value, dict) else _BEFORE_ITEM
        for key in value if isinstance(value, dict) else range(len(value)):
            gap = before.match(line, start)
            start = yield from _values(line, gap.end() if gap else start, (*path, key), in_list)
    else:
        yield path, start, end
    return end


def _texts(joined: str, spell: Callable[[object], str]) -> Iterable[str]:
    return map(spell, _DECODER.decode("[{}]".format(joined.replace("\0", ","))))
