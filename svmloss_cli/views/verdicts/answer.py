"""Whether a user's number is the loss, for `--expect` and `practice --answer`."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal

from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.judging.conventions import Convention, evaluate
from svmloss_cli.core.judging.diagnosis import diagnose, fits, rounds_to
from svmloss_cli.core.judging.slips import SLIPS, Slip
from svmloss_cli.core.problem import Problem
from svmloss_cli.views.verdicts.comparison import advice_for
from svmloss_cli.views.verdicts.finding import Finding


def marked(
    number: Decimal,
    right: float,
    conventions: Collection[Convention],
    problem: Problem,
    batches: Iterable[Batch],
    slips: Sequence[Slip] = SLIPS,
) -> tuple[Finding, list[list[str]]]:
    """The verdict, which never gives the right number away, and what explains a wrong one."""
    if fits(right, number):
        return Finding(True, f"✓ {number} is right."), []
    wrong = Finding(False, f"✗ {number} is not the loss.")
    batch = gather(batches)
    found = diagnose(number, evaluate(conventions, problem, [batch]), problem, batch, slips)
    matches = [] if found.is_rough else found.matches
    if rounds_to(right, number):  # then two slips that happen to fit are the less likely cause
        matches = [match for match in matches if len(match.names) == 1]
        wrong = wrong._replace(remark="A whole number must be within 1%. Give more digits.")
    elif not matches:
        wrong = wrong._replace(remark="No known slip gives it. Check each term, and your rounding.")
    if not matches:
        return wrong, []
    causes = ", or by ".join(" with ".join(match.names) for match in matches)
    advice = dict(pair for match in matches for pair in advice_for(match, problem))
    wrong = wrong._replace(
        verdict=f"{wrong.verdict} It is explained by {causes}.", slips=list(advice.items())
    )
    return wrong, [match.names for match in matches]
