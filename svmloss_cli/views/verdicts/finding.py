"""What a check found, for a document or as plain sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.render.document import Block, Facts, Paragraph, TableBlock, Worked
from svmloss_cli.render.numbers import as_typed, for_people, for_programs


class Finding(NamedTuple):
    ok: bool
    verdict: str
    table: TableBlock | None = None
    table_lead: str = ""
    """Words after the verdict that introduce the table."""
    slips: Sequence[tuple[str, str]] = ()
    """Each slip's name and advice."""
    remarks: Sequence[str] = ()
    worked: Worked | None = None
    """The arithmetic of an example that is wrong."""

    def blocks(self) -> list[Block]:
        return [
            Paragraph(f"{self.verdict} {self.table_lead}".strip(), "good" if self.ok else "bad"),
            *([self.table] if self.table else []),
            *([self.worked] if self.worked else []),
            *map(Paragraph, self.remarks),
            *([Facts(self.slips)] if self.slips else []),
        ]

    def sentences(self) -> list[str]:
        """The finding without its table, for standard error."""
        steps = [self.worked.equation.as_text()] if self.worked else []
        advice = (f"{name}: {text}" for name, text in self.slips)
        return [self.verdict, *steps, *self.remarks, *advice]


def would_get(what: str, conditions: Sequence[Sequence[str]]) -> str:
    """The sentence that names a likely cause. Each inner list has the conditions of one cause."""
    return f"You would get this {what} if {', or if '.join(map(' and '.join, conditions))}."


def coincidence(matches: Sequence[Sequence[str]]) -> list[str]:
    """A sentence on the first match, for when none is likely; no sentence if nothing matches."""
    return [
        f"A possible coincidence: {' with '.join(names)} gives it too." for names in matches[:1]
    ]


def against_limit(total: float, limit: float, precision: int | None, file: str) -> Finding:
    """The verdict of `--fail-above`."""
    # Compared as `-f value` writes them, so that float noise fails no check.
    is_above = float(for_programs(total)) > float(for_programs(limit))
    shown = for_people(total, precision)
    if (float(shown) > limit) != is_above:
        shown = for_programs(total)
    subject = f"The loss of {file}" if file else "The loss"
    mark, above = ("✗", "above") if is_above else ("✓", "not above")
    return Finding(
        not is_above, f"{mark} {subject}, {shown}, is {above} the limit of {as_typed(limit)}."
    )
