"""The likely cause of a user's wrong loss, in words."""

from collections.abc import Sequence

from svmloss_cli.core.judging.conventions import CLASSROOM, for_case
from svmloss_cli.core.judging.diagnosis import Cause, Explanation
from svmloss_cli.core.problem import Problem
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
