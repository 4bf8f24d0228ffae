"""A document as a fragment of LaTeX. Its pictures need no package."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.math import COMMANDS, aligned_lines, as_math

WIDTH, HEIGHT, LOW_HEIGHT, LEGEND_WIDTH = 200, 139, 57, 140  # in points; low is for one feature
_DOTS = 70
_MARKS = (r"\circle{4}", r"\circle*{4}")
_RING = r"\circle{10}"


def picture_environment(drawing: doc.Drawing, escape: Callable[[str], str]) -> str:
    picture, view, classes, axes = drawing
    height = HEIGHT if len(picture.axis_names) > 1 else LOW_HEIGHT
    corner, size = np.array([view.left, view.bottom]), np.array([WIDTH, height])
    unit = (np.array([view.right, view.top]) - corner) / size
    marks = [rf"\put(0,0){{\framebox({WIDTH},{height}){{}}}}"]
    keys = [
        (_MARKS[1], f"{classes[1]} (t = +1)"),
        (_MARKS[0], f"{classes[0]} (t = -1)"),
        (_RING, picture.ring_means),
    ]
    for name, lines, pen, dots in (
        ("boundary", [picture.boundary], 1.2, 0),
        ("margin", picture.margin_lines, 0.8, _DOTS),
        ("your line", [] if picture.own_line is None else [picture.own_line], 0.3, 0),
    ):
        on_page = (np.append(line[:2] * unit, line[:2] @ corner + line[2]) for line in lines)
        if seen := [ends for line in on_page if len(ends := sorted(_ends(line, size))) > 1]:
            marks += [_line(np.array(ends[0]), np.array(ends[-1]), pen, dots) for ends in seen]
            keys.append((_line(np.array([-7, 0]), np.array([7, 0]), pen, dots // 14), name))
    for row, point in enumerate((picture.points - corner) / unit):
        shapes = [_MARKS[picture.labels[row]], *[_RING] * (row in picture.support)]
        marks += [rf"\put{_at(point)}{{{shape}}}" for shape in shapes]
    for row, (shape, name) in enumerate(keys):
        level = height - 4 - 11 * row
        marks.append(rf"\put({WIDTH + 14},{level}){{{shape}}}")
        marks.append(rf"\put({WIDTH + 26},{level - 3}){{\small {escape(name)}}}")
    opening = rf"\setlength{{\unitlength}}{{1pt}}\begin{{picture}}({WIDTH + LEGEND_WIDTH},{height})"
    closing = rf"\end{{picture}}\\*\small {''.join(map(escape, axes))}"
    return "\n".join([r"\begin{flushleft}", opening, *marks, closing, r"\end{flushleft}"])


def _ends(line: Vector, size: Vector) -> Iterator[tuple[float, float]]:
    """Where the line crosses the edges of the frame."""
    for axis, other in ((0, 1), (1, 0)):
        for edge in (0, size[axis]) if line[other] else ():
            along = -(line[2] + line[axis] * edge) / line[other]
            if -0.01 <= along <= size[other] + 0.01:
                yield (along, edge) if axis else (edge, along)


def _line(start: Vector, end: Vector, pen: float, dots: int) -> str:
    """A straight line of any slope, `pen` points thick. With 0 dots it is solid."""
    points = "".join(map(_at, (start, (start + end) / 2, end)))
    return rf"{{\linethickness{{{pen}pt}}\qbezier[{dots}]{points}}}"


def _at(point: Vector) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


TABLE_LENGTH = 68  # characters of a table's row that fit a page, at 3 between cells
COMMAND_LENGTH = 64  # typewriter characters that fit a page
TABLE_ROWS = 30  # a tabular cannot break across pages

_BEYOND_PDFLATEX = "[^\0-\u017f]|[«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ]"
_ENGINE = """% Some names here need XeLaTeX or LuaLaTeX, and a font that has their letters:
% \\usepackage{fontspec} \\setmainfont{NAME OF THE FONT}
"""

_TEXT = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"${COMMANDS[char].strip()}$" for char in "Δλαξ×·∂≈≠≥≤²"}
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
        "√": r"$\surd$",
        "±": r"$\pm$",
        "✗": r"$\times$",
        "✓": r"$\surd$",
        "█": r"\rule{0.4em}{1.2ex}",
        "▏": r"\rule{0.05em}{1.2ex}",
        "◀": r"$\leftarrow$",
        "→": r"$\rightarrow$",
        "Σ": r"$\Sigma$",
        "‖": r"$\|$",
        "½": r"$\frac{1}{2}$",
        "●": r"$\bullet$",
        "…": r"\dots{}",
        '"': r"\texttt{\char34}",  # which the usual font would print as a closing quote
    }
)
_NUMBER = r"-?([\d.]+(e[-+]\d+|/\d+)?|inf)"

_FORMULAS = {
    "adds to ∂L_i/∂s": r"adds to $\partial L_i/\partial s$",
    "adds to ∂L_i/∂w": r"adds to $\partial L_i/\partial w$",
    "adds to the rows of ∂L_i/∂W": r"adds to the rows of $\partial L_i/\partial W$",
    "s_j - s_y + Δ": r"$s_j - s_y + \Delta$",
    "Δ - t·s": r"$\Delta - t \cdot s$",
}


def render(blocks: Iterable[doc.Block]) -> str:
    text = "\n\n".join(filter(None, map(_block, blocks))) + "\\par\n"
    engine = _ENGINE if needs_other_engine(text) else ""
    return "% Needs \\usepackage{amsmath}.\n" + engine + text


def needs_other_engine(fragment: str) -> bool:
    """Whether it has letters that pdfLaTeX cannot print."""
    return bool(re.search(_BEYOND_PDFLATEX, fragment))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(text, detail, starts_page):
            heading = rf"\subsubsection*{{{_escaped(f'{text} {detail}'.strip())}}}"
            return rf"\clearpage{heading}" if starts_page else heading
        case doc.Paragraph(text):
            return rf"\noindent {_escaped(text)}\par\medskip"
        case doc.Facts(pairs):
            rows = [rf"{_escaped(name)} & {_escaped(value)} \\" for name, value in pairs]
            return _tabular(r"@{}lp{0.65\linewidth}", rows)
        case doc.TableBlock():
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
        case doc.Map(_, drawing):
            return picture_environment(drawing, _escaped) if drawing else ""
        case doc.Hint():
            return ""
        case doc.Commands():
            typed = " \\\\\n".join(map(_typewritten, block.continued(COMMAND_LENGTH)))
            return f"\\begin{{flushleft}}\\ttfamily\n{typed}\n\\end{{flushleft}}"


def _typewritten(line: str) -> str:
    """The line for a typewriter font. Signs go by their codes, or they come from another font."""
    return "".join(
        rf"\char{ord(char)}{{}}" if char in "\\^~<>|_{}" else _escaped(char) + "{}" * (char == "-")
        for char in printable(line)
    )


def _escaped(text: doc.Text) -> str:
    if isinstance(text, doc.Math):
        return f"${as_math(text)}$"
    plain = printable(doc.as_span(text).text)
    # A line may break after a hyphen, so the sign of a number or of its exponent must not be one.
    signed = re.sub(r"(?<![\w.-])-\d+(\.\d+)?", r"$\g<0>$", plain.translate(_TEXT))
    signed = re.sub(r"(?<=[\d$]e)-(?=\d)", r"\\mbox{-}", signed)
    return _FORMULAS.get(plain) or re.sub("-(?=-)", "-{}", signed)


def _tabular(columns: str, rows: Sequence[str]) -> str:
    return "\n".join([rf"\noindent\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}\medskip"])


def _table(table: doc.TableBlock) -> str:
    def cell(column: doc.Column, text: doc.Text) -> str:
        plain = doc.as_span(text).text
        is_number = plain == "-1" or (column.numeric and re.fullmatch(_NUMBER, plain))
        if not is_number:
            return _escaped(text)
        return f"${plain if '/' in plain else as_math(plain)}$"  # a row is too low for \frac

    below: list[list[str]] = [[] for _ in table.rows]
    if sum(_widths(table)) > TABLE_LENGTH:
        below = [list(map(_escaped, row)) for row in _only(table, "stack").rows]
        table = _only(table, "keep", "shrink")
    blanks = " &" * (len(table.columns) - 1)
    header = " & ".join(_escaped(column.title) for column in table.columns) + r" \\"
    rows = [
        " & ".join(map(cell, table.columns, row))
        + r" \\"
        + "".join(rf"{blanks} {text} \\" for text in stacked)
        for row, stacked in zip(table.rows, below, strict=True)
    ]
    kinds = _column_kinds(table)
    parts = [
        _tabular(kinds, [r"\hline", header, r"\hline", *rows[at : at + TABLE_ROWS], r"\hline"])
        for at in range(0, len(rows), TABLE_ROWS)
    ]
    caption = [_block(doc.Paragraph(table.caption))] if table.caption else []
    return "\n\n".join(parts + caption)


def _widths(table: doc.TableBlock) -> list[int]:
    columns = zip([column.title for column in table.columns], *table.rows, strict=True)
    texts = ([doc.as_span(cell).text for cell in cells] for cells in columns)
    return [
        3 + max(len(text) - text.count("█") // 3 for text in own) for own in texts
    ]  # bars are thin


def _only(table: doc.TableBlock, *if_narrow: str) -> doc.TableBlock:
    kept = [index for index, column in enumerate(table.columns) if column.if_narrow in if_narrow]
    return table._replace(
        columns=[table.columns[index] for index in kept],
        rows=[[row[index] for index in kept] for row in table.rows],
    )


def _column_kinds(table: doc.TableBlock) -> str:
    """The argument of `tabular`. If the table is too wide for a page, its widest text wraps."""
    kinds, widths = ["r" if column.numeric else "l" for column in table.columns], _widths(table)
    texts = [index for index, kind in enumerate(kinds) if kind == "l"]
    if texts and (excess := sum(widths) - TABLE_LENGTH) > 0:
        widest = max(texts, key=widths.__getitem__)
        share = max((widths[widest] - excess - 3) / TABLE_LENGTH, 0.2)
        kinds[widest] = rf"p{{{share:.2f}\linewidth}}"
    return "".join(kinds)


def _equations(equations: Sequence[doc.Equation]) -> str:
    return f"\\begin{{align*}}\n{aligned_lines(equations, _escaped)}\n\\end{{align*}}"
