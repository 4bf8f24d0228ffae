"""The list of lessons."""

from collections.abc import Iterator

from svmloss_cli.lessons.cases import Step
from svmloss_cli.lessons.max_margin import max_margin
from svmloss_cli.lessons.scores import basics, softmax, squared_hinge, weighted
from svmloss_cli.lessons.training import initial_loss, training
from svmloss_cli.lessons.weights import margin, regularization, scaling
from svmloss_cli.render.document import Facts, Paragraph

TOPICS = {
    "basics": (basics, "from scores to the average loss"),
    "margin": (margin, "Δ only sets the scale"),
    "scaling": (scaling, "why W is not unique"),
    "regularization": (regularization, "how the penalty λR(W) chooses a W; L1 and L2"),
    "initial-loss": (initial_loss, "why the first loss is the number of classes minus 1"),
    "squared": (squared_hinge, "a few large violations against many small ones"),
    "weighted": (weighted, "making a dangerous confusion costly"),
    "softmax": (softmax, "the hinge beside cross-entropy"),
    "training": (training, "the loss falling on points in the plane"),
    "max-margin": (max_margin, "why the widest margin has the smallest ‖w‖, and what C trades"),
}


def lesson_steps(topic: str | None) -> Iterator[Step]:
    """The steps of a lesson. With no topic, those of the first, and then a list of the others."""
    lesson, _ = TOPICS[topic or "basics"]
    yield from lesson()
    if topic is None:
        others = [(f"  {name}", about) for name, (_, about) in TOPICS.items() if name != "basics"]
        yield [Paragraph("More lessons, as `svmloss demo TOPIC`:", "strong"), Facts(others)]
