"""What classes and features are called, and how two lists of such names line up."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.cells import is_number, numbers_among, spelling_key

Names = Sequence[str]

_PREFIX = re.compile(r".*(?:[^\w\s.]|_|(?<!\d)\.)", re.DOTALL)  # not up to the point of "0.5"
_WRAPPER_END = re.compile(r"[\W_]+")
_ANY_WORDS = re.compile(r".*[\W_]", re.DOTALL)


def spellings_of(names: Names) -> list[Names]:
    """The ways to call these classes, the one to show first: `cat`, then `logit_cat`."""
    names = list(names)
    if len(names) < 2 or all(map(is_number, names)):
        return [names]
    unprefixed = _without_prefix(names, _PREFIX)
    short = _without_suffix(unprefixed, _WRAPPER_END) if unprefixed != names else names
    loose = _without_suffix(_without_prefix(names, _ANY_WORDS), _ANY_WORDS)
    # "Score 1" and "Score 2" may as well be labelled 0 and 1, so only words are matched loosely.
    spellings = [short, names] + ([] if any(numbers_among(loose)) else [loose])
    return [s for index, s in enumerate(spellings) if s not in spellings[:index]]


def _without_prefix(names: Names, pattern: re.Pattern[str]) -> Names:
    """The names less as much of their common start as the pattern matches."""
    first, last = min(names), max(names)  # what these two share, all share
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    start = pattern.match("".join(char for char, _ in shared))
    rest = [name[start.end() :].strip() for name in names] if start else names
    return rest if all(rest) else names


def _without_suffix(names: Names, pattern: re.Pattern[str]) -> Names:
    return [name[::-1] for name in _without_prefix([name[::-1] for name in names], pattern)]


def check_distinct(names: Names, what: str, source: str) -> None:
    """Refuses an empty or repeated name."""
    if "" in names:
        raise UserError(f"{what} {names.index('') + 1} has no name, but others have.", source)
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise UserError(f"the {what} name {quote(name)} is repeated.", source)


def numbering(count: int) -> list[str]:
    """The names "0", "1", "2"…"""
    return list(map(str, range(count)))


def merely_numbers(names: Names) -> bool:
    """Whether names such as 0, 1, 2 or w1, w2, w3 say no more than the order does."""
    stem = names[0].rstrip("0123456789")
    return any(list(names) == [f"{stem}{n + base}" for n in range(len(names))] for base in (0, 1))


def order_of(own: Names, wanted: Names) -> Indexes | None:
    """Where each wanted name stands in `own`; None unless both hold the same names."""
    if len(own) != len(wanted):
        return None
    for spell in (str, spelling_key):
        position = {spell(name): index for index, name in enumerate(own)}
        order = [position.get(spell(name), -1) for name in wanted]
        if -1 not in order and len(set(order)) == len(order):
            return np.array(order)
    return None


def share_a_name(some: Names, others: Names) -> bool:
    """Whether a name is in both lists, in any spelling."""
    return not set(map(spelling_key, some)).isdisjoint(map(spelling_key, others))
