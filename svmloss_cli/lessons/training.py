from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.pictures import regions
from svmloss_cli.core.training.outcome import measure
from svmloss_cli.core.training.trainer import Plan, Trainer, TrainingSet
from svmloss_cli.lessons.cases import ANIMALS, Case, Step, ask, table, try_it, weights_table
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.views.regions import frame

REG = 0.1
CASE = Case(
    ANIMALS,
    np.array([[1, 6], [2, 8], [4, 7], [6, 8], [8, 6], [9, 8], [3, 2], [5, 4], [8, 1]], dtype=float),
    [0, 0, 0, 1, 1, 1, 2, 2, 2],
)


def lesson() -> Iterator[Step]:
    problem, batch = CASE.problem(reg=REG), CASE.batch()
    trainer = Trainer(problem, TrainingSet([batch], ("x1", "x2")), Plan(no_standardize=True))
    models = [trainer.model(), *(trainer.model() for _ in trainer.steps())]
    rows = []
    for step in (0, 1, 2, 5, len(models) - 1):
        totals = measure(problem, models[step], [batch])
        right = f"{totals.correct} of {totals.count}"
        rows.append((step, totals.data_loss, totals.problem.reg_loss, totals.loss, right))
    yield [
        Heading("The loss falling on points in the plane"),
        Paragraph(
            "Training starts at W = 0. At each step, an example that misses a margin pulls the "
            "row of W for its true class towards itself, and pushes the other class's row away. "
            f"The penalty is λΣW², with λ = {REG}."
        ),
        CASE.points_table(),
        ask("What is the loss at the start? Does training end once every point is right?"),
    ]
    yield [
        table(("step", "data loss", "penalty", "loss", "right"), rows),
        Paragraph(
            "It starts at 2, since each of the two wrong classes adds 1. And it goes on after "
            "every point is right, until wider margins would add more penalty than they save in "
            "data loss."
        ),
        ask("Where are the boundaries between the classes at the end?"),
    ]
    picture = regions(models[-1], problem.settings, batch, 44, 10)
    yield [
        *frame(picture, CASE.classes, trainer.history, None),
        weights_table("W", CASE._replace(model=models[-1])),
    ]
    yield try_it(f"train --watch --no-standardize --reg {REG} {CASE.arguments()}")
