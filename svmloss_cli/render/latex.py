"""A document as a LaTeX fragment. It needs the amsmath package and no other."""

import re
from collections.abc import Iterable, Sequence

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable

LINE_LENGTH = 62  # characters of arithmetic that fit a page
TABLE_LENGTH = 70  # the same for a table's row, at 3 between cells
TABLE_ROWS = 30  # a tabular cannot break across pages

_BEYOND_PDFLATEX = "[^\0-\u017f]|[«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ]"
_ENGINE = """% Some names here need XeLaTeX or LuaLaTeX, and a font that has their letters:
% \\usepackage{fontspec} \\setmainfont{NAME OF THE FONT}
"""

_TEXT = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a row's \\, these would be read as its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "`": r"\`{}",
        "Δ": r"$\Delta$",
        "λ": r"$\lambda$",
        "×": r"$\times$",
        "·": r"$\cdot$",
        "✗": r"$\times$",
        "✓": r"$\surd$",
        "█": r"\rule{0.4em}{1.2ex}",
        "▏": r"\rule{0.05em}{1.2ex}",
        "◀": r"$\leftarrow$",
    }
)
_MATH = {"max": r"\max", "×": r"\times", "²": "^2", "≈": r"\approx", "inf": r"\infty"}
_FORMULAS = {"s_j - s_y + Δ": r"$s_j - s_y + \Delta$", "Δ - t·s": r"$\Delta - t \cdot s$"}


def render(blocks: Iterable[doc.Block], is_terminal: bool) -> str:
    """The blocks as a LaTeX fragment."""
    text = "\n\n".join(map(_block, blocks)) + "\\par\n"
    return (
        "% Needs \\usepackage{amsmath}.\n"
        + (_ENGINE if re.search(_BEYOND_PDFLATEX, text) else "")
        + text
    )


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(text, detail):
            return rf"\subsubsection*{{{_escaped(f'{text} {detail}'.strip())}}}"
        case doc.Paragraph(text):
            return rf"\noindent {_escaped(text)}"
        case doc.Facts(pairs):
            rows = [rf"{name} & {_escaped(value)} \\" for name, value in pairs]
            return _tabular(r"@{}lp{0.7\linewidth}", rows)
        case doc.Table():
            return _table(block)
        case doc.Equation():
            return _equations([block])
        case doc.Worked(heading, before, table, equation):
            scores = [_equations(before)] if before else []
            return "\n".join([_block(heading), *scores, _table(table), _equations([equation])])
        case doc.Equations(each):
            return _equations(each)
        case doc.Curve():
            return _table(block.as_table())
        case doc.Map() | doc.Commands():
            lines = (rf"\texttt{{{_escaped(line).replace(' ', '~')}}} \\" for line in block.lines)
            return _tabular("@{}l", list(lines))


def _escaped(text: doc.Text) -> str:
    plain = printable(doc.as_span(text).text)
    return _FORMULAS.get(plain) or re.sub("-(?=-)", "-{}", plain.translate(_TEXT))


def _math(text: str) -> str:
    for plain, command in _MATH.items():
        text = text.replace(plain, command)
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)


def _tabular(columns: str, rows: Sequence[str]) -> str:
    return "\n".join([rf"\noindent\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}\medskip"])


def _table(table: doc.Table) -> str:
    def cell(column: doc.Column, text: doc.Text) -> str:
        plain = doc.as_span(text).text
        return f"${_math(plain)}$" if column.numeric and plain else _escaped(text)

    table = _fitted(table)
    header = " & ".join(_escaped(column.title) for column in table.columns) + r" \\"
    rows = [" & ".join(map(cell, table.columns, row)) + r" \\" for row in table.rows]
    kinds = "".join("r" if column.numeric else "l" for column in table.columns)
    parts = [
        _tabular(kinds, [r"\hline", header, r"\hline", *rows[at : at + TABLE_ROWS], r"\hline"])
        for at in range(0, len(rows), TABLE_ROWS)
    ]
    caption = [rf"\noindent {_escaped(table.caption)}"] if table.caption else []
    return "\n\n".join(parts + caption)


def _fitted(table: doc.Table) -> doc.Table:
    """Without the columns that can be spared, if it is too wide for a page."""
    columns = zip([column.title for column in table.columns], *table.rows, strict=True)
    width = sum(3 + max(len(doc.as_span(cell).text) for cell in cells) for cells in columns)
    if width <= TABLE_LENGTH:
        return table
    kept = [index for index, column in enumerate(table.columns) if column.if_narrow != "drop"]
    return table._replace(
        columns=[table.columns[index] for index in kept],
        rows=[[row[index] for index in kept] for row in table.rows],
    )


def _equations(equations: Sequence[doc.Equation]) -> str:
    lines = []
    for symbol, subscript, steps in equations:
        index = subscript if subscript.isdecimal() else rf"\text{{{_escaped(subscript)}}}"
        name = f"{symbol}_{{{index}}}" if subscript else symbol
        for sign, pieces in steps:
            first, *rest = _wrapped(pieces)
            lines.append(f"{name} &{_math(sign)} {_math(first)}".lstrip())
            lines += [rf"&\quad {_math(part)}" for part in rest]
            name = ""
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def _wrapped(pieces: Sequence[str]) -> list[str]:
    parts = [pieces[0]]
    for piece in pieces[1:]:
        if len(parts[-1]) + len(piece) < LINE_LENGTH:
            parts[-1] += f" {piece}"
        else:
            parts.append(piece)
    return parts
