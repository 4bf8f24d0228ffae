"""A problem on the page, and in JSON."""

from svmloss_cli.errors import counted
from svmloss_cli.practice.kinds import Assignment
from svmloss_cli.render.document import Block, Equation, Heading, Paragraph, Table, as_span


def _question(assignment: Assignment) -> list[Paragraph | Equation | Table]:
    blocks, decimals = assignment.exercise.question(), assignment.decimals
    if decimals is None:
        return blocks
    rounding = counted(decimals, "decimal") if decimals else "a whole number"
    return [*blocks, Paragraph(f"Round your answer to {rounding}.")]


def _as_text(block: Paragraph | Equation | Table) -> str:
    """The block as plain text, with tabs between the cells of a table."""
    if isinstance(block, Table):
        rows = [[column.title for column in block.columns], *block.rows]
        return "\n".join("\t".join(as_span(cell).text for cell in row) for row in rows)
    return block.text if isinstance(block, Paragraph) else block.as_text()


def sheet(assignment: Assignment, name: str, solved: bool, precision: int | None) -> list[Block]:
    """One problem's page: its title, its question and, if `solved`, its solution."""
    title = f"Problem for {name}" if name else "Problem"
    heading = Heading(title, f"({assignment.kind}, seed {assignment.seed})", starts_page=bool(name))
    solution = [Heading("Solution"), *assignment.exercise.solution(precision)] if solved else []
    return [heading, *_question(assignment), *solution]


def sheet_fields(assignment: Assignment) -> dict[str, object]:
    """The JSON of one problem."""
    return {
        "kind": assignment.kind,
        "seed": assignment.seed,
        "question": "\n\n".join(map(_as_text, _question(assignment))),
        "answer": assignment.exercise.answer(),
        "args": assignment.exercise.arguments(),
    }
