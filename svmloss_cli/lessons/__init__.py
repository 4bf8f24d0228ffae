"""The lessons of `svmloss demo`. Every number in them comes from the code of the commands."""

from collections.abc import Iterator
from importlib import import_module

from svmloss_cli.lessons.cases import Step
from svmloss_cli.render.document import Facts, Paragraph

TOPICS = {
    "basics": "from scores to the average loss",
    "margin": "Δ only sets the scale",
    "scaling": "why W is not unique",
    "regularization": "how the penalty λR(W) chooses a W; L1 and L2",
    "initial-loss": "why the first loss is the number of classes minus 1",
    "squared": "a few large violations against many small ones",
    "weighted": "making a dangerous confusion costly",
    "softmax": "the hinge beside cross-entropy",
    "training": "the loss falling on points in the plane",
    "max-margin": "why the widest margin has the smallest ‖w‖, and what C trades",
}


def lesson_steps(topic: str | None) -> Iterator[Step]:
    """Without a topic: the first lesson, and a list of the others."""
    yield from import_module(f"{__name__}.{(topic or 'basics').replace('-', '_')}").lesson()
    if topic is None:
        others = [(f"  {name}", about) for name, about in TOPICS.items() if name != "basics"]
        yield [Paragraph("More lessons, as `svmloss demo TOPIC`:", "strong"), Facts(others)]
