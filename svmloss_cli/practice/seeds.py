"""From a text to random numbers that are the same on every platform and in every release."""

import hashlib
import random
import secrets
import unicodedata
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from svmloss_cli.core.arrays import Matrix

# Without digits, which a spreadsheet would read as a number, and without vowels, to spell no word.
_LETTERS = "bcdfghjkmnpqrstvwxz"

Item = TypeVar("Item")


class Dice:
    """Random draws that use only `random()`: Python may change `randint` and `choice`."""

    def __init__(self, *texts: str) -> None:
        joined = unicodedata.normalize("NFC", "\0".join(texts))
        digest = hashlib.sha256(joined.encode(errors="backslashreplace")).digest()
        self._random = random.Random(int.from_bytes(digest, "big")).random

    def whole(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def matrix(self, rows: int, columns: int, low: int, high: int) -> Matrix:
        """Each cell is drawn as by `whole`."""
        draw, span = self._random, high - low + 1
        cells = [low + int(draw() * span) for _ in range(rows * columns)]
        return np.array(cells, dtype=np.float64).reshape(rows, columns)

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
