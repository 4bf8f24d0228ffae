"""The kinds of problem, and how any one of them looks on the page and in JSON."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from svmloss_cli.messages import counted
from svmloss_cli.practice import draws
from svmloss_cli.practice.exercise import Exercise
from svmloss_cli.practice.hinge import GradientExercise, LossExercise
from svmloss_cli.practice.margin import MarginExercise
from svmloss_cli.practice.seeds import Dice
from svmloss_cli.render.document import Block, Equation, Heading, Paragraph, TableBlock, as_span

KINDS: dict[str, Callable[[Dice], Exercise]] = {
    "loss": partial(LossExercise, draws.LOSS),
    "squared": partial(LossExercise, draws.SQUARED),
    "weighted": partial(LossExercise, draws.WEIGHTED),
    "linear": partial(LossExercise, draws.LINEAR),
    "binary": partial(LossExercise, draws.BINARY),
    "gradient": partial(GradientExercise, draws.GRADIENT),
    "max-margin": MarginExercise,
}


class Assignment(NamedTuple):
    """A problem as a student is given it."""

    kind: str
    seed: str
    exercise: Exercise
    decimals: int | None


def assign(kind: str, seed: str, decimals: int | None = None) -> Assignment:
    return Assignment(kind, seed, KINDS[kind](Dice(kind, seed)), decimals)


class Asked(NamedTuple):
    """The options of `practice` that choose the problem."""

    kind: str
    seed: str | None
    answer: str | None
    solution: bool
    decimals: int | None

    def assignment(self, seed: str) -> Assignment:
        return assign(self.kind, seed, self.decimals)


def _question(assignment: Assignment) -> list[Paragraph | Equation | TableBlock]:
    blocks, decimals = assignment.exercise.question(), assignment.decimals
    if decimals is None:
        return blocks
    rounding = counted(decimals, "decimal") if decimals else "a whole number"
    return [*blocks, Paragraph(f"Round your answer to {rounding}.")]


def _as_text(block: Paragraph | Equation | TableBlock) -> str:
    """The block as plain text, with tabs between the cells of a table."""
    if isinstance(block, TableBlock):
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
