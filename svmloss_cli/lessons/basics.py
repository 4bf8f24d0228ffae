from collections.abc import Iterator

from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.lessons.cases import LECTURE, Step, try_it
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.views.example import worked
from svmloss_cli.views.explanation import average
from svmloss_cli.views.losses import examples_table


def lesson() -> Iterator[Step]:
    report = LECTURE.report()
    yield [
        Heading("From scores to the average loss"),
        Paragraph(
            "A classifier has scored three images. The true class should beat every rival by a "
            "margin, Δ = 1. Each rival adds what is missing: max(0, s_j - s_y + Δ)."
        ),
        examples_table(report, None),
    ]
    remarks = (
        "Example 1 is a cat. The car outscores it and is charged; the frog is far enough behind.",
        "Example 2 is a car, and leads both rivals by more than the margin. More earns nothing.",
        "Example 3 is a frog, and trails both rivals. The loss grows with the gap, without limit.",
    )
    for remark, example in zip(remarks, breakdowns(report.problem, report.examples), strict=True):
        yield [Paragraph(remark), worked(report.problem, example, None).equation]
    yield [Paragraph("The loss of the data set is the average."), average(report, None)]
    yield try_it(f"explain {LECTURE.arguments()}")
