"""Lessons on the size of W: the margin, scaling and the penalty."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.lessons.cases import (
    GOOD_WEIGHTS,
    POINTS,
    POOR_WEIGHTS,
    Case,
    Step,
    ask,
    table,
    try_it,
)
from svmloss_cli.render.document import Equation, EquationLine, Heading, Paragraph, TableBlock
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.matrices import numbered_features

BIAS = np.array([0.0, 0.5, 0.0])


def _scaled(factor: float) -> Case:
    return POINTS.with_model(factor * POOR_WEIGHTS, factor * BIAS)


def margin() -> Iterator[Step]:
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
        Equation(
            "max(0, c·s_j - c·s_y + c·Δ)", "", [EquationLine("=", ["c·max(0, s_j - s_y + Δ)"])]
        ),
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


SHIFT = np.array([3.0, -2.0])


def _loss(weights: Matrix) -> float:
    return POINTS.with_model(weights).report().totals.data_loss


def scaling() -> Iterator[Step]:
    rows = [(c, _loss(c * GOOD_WEIGHTS), _loss(c * POOR_WEIGHTS)) for c in (0, 0.25, 0.5, 1, 2, 10)]
    yield [
        Heading("Why W is not unique"),
        Paragraph("On these three points, the matrix W meets every margin. The matrix V does not."),
        POINTS.points_table(),
        POINTS.with_model(GOOD_WEIGHTS).weights_table("W"),
        POINTS.with_model(POOR_WEIGHTS).weights_table("V"),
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
        POINTS.with_model(POOR_WEIGHTS + SHIFT).weights_table("new V"),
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


WEAK, STRONG = 0.01, 2
# The loss has its corners at 1/3 and 1/2, where margins are just met. Each λ is lowest at one.
FACTORS = (0.25, 1 / 3, 0.5, 1, 2, 10)

# The second feature is 0.8 times the first: it says the same, with smaller numbers.
TWINS = Case(("cat", "car"), np.array([[1.0, 0.8], [-1.0, -0.8], [2.0, 1.6]]), [0, 1, 0])
CHOICES = {"on the first": (0.5, 0.0), "spread": (0.3, 0.25), "on the second": (0.0, 0.625)}


def _twins(row: tuple[float, float]) -> Case:
    return TWINS.with_model(np.array([row, np.negative(row)]))


def _by_size(reg: float) -> TableBlock:
    totals = [POINTS.with_model(c * GOOD_WEIGHTS).report(reg=reg).totals for c in FACTORS]
    lowest = min(found.loss for found in totals)
    rows = [
        (c, t.data_loss, t.problem.reg_loss, t.loss, "◀ lowest" if t.loss == lowest else "")
        for c, t in zip(FACTORS, totals, strict=True)
    ]
    return table(("c", "data loss", "λR(cW)", "loss", ""), rows)


def regularization() -> Iterator[Step]:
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
