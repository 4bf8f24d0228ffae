from collections.abc import Iterator

import numpy as np

from svmloss_cli.lessons.cases import GOOD_WEIGHTS, POINTS, Case, Step, ask, table, try_it
from svmloss_cli.render.document import Heading, Paragraph, Table
from svmloss_cli.views.matrices import numbered_features

WEAK, STRONG = 0.01, 2
# The loss has its corners at 1/3 and 1/2, where margins are just met. Each λ is lowest at one.
FACTORS = (0.25, 1 / 3, 0.5, 1, 2, 10)

# The second feature is 0.8 times the first: it says the same, with smaller numbers.
TWINS = Case(("cat", "car"), np.array([[1.0, 0.8], [-1.0, -0.8], [2.0, 1.6]]), [0, 1, 0])
CHOICES = {"on the first": (0.5, 0.0), "spread": (0.3, 0.25), "on the second": (0.0, 0.625)}


def _twins(row: tuple[float, float]) -> Case:
    return TWINS.with_model(np.array([row, np.negative(row)]))


def _by_size(reg: float) -> Table:
    totals = [POINTS.with_model(c * GOOD_WEIGHTS).report(reg=reg).totals for c in FACTORS]
    lowest = min(found.loss for found in totals)
    rows = [
        (c, t.data_loss, t.problem.reg_loss, t.loss, "◀ lowest" if t.loss == lowest else "")
        for c, t in zip(FACTORS, totals, strict=True)
    ]
    return table(("c", "data loss", "λR(cW)", "loss", ""), rows)


def lesson() -> Iterator[Step]:
    good = POINTS.with_model(GOOD_WEIGHTS)
    yield [
        Heading("How λR(W) chooses"),
        Paragraph(
            "This W meets every margin on these points, and so do 2W and 10W. Now add a penalty "
            "λR(W) to the data loss, where R(W) = ΣW² is the sum of the squared weights."
        ),
        *good.tables(),
        ask(f"With λ = {WEAK}, which multiple cW has the lowest loss?"),
    ]
    yield [
        _by_size(WEAK),
        Paragraph("Of those with no data loss, the smallest wins."),
        ask(f"And with λ = {STRONG}?"),
    ]
    yield [
        _by_size(STRONG),
        Paragraph("Now a smaller W wins, at c = 1/3, although it has some data loss."),
    ]
    yield [
        Paragraph(
            "R also decides which features get the weight. Here the second feature is always "
            "0.8 times the first. The three choices below for the cat's row of W give the same "
            "scores. The car's row is minus the cat's."
        ),
        TWINS.points_table(),
        table(("weight", *numbered_features(2)), [(name, *row) for name, row in CHOICES.items()]),
        ask("Which choice does ΣW² (L2) prefer, and which does Σ|W| (L1) prefer?"),
    ]
    rows = []
    for name, row in CHOICES.items():
        l2, l1 = (_twins(row).report(reg=WEAK, penalty=penalty) for penalty in ("l2", "l1"))
        rows.append((name, l2.totals.data_loss, l2.problem.reg_loss, l1.problem.reg_loss))
    yield [
        table(("weight", "data loss", "λΣW² (L2)", "λΣ|W| (L1)"), rows),
        Paragraph(
            f"With λ = {WEAK}, as with any λ above 0, L2 is lowest where the weight is spread over "
            "both features. L1 is lowest where all of it is on the larger feature."
        ),
    ]
    yield try_it(
        f"sweep --over scale --reg {STRONG} {good.arguments()}",
        f"explain --reg {WEAK} --penalty l1 --summary {_twins(CHOICES['spread']).arguments()} "
        "--weights-layout classes-by-features",
    )
