from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.lessons.cases import (
    GOOD_WEIGHTS,
    POINTS,
    POOR_WEIGHTS,
    Step,
    ask,
    table,
    try_it,
    weights_table,
)
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.render.numbers import for_people

SHIFT = np.array([3.0, -2.0])


def _loss(weights: Matrix) -> float:
    return POINTS.with_model(weights).report().totals.data_loss


def lesson() -> Iterator[Step]:
    rows = [(c, _loss(c * GOOD_WEIGHTS), _loss(c * POOR_WEIGHTS)) for c in (0, 0.25, 0.5, 1, 2, 10)]
    yield [
        Heading("Why W is not unique"),
        Paragraph("On these three points, the matrix W meets every margin. The matrix V does not."),
        POINTS.points_table(),
        weights_table("W", POINTS.with_model(GOOD_WEIGHTS)),
        weights_table("V", POINTS.with_model(POOR_WEIGHTS)),
        ask("Multiply W and V by a number c. Does the loss change?"),
    ]
    shift = ", ".join(map(for_people, SHIFT))
    yield [
        table(("c", "loss of cW", "loss of cV"), rows),
        Paragraph(
            "From c = 0.5 on, a larger c only makes the true class lead by more, so the loss of "
            "cW stays 0. The data alone cannot choose among these matrices."
        ),
        Paragraph(
            "For a small c, the leads are less than the margin, and cW has a loss again. And a "
            "loss above zero, like that of V, does change with c."
        ),
        ask(f"Now add the vector ({shift}) to every row of V. Does the loss change?"),
    ]
    yield [
        weights_table("new V", POINTS.with_model(POOR_WEIGHTS + SHIFT)),
        Paragraph(
            f"No. It was {for_people(_loss(POOR_WEIGHTS))}, and it is "
            f"{for_people(_loss(POOR_WEIGHTS + SHIFT))}. All scores of an example move by the "
            "same amount, and the loss depends only on their differences."
        ),
    ]
    yield try_it(
        f"sweep --over scale {POINTS.with_model(GOOD_WEIGHTS).arguments()}",
        POINTS.with_model(POOR_WEIGHTS + SHIFT).arguments(),
    )
