"""A document as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Sequence

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.math import aligned_lines, as_math

# An underscore inside a word is no markup. Pandoc changes runs of hyphens and points. The last
# ones would become a link, an emoji or a citation.
_SPECIAL = re.compile(
    r"[\\`*\[\]<>|~$&#^{}]|(?<![^\W_])_|_(?![^\W_])|(?<=-)-(?![a-z])|(?<=\w-)-|(?<=\.)\."
    r"|:(?=//|[\w+-]+:)|(?<=www)\.|@"
)
_NOTHING_SPECIAL = re.compile(r"-?\d+(\.\d+)?")  # most cells; the search above is slow
# GitHub and Jupyter share no way to escape text inside math. Other names get a block of code.
_SAFE_IN_MATH = r"-?([^\W_]|[ +/']|(?<=\w)-(?=\w)|(?<=\d)\.)*"


def render(blocks: Iterable[doc.Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(text, detail):
            return f"### {_escaped(f'{text} {detail}'.strip())}"
        case doc.Paragraph(text):
            return _escaped(text)
        case doc.Facts(pairs):
            return "\n".join(
                f"- **{_escaped(name.strip())}:** {_escaped(value)}" for name, value in pairs
            )
        case doc.TableBlock(columns, rows, caption):
            rule = "|" + "|".join(" ---: " if c.numeric else " --- " for c in columns) + "|"
            lines = [_row([column.title for column in columns]), rule, *map(_row, rows)]
            return "\n".join(lines + (["", _escaped(caption)] if caption else []))
        case doc.Equation():
            return _equations([block])
        case doc.Worked(heading, before, table, equation):
            scores = [_equations(before)] if before else []
            return "\n\n".join([_block(heading), *scores, _block(table), _block(equation)])
        case doc.Equations(each):
            return _equations(each)
        case doc.Curve():
            return _block(block.as_table())
        case doc.Commands(lines):
            return "\n".join(["```text", *map(printable, lines), "```"])
        case doc.Map() | doc.Hint():
            return ""


def _escaped(text: doc.Text) -> str:
    if isinstance(text, doc.Math):
        return f"${as_math(text)}$"
    plain = text if isinstance(text, str) else text.text
    if _NOTHING_SPECIAL.fullmatch(plain):
        return plain
    escaped = _SPECIAL.sub(r"\\\g<0>", printable(plain))
    # GitHub finds an e-mail address after it has removed the backslashes, but not across a comment.
    return escaped.replace(r"\@", r"<!-- -->\@")


def _row(cells: Sequence[doc.Text]) -> str:
    return "| " + " | ".join(map(_escaped, cells)) + " |"


def _equations(equations: Sequence[doc.Equation]) -> str:
    if all(re.fullmatch(_SAFE_IN_MATH, equation.subscript) for equation in equations):
        return f"$$\n\\begin{{aligned}}\n{aligned_lines(equations, str)}\n\\end{{aligned}}\n$$"
    lines = []
    for equation in equations:
        name = printable(equation.name)
        for index, (sign, pieces) in enumerate(equation.lines):
            lines.append(f"{' ' * len(name) if index else name} {sign} {' '.join(pieces)}")
    return "\n".join(["```text", *lines, "```"])
