"""The verdicts of `--expect` and `--expect-each`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from svmloss_cli.core.batch import Batch, Scored, gather, score
from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.core.evaluation.report import Named
from svmloss_cli.core.judging.conventions import CLASSROOM, Convention, evaluate, for_case
from svmloss_cli.core.judging.diagnosis import Cause, Explanation, cause_of, diagnose
from svmloss_cli.core.judging.guess import Guess, wrong_rows
from svmloss_cli.core.judging.slips import SLIPS
from svmloss_cli.core.problem import Problem
from svmloss_cli.messages import counted, listing
from svmloss_cli.views.explanation import worked
from svmloss_cli.views.verdicts.finding import Finding, coincidence, would_get


def wrong_number(
    verdict: str, cause: Cause, problem: Problem, next_step: str, what: str = "number"
) -> Finding:
    """The likely cause, or else how to find the mistake. It never gives the right number away."""
    if cause.is_likely:
        return with_cause(Finding(False, verdict), cause.matches, problem, what)
    remarks = [*coincidence(cause.names), *filter(None, [next_step])]
    return Finding(False, f"{verdict} No known slip is a likely cause.", remarks=remarks)


def with_cause(
    finding: Finding, matches: Sequence[Explanation], problem: Problem, what: str = "number"
) -> Finding:
    """The finding, with what would give the user's number and what to do about it."""
    steps = [_steps(match, problem) for match in matches]
    conditions = [[condition for _, condition, _ in parts] for parts in steps]
    advice = {name: text for parts in steps for name, _, text in parts}
    verdict = f"{finding.verdict} {would_get(what, conditions)}"
    return finding._replace(verdict=verdict, slips=list(advice.items()))


def _steps(explanation: Explanation, problem: Problem) -> list[tuple[str, str, str]]:
    """The name, the condition and the advice for its convention and for each of its slips."""
    steps = []
    for c in (c for c in for_case(problem.binary) if c.name == explanation.convention):
        if c.name == CLASSROOM:
            steps.append((c.name, "the formula were used as it is taught", c.difference))
        else:
            shows = f" --as {c.name} shows its steps." if c.can_be_applied else ""
            steps.append((c.name, f"the loss came from {c.call}", c.difference + shows))
    return steps + [(slip.name, slip.condition, slip.advice) for slip in explanation.slips]


Judged = tuple[Finding, dict[str, object]]
"""A verdict, and the keys that it adds to the JSON."""

_MORE_DIGITS = "A whole number must be within 1%. Give more digits."
_FIND_IT = "To find the mistake, give your loss for every example to --expect-each."


class Checker:
    def __init__(
        self,
        problem: Problem,
        classroom: Problem,
        conventions: Collection[Convention],
        batches: Sequence[Batch],
    ) -> None:
        """`classroom` is the problem before --as changes it."""
        self._problem, self._classroom = problem, classroom
        self._conventions, self._batches = conventions, batches

    @cached_property
    def batch(self) -> Batch:
        return gather(self._batches)

    def one(
        self, number: Decimal, total: float, names: Sequence[str], suggests_each: bool
    ) -> Judged:
        """Whether the number is the total, or the loss of the one example that is named."""
        guess, example = Guess(number), self._only_example(names)
        targets = {"total": (total, "the loss")}
        if example:
            own = (float(example.losses[0]), f"the loss of example {example.batch.id_of(0)}")
            targets = {"total": (total, "the loss of all examples together"), "example": own}
        if fitting := [key for key, (value, _) in targets.items() if guess.fits(value)]:
            which = ", and ".join(targets[key][1] for key in fitting)
            is_rough = (
                number == number.to_integral()
                and abs(targets[fitting[0]][0] - float(number)) > 1e-9
            )
            verdict = f"✓ {number} is right" + (", as a rounded number" if is_rough else "")
            verdict += f": it is {which}." if example else "."
            of = {"loss_of": fitting[0]} if example else {}
            return Finding(True, verdict), {"matches": [], "likely": False, **of}

        of, what, cause = {}, "number", self._cause(guess, total, self._classroom, self.batch)
        verdict = f"✗ {number} is not {', nor '.join(name for _, name in targets.values())}."
        if example:
            key, what = "total", "number for all examples together"
            own_cause = self._example_cause(guess, example)
            if own_cause.is_likely and (not cause.is_likely or own_cause.steps < cause.steps):
                key, what, cause = "example", "number for the example", own_cause
            of = {"loss_of": key} if cause.matches else {}
        is_short = any(guess.is_rounding_of(value) for value, _ in targets.values())
        next_step = _MORE_DIGITS if is_short else _FIND_IT if suggests_each else ""
        finding = wrong_number(verdict, cause, self._classroom, next_step, what)
        return finding, {"matches": cause.names, "likely": cause.is_likely, **of}

    def each(self, theirs: Sequence[Decimal], precision: int | None) -> Judged:
        """Which examples' losses are wrong, and the arithmetic of the first of those."""
        scored = score(self.batch, self._problem.settings)
        rows, examples = wrong_rows(theirs, scored), counted(len(scored), "example")
        if not len(rows):
            return Finding(True, f"✓ Every loss is right ({examples})."), {"wrong": []}
        ids = scored.batch.take(rows).all_ids()
        first, guess = scored.take(rows[:1]), Guess(theirs[rows[0]])
        which = f"example{'s' * (len(ids) > 1)} {listing(ids)}"
        yours = Finding(False, f"For example {ids[0]}, you have {guess.number}.")
        if (cause := self._example_cause(guess, first)).is_likely:
            yours = with_cause(yours, cause.matches, self._classroom)
        is_short = guess.is_rounding_of(float(first.losses[0]))
        finding = yours._replace(
            verdict=f"✗ Your loss is wrong for {len(ids):,} of {examples}: {which}.",
            worked=worked(self._problem, next(breakdowns(self._problem, first)), precision),
            remarks=[f"{yours.verdict} {_MORE_DIGITS}" if is_short else yours.verdict],
        )
        return finding, {"wrong": ids}

    def _only_example(self, names: Sequence[str]) -> Scored | None:
        if len(set(names)) != 1:
            return None
        picker = Named(names)
        picker.offer(score(self.batch, self._problem.settings))
        return found if len(found := picker.kept()) == 1 else None

    def _example_cause(self, guess: Guess, example: Scored) -> Cause:
        """The cause of a wrong loss for one example, with no penalty, C or sample weight."""
        settings = self._classroom.settings._replace(slack_cost=None)
        alone = self._classroom._replace(weights=None, settings=settings)
        batch = replace(example.batch, sample_weights=None)
        return self._cause(guess, float(example.losses[0]), alone, batch)

    def _cause(self, guess: Guess, right: float, problem: Problem, batch: Batch) -> Cause:
        values = evaluate(self._conventions, problem, [batch])
        slips = [s for s in SLIPS if s.name != "half-lambda" or not problem.settings.slack_cost]
        return cause_of(diagnose(guess, values, problem, batch, slips), right)
