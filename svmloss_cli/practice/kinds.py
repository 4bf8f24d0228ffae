"""The kinds of problem. A new one is a function from dice to an `Exercise`, and a line here."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from svmloss_cli.practice import draws
from svmloss_cli.practice.exercise import Exercise
from svmloss_cli.practice.hinge import GradientExercise, LossExercise
from svmloss_cli.practice.margin import MarginExercise
from svmloss_cli.practice.seeds import Dice

KINDS: dict[str, Callable[[Dice], Exercise]] = {
    "loss": partial(LossExercise, draws.LOSS),
    "squared": partial(LossExercise, draws.SQUARED),
    "weighted": partial(LossExercise, draws.WEIGHTED),
    "linear": partial(LossExercise, draws.LINEAR),
    "binary": partial(LossExercise, draws.BINARY),
    "gradient": partial(GradientExercise, draws.GRADIENT),
    "max-margin": MarginExercise,
}


class Assignment(NamedTuple):
    """A problem as a student is given it."""

    kind: str
    seed: str
    exercise: Exercise
    decimals: int | None


def assign(kind: str, seed: str, decimals: int | None = None) -> Assignment:
    return Assignment(kind, seed, KINDS[kind](Dice(kind, seed)), decimals)
