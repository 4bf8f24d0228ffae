"""What `compare` says."""

from collections.abc import Mapping

from svmloss_cli.core.checks.conventions import CLASSROOM, for_case
from svmloss_cli.core.checks.slips import SLIPS, Diagnosis, Explanation
from svmloss_cli.core.problem import Problem
from svmloss_cli.render.document import Block, Column, Facts, Heading, Paragraph, Span, Table, Text
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import setting_fields, settings_text


def comparison(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None, precision: int | None
) -> list[Block]:
    """A row for each convention, and what explains the user's number."""
    matched = {name for match in (found.matches if found else ()) for name in match.names}
    rows: list[list[Text]] = [
        [
            Span(c.name, "good" if c.name in matched else ""),
            Span(for_people(values[c.name], precision), "strong"),
            c.difference,
            Span(c.call, "faint"),
        ]
        for c in for_case(problem.binary)
        if c.name in values
    ]
    columns = [
        Column("convention"),
        Column("loss", numeric=True),
        Column("how it differs"),
        Column("call", if_narrow="stack"),
    ]
    blocks: list[Block] = [Table(columns, rows), Facts([("Settings", settings_text(problem))])]
    return blocks + (_diagnosis(problem, found, precision) if found else [])


def _diagnosis(problem: Problem, found: Diagnosis, precision: int | None) -> list[Block]:
    advice = {slip.name: slip.advice for slip in SLIPS} | {
        c.name: f"{c.difference} That is what {c.call} computes"
        + (f"; --as {c.name} shows its steps." if c.can_be_applied else ".")
        for c in for_case(problem.binary)
    }
    advice[CLASSROOM] = "That is the classroom formula's value. " + (
        "There is nothing to mend."
        if found.matches
        else "Check your rounding, and each term against `svmloss explain`."
    )

    def told(explanation: Explanation, opening: str) -> list[Block]:
        value = for_people(explanation.value, precision)
        heading = Heading(opening, f"{' with '.join(explanation.names)}, which gives {value}")
        return [heading, Facts([(name, advice[name]) for name in explanation.names])]

    if not found.matches:
        verdict = Paragraph(f"✗ No convention or known slip gives {found.number}.", "bad")
        return [verdict, *told(found.nearest, "The nearest is")]
    return [block for match in found.matches for block in told(match, f"✓ {found.number} matches")]


def comparison_fields(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None
) -> dict[str, object]:
    """The JSON of `compare`."""
    fields = setting_fields(problem) | {"conventions": values}
    if found is None:
        return fields
    nearest = {"names": found.nearest.names, "loss": found.nearest.value}
    return fields | {"matches": [match.names for match in found.matches], "nearest": nearest}
