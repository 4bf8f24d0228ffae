from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.lessons.cases import Case, Step, ask, table, try_it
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
            "Here are two cats. The first is predicted to be a car, by a wide gap. The second is "
            "predicted correctly, but it leads each other class by less than the margin, Δ = 1. "
            "What is missing from a margin is called a violation."
        ),
        *CASE.tables(),
        ask("Which example has the larger loss? And which, if each violation is squared?"),
    ]
    _, second = breakdowns(squared.problem, squared.examples)
    yield [
        table(("example", "violations", "hinge", "squared hinge"), rows),
        Paragraph(
            "The hinge is larger for the second, and the squared hinge for the first. Squaring "
            "makes a violation above 1 larger, and one below 1 smaller:"
        ),
        worked(squared.problem, second, None).equation,
        Paragraph(
            "So the two are different losses. The squared hinge cares most about large errors, "
            "and so one wrong label affects it more."
        ),
    ]
    yield try_it(f"{CASE.arguments()} --worst 2", f"{CASE.arguments()} --worst 2 --squared")
