"""From a text to random numbers that are the same on every platform and in every release."""

import hashlib
import math
import random
import secrets
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from svmloss_cli.core.arrays import Matrix

# Without digits, which a spreadsheet would read as a number, and without vowels, to spell no word.
_LETTERS = "bcdfghjkmnpqrstvwxz"

Item = TypeVar("Item")


class Cells(NamedTuple):
    """An array of whole numbers to draw, from `low` to `high`."""

    shape: tuple[int, ...]
    low: int
    high: int


class Dice:
    """Random draws that use only `random()`: Python may change `randint` and `choice`."""

    def __init__(self, *texts: str) -> None:
        joined = unicodedata.normalize("NFC", "\0".join(texts))
        digest = hashlib.sha256(joined.encode(errors="backslashreplace")).digest()
        self._random = random.Random(int.from_bytes(digest, "big")).random

    def whole(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def arrays(self, times: int, *parts: Cells) -> list[Matrix]:
        """Draws the parts in turn, so many times over. Each cell is drawn as by `whole`."""
        sizes = [math.prod(part.shape) for part in parts]
        drawn = np.fromiter(iter(self._random, None), float, times * sum(sizes)).reshape(times, -1)
        return [
            low + np.floor(drawn[:, end - size : end] * (high - low + 1)).reshape(times, *shape)
            for (shape, low, high), size, end in zip(parts, sizes, accumulate(sizes), strict=True)
        ]

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.whole(0, len(items) - 1)]

    def some_of(self, items: Sequence[Item], count: int) -> list[Item]:
        """`count` different items, or all of them if there are fewer."""
        left = list(items)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in items[:count]]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.some_of(items, len(items))

    def letters(self, count: int) -> str:
        return "".join(self.one_of(_LETTERS) for _ in range(count))


def new_seed() -> str:
    """A random seed that is short enough to copy from a board."""
    return Dice(secrets.token_hex()).letters(5)


def seed_for(seed: str, name: str) -> str:
    """One person's own seed."""
    return Dice(seed, name).letters(8)
