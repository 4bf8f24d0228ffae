from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.judging.initial import check
from svmloss_cli.core.judging.slips import Attempt, with_true_class
from svmloss_cli.lessons.cases import Case, Step, ask, table, try_it
from svmloss_cli.render.document import Heading, Paragraph
from svmloss_cli.render.numbers import for_people

CLASSES, FEATURES, EXAMPLES = 10, 100, 500


def _random_start(size: float) -> Case:
    random = np.random.default_rng(0)
    features = random.standard_normal((EXAMPLES, FEATURES))
    labels = random.integers(CLASSES, size=EXAMPLES).tolist()
    case = Case(list(map(str, range(CLASSES))), features, labels)
    return case.with_model(size * random.standard_normal((CLASSES, FEATURES)))


def lesson() -> Iterator[Step]:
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
    right = Attempt(small.problem(), small.batch())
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
