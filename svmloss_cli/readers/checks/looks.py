"""Score columns that stand apart in their name, their place or their digits.

These signs need few examples, and show a column that holds what a class's score could.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from svmloss_cli.readers.checks.evidence import Evidence
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import are_probabilities

_UNLIKELY_CLASSES = ("weight", "weights", "losses", "entropy", "max", "min", "mean", "std", "sum")


def odd_by_their_looks(evidence: Evidence) -> tuple[list[int], str]:
    """The places of the columns that show the first sign, and that sign in words."""
    labelled, width = evidence.labelled.tolist(), evidence.part.width
    may_be_binary = width == 2 and evidence.has_positions
    if (len(labelled) == width and not may_be_binary) or are_probabilities(evidence.sample.scores):
        return [], ""
    named = set() if evidence.has_positions else set(labelled)
    for reason, find in _SIGNS[:1] if evidence.are_one_kind else _SIGNS:
        if suspects := [place for place in find(evidence) if place not in named]:
            return suspects, reason
    return [], ""


def _names(evidence: Evidence) -> list[str]:
    return [evidence.table.names[column] or "" for column in evidence.roles.values]


def _unlikely_names(evidence: Evidence) -> list[int]:
    if not evidence.table.has_names:
        return []
    last_words = [names.role_key(name).rpartition("_")[2] for name in _names(evidence)]
    unlikely = (at for at, word in enumerate(last_words) if word in _UNLIKELY_CLASSES)
    return [at for at in unlikely if last_words.count(last_words[at]) == 1]


def _beyond_the_labels(evidence: Evidence) -> list[int]:
    label, labelled = evidence.roles.label, evidence.labelled
    columns = np.array(evidence.roles.values)
    if label is None or not len(labelled):
        return []
    sides = sorted((np.flatnonzero(columns < label), np.flatnonzero(columns > label)), key=len)
    for other, side in (sides, sides[::-1]):
        is_enough = (
            len(side) > labelled.max() if evidence.has_positions else np.isin(labelled, side).all()
        )
        if is_enough and len(side) > 1:
            return list(other.tolist())
    return []


def _outside_the_family(evidence: Evidence) -> list[int]:
    """The others, where half or more of the names start alike."""
    own, labelled = _names(evidence), evidence.labelled.tolist()
    starts = list(map(names.start_of, own))
    [(family, size)] = Counter(starts).most_common(1)
    # Where labels spell a name in full, as `sports_car`, its start is part of it.
    is_needed = len(starts) - 1 in labelled if evidence.has_positions else bool(labelled)
    if not family or size < max(2, len(starts) / 2) or is_needed:
        return []
    outside = (at for at, start in enumerate(starts) if start != family)
    return [at for at in outside if names.role_key(own[at]) not in names.CATCH_ALL_CLASSES]


def _whole_beside_decimals(evidence: Evidence) -> list[int]:
    scores, columns = evidence.sample.scores, evidence.roles.values
    has_decimals = (scores != scores.round()).any(axis=0)
    is_whole = ~has_decimals & scores.any(axis=0)
    if not (has_decimals.any() and is_whole.any()):
        return []
    # A few scores that someone typed may well be whole.
    is_larger = np.abs(scores).min(axis=0) > 3 * np.abs(scores[:, ~is_whole]).max()
    is_many = (len(scores) >= 6) & (np.ptp(scores, axis=0) > 0 if len(columns) == 2 else True)
    is_mask = scores.max(axis=0) <= scores[:, ~is_whole].min()
    found = np.flatnonzero(is_whole & ~is_mask & (is_larger | is_many)).tolist()
    return [place for place in found if evidence.table.is_whole(columns[place])]


_SIGNS: Sequence[tuple[str, Callable[[Evidence], list[int]]]] = (
    ("the name is unlikely for a class", _unlikely_names),
    ("the label column stands between that and the other scores", _beyond_the_labels),
    ("the other scores are named in another way", _outside_the_family),
    ("only the other scores have decimals", _whole_beside_decimals),
)
