from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.lessons.cases import GOOD_WEIGHTS, POINTS, POOR_WEIGHTS, Step, table, try_it
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.render.numbers import for_people

SHIFT = np.array([3.0, -2.0])


def _loss(weights: Matrix) -> float:
    return POINTS.with_model(weights).report().totals.data_loss


def lesson() -> Iterator[Step]:
    rows = [(c, _loss(c * GOOD_WEIGHTS), _loss(c * POOR_WEIGHTS)) for c in (0, 0.25, 0.5, 1, 2, 10)]
    yield [
        Heading("Why W is not unique"),
        Paragraph("On three points, W meets every margin and V does not. Multiply each by c."),
        table(("c", "loss of cW", "loss of cV"), rows),
        Paragraph(
            "For c ≥ 1 each lead only grows, so if W has zero loss, cW has too. The data alone "
            "cannot choose among them."
        ),
    ]
    yield [
        Paragraph(
            "That is where it ends. For small c the leads shrink below the margin, and the loss "
            "returns: the W with zero loss are no subspace, as the zero matrix is not one of "
            "them. And a loss above zero, as for V, does change with c."
        )
    ]
    yield [
        Paragraph(
            "What never changes the data loss is adding one vector to every row: all scores of "
            f"an example move together. V gives {for_people(_loss(POOR_WEIGHTS))}, and with "
            f"({', '.join(map(for_people, SHIFT))}) added to each row it gives "
            f"{for_people(_loss(POOR_WEIGHTS + SHIFT))}."
        )
    ]
    yield try_it(
        f"sweep --over scale {POINTS.with_model(GOOD_WEIGHTS).arguments()}",
        POINTS.with_model(POOR_WEIGHTS + SHIFT).arguments(),
    )
