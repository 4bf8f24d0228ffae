from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import Case, Step, table, try_it, typed
from svmloss_cli.render.document import Heading, Paragraph

CASE = Case(
    ("edible", "bitter", "deadly"),
    np.array([[2.0, -1.0, 1.0], [1.0, -1.0, 2.0], [2.0, 1.0, -1.0], [-1.0, 2.0, 1.0]]),
    [2, 0, 1, 2],
)
COST = 10


def lesson() -> Iterator[Step]:
    matrix = 1 - np.eye(3)
    matrix[2, 0] = COST
    plain = CASE.report().examples
    variants = (
        CASE.report(class_costs=np.array([COST, 1.0, 1.0])),
        CASE.report(class_weights=np.array([1.0, 1.0, COST])),
        CASE.report(cost_matrix=matrix),
    )
    rows = [
        (
            CASE.classes[label],
            CASE.classes[plain.predicted[row]],
            plain.losses[row],
            *(variant.examples.losses[row] for variant in variants),
        )
        for row, label in enumerate(CASE.labels)
    ]
    yield [
        Heading("Making a dangerous confusion costly"),
        Paragraph(
            "Four mushrooms are misjudged by the same gap, so the plain loss is the same for each. "
            f"But only the first mistake can kill. Here are three ways to charge {COST} times more."
        ),
        table(("truth", "taken for", "plain", "rival cost", "class weight", "matrix"), rows),
    ]
    yield [
        Paragraph(
            'A rival cost goes with the wrong class: every false "edible" is dear, whatever the '
            "truth. A class weight goes with the true class: every error on a deadly mushroom is "
            "dear, even a harmless one. A cost matrix names the pair."
        ),
        Paragraph(
            "Each multiplies a term. None moves the margin, so a margin that is met stays free."
        ),
    ]
    yield try_it(
        f"{CASE.arguments()} --class-costs edible={COST}",
        f"{CASE.arguments()} --class-weights deadly={COST}",
        f"{CASE.arguments()} --cost-matrix {typed(matrix)}",
    )
