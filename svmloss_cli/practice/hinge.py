"""The problems that ask for a hinge loss, or for its gradient."""

import math

import numpy as np

from svmloss_cli.core.gradient import gradient
from svmloss_cli.core.judging.conventions import CLASSROOM
from svmloss_cli.core.judging.diagnosis import Cause, cause_of, diagnose
from svmloss_cli.core.judging.gradients import judge
from svmloss_cli.core.judging.guess import Guess
from svmloss_cli.core.settings import LOSS_OPTIONS
from svmloss_cli.core.totals import total_loss
from svmloss_cli.lessons.cases import table, typed
from svmloss_cli.messages import counted
from svmloss_cli.practice.draws import Blueprint, draw
from svmloss_cli.practice.exercise import Answer, Mark, allowance_for
from svmloss_cli.practice.seeds import Dice
from svmloss_cli.render import document as doc
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.explanation import working
from svmloss_cli.views.gradient import main_matrix, worked_gradient
from svmloss_cli.views.verdicts.expected import wrong_number
from svmloss_cli.views.verdicts.finding import Finding
from svmloss_cli.views.verdicts.gradient import verdict_finding

FLOAT_NOISE = 1e-9  # relative
_NEXT_STEP = (
    "To find the mistake, compare your steps with --solution. Is the problem above yours? If not, "
    "give your kind and seed."
)


class _HingeExercise:
    command: str

    def __init__(self, blueprint: Blueprint, dice: Dice) -> None:
        self.blueprint = blueprint
        self.case, self.settings = draw(blueprint, dice)
        self.problem, self.batch = self.case.problem(**self.settings), self.case.batch()

    def question(self) -> list[doc.Paragraph | doc.Equation | doc.TableBlock]:
        settings = self.problem.settings
        given = "the margin Δ = 1" + (f" and λ = {as_typed(settings.reg)}" if settings.reg else "")
        whose = "example i" if self.problem.binary else "example i, whose true class is y,"
        blocks: list[doc.Paragraph | doc.Equation | doc.TableBlock] = [
            doc.Paragraph(f"{self.blueprint.task} Use {given}. The loss of {whose} is:"),
            doc.Equation("L", "i", [doc.EquationLine("=", [self.blueprint.formula])]),
            *self.case.tables(),
        ]
        if (costs := settings.class_costs) is not None:
            blocks.append(table(("class", *self.case.classes), [("cost c", *costs.tolist())]))
        return blocks

    def arguments(self) -> list[str]:
        words = [self.command, *self.case.words()]
        for name, value in self.settings.items():
            flag = LOSS_OPTIONS[name].flag
            words += [flag] if value is True else [flag, typed(np.atleast_1d(value))]
        return words


class LossExercise(_HingeExercise):
    command, answer_form = "loss", "NUMBER"

    def answer(self) -> float:
        return total_loss(self.problem, self.batch)

    def solution(self, precision: int | None) -> list[doc.Block]:
        answer = doc.Span(f"L = {for_people(self.answer(), precision)}", "strong")
        steps = working(self.case.report(**self.settings), precision)
        return [*steps, doc.Facts([("Answer", answer)])]

    def mark(self, answer: Answer, decimals: int | None) -> Mark:
        number, right = answer.number(), self.answer()
        guess = Guess(number, whole_slack=1 if decimals == 0 else FLOAT_NOISE)
        is_right = guess.fits(right)
        if decimals is not None:
            is_right = guess.is_within(allowance_for(decimals), right)
        if is_right:
            is_exact = math.isclose(number, right, rel_tol=1e-6)
            remarks = [] if is_exact else [f"Before rounding, it is {for_people(right)}."]
            return Mark(Finding(True, f"✓ {number} is right.", remarks=remarks))
        cause = Cause()
        if not guess.fits(right):  # else it only has too few decimals
            slips = [slip for slip in self.blueprint.slips if slip.on_paper]
            found = diagnose(guess, {CLASSROOM: right}, self.problem, self.batch, slips)
            cause = cause_of(found, right)
        next_step = f"{_rule_for_digits(guess, decimals)} {_NEXT_STEP}".lstrip()
        finding = wrong_number(f"✗ {number} is not the loss.", cause, self.problem, next_step)
        advice = [(slip.name, slip.advice) for match in cause.matches for slip in match.slips]
        return Mark(finding, cause.names, cause.is_likely, advice=advice)


def _rule_for_digits(guess: Guess, decimals: int | None) -> str:
    """A reminder about digits. It ignores the right answer, so that it gives nothing away."""
    if decimals is None:
        return "A whole number passes only if it is exact." if guess.is_whole else ""
    is_short = guess.unit > 2 * allowance_for(decimals)
    return f"The problem asks for {counted(decimals, 'decimal')}." if is_short else ""


class GradientExercise(_HingeExercise):
    command, answer_form = "grad", '"ROW 1; ROW 2; ROW 3; ROW 4"'

    def answer(self) -> list[list[float]]:
        rows: list[list[float]] = gradient(self.problem, self.batch).d_scores.tolist()
        return rows

    def solution(self, precision: int | None) -> list[doc.Block]:
        found = gradient(self.problem, self.batch)
        return worked_gradient(self.problem, self.batch, found, precision)

    def mark(self, answer: Answer, decimals: int | None) -> Mark:
        """The mark says which cells are wrong, but not what belongs there."""
        problem, batch = self.problem, self.batch
        found = gradient(problem, batch)
        right = main_matrix(problem, batch, found)
        allowance = None if decimals is None else allowance_for(decimals)
        verdict = judge(answer.matrix(right), problem, batch, found, np.asarray, allowance)
        finding = verdict_finding(verdict, right, None)
        if cells := finding.table:
            hidden = doc.TableBlock(cells.columns[:-1], [row[:-1] for row in cells.rows])
            finding = finding._replace(table=hidden)
        if verdict.ok:
            finding = Finding(True, "✓ Your gradient is right.")
        elif not verdict.is_likely:
            finding = finding._replace(remarks=[*finding.remarks, _NEXT_STEP])
        return Mark(finding, verdict.matches, verdict.is_likely, {"slips": verdict.slips})
