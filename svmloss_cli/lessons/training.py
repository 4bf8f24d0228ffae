"""Lessons on the loss before training, and during it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from svmloss_cli.core.gradient import descend
from svmloss_cli.core.judging.initial import check
from svmloss_cli.core.judging.slips import Calculation, with_true_class
from svmloss_cli.core.pictures import regions
from svmloss_cli.lessons.cases import ANIMALS, Case, Step, ask, table, try_it
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.matrices import numbered_features
from svmloss_cli.views.sketches import frame

CLASSES, FEATURES, EXAMPLES = 10, 100, 500


def _random_start(size: float) -> Case:
    random = np.random.default_rng(0)
    features = random.standard_normal((EXAMPLES, FEATURES))
    labels = random.integers(CLASSES, size=EXAMPLES).tolist()
    case = Case(list(map(str, range(CLASSES))), features, labels)
    return case.with_model(size * random.standard_normal((CLASSES, FEATURES)))


def initial_loss() -> Iterator[Step]:
    sizes = [(size, _random_start(size).report().totals.loss) for size in (0, 0.001, 0.01, 0.1, 1)]
    yield [
        Heading("The loss before training"),
        Paragraph(
            f"Take K = {CLASSES} classes, and {EXAMPLES} examples with {FEATURES} random features "
            "each. Training starts with a W of small random numbers, so all scores are near 0."
        ),
        ask("About how large is the first loss?"),
    ]
    yield [
        table(("size of the weights", "loss"), sizes),
        Paragraph(
            "While the scores are near 0, it is about K - 1, whatever the labels: each of the "
            "K - 1 wrong classes adds about max(0, 0 - 0 + 1) = 1."
        ),
        ask(f"Your code prints a first loss of {CLASSES}. What may be wrong?"),
    ]
    small = _random_start(0.001)
    right = Calculation(small.problem(), small.batch())
    attempts = {
        "right": right,
        "sums over j = y too": with_true_class(right),
        "divides by K": right.with_settings(divisor=CLASSES),
        "takes the largest term": right.with_settings(formulation="worst-rival"),
        "starts with large weights": right._replace(batch=_random_start(1).batch()),
    }
    rows = []
    for name, attempt in attempts.items():
        first_loss = attempt.loss_sum().total(right.problem)
        found = check(right.problem, np.ones(CLASSES), first_loss, tolerance=0.1)
        rows.append((name, first_loss, "✓ pass" if found.ok else f"✗ {found.hint}"))
    yield [
        Paragraph("It may add a term for the true class too. Each bug gives its own first loss:"),
        table(("the code", "first loss", "check says"), rows),
    ]
    observed = (for_people(loss) for _, loss, _ in rows[:2])
    yield try_it(*(f"check --num-classes {CLASSES} --observed {loss}" for loss in observed))


REG, RATE, STEPS = 0.1, 0.05, 100
SHOWN = (0, 1, 2, 3, 5, 10, 20, STEPS)
CLUSTERS = Case(
    ANIMALS,
    np.array([[-3, 2], [-2, 4], [0, 3], [2, 4], [4, 2], [5, 4], [-1, -2], [1, 0], [4, -3]], float),
    [0, 0, 0, 1, 1, 1, 2, 2, 2],
)
START = CLUSTERS.with_model(np.zeros((3, 2)), np.zeros(3))


def training() -> Iterator[Step]:
    descents = islice(descend(START.problem(reg=REG), START.batch(), RATE), STEPS)
    cases = [START, *(CLUSTERS._replace(model=descent.problem.model) for descent in descents)]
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
        CLUSTERS.points_table(),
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
    picture = regions(named, totals[-1].problem.settings, CLUSTERS.batch(), 44, 10)
    yield [
        Paragraph("On the straight lines where the two highest scores of s = Wx + b are equal."),
        *frame(picture, CLUSTERS.classes, [t.loss for t in totals], None),
        cases[-1].weights_table("W"),
    ]
    remark = "The command train minimises the same loss by a quicker method, with other steps."
    commands = try_it(
        f"grad --step {RATE} --steps {STEPS} --reg {REG} {START.arguments()} --bias 0,0,0",
        f"train --watch --no-standardize --reg {REG} {CLUSTERS.arguments()}",
    )
    yield [Paragraph(remark), *commands]
