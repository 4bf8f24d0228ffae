from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import GOOD_WEIGHTS, POINTS, Case, Step, table, try_it
from svmloss_cli.render.document import Heading, Paragraph

REG = 0.1

# The second feature is 0.8 times the first: both say the same, but the first more loudly.
TWINS = Case(("cat", "car"), np.array([[1.0, 0.8], [-1.0, -0.8], [2.0, 1.6]]), [0, 1, 0])
CHOICES = {"on the first": (0.5, 0.0), "spread": (0.3, 0.25), "on the second": (0.0, 0.625)}


def _twins(row: tuple[float, float]) -> Case:
    return TWINS.with_model(np.array([row, np.negative(row)]))


def lesson() -> Iterator[Step]:
    scaled = []
    for c in (0.25, 0.5, 1, 2, 10):
        totals = POINTS.with_model(c * GOOD_WEIGHTS).report(reg=REG).totals
        scaled.append((c, totals.data_loss, totals.problem.reg_loss, totals.loss))
    yield [
        Heading("How λR(W) chooses"),
        Paragraph(
            f"Many multiples cW have no data loss. Add λR(W), with R = ΣW² and λ = {REG}, and "
            "size has a price. A small W wins, even at the cost of a little data loss."
        ),
        table(("c", "data loss", "λR(cW)", "loss"), scaled),
    ]
    rows = []
    for name, row in CHOICES.items():
        l2, l1 = (_twins(row).report(reg=REG, penalty=penalty) for penalty in ("l2", "l1"))
        rows.append((name, *row, l2.totals.data_loss, l2.problem.reg_loss, l1.problem.reg_loss))
    yield [
        Paragraph(
            "R also decides where the weight goes. Here a second feature is 0.8 times the first, "
            "and three W give the same scores. (The car's row is minus the cat's.)"
        ),
        table(("weight", "w1", "w2", "data loss", "λΣW² (L2)", "λΣ|W| (L1)"), rows),
        Paragraph("L2 spreads the weight over both. L1 keeps the stronger and drops the other."),
    ]
    yield try_it(
        f"sweep --over scale --reg {REG} {POINTS.with_model(GOOD_WEIGHTS).arguments()}",
        f"explain --reg {REG} --penalty l1 --summary {_twins(CHOICES['spread']).arguments()} "
        "--weights-layout classes-by-features",
    )
