from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.pictures import regions
from svmloss_cli.core.training.outcome import measure
from svmloss_cli.core.training.trainer import Plan, Trainer, TrainingSet
from svmloss_cli.lessons.cases import ANIMALS, Case, Step, table, try_it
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
    trainer = Trainer(problem, TrainingSet([batch], ("x1", "x2")), Plan())
    models = [trainer.model(), *(trainer.model() for _ in trainer.steps())]
    rows = []
    for step in (0, 1, 2, 5, len(models) - 1):
        totals = measure(problem, models[step], [batch])
        right = f"{totals.correct} of {totals.count}"
        rows.append((step, totals.data_loss, totals.problem.reg_loss, totals.loss, right))
    yield [
        Heading("The loss falling on points in the plane"),
        Paragraph(
            "Training starts at W = 0, where the loss is K - 1. Each violation pulls the true "
            "class's row of W towards its point, and pushes the rival's away."
        ),
        table(("step", "data loss", "penalty", "loss", "right"), rows),
    ]
    yield [
        *frame(
            regions(models[-1], problem.settings, batch, 44, 10),
            CASE.classes,
            trainer.history,
            None,
        ),
        Paragraph(
            "Getting every point right is not the end. The borders move on until wider margins "
            "would cost more in penalty than they save."
        ),
    ]
    yield try_it(f"train --watch --reg {REG} {CASE.arguments()}")
