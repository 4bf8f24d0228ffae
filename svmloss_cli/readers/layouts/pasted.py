"""Text as it is copied from a slide, a worksheet or a Python prompt."""

import re
from contextlib import suppress

from svmloss_cli.readers.layouts.typed import ASSIGNMENT, MAKER, ROW_END, SPACING
from svmloss_cli.readers.source import Source, decode

MOST_PASTED, MOST_TIDIED = 1 << 16, 1 << 12  # bytes

_NUMBER, _NAME = r"[-+−–]?\.?\d[\d.]*", r"[^\W\d][\w ]*"
_CLUTTER = (
    r"(?m)^[ \t]*(?:>>>.*|In \[\d+\]:.*|Out ?\[\d+\]:|[•▪◦] *|\([a-z]\) +(?=[\[(]))"
    r"|^(?:(?:Table|Figure|Exercise|Problem) [\d.]+[.:][^\d\n]*|(?:Name: .*, )?dtype: \w+)\r?$"
)
# Each becomes plainer text that means the same, if it makes up all of the text.
_REWRITES = {
    rf"({_NUMBER}) +({_NAME}?) score\s*": r"\2=\1\n",  # -96.8 cat score
    rf"([^\W\d]\w*) ({_NUMBER})(?:,? (?=[^\W\d])|\Z)": r"\1=\2,",  # cat 3.2 car 5.1
    r"([\[(][^\[\]()]*[\])])(?:ᵀ|\u22a4|\^T)\s*": r"\1\n",  # a vector, written on one line
    rf"\{{?'({_NAME})': *\[([^\]]*)\][,}}]\s*": r"\1, \2\n",  # {'cat': [3.2, 1.3], …
    rf"({_NAME}): *([-+−.\w]+(?:, +[-+−.\w]+)+) *(?:\r?\n\s*|\Z)": r"\1, \2\n",  # cat: 3.2, 1.3
}
_TABULAR = r"(?s)\\begin\{tabular\}\s*\{[^\n]*?\}\s(.*?)\\end\{tabular\}"
_LATEX_ROW = r"\s*(\\\w+rule|\\hline|[^&]*&.*\\\\( *\\hline)?|)\s*"
_LATEX_MARKS = r"\\(?:top|mid|bottom)rule|\\cline\{.*?\}|\\(?:text|math)\w*|[${}]"
# How a text begins that is no table: brackets, LaTeX, named scores, or ; between rows of numbers.
_NO_TABLE = (
    rf"\s*({MAKER}\(\s*\[|[\[(][\s\[(]*(np\.|'|{_NUMBER})|{ASSIGNMENT}"
    r"|.{0,40}\s*\\begin\{[bBp]?matrix)"
    rf"|(\s*\{{?'?{_NAME}'?\s*[=:]\s*{_NUMBER}\s*[,;}}]?)+\s*\Z"
    r"|[-+−\d.]+((,? +[-+−\d.]+)+|(\.\d+,[-+−\d]+)+[.\d]*) *;[^\n]*\s*\Z"
    r"|(?=[^/]*\d/\d)(?!.*\d/\d+/)[-+−\d./,;\s]+\Z"
)


def tidied(text: str) -> str:
    """The text without bullets, prompts and captions, and in a form that the readers know."""
    text = re.sub(_CLUTTER, "", text)
    if len(text) >= MOST_TIDIED:
        return text
    bare = found[1] if (found := re.search(_TABULAR, text)) else text.strip()
    are_rows = "\\begin" not in bare and all(re.fullmatch(_LATEX_ROW, r) for r in bare.split("\n"))
    if found or (bare and are_rows):
        rows = re.split(ROW_END, re.sub(SPACING, "", re.sub(_LATEX_MARKS, "", bare)))
        return "".join(" ".join(row.split()).replace("&", "\t") + "\n" for row in rows)
    for pattern, plain in _REWRITES.items():
        rest, count = re.subn(pattern, "", bare)
        if not rest and count > ("=" in plain):  # one named score is no example
            return re.sub(pattern, plain, bare)
    return text


def is_table(text: str) -> bool:
    """Whether typed text has several rows, and names for its rows or columns."""
    has_name = re.search(r"(?m)(^|;)[\s|,]*[^\W\d_]", text) and not re.search(r"[\[(\\=]", text)
    return bool(has_name and re.search(r"[;\n].*\d", text) and not re.match(_NO_TABLE, text))


def as_pasted(source: Source) -> Source | str:
    """The text of a small file, if it is what `-s` reads. Or else the file, perhaps tidied."""
    start = source.glance(1 << 13).decode(errors="replace")
    is_small = len(start) < MOST_TIDIED and not source.is_live and "\ufffd" not in start
    if not re.match(_NO_TABLE, text := tidied(start)):
        return Source(source.path, text.encode()) if is_small and text != start else source
    if len(data := source.peek(MOST_PASTED)) == MOST_PASTED:
        return source
    import json

    text = decode(data, source.name)
    for part in (text, text.strip().partition("\n")[0]):
        with suppress(ValueError, RecursionError):
            json.loads(part)
            return source
    return tidied(text)
