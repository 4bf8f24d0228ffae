from collections.abc import Iterator
from itertools import islice

import numpy as np

from svmloss_cli.core.gradient import descend
from svmloss_cli.core.pictures import regions
from svmloss_cli.lessons.cases import ANIMALS, Case, Step, ask, table, try_it, weights_table
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.views.matrices import numbered_features
from svmloss_cli.views.regions import frame

REG, RATE, STEPS = 0.1, 0.05, 100
SHOWN = (0, 1, 2, 3, 5, 10, 20, STEPS)
POINTS = Case(
    ANIMALS,
    np.array([[-3, 2], [-2, 4], [0, 3], [2, 4], [4, 2], [5, 4], [-1, -2], [1, 0], [4, -3]], float),
    [0, 0, 0, 1, 1, 1, 2, 2, 2],
)
START = POINTS.with_model(np.zeros((3, 2)), np.zeros(3))


def lesson() -> Iterator[Step]:
    descents = islice(descend(START.problem(reg=REG), START.batch(), RATE), STEPS)
    cases = [START, *(POINTS._replace(model=descent.problem.model) for descent in descents)]
    totals = [case.report(reg=REG).totals for case in cases]
    rows = [
        (step, t.data_loss, t.problem.reg_loss, t.loss, f"{t.correct} of {t.count}")
        for step, t in enumerate(totals)
        if step in SHOWN
    ]
    yield [
        Heading("The loss falling on points in the plane"),
        Paragraph(
            f"Gradient descent starts at W = 0 and b = 0. Each step subtracts {RATE} times the "
            "gradient. So an example that violates a margin pulls the row of W for its true class "
            "towards itself, and pushes the other class's row away. The penalty λΣW², with "
            f"λ = {REG}, makes all of W a little smaller."
        ),
        POINTS.points_table(),
        ask("What is the loss at the start? Does it stop falling once every point is right?"),
    ]
    yield [
        table(("step", "data loss", "penalty", "loss", "right"), rows),
        Paragraph(
            "It starts at 2, since each of the two wrong classes adds 1. And it keeps falling "
            "after every point is right, because a point that is right can still violate a margin."
        ),
        ask("Where are the boundaries between the classes at the end?"),
    ]
    model = cases[-1].model
    assert model
    named = model._replace(feature_names=numbered_features(2))
    picture = regions(named, totals[-1].problem.settings, POINTS.batch(), 44, 10)
    yield [
        *frame(picture, POINTS.classes, [t.loss for t in totals], None),
        weights_table("W", cases[-1]),
        Paragraph("`svmloss train` minimises the same loss by a quicker method, with other steps."),
    ]
    yield try_it(
        f"grad --step {RATE} --steps {STEPS} --reg {REG} {START.arguments()} --bias 0,0,0",
        f"train --watch --no-standardize --reg {REG} {POINTS.arguments()}",
    )
