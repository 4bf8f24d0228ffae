from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import POINTS, POOR_WEIGHTS, Case, Step, ask, table, try_it
from svmloss_cli.render.document import Equation, Heading, Line, Paragraph

BIAS = np.array([0.0, 0.5, 0.0])


def _scaled(factor: float) -> Case:
    return POINTS.with_model(factor * POOR_WEIGHTS, factor * BIAS)


def lesson() -> Iterator[Step]:
    rows = []
    for factor in (0.1, 1.0, 2.0, 10.0):
        loss = _scaled(factor).report(delta=factor).totals.data_loss
        rows.append((factor, factor, loss, loss / factor, _scaled(factor).predictions()))
    yield [
        Heading("Δ only sets the scale"),
        Paragraph("Why is the margin Δ 1, and not 10? Take three points, and s = Wx + b."),
        *_scaled(1).tables(),
        ask("Multiply W, b and Δ by the same c > 0. What happens to the loss and the predictions?"),
    ]
    yield [
        table(("c", "Δ", "data loss", "data loss / c", "predictions"), rows),
        Paragraph(
            "Every score is multiplied by c, so the predictions stay the same. Every term of the "
            "loss is multiplied by c too:"
        ),
        Equation("max(0, c·s_j - c·s_y + c·Δ)", "", [Line("=", ["c·max(0, s_j - s_y + Δ)"])]),
        ask("Is it worth trying different values of Δ, then?"),
    ]
    yield [
        Paragraph(
            "No. What W and b do with Δ = 1, 10W and 10b do with Δ = 10. The margin is only the "
            "unit of the scores. Keep it at 1 and choose λ, the strength of the penalty on a "
            "large W."
        ),
    ]
    yield try_it(f"{_scaled(1).arguments()} --margin 1", f"{_scaled(10).arguments()} --margin 10")
