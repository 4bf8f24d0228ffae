"""What a check found, for a document or as plain sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.render.document import Block, Facts, Paragraph, Table


class Finding(NamedTuple):
    ok: bool
    verdict: str
    table: Table | None = None
    table_lead: str = ""
    """Words after the verdict that introduce the table."""
    slips: Sequence[tuple[str, str]] = ()
    """Each slip's name and advice."""
    remark: str = ""

    def blocks(self) -> list[Block]:
        """The finding as part of a document."""
        return [
            Paragraph(f"{self.verdict} {self.table_lead}".strip(), "good" if self.ok else "bad"),
            *([self.table] if self.table else []),
            *([Facts(self.slips)] if self.slips else []),
            *([Paragraph(self.remark)] if self.remark else []),
        ]

    def sentences(self) -> list[str]:
        """The finding without its table, for standard error."""
        return list(
            filter(None, [self.verdict, *(advice for _, advice in self.slips), self.remark])
        )
