from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.judging.conventions import cross_entropies
from svmloss_cli.core.settings import Settings
from svmloss_cli.lessons.cases import ANIMALS, Case, Step, ask, table, try_it
from svmloss_cli.render.document import Heading, Paragraph

CAT_SCORES = (0.0, 1.0, 2.0, 3.0, 5.0, 8.0)


def _cat(score: float) -> Case:
    return Case(ANIMALS, np.array([[score, 1.0, -1.0]]), [0])


def lesson() -> Iterator[Step]:
    rows = []
    for score in CAT_SCORES:
        case = _cat(score)
        (entropy,) = cross_entropies(case.values, case.batch().labels, Settings()).tolist()
        rows.append((score, case.report().totals.loss, float(np.exp(-entropy)), entropy))
    yield [
        Heading("The hinge beside cross-entropy"),
        Paragraph(
            "Softmax turns scores into probabilities: exp(s) for one class, divided by the sum of "
            "exp(s) for all classes. The cross-entropy loss is -log(p), where p is the "
            "probability of the true class. Here is one cat, with the margin Δ = 1."
        ),
        *_cat(CAT_SCORES[0]).tables(),
        ask("Raise the cat's score, and keep the others. When does each loss stop falling?"),
    ]
    yield [
        table(("cat's score", "hinge", "p", "cross-entropy"), rows),
        Paragraph(
            "At a score of 2, the cat leads the car by the margin. From there on the hinge is 0, "
            "so this example no longer changes W. The cross-entropy is never 0: it always asks "
            "for a higher score."
        ),
    ]
    yield try_it(*(f"compare {_cat(score).arguments()}" for score in (2, 5)))
