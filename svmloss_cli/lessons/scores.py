"""Lessons on what the loss, and its variants, make of given scores."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.core.judging.conventions import cross_entropies
from svmloss_cli.core.settings import Settings
from svmloss_cli.lessons import cases
from svmloss_cli.messages import to_paste
from svmloss_cli.render.document import Equation, EquationLine, Heading, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.explanation import average, worked


def _ask_about(number: int) -> Paragraph:
    """The question about an example. It repeats the scores, which may have left the screen."""
    pairs = zip(cases.LECTURE.classes, cases.LECTURE.values[number - 1].tolist(), strict=True)
    scores = ", ".join(f"{name} {for_people(score)}" for name, score in pairs)
    true = cases.LECTURE.classes[cases.LECTURE.labels[number - 1]]
    return cases.ask(f"Example {number} is a {true}, with the scores {scores}. What is its loss?")


def basics() -> Iterator[cases.Step]:
    report = cases.LECTURE.report()
    first, second, third = (
        worked(report.problem, example, None).equation
        for example in breakdowns(report.problem, report.examples)
    )
    yield [
        Heading("From scores to the average loss"),
        Paragraph(
            "A classifier has scored three images. The score of the true class y should be "
            "higher than that of each other class j (a rival) by at least the margin, Δ = 1. "
            "Each rival adds what is missing to the loss:"
        ),
        Equation("L", "i", [EquationLine("=", ["Σ_{j≠y} max(0, s_j - s_y + Δ)"])]),
        *cases.LECTURE.tables(),
        cases.ask("What is the loss of example 1?"),
    ]
    yield [
        first,
        Paragraph("The car scores higher than the cat, so it adds to the loss. The frog adds 0."),
        _ask_about(2),
    ]
    yield [
        second,
        Paragraph("The car leads both rivals by more than the margin, so there is no loss."),
        _ask_about(3),
    ]
    yield [
        third,
        Paragraph("The frog is behind both rivals. The larger the gap, the larger the loss."),
        cases.ask("What is the loss of all three together?"),
    ]
    yield [Paragraph("It is their average."), average(report, None)]
    yield cases.try_it(f"explain {cases.LECTURE.arguments()}")


TWO_CATS = cases.Case(
    ("cat", "car", "frog", "ship", "deer"),
    np.array([[2.0, 3.5, -1.0, -1.0, -1.0], [2.0, 1.8, 1.8, 1.8, 1.8]]),
    [0, 0],
)


def squared_hinge() -> Iterator[cases.Step]:
    plain, squared = TWO_CATS.report(), TWO_CATS.report(squared=True)
    rows = [
        (
            example.id,
            ", ".join(for_people(term.loss) for term in example.terms),
            example.loss,
            square,
        )
        for example, square in zip(
            breakdowns(plain.problem, plain.examples), squared.examples.losses.tolist(), strict=True
        )
    ]
    yield [
        Heading("A few large violations against many small ones"),
        Paragraph(
            "Here are two cats. The first is predicted to be a car, by a wide gap. The second is "
            "predicted correctly, but it leads each other class by less than the margin, Δ = 1. "
            "What is missing from a margin is called a violation."
        ),
        *TWO_CATS.tables(),
        cases.ask("Which example has the larger loss? And which, if each violation is squared?"),
    ]
    _, second = breakdowns(squared.problem, squared.examples)
    yield [
        cases.table(("example", "violations", "hinge", "squared hinge"), rows),
        Paragraph(
            "The hinge is larger for the second, and the squared hinge for the first. Squaring "
            "makes a violation above 1 larger, and one below 1 smaller:"
        ),
        worked(squared.problem, second, None).equation,
        Paragraph(
            "So the two are different losses. The squared hinge cares most about large errors, "
            "and so one wrong label affects it more."
        ),
    ]
    yield cases.try_it(
        f"{TWO_CATS.arguments()} --worst 2", f"{TWO_CATS.arguments()} --worst 2 --squared"
    )


MUSHROOMS = cases.Case(
    ("edible", "bitter", "deadly"),
    np.array([[2.0, -1.0, 1.0], [1.0, -1.0, 2.0], [2.0, 1.0, -1.0], [-1.0, 2.0, 1.0]]),
    [2, 0, 1, 2],
)
COST = 10


def weighted() -> Iterator[cases.Step]:
    matrix = 1 - np.eye(3)
    matrix[2, 0] = COST
    plain = MUSHROOMS.report().examples
    variants = (
        MUSHROOMS.report(class_costs=np.array([COST, 1.0, 1.0])),
        MUSHROOMS.report(class_weights=np.array([1.0, 1.0, COST])),
        MUSHROOMS.report(cost_matrix=matrix),
    )
    rows = [
        (
            MUSHROOMS.classes[label],
            MUSHROOMS.classes[plain.predicted[row]],
            plain.losses[row],
            *(variant.examples.losses[row] for variant in variants),
        )
        for row, label in enumerate(MUSHROOMS.labels)
    ]
    yield [
        Heading("Making a dangerous confusion costly"),
        Paragraph("A classifier gets four mushrooms wrong, each by the same gap in the scores."),
        *MUSHROOMS.tables(),
        cases.ask(
            f"Only the first mistake can kill. How can the loss make it count {COST} times more?"
        ),
    ]
    yield [
        cases.table(
            ("true class", "predicted", "plain", "class cost", "class weight", "matrix"), rows
        ),
        Paragraph(
            f'A class cost belongs to the wrong class: every false "edible" counts {COST} times, '
            "whatever the true class. A class weight belongs to the true class: every error on a "
            f"deadly mushroom counts {COST} times, even a harmless one. Only a cost matrix, which "
            "has a cost for each pair of classes, picks out the first mistake alone."
        ),
        Paragraph("Each of them multiplies a term, so a margin that is met still adds 0."),
    ]
    yield cases.try_it(
        f"{MUSHROOMS.arguments()} --class-costs edible={COST}",
        f"{MUSHROOMS.arguments()} --class-weights deadly={COST}",
        f"{MUSHROOMS.arguments()} --cost-matrix {to_paste([cases.typed(matrix)])}",
    )


CAT_SCORES = (0.0, 1.0, 2.0, 3.0, 5.0, 8.0)


def _cat(score: float) -> cases.Case:
    return cases.Case(cases.ANIMALS, np.array([[score, 1.0, -1.0]]), [0])


def softmax() -> Iterator[cases.Step]:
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
        cases.ask("Raise the cat's score, and keep the others. When does each loss stop falling?"),
    ]
    yield [
        cases.table(("cat's score", "hinge", "p", "cross-entropy"), rows),
        Paragraph(
            "At a score of 2, the cat leads the car by the margin. From there on the hinge is 0, "
            "so this example no longer changes W. The cross-entropy is never 0: it always asks "
            "for a higher score."
        ),
    ]
    yield cases.try_it(*(f"compare {_cat(score).arguments()}" for score in (2, 5)))
