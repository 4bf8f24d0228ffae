"""Examples that go together, as the words of a sentence do. Such a set is a cluster.

A cluster is known by its key: 64 bits that look random, and are the same on every run.
"""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Coded, Indexes

Keys = Indexes
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


def keys_of_numbers(numbers: Indexes) -> Keys:
    """The mixing step of the generator SplitMix64. No two numbers get the same key."""
    keys = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys ^= keys >> np.uint64(shift)
        keys *= np.uint64(factor)
    keys ^= keys >> np.uint64(31)
    return keys


def packed(texts: Sequence[str]) -> bytes:
    """The texts in UTF-8, with a NUL before each."""
    joined = "\0".join(["", *texts])
    if joined.count("\0") > len(texts):
        return packed([text.replace("\0", "␀") for text in texts])
    return joined.encode(errors="backslashreplace")


def keys_of_texts(texts: bytes) -> Keys:
    """The key of each packed text."""
    marks = np.flatnonzero(np.frombuffer(texts + b"\0", np.uint8) == 0)
    return keys_of_spans(texts, marks[:-1] + 1, marks[1:])


def keys_of_spans(data: bytes, starts: Indexes, ends: Indexes) -> Keys:
    """The key of each of these parts of the data. All are mixed at once, eight bytes at a time."""
    if ends.max(initial=0) + 8 > len(data):
        data += bytes(8)
    words: Keys = np.ndarray(len(data) - 7, "<u8", data, strides=1)  # one starts at every byte
    keys, rows = np.zeros(len(starts), np.uint64), np.arange(len(starts))
    places, left = starts.astype(np.intp), (ends - starts).astype(np.intp)
    while len(rows):
        at = slice(None) if len(rows) == len(keys) else rows
        word = words[places] & _FIRST_BYTES.take(left, mode="clip")
        keys[at] = keys_of_numbers(keys[at] + word)
        places, left = places + 8, left - 8
        if not (is_longer := left > 0).all():
            rows, places, left = rows[is_longer], places[is_longer], left[is_longer]
    return keys


def keys_of_column(column: Coded) -> Keys:
    return keys_of_texts(packed(column.texts))[column.codes]


class KeyCount:
    """Counts different keys in flat memory. Past two million, it keeps only a share of them."""

    ROOM = 1 << 22

    def __init__(self) -> None:
        self._keys, self._held = np.empty(self.ROOM, np.uint64), 0
        self.seen, self._halvings, self._has_repeats = 0, 0, False

    def add(self, keys: Keys) -> None:
        self.seen += len(keys)
        for start in range(0, len(keys), self.ROOM // 4):
            part = self._share_of(keys[start : start + self.ROOM // 4])
            if self._held + len(part) > self.ROOM:
                self._drop_repeats()
            self._keys[self._held : self._held + len(part)] = part
            self._held += len(part)

    def result(self) -> int:
        self._drop_repeats()
        return self._held << self._halvings if self._has_repeats else self.seen

    def _share_of(self, keys: Keys) -> Keys:
        return keys[keys < np.uint64(2 ** (64 - self._halvings))] if self._halvings else keys

    def _drop_repeats(self) -> None:
        keys: Keys = self._keys[: self._held]
        keys.sort()
        if (is_repeat := keys[1:] == keys[:-1]).any():
            keys, self._has_repeats = self._share_of(keys[np.append(True, ~is_repeat)]), True
        while len(keys) > self.ROOM // 2:
            self._halvings += 1
            keys = self._share_of(keys)
        self._keys[: len(keys)], self._held = keys, len(keys)
