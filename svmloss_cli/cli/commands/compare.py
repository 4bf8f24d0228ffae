"""`svmloss compare`."""

from decimal import Decimal

from svmloss_cli.cli.command import Ending, Section, command, option
from svmloss_cli.cli.options.sections import INPUT, LOSS, MODEL
from svmloss_cli.cli.options.values import NumberAsTyped
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.batch import gather
from svmloss_cli.core.judging.conventions import evaluate
from svmloss_cli.core.judging.diagnosis import diagnose
from svmloss_cli.core.judging.guess import Guess
from svmloss_cli.load.options import Request, fitting_conventions
from svmloss_cli.load.scores import load
from svmloss_cli.views.verdicts.comparison import comparison, comparison_fields

MATCH = option("--match", type=NumberAsTyped(), help="Your result, with all the digits you have.")


@command(Section("Compare", [MATCH]), INPUT, LOSS, output_section(), MODEL)
def compare(request: Request, output: Output, match: Decimal | None) -> Ending:
    """Why a library, or your own code, gives another number.

    Shows what PyTorch, scikit-learn, Keras and TorchMetrics compute. --match names the
    convention (a library's definition) or the slips (common mistakes) that give your number.
    The exit status is 1 if nothing does.

    Examples:
        svmloss compare samples/lecture.csv
        svmloss compare samples/lecture.csv --match 6.27
    """
    loaded = followed(load(request.with_inputs(checks_a_number=True)), output)
    problem, batches, notes = loaded.problem, loaded.batches, loaded.notes
    conventions = fitting_conventions(problem, request.loss, notes)
    if match is None:
        values, found = evaluate(conventions, problem, batches), None
    else:
        batch = gather(batches)
        values = evaluate(conventions, problem, [batch])
        found = diagnose(Guess(match), values, problem, batch)
    if undefined := [c.name for c in conventions if c.name not in values]:
        notes.note(
            f"left out, because the loss would be infinite or undefined: {', '.join(undefined)}."
        )
    if problem.reg_loss:
        notes.note("every row includes the penalty λR(W), which the libraries leave to you to add.")
    output.result(
        lambda: comparison_fields(problem, values, found) | reading_fields(loaded.stream),
        lambda: comparison(problem, values, found, output.precision),
    )
    return Ending(notes, not found or bool(found.matches))
