"""`--expect`, for `loss` and `explain`."""

from decimal import Decimal

from svmloss_cli.cli.command import Ending, Section, option
from svmloss_cli.cli.options.values import NumberAsTyped
from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.load.options import LossOptions
from svmloss_cli.load.scores import Loaded
from svmloss_cli.load.settings import fitting_conventions
from svmloss_cli.notes import Notes
from svmloss_cli.render.document import Block
from svmloss_cli.views.verdicts.finding import Finding

EXPECT = Section(
    "Your answer",
    [
        option(
            "--expect", type=NumberAsTyped(), help="Is this the loss? If not, the exit status is 1."
        )
    ],
)


class Expectation:
    """Keeps the examples as they go by, since explaining a wrong number needs them all."""

    def __init__(self, number: Decimal | None, loaded: Loaded, options: LossOptions) -> None:
        self._number, self._options = number, options
        self._kept: list[Batch] = []
        self._findings: list[Finding] = []
        self.loaded = (
            loaded if number is None else loaded._replace(batches=map(self._keep, loaded.batches))
        )

    def _keep(self, batch: Batch) -> Batch:
        self._kept.append(batch)
        return batch

    def judge(self, right: float) -> dict[str, object]:
        """Compares the number, if one was given, with the loss. Returns what the JSON gains."""
        if self._number is None:
            return {}
        from svmloss_cli.views.verdicts.answer import marked

        problem = self.loaded.classroom
        conventions = fitting_conventions(problem, self._options, Notes())
        finding, matches = marked(self._number, right, conventions, problem, self._kept)
        self._findings = [finding]
        return {"ok": finding.ok, "matches": matches}

    def blocks(self, right: float) -> list[Block]:
        """The same, but returns what a document gains."""
        self.judge(right)
        return [block for finding in self._findings for block in finding.blocks()]

    def ending(self, output: Output) -> Ending:
        """The notes, and the verdict."""
        return output.ending(self.loaded.notes, self._findings)
