"""`svmloss explain`."""

from collections.abc import Iterator, Sequence

from svmloss_cli.cli.command import Ending, Section, command
from svmloss_cli.cli.expecting import EXPECT, Expectation, Expected
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY, MODEL
from svmloss_cli.cli.options.showing import SELECTION, Selection
from svmloss_cli.cli.output import PAUSE, Output, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.evaluation.report import Scorer
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import load
from svmloss_cli.render.document import Block
from svmloss_cli.views.explanation import explanation, explanation_fields, questions

MOST_SHOWN = 10


@command(
    INPUT, LOSS_OR_LIBRARY, SELECTION, EXPECT, Section("Teaching", [PAUSE]), output_section(), MODEL
)
def explain(
    request: Request, selection: Selection, expected: Expected, pause: bool, output: Output
) -> Ending:
    """How the loss is computed, step by step.

    Shows the first 10 examples. Each line follows from the one above; ≈ marks rounding.

    Examples:
        svmloss explain samples/lecture.csv
        svmloss explain samples/lecture.csv --example 3 --squared -f latex
        svmloss explain --features 1,2 --weights "1,0; 0,1; 1,1" --bias 0,0,.5 -y 0 --reg 0.1
    """
    selection.check(output.format)
    if pause:
        output.check_can_pause(request)
    loaded = followed(load(request.with_inputs(checks_a_number=expected.has_answers)), output)
    expectation = Expectation(expected, loaded, request.loss, selection.example, output.precision)
    found = Scorer(loaded.problem, expectation.loaded.batches).report(selection.picker(MOST_SHOWN))
    selection.note_the_rest(found, loaded.notes)
    total, by_class = found.totals.loss, selection.by_class

    def blocks() -> list[Block]:
        return explanation(found, by_class, output.precision) + expectation.blocks(total)

    def fields() -> dict[str, object]:
        own = explanation_fields(found, by_class)
        return own | reading_fields(loaded.stream) | expectation.judge(total)

    if pause:
        output.in_steps(_steps(questions(found, output.precision), blocks()))
    else:
        output.result(fields, blocks)
    return expectation.ending(output)


def _steps(asked: Sequence[list[Block]], answers: Sequence[Block]) -> Iterator[list[Block]]:
    """One block answers each question, and all that are left answer the last."""
    yield asked[0]
    for answer, question in zip(answers, asked[1:], strict=False):
        yield [answer, *question]
    yield list(answers[len(asked) - 1 :])
