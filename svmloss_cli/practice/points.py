"""The points of a `max-margin` problem. A tidy line comes first, and then points that fit it.

A seed must give the same problem in every release, so no draw here may change.
"""

from typing import NamedTuple

from svmloss_cli.practice.seeds import Dice

Point = tuple[int, int]

EXAMPLES_OF_A_CLASS = 3
GRID = [(x1, x2) for x1 in range(-2, 7) for x2 in range(-2, 7)]
# Weights, biases and scores are in tenths, so that they are whole numbers.
ONE = 10
FURTHEST = 35  # t(w·x + b) of any example
SIZES_OF_WEIGHTS = ((10, 10), (5, 5), (5, 10), (4, 8), (2, 4), (2, 6))


class _Line(NamedTuple):
    w1: int
    w2: int
    bias: int

    def points(self, sign: int, lowest: int, highest: int) -> list[Point]:
        """The points of the grid whose t(w·x + b) is in this range."""
        w1, w2, bias = self
        return [
            (x1, x2) for x1, x2 in GRID if lowest <= sign * (w1 * x1 + w2 * x2 + bias) <= highest
        ]

    def along(self, point: Point) -> int:
        """The point's position along the line, in an arbitrary unit."""
        return self.w1 * point[1] - self.w2 * point[0]


def draw_examples(dice: Dice) -> list[tuple[Point, int]]:
    """Points with their t. Two or three are support vectors; the rest are outside the margin."""
    while True:
        w1, w2 = (dice.one_of([-w, w]) for w in dice.shuffled(dice.one_of(SIZES_OF_WEIGHTS)))
        lone, sign = dice.one_of(GRID), dice.one_of([-1, 1])
        line = _Line(w1, w2, sign * ONE - w1 * lone[0] - w2 * lone[1])
        # With b near 0, a small mistake in arithmetic would look like the wrong sign.
        if abs(line.bias) < ONE or not (partners := _partners(line, lone, sign, dice)):
            continue
        examples = []
        for t, support in ((sign, [lone]), (-sign, partners)):
            outside = line.points(t, ONE + 1, FURTHEST)
            others = dice.some_of(outside, EXAMPLES_OF_A_CLASS - len(support))
            examples += [(point, t) for point in support + others]
        if len(examples) == 2 * EXAMPLES_OF_A_CLASS:
            return dice.shuffled(examples)


def _partners(line: _Line, lone: Point, sign: int, dice: Dice) -> list[Point]:
    """The other class's support vectors; none if the grid has no room for them.

    They are one point straight across the margin from `lone`, or one on each side of that place.
    Either way the line would move without any of them, so the α are unique.
    """
    offsets = {x: line.along(x) - line.along(lone) for x in line.points(-sign, ONE, ONE)}
    before = [x for x, offset in offsets.items() if offset < 0]
    across = [x for x, offset in offsets.items() if offset == 0]
    after = [x for x, offset in offsets.items() if offset > 0]
    if dice.whole(0, 1):
        return across
    return [dice.one_of(before), dice.one_of(after)] if before and after else []
