"""Checks that the score columns are scores."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from svmloss_cli.errors import listing
from svmloss_cli.readers.checks.evidence import Evidence
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import adding_up_to_one, are_probabilities
from svmloss_cli.readers.dataset.advice import RANKED_LIST, is_ranked_list
from svmloss_cli.readers.labels.classes import pairwise_advice

_UNLIKELY_CLASS_NAMES = (
    "weight",
    "weights",
    "losses",
    "entropy",
    "max",
    "min",
    "mean",
    "std",
    "sum",
)
TIMES_LARGER, TIMES_NARROWER = 5, 10


def ranked_list(evidence: Evidence) -> str | None:
    """Positions in a ranking are not classes."""
    return f"the {RANKED_LIST}" if is_ranked_list(evidence.part.table) else None


def score_beside_probability(evidence: Evidence) -> str | None:
    """In `score,proba`, both columns speak of the same class."""
    if (
        evidence.part.width != 2
        or not evidence.has_spread
        or not evidence.has_positions
        or _are_one_kind(evidence)
    ):
        return None
    scores = evidence.survey.scores
    outside = ((scores < 0) | (scores > 1)).mean(axis=0)
    inner, outer = np.argsort(outside).tolist()
    if outside[inner] or outside[outer] < 0.2 or not np.ptp(scores[:, inner]):
        return None
    within, other = (evidence.part.table.title(evidence.columns[place]) for place in (inner, outer))
    return (
        f"counted {other} and {within} as two classes, but only {within} lies between 0 and 1. "
        "If they are a score and its probability, name the score with --score-columns."
    )


def columns_out_of_place(evidence: Evidence) -> str | None:
    """Columns that no label names, and that stand apart from the others."""
    table, columns = evidence.part.table, evidence.columns
    is_labelled = evidence.label_counts > 0
    if len(columns) < 2 or (is_labelled.all() and (len(columns) > 2 or not evidence.has_positions)):
        return None
    if is_ranked_list(table):  # which has a warning of its own
        return None
    if evidence.dataset.options.classes or are_probabilities(evidence.survey.scores):
        return None
    named = set() if evidence.has_positions else set(np.flatnonzero(is_labelled).tolist())
    for reason, find in _SIGNS[:1] if _are_one_kind(evidence) else _SIGNS:
        if suspects := [
            table.title(columns[place]) for place in find(evidence) if place not in named
        ]:
            taken = f"took {listing(suspects)} for {'classes' if suspects[1:] else 'a class'}"
            advice = "If that is wrong, name the scores with --score-columns."
            return f"{taken}, though {reason}. {advice}"
    return None


def _are_one_kind(evidence: Evidence) -> bool:
    """Whether the format, or a start that all names share, says that they belong together."""
    return bool(evidence.part.table.list_columns) or (
        all(starts := _starts(evidence)) and len(set(starts)) == 1
    )


def _starts(evidence: Evidence) -> list[str]:
    return [names.start_of(evidence.part.table.names[c] or "") for c in evidence.columns]


def _unlikely_names(evidence: Evidence) -> list[int]:
    keys = (names.role_key(evidence.part.table.names[c] or "") for c in evidence.columns)
    last_words = [key.rpartition("_")[2] for key in keys]
    return [
        p
        for p, word in enumerate(last_words)
        if word in _UNLIKELY_CLASS_NAMES and last_words.count(word) == 1
    ]


def _beyond_the_labels(evidence: Evidence) -> list[int]:
    label, columns = evidence.part.roles.label, np.array(evidence.columns)
    if label is None or not evidence.label_counts.any():
        return []
    labelled = np.flatnonzero(evidence.survey.label_counts)
    sides = sorted(
        (np.flatnonzero(columns < label), np.flatnonzero(columns > label)), key=len, reverse=True
    )
    for side, other in (sides, sides[::-1]):
        is_enough = (
            len(side) > labelled.max() if evidence.has_positions else np.isin(labelled, side).all()
        )
        if is_enough and len(side) > 1:
            return list(other.tolist())
    return []


def _beside_probabilities(evidence: Evidence) -> list[int]:
    scores = evidence.survey.scores
    places = adding_up_to_one(scores, []) if evidence.has_spread else None
    return [place for place in range(scores.shape[1]) if places and place not in places]


def _whole_beside_decimals(evidence: Evidence) -> list[int]:
    table, columns, scores = evidence.part.table, evidence.columns, evidence.survey.scores
    is_whole = (scores == scores.round()).all(axis=0) & scores.any(axis=0)
    if is_whole.all() or not is_whole.any():
        return []
    # A few scores that someone typed may well be whole.
    is_larger = np.abs(scores).min(axis=0) > 3 * np.abs(scores[:, ~is_whole]).max()
    is_many = (len(scores) >= 6) & (np.ptp(scores, axis=0) > 0 if len(columns) == 2 else True)
    is_mask = scores.max(axis=0) < scores[:, ~is_whole].min()
    found = np.flatnonzero(is_whole & ~is_mask & (is_larger | is_many)).tolist()
    return [place for place in found if table.is_whole(columns[place])]


def _outside_the_family(evidence: Evidence) -> list[int]:
    """The others, where half or more of the names start alike."""
    starts, labelled = _starts(evidence), np.flatnonzero(evidence.label_counts).tolist()
    [(family, size)] = Counter(starts).most_common(1)
    # Where labels spell a name in full, as `sports_car`, its start is part of it.
    is_needed = labelled[-1] == len(starts) - 1 if evidence.has_positions else bool(labelled)
    if not family or size < max(2, len(starts) / 2) or is_needed:
        return []
    keys = [names.role_key(evidence.part.table.names[c] or "") for c in evidence.columns]
    return [
        at
        for at, start in enumerate(starts)
        if start != family and keys[at] not in names.CATCH_ALL_CLASSES
    ]


def _on_another_scale(evidence: Evidence) -> list[int]:
    """Always far larger than the others, or nearly constant where they vary."""
    scores, counts = evidence.survey.scores, evidence.label_counts
    unlabelled = int((counts == 0).sum()) if counts.any() else len(counts) - 2
    if not evidence.has_spread or len(counts) - unlabelled < 2 or not np.isfinite(scores).all():
        return []
    low, high = np.quantile(np.abs(scores), [0.25, 0.95], axis=0)
    is_mask = scores.max(axis=0) < np.median(scores.min(axis=0))  # too low ever to cost anything
    ranking = [place for place in np.argsort(-low).tolist() if not is_mask[place]]
    for top in range(1, min(unlabelled, len(ranking) - 2, 20) + 1):
        if low[ranking[top - 1]] > TIMES_LARGER * high[ranking[top:]].max():
            return ranking[:top]
    # The lower half of each column is what a class scores where it is not the one predicted.
    spread = np.diff(np.quantile(scores, [0.05, 0.35], axis=0), axis=0)[0]
    is_narrow = (np.ptp(scores, axis=0) * TIMES_NARROWER < 4 * np.median(spread)) & ~is_mask
    return [] if scores.min() >= 0 or not unlabelled else list(np.flatnonzero(is_narrow).tolist())


_SIGNS: Sequence[tuple[str, Callable[[Evidence], list[int]]]] = (
    ("the name is unlikely for a class", _unlikely_names),
    ("the label column stands between that and the other scores", _beyond_the_labels),
    ("the other scores add up to 1", _beside_probabilities),
    ("the other scores are named in another way", _outside_the_family),
    ("only the other scores have decimals", _whole_beside_decimals),
    ("the other scores are on a very different scale", _on_another_scale),
)


def sideways(evidence: Evidence) -> str | None:
    """Rows that are named like the classes may be the classes."""
    table, roles = evidence.part
    column = 0 if roles.id is None and roles.label != 0 else roles.id
    if len(table.head) != evidence.classes.count or column is None or not table.is_text(column):
        return None
    if names.is_prediction_name(table.names[column] or "") or names.is_label_name(
        table.names[column] or ""
    ):
        return None
    if evidence.classes.find(list(table.sample(column))) is None:
        return None
    return (
        "the rows have the names of the classes. If each row is a class, pass --transpose. If each "
        "is an example, pass --no-transpose."
    )


def probabilities(evidence: Evidence) -> str | None:
    """The hinge loss of probabilities is seldom what is wanted."""
    scores = evidence.survey.scores
    if scores.min() < 0 or scores.max() > 1:
        return None
    if scores.shape[1] == 1 and len(scores) > 1:
        return (
            "the scores look like probabilities. One score predicts the positive class if it is "
            "above 0, not above 0.5, so the accuracy and the loss are misleading. Give raw "
            "scores, such as log(p / (1 - p)), or two columns: 1 - p and p."
        )
    if scores.shape[1] == 1 or (np.abs(scores.sum(axis=1) - 1) >= 0.02).any():
        return None
    return (
        "the scores look like probabilities, which meet a margin of 1 only at 100%. The hinge loss "
        "is meant for raw scores (logits)."
    )


def one_vs_one(evidence: Evidence) -> str | None:
    """K labels beside K(K - 1) / 2 columns."""
    labelled = np.flatnonzero(evidence.survey.label_counts)
    advice = pairwise_advice(evidence.part.width, len(labelled))
    return advice.strip() if evidence.has_positions and labelled[-1] <= len(labelled) else None
