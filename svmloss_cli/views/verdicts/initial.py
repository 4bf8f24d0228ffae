"""What `check` says."""

from svmloss_cli.core.judging.initial import CAUSES, TOO_LARGE, InitialCheck
from svmloss_cli.core.problem import Problem
from svmloss_cli.messages import counted
from svmloss_cli.render.document import Block, Fact, Facts, Paragraph, Span
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import settings_text
from svmloss_cli.views.verdicts.finding import Finding


def check_document(problem: Problem, check: InitialCheck, precision: int | None) -> list[Block]:
    classes = len(problem.classes)
    if check.expected == classes - 1 and problem.settings.delta == 1 and not problem.binary:
        reason = f"K - 1: with equal scores, each of {counted(classes - 1, 'rival')} costs 1"
    else:
        reason = f"the loss of all-zero scores for {counted(classes, 'class')}"
        reason += ", plus the penalty" if problem.reg_loss else ""
    pairs: list[Fact] = [("Expected", Span(for_people(check.expected, precision), "strong"))]
    if check.observed is not None:
        pairs.append(("Observed", Span(for_people(check.observed, precision), "strong")))
    blocks: list[Block] = [Facts([*pairs, ("Why", reason), ("Settings", settings_text(problem))])]
    if check.ok is None:
        return blocks

    return [*blocks, *_verdict(check, precision)]


def _verdict(check: InitialCheck, precision: int | None) -> list[Block]:
    within = f"within {100 * check.tolerance:g}% of"
    value = "" if check.hint_value is None else for_people(check.hint_value, precision)
    if check.ok and value:
        return [
            Paragraph(
                f"? Cannot tell: the observed loss is {within} both the expected loss and {value}, "
                f"which {check.hint} gives.",
                "strong",
            ),
            Paragraph(
                "To tell them apart, set every weight and bias to exactly 0, and run your code "
                f"again. The right loss is then exactly {for_people(check.expected, precision)}. "
                "Check that number with --tolerance 0.0001."
            ),
        ]
    if check.ok:
        return [Paragraph(f"✓ Pass: {within} the expected loss.", "good")]
    return _failure(check, f"✗ Fail: not {within} the expected loss.", value).blocks()


def _failure(check: InitialCheck, verdict: str, value: str) -> Finding:
    if check.hint and check.is_likely:
        condition, advice = CAUSES[check.hint]
        cause = f"You would get about {value} if {condition}."
        return Finding(False, f"{verdict} {cause}", slips=[(check.hint, advice)])
    if check.hint == TOO_LARGE:
        advice = (
            "It is more than twice the expected loss. Check that the weights start near 0, and "
            "that the losses are averaged, not added up."
        )
        return Finding(False, verdict, slips=[(TOO_LARGE, advice)])
    advice = (
        "No known cause is likely. Check that the weights start near 0, that no training step "
        "came before, and that the options here match your loss."
    )
    near = [f"A possible coincidence: {check.hint} gives {value}."] if check.hint else []
    return Finding(False, verdict, remarks=[*near, advice])


def check_fields(check: InitialCheck) -> dict[str, object]:
    return {
        "expected": check.expected,
        "observed": check.observed,
        "ok": check.ok,
        "hints": [check.hint] if check.hint else [],
        "likely": check.is_likely,
    }
