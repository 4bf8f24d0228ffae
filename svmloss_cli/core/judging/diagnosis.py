"""Which convention or slips give a user's number."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, combinations
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.conventions import BY_NAME, CLASSROOM
from svmloss_cli.core.judging.slips import SLIPS, Attempt, Slip
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import UserError

MOST_DIGITS = 6  # float32 gives no more
WHOLE_NUMBER_SLACK = 0.01


class Explanation(NamedTuple):
    value: float
    convention: str | None = None
    slips: Sequence[Slip] = ()

    @property
    def names(self) -> list[str]:
        return [*filter(None, [self.convention]), *(slip.name for slip in self.slips)]


class Diagnosis(NamedTuple):
    number: Decimal
    matches: Sequence[Explanation]
    """The simplest, closest first."""
    nearest: Explanation
    is_rough: bool
    """Whether they fit a whole number only after rounding, as 1.4 fits 1."""


def rounds_to(value: float, number: Decimal) -> bool:
    """Whether the value, rounded to the digits that were typed, is the number."""
    last_digit = max(int(number.as_tuple().exponent), number.adjusted() - MOST_DIGITS + 1)
    return bool(abs(value - float(number)) <= 0.5 * 10.0 ** min(last_digit, 308) * (1 + 1e-9))


def fits(value: float, number: Decimal) -> bool:
    """The same, but a whole number must also be within 1%."""
    is_near = abs(value - float(number)) <= WHOLE_NUMBER_SLACK * abs(value) * (1 + 1e-9)
    return rounds_to(value, number) and (is_near or int(number.as_tuple().exponent) < 0)


def diagnose(
    number: Decimal,
    conventions: Mapping[str, float],
    problem: Problem,
    batch: Batch,
    slips: Sequence[Slip] = SLIPS,
) -> Diagnosis:
    """The explanations with the fewest steps, where a library or a slip is one step."""

    def distance(explanation: Explanation) -> float:
        return float(f"{abs(explanation.value - float(number)):.9e}")  # ties stay in their order

    libraries = [Explanation(value, name) for name, value in conventions.items()]
    right = Attempt(problem, batch)
    rounds: list[list[Explanation]] = []
    for tried in _by_steps(libraries, right, fits(conventions[CLASSROOM], number), slips):
        rounds.append(tried)
        if matches := [found for found in tried if fits(found.value, number)]:
            return Diagnosis(
                number, sorted(matches, key=distance), min(matches, key=distance), False
            )
    if rounds_to(conventions[CLASSROOM], number):
        rounds.insert(0, libraries)
    rough = ([found for found in tried if rounds_to(found.value, number)] for tried in rounds)
    matches = sorted(next(filter(None, rough), []), key=distance)
    return Diagnosis(number, matches, min(chain(*rounds), key=distance), bool(matches))


def _by_steps(
    libraries: list[Explanation], right: Attempt, is_right: bool, slips: Sequence[Slip]
) -> Iterator[list[Explanation]]:
    yield libraries + ([] if is_right else with_slips(right, 1, slips))
    tried = with_slips(right, 2, slips)
    for name in (found.convention for found in libraries if found.convention != CLASSROOM):
        settings = BY_NAME[name or ""].settings(right.problem)
        by_library = with_slips(right._replace(problem=right.problem.under(settings)), 1, slips)
        tried += [found._replace(convention=name) for found in by_library]
    yield tried


def with_slips(start: Attempt, count: int, known: Sequence[Slip] = SLIPS) -> list[Explanation]:
    """What each set of this many slips gives. One that changes nothing is left out."""
    found = []
    for slips in combinations(known, count):
        attempt = start
        with suppress(UserError):  # a slip that overflows gave the user no number
            for slip in slips:
                if (slipped := slip.make(attempt)) is attempt:
                    break
                attempt = slipped
            else:
                found.append(Explanation(attempt.loss_sum().total(attempt.problem), None, slips))
    return found
