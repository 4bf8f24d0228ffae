"""What `check` says."""

from svmloss_cli.core.checks.initial import ADVICE, Check
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Block, Facts, Paragraph, Span
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import Pairs, settings_text


def check_document(problem: Problem, check: Check, precision: int | None) -> list[Block]:
    """The document of `check`."""
    classes = len(problem.classes)
    if check.expected == classes - 1 and problem.settings.margin == 1 and not problem.binary:
        reason = f"K - 1: with equal scores, each of {counted(classes - 1, 'rival')} costs 1"
    else:
        reason = f"the loss of all-zero scores for {counted(classes, 'class')}"
        reason += ", plus the penalty" if problem.reg_loss else ""
    pairs: Pairs = [("Expected", Span(for_people(check.expected, precision), "strong"))]
    if check.observed is not None:
        pairs.append(("Observed", Span(for_people(check.observed, precision), "strong")))
    blocks: list[Block] = [Facts([*pairs, ("Why", reason), ("Settings", settings_text(problem))])]
    if check.ok is None:
        return blocks

    within = f"within {100 * check.tolerance:g}% of the expected loss."
    passed, failed = (
        Paragraph(f"✓ Pass: {within}", "good"),
        Paragraph(f"✗ Fail: not {within}", "bad"),
    )
    blocks.append(passed if check.ok else failed)
    if check.hint:
        value = check.hint_value
        gives = "" if value is None else f", which gives {for_people(value, precision)}"
        opening = "It is nearer still to" if check.ok else "The likely cause is"
        blocks.append(Paragraph(f"{opening} {check.hint}{gives}. {ADVICE[check.hint]}"))
    elif not check.ok:
        blocks.append(
            Paragraph(
                "No known cause fits. See that the weights start near 0, that no training step "
                "came before, and that the options here are those of your loss."
            )
        )
    return blocks


def check_fields(check: Check) -> dict[str, object]:
    """The JSON of `check`."""
    hints = [check.hint] if check.hint else []
    return {"expected": check.expected, "observed": check.observed, "ok": check.ok, "hints": hints}
