"""Which convention or slips give a user's number, and whether that is likely to be the cause."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.chance import Rarity, is_seldom, loss_spacings, share_that_match
from svmloss_cli.core.judging.conventions import BY_NAME, CLASSROOM
from svmloss_cli.core.judging.guess import Guess
from svmloss_cli.core.judging.slips import SLIPS, Calculation, Slip
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Sum
from svmloss_cli.messages import UserError


class Explanation(NamedTuple):
    value: float
    convention: str | None = None
    slips: Sequence[Slip] = ()

    @property
    def names(self) -> list[str]:
        return [*filter(None, [self.convention]), *(slip.name for slip in self.slips)]

    @property
    def rarity(self) -> Rarity:
        if len(self.names) > 1:
            return Rarity.TWO_AT_ONCE
        is_common = self.slips[0].is_common if self.slips else self.convention == CLASSROOM
        return Rarity.COMMON if is_common else Rarity.RARE


class Diagnosis(NamedTuple):
    guess: Guess
    matches: Sequence[Explanation]
    """The simplest explanations that give the guess, the closest first."""
    nearest: Explanation
    is_rough: bool = False
    """Whether the matches fit a whole number only after rounding, as 1.4 fits 1."""
    is_likely: bool = False
    """Whether chance would seldom have given such a match."""


def diagnose(
    guess: Guess,
    conventions: Mapping[str, float],
    problem: Problem,
    batch: Batch,
    slips: Sequence[Slip] = SLIPS,
) -> Diagnosis:
    """The explanations with the fewest steps, where a library or a slip is one step."""

    def distance(explanation: Explanation) -> float:
        return float(f"{abs(explanation.value - number):.9e}")  # ties stay in their order

    def is_likely(matches: Sequence[Explanation]) -> bool:
        if guess.is_rounding_of(right):  # rounding is a simpler explanation than any slip
            return guess.fits(right)
        rarity = min(match.rarity for match in matches)
        as_simple = {found.value for found in chain(*rounds) if found.rarity <= rarity} - {right}
        share = share_that_match(guess, right, loss_spacings(problem, batch), as_simple)
        return is_seldom(share, rarity)

    number, right = float(guess.number), conventions[CLASSROOM]
    libraries = [Explanation(value, name) for name, value in conventions.items()]
    rounds: list[list[Explanation]] = []
    for tried in _by_steps(libraries, Calculation(problem, batch), guess.fits(right), slips):
        rounds.append(tried)
        if matches := sorted((found for found in tried if guess.fits(found.value)), key=distance):
            return Diagnosis(guess, matches, matches[0], is_likely=is_likely(matches))
    if guess.is_rounding_of(right):
        rounds.insert(0, libraries)
    rough = ([found for found in tried if guess.is_rounding_of(found.value)] for tried in rounds)
    matches = sorted(next(filter(None, rough), []), key=distance) if guess.is_whole else []
    return Diagnosis(guess, matches, min(chain(*rounds), key=distance), is_rough=bool(matches))


def _by_steps(
    libraries: list[Explanation], right: Calculation, is_right: bool, slips: Sequence[Slip]
) -> Iterator[list[Explanation]]:
    singles = list(_singles(right, slips))
    yield [*libraries, *(() if is_right else map(_Slipped.explanation, singles))]
    tried = [pair.explanation() for single in singles for pair in single.with_one_more()]
    for name in (found.convention for found in libraries if found.convention != CLASSROOM):
        settings = BY_NAME[name or ""].settings(right.problem)
        by_library = with_one_slip(right._replace(problem=right.problem.under(settings)), slips)
        tried += [found._replace(convention=name) for found in by_library]
    yield tried


class _Slipped(NamedTuple):
    """A calculation after some slips."""

    calculation: Calculation
    sums: Sum
    loss: float
    made: Sequence[Slip]
    open_slips: Sequence[Slip]
    """The slips that are listed after the last one made, so that each set is tried once."""

    def with_one_more(self) -> Iterator["_Slipped"]:
        """The result of adding each open slip in turn, except those that do not apply."""
        for index, slip in enumerate(self.open_slips):
            with suppress(UserError):  # a slip that overflows gave the user no number
                if (calculation := slip.make(self.calculation)) is self.calculation:
                    continue
                is_same = calculation.has_example_losses_of(self.calculation)
                sums = self.sums if is_same else calculation.loss_sum()
                loss, made = sums.total(calculation.problem), (*self.made, slip)
                yield _Slipped(calculation, sums, loss, made, self.open_slips[index + 1 :])

    def explanation(self) -> Explanation:
        return Explanation(self.loss, None, self.made)


def _singles(start: Calculation, known: Sequence[Slip]) -> Iterator[_Slipped]:
    return _Slipped(start, start.loss_sum(), math.nan, (), known).with_one_more()


def with_one_slip(start: Calculation, known: Sequence[Slip] = SLIPS) -> Iterator[Explanation]:
    """The loss that each slip gives on its own."""
    return map(_Slipped.explanation, _singles(start, known))


class Cause(NamedTuple):
    """What is known about a number that is wrong."""

    matches: Sequence[Explanation] = ()
    is_likely: bool = False

    @property
    def names(self) -> list[list[str]]:
        return [match.names for match in self.matches]

    @property
    def steps(self) -> int:
        """How many libraries and slips each match combines."""
        return len(self.matches[0].names)


def cause_of(found: Diagnosis, right: float) -> Cause:
    """The explanations of a wrong number that are worth telling. Rough matches are not."""
    matches = [] if found.is_rough else found.matches
    if found.guess.is_rounding_of(right):  # too few digits explain it better than any slip
        return Cause([match for match in matches if len(match.names) == 1])
    return Cause(matches, found.is_likely)
