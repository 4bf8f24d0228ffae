"""Where a text table starts, and whether with a header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from svmloss_cli.messages import Offer, Question, UserError
from svmloss_cli.readers.cells import is_bit, is_fraction, is_number, is_word, numbers_among
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import starts_with_an_example
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.text.dialect import SPACES, Line, repeats
from svmloss_cli.readers.text.rows import TextRows


def find_header(text: TextRows, task: Task) -> tuple[Line | None, Sequence[Line]]:
    """The header, if there is one, and the first rows. A note tells of any title above them."""
    lines = _without_comments(text.head, text.separator, task)
    if task.options.skip_lines is None:
        start = _table_start(lines, text.separator, task, text.source)
        lines = without_title(lines, start, task, text.source)
    if not lines or not _is_header([line.cells for line in lines], task, text.source):
        return None, lines
    rows = [row for row in lines[1:] if not repeats(row, lines[0])]
    return _with_unnamed_columns(lines[0], rows, task, text.source), rows


def without_title(lines: list[Line], start: int, task: Task, source: str) -> list[Line]:
    if start:
        span = " to ".join(map(str, sorted({lines[0].number, lines[start - 1].number})))
        task.notes.note(f"{source}: skipped line {span} as a title.")
    return lines[start:]


def _with_unnamed_columns(header: Line, rows: Sequence[Line], task: Task, source: str) -> Line:
    """The header with an empty cell for a first or last column that it leaves out."""
    at_left, at_right = _has_row_names(header, rows), _has_unnamed_last_column(header, rows)
    if at_left and _heads_an_example(header.cells[0], task):
        at_right = False  # the empty cell is the corner's, out of place
    if at_left and at_right:
        raise UserError(
            "the header ends with an empty cell, so its first name could belong to the first "
            "column or the second. Give every column a name.",
            f"{source}, line {header.number}",
        )
    return header._replace(cells=[""] * at_left + header.cells + [""] * at_right)


def _is_header(rows: Sequence[Sequence[str]], task: Task, source: str) -> bool:
    """Whether the first of these rows names the columns."""
    if task.options.header is not None:
        return task.options.header
    indent = min(next((i for i, cell in enumerate(row) if cell), 0) for row in rows)
    first = rows[0][indent:]
    if task.purpose.values_are_text:
        rules = (_heads_labels, _heads_class_names, _names_one_hot_columns)
        return not first[0] or any(rule(rows, task) for rule in rules)
    if not any(numbers_among(first)):
        return not starts_with_an_example(rows, task)
    if len(first) > 1 and list(first) == numbering(len(first)):
        if len(rows[-1]) == len(first) + 1 and is_word(rows[-1][0]):  # as pandas prints it
            return True
        if task.numbered_header is None:
            yes = Offer("Yes, it numbers the columns, as pandas does.", header=True)
            question = "the first row is 0, 1 and so on. Is it a header?"
            raise Question(source, question, [yes, Offer("No, it is data.", header=False)])
        return task.numbered_header
    return not any(map(is_fraction, first)) and _has_a_name(first, rows, task)


def _has_a_name(first: Sequence[str], rows: Sequence[Sequence[str]], task: Task) -> bool:
    """As in `id,0,1,2`, `0,1,2,label` and `,0,1,2`."""
    id_names = {*names.ID, *names.BIAS, names.role_key(task.options.id_column or "")}
    has_id = id_names & {names.role_key(cell) for cell in first if cell and not is_number(cell)}
    if has_id and names.role_key(first[0]) not in names.BIAS:
        return True
    has_corner = not first[0] and not starts_with_an_example(rows, task)
    return has_corner or (_names_labels(first, task) and not _recurs(rows))


def _recurs(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a word of the first row stands below it too, which makes it a label, not a name."""
    first = rows[0]
    words = [(column, cell) for column, cell in enumerate(first) if is_word(cell)]
    return any(row != first and row[c : c + 1] == [word] for row in rows for c, word in words)


def _heads_labels(rows: Sequence[Sequence[str]], task: Task) -> bool:
    """Whether a labels file has a header. A word such as "gold" may be a name or a label."""
    first, *below = rows
    if len(first) > 1 or all(is_number(row[0]) for row in below if row != first):
        is_named = bool(below) and any(map(names.says_label, first)) and not _recurs(rows)
        has_id = len(first) > 1 and bool(below) and names.role_key(first[0]) in ("id", "*_id")
        return is_named or has_id or _names_labels(first, task)
    may_be_class = names.role_key(first[0]) in names.ALSO_CLASSES and first in below
    return _names_labels(first, task) and not may_be_class


def _names_labels(cells: Sequence[str], task: Task) -> bool:
    given = (task.options.label_column or "").casefold()
    words = [cell for cell in cells if cell and not cell[0].isdigit()]
    sure = set(names.LABEL) - {"gt", "gold"}  # which are likelier to be labels themselves
    return not sure.isdisjoint(map(names.role_key, words)) or given in map(str.casefold, words)


def _heads_class_names(rows: Sequence[Sequence[str]], task: Task) -> bool:
    """Whether the first row has only words, and is the only one that names no class."""
    first, *below = rows
    if not below or not all(map(is_word, first)) or any(map(task.names_a_class, first)):
        return False
    return len(first) > 1 and all(any(map(task.names_a_class, row)) for row in below)


def _names_one_hot_columns(rows: Sequence[Sequence[str]], task: Task) -> bool:
    if len(rows) < 2 or len(rows[0]) < 2 or any(numbers_among(rows[0])):
        return False
    bits = [name for name, cell in zip(*rows[:2], strict=False) if is_bit(cell)]
    return len(bits) == len(rows[1]) or len(set(map(task.class_in_name, bits)) - {None}) > 1


def _width(lines: Sequence[Line]) -> int:
    """The width of the rows that hold most of the cells."""
    cells = Counter[int]()
    for line in [line for line in lines if any(numbers_among(line.cells))] or lines:
        cells[len(line.cells)] += len(line.cells)
    return max(cells, key=cells.__getitem__, default=0)


def _without_comments(lines: Sequence[Line], separator: str, task: Task) -> list[Line]:
    """Drop `#` comments above the data. One that names the columns, as NumPy saves it, stays."""
    width = _width([line for line in lines if not line.cells[0].startswith("#")] or lines)
    kept: list[Line] = []
    for index, line in enumerate(lines):
        (mark, *rest), is_full = line.cells, len(line.cells) >= width
        if not _is_comment(mark, rest, is_full, separator):
            if is_full and (any(numbers_among(line.cells)) or _names_labels(line.cells, task)):
                return [*kept, *lines[index:]]
            kept.append(line)
            continue
        cells = list(filter(None, [mark.lstrip("# "), *rest]))
        below = lines[index + 1].cells if index + 1 < len(lines) else []
        is_last = any(numbers_among(below)) and not below[0].startswith("#")
        if is_last and not kept and len(cells) == width > 1 and _names_labels(cells, task):
            return [line._replace(cells=cells), *lines[index + 1 :]]
    return kept


def _is_comment(mark: str, rest: Sequence[str], is_full: bool, separator: str) -> bool:
    starts_header = mark == "#" and bool(rest) and separator != SPACES
    has_values = any(numbers_among(rest)) or not is_word(mark)  # as `#N/A` is
    is_row = is_full and mark[1:2].strip() != "" and has_values
    return mark.startswith("#") and not starts_header and not is_row


def _table_start(lines: Sequence[Line], separator: str, task: Task, source: str) -> int:
    """How many of the lines are a title."""
    width = _width(lines)
    for index, (line, below) in enumerate(pairwise(() if task.options.header is False else lines)):
        if len(line.cells) >= width and _names_labels(line.cells, task):
            rows = [own.cells for own in lines[index:]]
            if starts_with_an_example(rows, task):  # `y` may be a category
                break
            return 0 if any(map(is_fraction, numbers_among(line.cells))) else index
        is_set_apart = below.number > line.number + 1
        if _is_mostly_numbers(line) or (_is_full_row(line, width) and not is_set_apart):
            break
    if task.purpose.values_are_text:
        return 0
    for index, line in enumerate(lines[:-1]):
        if len(line.cells) < width and _is_row_with_another_separator(line, width):
            problem = "this row has a different separator from the rows below it. Use only one."
            raise UserError(problem, f"{source}, line {line.number}")
        if not _is_title(line, lines[index + 1 :], width, task):
            return index
        if separator == "," and _may_head_decimal_commas(line, lines[index + 1 :]):
            raise UserError(
                "this line could be the header of one column with decimal commas, or a title "
                f"above two columns. Pass --decimal-comma or --skip-lines {line.number}.",
                f"{source}, line {line.number}",
            )
    return max(0, len(lines) - 1) if lines and any(numbers_among(lines[-1].cells)) else 0


def _is_row_with_another_separator(line: Line, width: int) -> bool:
    parts = re.split(r"[\s,;|]+", " ".join(line.cells))
    return len(parts) >= width and 2 * sum(map(is_number, parts)) > len(parts)


def _is_mostly_numbers(line: Line) -> bool:
    return 2 * len(list(numbers_among(line.cells))) > len(list(filter(None, line.cells)))


def _is_full_row(line: Line, width: int) -> bool:
    return len(line.cells) >= width and any(numbers_among(line.cells))


def _is_title(line: Line, below: Sequence[Line], width: int, task: Task) -> bool:
    if _is_mostly_numbers(line) or _is_full_row(line, width) or any(map(is_fraction, line.cells)):
        return False
    is_set_apart = below[0].number > line.number + 1
    words_follow = not any(numbers_among(below[0].cells))
    if len(line.cells) >= width:
        return is_set_apart and words_follow and not _names_labels(line.cells, task)
    if words_follow or task.options.header is False:
        return True
    if _names_labels(line.cells, task) or _has_row_names(line, below):
        return False
    return is_set_apart or len(line.cells) == 1 or len(line.cells) < width - 1


def _may_head_decimal_commas(line: Line, below: Sequence[Line]) -> bool:
    rows_fit = all(len(row.cells) <= 2 and is_number(",".join(row.cells)) for row in below)
    return len(line.cells) == 1 and below[0].number == line.number + 1 and rows_fit


def _heads_an_example(name: str, task: Task) -> bool:
    may_be_corner = names.role_key(name) in names.LABEL + names.ID
    return bool(names.labelled_example(name)) or bool(task.options.transpose and not may_be_corner)


def _has_unnamed_last_column(header: Line, rows: Sequence[Line]) -> bool:
    """Whether the separator that ends a header stands for a column that the rows fill."""
    widths = {(len(row.cells), row.written) for row in rows}
    return widths == {(len(header.cells) + 1, header.written)}


def _has_row_names(header: Line, rows: Sequence[Line]) -> bool:
    """Whether a header is one cell short because the rows begin with their names, as in R."""
    width = len(header.cells) + 1
    if not rows or not all(len(row.cells) <= width <= row.written for row in rows):
        return False
    if not any(len(row.cells) == width for row in rows):
        return False
    first_cells = [row.cells[0] for row in rows]
    if any(map(is_word, first_cells)):
        return True
    counting = [str(number) for number in range(1, len(rows) + 1)]
    is_close = rows[0].number == header.number + 1
    is_whole = all(cell.isdecimal() for cell in first_cells)
    return is_close and (first_cells == counting if width == 2 else is_whole)
