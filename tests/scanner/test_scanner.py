"""The extension by itself: the digits that it writes, and arguments that do not fit."""

import math
from decimal import Decimal

import numpy as np
import pytest
from helpers import needs_scanner
from hypothesis import given
from hypothesis import strategies as st

from svmloss_cli.scanner import has_scanner

pytestmark = needs_scanner
if has_scanner():
    from svmloss_cli.scanner import _scanner


@given(st.lists(st.floats() | st.integers(0, 10**11).map(lambda n: (n + 0.5) / 1e9), min_size=1))
def test_floats_get_the_digits_that_python_writes(values):
    written = _scanner.write_rows((np.array(values), b"\n"), len(values))
    assert written.decode().split() == [f"{value + 0.0:.10g}" for value in values]


def test_many_texts_are_told_apart():
    texts = [b"%04d" % (n * 7 % 3000) for n in range(6000)]
    spans = np.array([[4 * n, 4 * n + 4] for n in range(6000)], np.int32)
    codes = np.empty(6000, np.int64)
    found = _scanner.distinct(b"".join(texts), spans, codes)
    assert (found, [found[code] for code in codes]) == (texts[:3000], texts)


def scan(data=b"1.5\n", slot=(1, 0, 0, 1), literals=b"\n", room=1, numbers=None):
    numbers = np.zeros(1) if numbers is None else numbers
    slots, spans = np.array([slot], np.int32), np.zeros((1, 2), np.int32)
    return _scanner.scan(data, slots, literals, b",", b".", room, numbers, spans)


def test_more_rows_than_there_is_room_for_are_declined():
    assert (scan(), scan(b"1\n2\n")) == (1, None)


@pytest.mark.parametrize(
    "call",
    [
        lambda: scan(data=b"1.5"),
        lambda: scan(slot=(1, 1, 0, 1)),
        lambda: scan(slot=(1, 0, 1, 1)),
        lambda: scan(slot=(1, 0, 0, 2)),
        lambda: scan(slot=(1, 0, 0, 2), literals=b"\n\n"),
        lambda: scan(room=0),
        lambda: scan(room=2),
        lambda: scan(numbers=np.zeros(2, np.float32)),
        lambda: _scanner.distinct(b"ab", np.array([[1, 3]], np.int32), np.zeros(1, np.int64)),
        lambda: _scanner.distinct(b"ab", np.array([[0, 1]], np.int32), np.zeros(0, np.int64)),
        lambda: _scanner.write_rows((np.zeros(1),), 2),
        lambda: _scanner.write_rows(((b"ab", np.array([[-1, 1]], np.int32)),), 1),
    ],
)
def test_arguments_that_do_not_fit_are_refused(call):
    with pytest.raises(ValueError, match="do not fit"):
        call()


def test_numbers_of_many_digits_are_rounded_as_python_rounds_them():
    """Among them are those just beside the middle of two floats, and beside a power of two."""
    random = np.random.default_rng(0)
    floats = [*random.normal(0, 100, 3000), *2.0 ** np.arange(-12, 62)]
    middles = [
        (Decimal(x) + Decimal(math.nextafter(x, side))) / 2
        for x in floats
        for side in (0, math.inf)
    ]
    texts = [f"{middle:.{digits}g}" for middle in middles for digits in (16, 17, 18, 19)]
    numbers = np.empty((len(texts), 1))
    data, spans = "\n".join([*texts, ""]).encode(), np.empty((0, len(texts), 2), np.int32)
    slots = np.array([(1, 0, -1, 1)], np.int32)
    assert _scanner.scan(data, slots, b"\n", b",", b".", len(texts), numbers, spans) == len(texts)
    assert numbers.ravel().tolist() == list(map(float, texts))


@pytest.mark.parametrize("data", [b"", b"\n" * 1000, b"1.5\n" * 999 + b"2"])
def test_lines_are_counted(data):
    assert _scanner.count_lines(data) == data.count(b"\n")
