from collections.abc import Iterator

from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.lessons.cases import LECTURE, Step, ask, try_it
from svmloss_cli.render.document import Equation, Heading, Line, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.example import worked
from svmloss_cli.views.explanation import average


def _ask_about(number: int) -> Paragraph:
    """With its scores, since the table may have left the screen."""
    pairs = zip(LECTURE.classes, LECTURE.values[number - 1].tolist(), strict=True)
    scores = ", ".join(f"{name} {for_people(score)}" for name, score in pairs)
    true = LECTURE.classes[LECTURE.labels[number - 1]]
    return ask(f"Example {number} is a {true}, with the scores {scores}. What is its loss?")


def lesson() -> Iterator[Step]:
    report = LECTURE.report()
    first, second, third = (
        worked(report.problem, example, None).equation
        for example in breakdowns(report.problem, report.examples)
    )
    yield [
        Heading("From scores to the average loss"),
        Paragraph(
            "A classifier has scored three images. The score of the true class y should be "
            "higher than that of each other class j (a rival) by at least the margin, Δ = 1. "
            "Each rival adds what is missing to the loss:"
        ),
        Equation("L", "i", [Line("=", ["Σ_{j≠y} max(0, s_j - s_y + Δ)"])]),
        *LECTURE.tables(),
        ask("What is the loss of example 1?"),
    ]
    yield [
        first,
        Paragraph("The car scores higher than the cat, so it adds to the loss. The frog adds 0."),
        _ask_about(2),
    ]
    yield [
        second,
        Paragraph("The car leads both rivals by more than the margin, so there is no loss."),
        _ask_about(3),
    ]
    yield [
        third,
        Paragraph("The frog is behind both rivals. The larger the gap, the larger the loss."),
        ask("What is the loss of all three together?"),
    ]
    yield [Paragraph("It is their average."), average(report, None)]
    yield try_it(f"explain {LECTURE.arguments()}")
