from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import Case, Step, ask, for_a_shell, table, try_it, typed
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
        Paragraph("A classifier gets four mushrooms wrong, each by the same gap in the scores."),
        *CASE.tables(),
        ask(f"Only the first mistake can kill. How can the loss make it count {COST} times more?"),
    ]
    yield [
        table(("true class", "predicted", "plain", "class cost", "class weight", "matrix"), rows),
        Paragraph(
            f'A class cost belongs to the wrong class: every false "edible" counts {COST} times, '
            "whatever the true class. A class weight belongs to the true class: every error on a "
            f"deadly mushroom counts {COST} times, even a harmless one. Only a cost matrix, which "
            "has a cost for each pair of classes, picks out the first mistake alone."
        ),
        Paragraph("Each of them multiplies a term, so a margin that is met still adds 0."),
    ]
    yield try_it(
        f"{CASE.arguments()} --class-costs edible={COST}",
        f"{CASE.arguments()} --class-weights deadly={COST}",
        f"{CASE.arguments()} --cost-matrix {for_a_shell(typed(matrix))}",
    )
