"""`svmloss compare`."""

from decimal import Decimal

from svmloss_cli.commands.command import CHECK_FAILED, Section, command, option
from svmloss_cli.commands.loading import load
from svmloss_cli.commands.loss_settings import asked_for, lacking_flags
from svmloss_cli.commands.options import INPUT, LOSS, MODEL, LossOptions, ModelOptions
from svmloss_cli.commands.output import Output, output_section
from svmloss_cli.commands.values import NumberAsTyped
from svmloss_cli.core.batch import gather
from svmloss_cli.core.conventions import Convention, evaluate, for_case
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.slips import diagnose
from svmloss_cli.notes import note
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.views.comparison import comparison, comparison_fields

MATCH = option("--match", type=NumberAsTyped(), help="Your own result, to the digits you have.")


@command(Section("Compare", [MATCH]), INPUT, LOSS, output_section("markdown"), MODEL)
def compare(
    inputs: InputOptions,
    model: ModelOptions,
    loss_options: LossOptions,
    output: Output,
    match: Decimal | None,
) -> int:
    """Why a library, or your own code, gives another number.

    Shows what PyTorch, scikit-learn, Keras and TorchMetrics compute. --match names the
    convention or the slips that give your number; the exit status is 1 if none does.

    Examples:
        svmloss compare samples/lecture.csv
        svmloss compare samples/lecture.csv --match 6.27
    """
    problem, batches, _ = load(inputs, model, loss_options)
    conventions = _that_take(loss_options, problem)
    if match is None:
        values, found = evaluate(conventions, problem, batches), None
    else:
        batch = gather(batches)
        values = evaluate(conventions, problem, [batch])
        found = diagnose(match, values, problem, batch)
    if problem.reg_loss:
        note("every row includes the penalty λR(W), which the libraries leave to you to add.")
    output.result(
        lambda: comparison_fields(problem, values, found),
        lambda: comparison(problem, values, found, output.precision),
    )
    return CHECK_FAILED if found and not found.matches else 0


def _that_take(options: LossOptions, problem: Problem) -> list[Convention]:
    asked = asked_for(problem, options)
    by_lack: dict[str, list[Convention]] = {}
    for convention in for_case(problem.binary):
        lack = lacking_flags(convention.lacks(asked, problem.binary))
        by_lack.setdefault(lack, []).append(convention)
    taking = by_lack.pop("")
    for lack, left_out in by_lack.items():
        note(f"left out for not taking {lack}: {', '.join(c.name for c in left_out)}.")
    return taking
