"""What `compare` says."""

from collections.abc import Mapping

from svmloss_cli.core.judging.conventions import for_case
from svmloss_cli.core.judging.diagnosis import Diagnosis, Explanation
from svmloss_cli.core.problem import Problem
from svmloss_cli.render import document as doc
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import setting_fields, settings_text
from svmloss_cli.views.verdicts.expected import with_cause
from svmloss_cli.views.verdicts.finding import Finding, coincidence


def comparison(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None, precision: int | None
) -> list[doc.Block]:
    """A row for each convention, and what explains the user's number."""
    matches = found.matches if found and found.is_likely else ()
    matched = {match.convention for match in matches if not match.slips}
    rows: list[list[doc.Text]] = [
        [
            doc.Span(c.name, "good" if c.name in matched else ""),
            doc.Span(for_people(values[c.name], precision), "strong"),
            c.difference,
            doc.Span(c.call, "faint"),
        ]
        for c in for_case(problem.binary)
        if c.name in values
    ]
    columns = [
        doc.Column("convention"),
        doc.Column("loss", numeric=True),
        doc.Column("how it differs"),
        doc.Column("call", if_narrow="stack"),
    ]
    blocks: list[doc.Block] = [
        doc.TableBlock(columns, rows),
        doc.Facts([("Settings", settings_text(problem))]),
    ]
    return blocks + (_diagnosis(problem, found, precision) if found else [])


def _diagnosis(problem: Problem, found: Diagnosis, precision: int | None) -> list[doc.Block]:
    number = f"{found.guess.number}"

    def named(explanation: Explanation) -> str:
        value = for_people(explanation.value, precision)
        return f"{' with '.join(explanation.names)}, which gives {value}"

    if found.is_rough:
        return [
            *(doc.Heading(f"≈ {number} is a rough match for", named(m)) for m in found.matches),
            doc.Paragraph(
                "A rough match fits only after rounding to a whole number. Give more digits."
            ),
        ]
    if not found.is_likely:
        verdict = f"✗ No convention or known slip is a likely cause of {number}."
        remarks = coincidence([match.names for match in found.matches])
        remarks = remarks or [f"The nearest is {named(found.nearest)}."]
        advice = (
            "Check your rounding, and give all the digits that you have. To find a mistake, give "
            "each example's loss to `svmloss loss --expect-each`."
        )
        return Finding(False, verdict, remarks=[*remarks, advice]).blocks()
    conventions = [match for match in found.matches if not match.slips]
    verdict = f"✗ {number} matches no convention."
    if conventions:
        verdict = f"✓ {number} matches {', and '.join(map(named, conventions))}."
    return with_cause(Finding(bool(conventions), verdict), found.matches, problem).blocks()


def comparison_fields(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None
) -> dict[str, object]:
    fields = setting_fields(problem) | {"conventions": values}
    if found is None:
        return fields
    nearest = {"names": found.nearest.names, "loss": found.nearest.value}
    return fields | {
        "matches": [match.names for match in found.matches],
        "likely": found.is_likely,
        "nearest": nearest,
        "rough": found.is_rough,
    }
