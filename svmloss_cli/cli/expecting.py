"""`--expect` and `--expect-each`, for `loss` and `explain`; and `--fail-above`, for `loss`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from svmloss_cli.cli.command import Ending, Section, option
from svmloss_cli.cli.options.values import InputPath, Number, NumberAsTyped
from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.load.options import LossOptions, fitting_conventions
from svmloss_cli.load.scores import Loaded
from svmloss_cli.messages import Notes, UserError
from svmloss_cli.render.document import Block
from svmloss_cli.views.verdicts.finding import Finding, against_limit

if TYPE_CHECKING:
    from svmloss_cli.core.evaluation.groups import Groups


class Expected(NamedTuple):
    expect: Decimal | None
    expect_each: str | None
    fail_above: float | None = None

    @property
    def has_answers(self) -> bool:
        return self.expect is not None or self.expect_each is not None


# fmt: off
EXPECT = Section("Your answer", [
    option("--expect", type=NumberAsTyped(),
           help="Is this the loss? If not, the exit status is 1."),
    option("--expect-each", type=InputPath(), metavar="NUMBERS|FILE",
           help="Your loss for every example. Shows the steps of the first that is wrong."),
], "expected", Expected)
EXPECT_OR_LIMIT = EXPECT._replace(title="Checks", options=[
    *EXPECT.options,
    option("--fail-above", type=Number(),
           help="Exit with status 1 if the loss is higher; with --by-file, any file's."),
])
# fmt: on


class Expectation:
    """Keeps the examples as they go by, since explaining a wrong number needs them all."""

    def __init__(
        self,
        expected: Expected,
        loaded: Loaded,
        options: LossOptions,
        examples: Sequence[str],
        precision: int | None,
    ) -> None:
        """`examples` are those of --example."""
        self._number, self._limit, self._options = expected.expect, expected.fail_above, options
        self._examples, self._precision = examples, precision
        self._kept: list[Batch] = []
        self._findings: list[Finding] = []
        self._each = None
        if expected.expect_each is not None:  # read now, so that a bad list shows before the work
            from svmloss_cli.readers.answers.losses import read_losses

            self._each = read_losses(expected.expect_each, loaded.reading.task)
        self._is_asked = expected.has_answers
        kept = loaded._replace(batches=map(self._keep, loaded.batches))
        self.loaded = kept if self._is_asked else loaded

    def _keep(self, batch: Batch) -> Batch:
        self._kept.append(batch)
        return batch

    def judge(self, total: float, files: "Groups | None" = None) -> dict[str, object]:
        """Compares the user's numbers, if any, with the losses. Returns what the JSON gains."""
        checks = self._checks_of_answers(total) if self._is_asked else []
        if self._limit is not None:
            for file, loss in self._losses_of(files) if files else [("", total)]:
                checks.append((against_limit(loss, self._limit, self._precision, file), {}))
        self._findings = [finding for finding, _ in checks]
        fields = {key: value for _, own in checks for key, value in own.items()}
        return {"ok": all(finding.ok for finding in self._findings)} | fields if checks else {}

    def _losses_of(self, files: "Groups") -> Iterator[tuple[str, float]]:
        """Each file, with the loss that it would have alone."""
        for (file,), _, loss, _ in files.rows():
            if loss is None:
                raise UserError("every sample weight is 0, so there is no loss to check.", file)
            yield file, loss + self.loaded.problem.reg_loss

    def _checks_of_answers(self, total: float) -> list[tuple[Finding, dict[str, object]]]:
        from svmloss_cli.views.verdicts.expected import Checker

        loaded = self.loaded
        conventions = fitting_conventions(loaded.classroom, self._options, Notes())
        checker = Checker(loaded.problem, loaded.classroom, conventions, self._kept)
        checks = []
        if self._number is not None:
            checks.append(checker.one(self._number, total, self._examples, self._each is None))
        if self._each is not None:
            theirs = self._each.for_examples(checker.batch, loaded.ignored)
            checks.append(checker.each(theirs, self._precision))
        return checks

    def blocks(self, total: float, files: "Groups | None" = None) -> list[Block]:
        """Judges the loss, and returns the verdict as blocks of the document."""
        self.judge(total, files)
        return [block for finding in self._findings for block in finding.blocks()]

    def ending(self, output: Output) -> Ending:
        return output.ending(self.loaded.notes, self._findings)
