"""A problem on the page: its question, its worked solution, and the verdict on an answer."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.gradient import gradient
from svmloss_cli.core.judging.conventions import BY_NAME, CLASSROOM
from svmloss_cli.core.judging.gradient_slips import judge
from svmloss_cli.core.matrix import NamedMatrix
from svmloss_cli.lessons.cases import table
from svmloss_cli.practice.exercise import Exercise
from svmloss_cli.practice.kinds import KINDS
from svmloss_cli.render.document import Block, Equation, Heading, Line, Paragraph, Table, as_span
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.explanation import explanation
from svmloss_cli.views.gradient import gradient_document, main_matrix
from svmloss_cli.views.verdicts.answer import marked
from svmloss_cli.views.verdicts.finding import Finding
from svmloss_cli.views.verdicts.gradient import verdict_finding

_NO_SLIP = (
    "No known slip gives it. Check each term, and give the decimals too. Is the problem above "
    "yours? If not, name its kind."
)


def _question(exercise: Exercise) -> list[Paragraph | Equation | Table]:
    kind, case, problem = KINDS[exercise.kind], exercise.case, exercise.problem
    settings = problem.settings
    given = "the margin Δ = 1" + (f" and λ = {as_typed(settings.reg)}" if settings.reg else "")
    whose = "example i" if problem.binary else "example i, whose true class is y,"
    blocks: list[Paragraph | Equation | Table] = [
        Paragraph(f"{kind.task} Use {given}. The loss of {whose} is:"),
        Equation("L", "i", [Line("=", [kind.formula])]),
        *case.tables(),
    ]
    if settings.class_costs is not None:
        blocks.append(table(("class", *case.classes), [("cost c", *settings.class_costs.tolist())]))
    return blocks


def question_text(exercise: Exercise) -> str:
    """The question as plain lines, with tabs between the cells of a table."""

    def text(block: Paragraph | Equation | Table) -> str:
        if isinstance(block, Table):
            rows = [[column.title for column in block.columns], *block.rows]
            return "\n".join("\t".join(as_span(cell).text for cell in row) for row in rows)
        return (
            block.text if isinstance(block, Paragraph) else f"L_i = {KINDS[exercise.kind].formula}"
        )

    return "\n\n".join(map(text, _question(exercise)))


def sheet(exercise: Exercise, name: str, solved: bool, precision: int | None) -> list[Block]:
    """The question, for a person if there is a name, and the solution if it is asked for."""
    title, detail = (
        f"Problem for {name}" if name else "Problem",
        f"({exercise.kind}, seed {exercise.seed})",
    )
    heading = Heading(title, detail, starts_page=bool(name))
    blocks: list[Block] = [heading, *_question(exercise)]
    if not solved:
        return blocks
    problem, batch = exercise.problem, exercise.case.batch()
    if exercise.asks_for_gradient:
        solution = gradient_document(problem, batch, gradient(problem, batch), precision)
    else:
        solution = explanation(exercise.case.report(**exercise.settings), False, precision)
    return [*blocks, Heading("Solution"), *solution]


def mark_loss(exercise: Exercise, number: Decimal) -> tuple[Finding, dict[str, object]]:
    """The verdict, and what the JSON gains."""
    problem, batches = exercise.problem, [exercise.case.batch()]
    classroom = [BY_NAME[CLASSROOM]]  # on paper, nobody has called a library
    right = exercise.answer()
    finding, matches = marked(number, right, classroom, problem, batches, exercise.slips)
    if finding.ok:
        is_exact = abs(float(number) - right) < 1e-6 * right
        remark = "" if is_exact else f"Before rounding, it is {for_people(right)}."
    else:  # the usual remark would tell whether a whole number is near the answer
        remark = "" if matches else _NO_SLIP
    return finding._replace(remark=remark), {"ok": finding.ok, "matches": matches}


def mark_gradient(
    exercise: Exercise, read_theirs: Callable[[NamedMatrix], Matrix]
) -> tuple[Finding, dict[str, object]]:
    """The same. It says which cells are wrong, but not what belongs there."""
    problem, batch = exercise.problem, exercise.case.batch()
    found = gradient(problem, batch)
    right = main_matrix(problem, batch, found)
    verdict = judge(read_theirs(right), problem, batch, found, np.asarray)
    finding = verdict_finding(verdict, right, None)
    if cells := finding.table:
        hidden = Table(cells.columns[:-1], [row[:-1] for row in cells.rows])
        finding = finding._replace(table=hidden)
    return finding, {"ok": finding.ok, "slips": verdict.slips}
