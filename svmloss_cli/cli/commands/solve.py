"""`svmloss solve`."""

from fractions import Fraction
from functools import partial
from itertools import chain

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.options.sections import FEATURES_INPUT
from svmloss_cli.cli.output import PLOT, Output, open_figure, output_section
from svmloss_cli.cli.progress import reading_fields
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.solving.active_set import Overlap
from svmloss_cli.core.solving.attempt import judge
from svmloss_cli.core.solving.optimum import Optimum, optimum_of
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import Request
from svmloss_cli.load.solving import Points, load_examples
from svmloss_cli.messages import UserError, located, refuse_if
from svmloss_cli.readers.answers.line import typed_line
from svmloss_cli.readers.layouts.exact import exact_number
from svmloss_cli.readers.options import FEATURES
from svmloss_cli.readers.parameters.model_file import model_json
from svmloss_cli.render.document import Block, Heading
from svmloss_cli.render.figures import draw_boundary
from svmloss_cli.views.sketches import sketch
from svmloss_cli.views.solving import answer as view
from svmloss_cli.views.solving.verdict import line_finding
from svmloss_cli.views.solving.working import working_steps

# fmt: off
PROBLEM = Section("Problem", [
    option("-C", "cost", metavar="NUMBER",
           help="A soft margin: each unit of slack costs C. Without it, the margin is hard."),
    flag("--no-bias", help="Keep b at 0."),
])

RESULTS = Section("Results", [
    option("--against", metavar="LINE",
           help="Is this the answer? Give w,b or an equation. If not, the exit status is 1."),
    flag("--summary", help="Show the answer without the working."),
    flag("--pause", help="Stop before each step, until you press Enter."),
    option("--save", type=click.Path(readable=False), metavar="FILE",
           help="Write the model, for --model in other commands."),
    PLOT,
])
# fmt: on


@command(PROBLEM, RESULTS, FEATURES_INPUT, output_section("value"))
def solve(
    request: Request,
    output: Output,
    cost: str | None,
    no_bias: bool,
    against: str | None,
    summary: bool,
    pause: bool,
    save: str | None,
    plot: str | None,
) -> Ending:
    """The line with the widest margin, exactly, with the working.

    Here FILE and -s hold the features of two classes: at most 200 examples of 10 features.

    Examples:
        svmloss solve -s "1,1; 2,3; 0,0; 4,4" -y -1,1,-1,1
        svmloss solve -s "1,1; 2,3; 0,0; 4,4" -y -1,1,-1,1 --against "2x1 + 4x2 = 11"
        svmloss solve -s "0,0; 2,0; 3,1; 1,0; 4,3" -y no,no,yes,yes,yes -C 1
    """
    if summary and (pause or not output.is_for_people):
        other = "--pause" if pause else f"-f {output.format}, which has none"
        raise UserError(f"--summary leaves out the working, so it cannot go with {other}.")
    if pause:
        output.check_can_pause(request)
    figure, model_file = open_figure(plot), None if save is None else destination(save)
    exact_cost = _cost(cost)
    stream = open_examples(request.task(FEATURES)._replace(is_binary=True)).stream()
    examples = load_examples(stream, exact_cost, not no_bias)
    problem, names, notes = examples.problem, examples.names, stream.reading.task.notes
    width, precision = problem.feature_count, output.precision
    refuse_if(figure and width > 2, f"--plot draws one or two features, but there are {width}.")
    with located("--against"):
        how = (width, problem.has_bias, request.inputs.decimal_comma, names.features)
        typed = None if against is None else typed_line(against, *how)

    if isinstance(optimum := optimum_of(problem), Overlap):
        raise view.overlap_error(optimum, problem, names)
    picture = view.picture_of(optimum, examples.batch, names.features) if width <= 2 else None
    findings, more = [], {}
    if typed:
        attempt = judge(optimum, typed)
        findings.append(line_finding(attempt, optimum, names, precision))
        more = view.attempt_fields(attempt)
        picture = picture and picture.with_own_line(attempt.plane.as_model())

    def steps() -> list[list[Block]]:
        asked = view.problem_blocks(problem, names)
        answer = view.answer_blocks(optimum, names, precision)
        answer += [block for finding in findings for block in finding.blocks()]
        if summary:
            return [asked + answer]
        drawn: list[list[Block]] = [[sketch(picture, names.classes)]] if picture else []
        working, given = working_steps(optimum, names, precision), view.given_table(problem, names)
        return [[*asked, *given], *drawn, *working, [Heading("Answer"), *answer]]

    if model_file:
        model_file.write(_model_json(optimum, examples))
    if figure and picture:
        title = view.figure_title(optimum)
        figure.save(partial(draw_boundary, picture, names.classes, title), notes)
    if output.format == "value":
        output.value(float(optimum.objective))
    elif pause:
        output.in_steps(steps())
    else:
        fields = partial(view.optimum_fields, optimum, names)
        more |= reading_fields(stream)
        output.result(lambda: fields() | more, lambda: list(chain(*steps())))
    return output.ending(notes, findings)


def _cost(text: str | None) -> Fraction | None:
    with located("-C"):
        if (cost := None if text is None else exact_number(text)) is not None and cost <= 0:
            raise UserError(f"C must be above 0, but it is {text}. For a hard margin, omit -C.")
    return cost


def _model_json(optimum: Optimum, examples: Points) -> str:
    """With λ = 1/(2CN), the model's loss is the objective divided by CN."""
    cost, names = optimum.problem.cost, examples.names
    settings = Settings(reg=float(1 / (2 * cost * len(names.ids))) if cost else 0.0)
    problem = Problem(names.classes, settings, binary=True)
    return model_json(problem, optimum.plane.as_model(names.features))
