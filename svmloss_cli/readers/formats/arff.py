"""Dense ARFF, as Weka and OpenML write it: `@attribute` lines, then `@data` and the rows."""

import re

from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.grid import streamed
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Declared, Mark, Table
from svmloss_cli.readers.text.blocks import numbered_lines

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"{_QUOTED}|[^\s,%]+(?: +[^\s,%]+)*|%.*|,")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def parse(source: Source, options: ParseOptions) -> Table:
    """A column for each attribute. Those with a list of values are marked as nominal."""
    lines = ((number, line) for number, line in numbered_lines(source) if line[0] != "%")
    names: list[str] = []
    marks: dict[str | None, Mark] = {}
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            names.append(_unquoted(attribute[1]))
            kind = attribute[2].split()[0].lower()
            if kind not in ("numeric", "real", "integer"):
                marks[names[-1]] = "nominal" if kind[0] == "{" else "ignore"
        elif not line.lower().startswith("@relation"):
            problem = f"expected @attribute or @data, but found {quote(line)}."
            raise UserError(problem, f"{source.name}, line {number}")
    rows = (
        (number, _row(line, len(names), f"{source.name}, line {number}")) for number, line in lines
    )
    return streamed(source.name, names, rows)._replace(declared=Declared(marks))


def _row(line: str, width: int, place: str) -> list[str]:
    if line[0] == "{" or line[-1] == "}":
        raise UserError("sparse rows and row weights in {…} are not read. Save it as CSV.", place)
    parts = [part for part in _CELL.findall(line) if part[0] != "%"]
    cells = [part for part in parts if part != ","]
    if "," not in parts and len(cells) < width:  # Weka also takes spaces between the cells
        cells = re.findall(rf"{_QUOTED}|\S+", " ".join(cells))
    if len(cells) != width:
        problem = f"this row has {counted(len(cells), 'value')}, for {counted(width, 'attribute')}."
        raise UserError(problem, place)
    return ["" if cell == "?" else _unquoted(cell) for cell in cells]


def _unquoted(cell: str) -> str:
    if not re.fullmatch(_QUOTED, cell):
        return cell
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), cell[1:-1])
