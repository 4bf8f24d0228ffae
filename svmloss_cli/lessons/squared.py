from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.lessons.cases import Case, Step, table, try_it
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.example import worked

CASE = Case(
    ("cat", "car", "frog", "ship", "deer"),
    np.array([[2.0, 3.5, -1.0, -1.0, -1.0], [2.0, 1.8, 1.8, 1.8, 1.8]]),
    [0, 0],
)


def lesson() -> Iterator[Step]:
    plain, squared = CASE.report(), CASE.report(squared=True)
    rows = [
        (
            example.id,
            ", ".join(for_people(term.loss) for term in example.terms),
            example.loss,
            square,
        )
        for example, square in zip(
            breakdowns(plain.problem, plain.examples), squared.examples.losses.tolist(), strict=True
        )
    ]
    yield [
        Heading("A few large violations against many small ones"),
        Paragraph(
            "Two cats. The first is taken for a car, by a wide gap. The second is classed rightly, "
            "but all four rivals are inside its margin."
        ),
        table(("example", "violations", "hinge", "squared hinge"), rows),
    ]
    _, second = breakdowns(squared.problem, squared.examples)
    yield [
        Paragraph(
            "The hinge finds the second worse, the squared hinge the first. Squaring enlarges a "
            "violation above 1 and shrinks one below:"
        ),
        worked(squared.problem, second, None).equation,
        Paragraph(
            "So it is another loss, with another best W. It works hardest on gross errors, and "
            "is swayed more by a wrong label."
        ),
    ]
    yield try_it(f"{CASE.arguments()} --worst 2", f"{CASE.arguments()} --worst 2 --squared")
