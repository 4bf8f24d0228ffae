from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import POINTS, POOR_WEIGHTS, Case, Step, table, try_it
from svmloss_cli.render.document import Heading, Paragraph

BIAS = np.array([0.0, 0.5, 0.0])


def _scaled(factor: float) -> Case:
    return POINTS.with_model(factor * POOR_WEIGHTS, factor * BIAS)


def lesson() -> Iterator[Step]:
    rows = []
    for factor in (0.1, 1.0, 2.0, 10.0):
        loss = _scaled(factor).report(margin=factor).totals.data_loss
        rows.append((factor, factor, loss, loss / factor, _scaled(factor).predictions()))
    yield [
        Heading("Δ only sets the scale"),
        Paragraph(
            "Why a margin of 1, and not 10? Take a linear classifier, s = Wx + b, on three points, "
            "and multiply W, b and Δ by the same c > 0."
        ),
        table(("c", "Δ", "data loss", "data loss / c", "predictions"), rows),
    ]
    yield [
        Paragraph(
            "Every score is c times what it was, so the highest stays the highest. Every term is "
            "too, since max(0, c·s_j - c·s_y + c·Δ) = c·max(0, s_j - s_y + Δ)."
        ),
        Paragraph(
            "So whatever W does with Δ = 1, 10W does with Δ = 10. The margin is the unit that "
            "scores are measured in. Fix it at 1, and tune λ, which sets how large W may grow."
        ),
    ]
    yield try_it(f"{_scaled(1).arguments()} --margin 1", f"{_scaled(10).arguments()} --margin 10")
