"""What `compare` says."""

from collections.abc import Mapping

from svmloss_cli.core.judging.conventions import CLASSROOM, for_case
from svmloss_cli.core.judging.diagnosis import Diagnosis, Explanation
from svmloss_cli.core.problem import Problem
from svmloss_cli.render.document import Block, Column, Facts, Heading, Paragraph, Span, Table, Text
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import setting_fields, settings_text


def comparison(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None, precision: int | None
) -> list[Block]:
    """A row for each convention, and what explains the user's number."""
    matches = found.matches if found and not found.is_rough else ()
    matched = {match.convention for match in matches if not match.slips}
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
    def told(explanation: Explanation, opening: str) -> list[Block]:
        value = for_people(explanation.value, precision)
        heading = Heading(opening, f"{' with '.join(explanation.names)}, which gives {value}")
        return [heading, Facts(advice_for(explanation, problem))]

    def opening(match: Explanation) -> str:
        if found.is_rough:
            return f"≈ {found.number} is a rough match for"
        return (
            f"✗ {found.number} comes from a slip:" if match.slips else f"✓ {found.number} matches"
        )

    if not found.matches:
        verdict = Paragraph(f"✗ No convention or known slip gives {found.number}.", "bad")
        advice = Paragraph("Check your rounding, and each term against `svmloss explain`.")
        return [verdict, *told(found.nearest, "The nearest is"), advice]
    blocks = [block for match in found.matches for block in told(match, opening(match))]
    rough = Paragraph("A rough match fits only after rounding to a whole number. Give more digits.")
    return [*blocks, rough] if found.is_rough else blocks


def advice_for(explanation: Explanation, problem: Problem) -> list[tuple[str, str]]:
    """For each of its steps, the name and what it means."""
    pairs = []
    for c in (c for c in for_case(problem.binary) if c.name == explanation.convention):
        shows = f"; --as {c.name} shows its steps." if c.can_be_applied else "."
        library = f"{c.difference} That is what {c.call} computes{shows}"
        pairs.append((c.name, "The formula as it is taught." if c.name == CLASSROOM else library))
    return pairs + [(slip.name, slip.advice) for slip in explanation.slips]


def comparison_fields(
    problem: Problem, values: Mapping[str, float], found: Diagnosis | None
) -> dict[str, object]:
    """The JSON of `compare`."""
    fields = setting_fields(problem) | {"conventions": values}
    if found is None:
        return fields
    nearest = {"names": found.nearest.names, "loss": found.nearest.value}
    return fields | {
        "matches": [match.names for match in found.matches],
        "nearest": nearest,
        "rough": found.is_rough,
    }
