"""The rules about columns that need all the rows: which are the scores, and in what order."""

from itertools import pairwise

import numpy as np

from svmloss_cli.messages import Question, UserError, counted
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.spellings import spellings_of
from svmloss_cli.readers.deciding.evidence import ENOUGH, Accuracy, Evidence, pair_classes
from svmloss_cli.readers.deciding.families import families_in
from svmloss_cli.readers.labels.classes import PAIRWISE
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS, is_binary_pair

MOST_TRIED = 20  # choices, of which the first rows show the likeliest
_OR_TRAIN = "--score-columns chooses other columns. For features, use `svmloss train`."


def one_for_each_pair(seen: Evidence) -> None:
    """Refuses the scores that `SVC` gives with `decision_function_shape="ovo"`."""
    if seen.are_chosen or pair_classes(seen.width) != len(seen.labels) or seen.name_columns:
        return
    votes = seen.accuracy("votes", {spelling_key(y): n for n, y in enumerate(seen.labels)})
    best = seen.best_order[1]
    # Three classes have three pairs, so there the columns may as well be the classes.
    if seen.width == 3 and (seen.are_named(names.RAW_WORDS) or seen.roles.unwanted):
        return
    if votes.right > best.right and votes.beats(best if seen.width == 3 else seen.accuracy()):
        raise UserError(f"the columns predict the labels only as {PAIRWISE}", seen.table.source)


def no_scores_at_all(seen: Evidence) -> None:
    """Refuses features: columns that predict nothing, beside predictions or in different ranges."""
    low, high, source = seen.counts.low, seen.counts.high, seen.table.source
    is_open = seen.is_kind_open and seen.is_order_open and not (seen.are_chosen or seen.is_family)
    if not is_open or not 3 <= seen.width == len(seen.labels) or seen.counts.rows < ENOUGH:
        return
    if seen.accuracy("lowest").is_good or seen.best_order[1].is_good:
        return
    for name in filter(names.is_prediction_name, seen.roles.watched):
        if Accuracy.of(seen.counts.beside[name], {y: y for y in seen.places}).is_good:
            problem = f'column "{name}" holds the predicted class, but no scores give it.'
            raise UserError(f"{problem} {NEEDS_EACH_CLASS}", source)
    if low.min() >= 0 and high.max() > 1 and high.min() < low.max() and not seen.row_total:
        raise UserError(f"the columns look like features, and not like scores. {_OR_TRAIN}", source)


def one_score_or_two(seen: Evidence) -> Question | None:
    """Two labels that name no column may go with one score, or with two."""
    if seen.width < 2 or not is_binary_pair(seen.labels) or _are_classes(seen):
        return None
    named = [c for c in seen.values if names.has_word(seen.name(c), names.SCORE_WORDS)]
    if not named and seen.counts.rows < ENOUGH:
        return None
    named.sort(key=lambda column: not names.has_word(seen.name(column), names.RAW_WORDS))
    likely = (named or seen.values)[:MOST_TRIED]
    pairs = pairwise(seen.values if seen.width == 2 else likely if len(named) < seen.width else [])
    two = [seen.in_order(pair[::way]) for pair in pairs for way in (-1, 1)]
    one = [seen.taking([column], f"Use only {seen.titles([column])}.") for column in likely]
    offers = one + two if named else two + one
    if seen.fit and seen.width > 2:
        offers.append(seen.taking(seen.values, "Each column is the score of a class."))
    question = f"there are two labels, and {seen.titles(seen.values)}. Which are the scores?"
    return seen.ask(question, *offers, otherwise=_OR_TRAIN)


def _are_classes(seen: Evidence) -> bool:
    """By their names, as `logit_0,logit_1` and `neg,pos`; or as two that add up to a constant."""
    if seen.options.score_columns or seen.is_matrix or seen.row_total or seen.name_columns:
        return True
    if seen.is_numbered or seen.are_chosen:
        return seen.fit or (seen.width == 2 and seen.are_named(names.SCORE_WORDS))
    counts, own = seen.counts, spellings_of(list(map(seen.name, seen.values)))[0]
    is_constant = counts.high_sum - counts.low_sum < 0.01 * (counts.high - counts.low).min()
    return seen.width == 2 and (is_binary_pair(own) or (is_constant and counts.rows > 2))


def family_among_others(seen: Evidence) -> Question | None:
    """`x0,x1,x2` have a column for every label, but the other columns may be the scores."""
    if seen.are_chosen or seen.is_family or seen.row_total or seen.name_columns:
        return None
    keys, found = set(map(spelling_key, seen.labels)), families_in(seen.table, seen.values, ())
    if not (sets := [list(f.members) for f in found if keys <= set(f.members.values())]):
        return None
    rest = sorted(set(seen.values).difference(*sets))
    are_enough = len(rest) >= (1 if is_binary_pair(seen.labels) else max(len(keys), 2))
    offers = map(seen.taking, [*([rest] if are_enough else []), *sets[:MOST_TRIED], seen.values])
    question = f"{seen.titles(sets[0])} may be scores, or something else. Which are the scores?"
    return seen.ask(question, *offers, otherwise=_OR_TRAIN)


def columns_without_a_label(seen: Evidence) -> Question | None:
    """Such a column is a class that has no example, unless something sets it apart."""
    labelled = sorted(set(seen.places.values()))
    if seen.are_chosen or seen.table.list_columns or len(labelled) >= seen.width:
        return None
    spare, most = _spare_places(seen, labelled), seen.width - (2 if seen.name_columns else 1)
    sets = [seen.at(own) for own in dict.fromkeys(map(tuple, spare)) if 0 < len(own) <= most]
    if not sets:
        return None
    if sets[1:] or not set(spare[0]).isdisjoint(labelled):
        counts = f"{seen.width:,} columns of numbers, but {counted(len(labelled), 'label')}"
        offers = [seen.skipping(c, f"Leave out {seen.titles(c)}.", bool(sets[1:])) for c in sets]
        offers.append(seen.taking(seen.values, "Every column is a class."))
        return seen.ask(f"there are {counts}. Which are the classes?", *offers, otherwise=_OR_TRAIN)
    it, is_it = ("them", "Are they classes?") if sets[0][1:] else ("it", "Is it a class?")
    yes = seen.taking(seen.values, f"Yes, keep {it}, though no example belongs to {it}.")
    question = f"no label points to {seen.titles(sets[0])}. {is_it}"
    return seen.ask(question, seen.skipping(sets[0], f"No, leave {it} out."), yes)


def _spare_places(seen: Evidence, labelled: list[int]) -> list[list[int]]:
    """The sets that may be no classes: the odd columns, and those outside the labelled block."""
    # If the labels are positions, and a column is to spare, any column may be the odd one.
    by_position, places = seen.are_positions and not seen.is_numbered, range(seen.width)
    may_shift = by_position and labelled[-1] < seen.width - 1
    may_count_rows = places[: not seen.table.has_names]  # the first column, without a header
    may_go = places if may_shift else {*(may_count_rows if by_position else places)} - {*labelled}
    spare = [[place for place in _odd_places(seen) if place in may_go]]
    is_block = len(labelled) > 1 and labelled[-1] - labelled[0] < len(labelled)
    is_shown = seen.is_family or seen.is_matrix or seen.row_total
    if is_block and not is_shown and seen.counts.rows >= ENOUGH:
        starts = range(min(seen.width - labelled[-1], MOST_TRIED) if may_shift else 1)
        spare += [[p for p in places if not labelled[0] <= p - n <= labelled[-1]] for n in starts]
    return spare


def _odd_places(seen: Evidence) -> list[int]:
    """The columns that are constant, or are named, written or placed unlike the others."""
    counts = seen.counts
    low, high, is_whole = counts.low, counts.high, counts.is_whole
    is_odd = (low == high) & np.isfinite(low) & (low < high).any()
    is_odd &= bool(seen.labels) and not seen.row_total
    if not seen.is_numbered:
        is_odd |= np.array([names.is_remark(seen.name(column)) for column in seen.values])
    if seen.is_family or seen.row_total:
        return np.flatnonzero(is_odd).tolist()
    if counts.rows >= 6:  # a few typed scores may well be whole, or all above the others
        is_odd |= is_whole & (low < high) & ~is_whole.all()
        is_above = low > np.sort(high)[(seen.width - 1) // 2]
        is_odd |= is_above & (low < high) & (len(seen.labels) != 1)
    elif not is_whole.all():
        is_odd |= is_whole & (low > 3 * np.maximum(high, -low)[~is_whole].max())
    fewest = 2 if is_whole[1:].any() else 1  # rows, for the first column to count them
    is_odd[0] |= is_whole[0] and low[0] in (0, 1) and high[0] - low[0] + 1 == counts.rows > fewest
    is_before = np.array(seen.values) < (seen.roles.label or 0)
    titles = list(map(seen.name, seen.table.columns))
    if titles != sorted(titles) and 2 * is_before.sum() != seen.width:  # JSON keys may be sorted
        is_odd |= is_before == (2 * is_before.sum() < seen.width)
    return np.flatnonzero(is_odd).tolist()


def columns_in_another_order(seen: Evidence) -> Question | None:
    """The labels may count the classes in the order of the alphabet, and the columns may not."""
    is_open = seen.is_order_open and not seen.options.score_columns
    best, lowest = seen.best_order[1], seen.accuracy("lowest")
    is_next_question = seen.is_kind_open and lowest.right >= best.right
    if not is_open or not best.beats(seen.accuracy()) or is_next_question:
        return None
    place_for = {place: seen.best_order[0][label] for label, place in seen.places.items()}
    spare = iter(sorted(set(range(seen.width)) - set(place_for.values())))
    order = seen.at(place_for[at] if at in place_for else next(spare) for at in range(seen.width))
    question = "the scores fit the labels badly. Which column is for which label?"
    return seen.ask(question, seen.in_order(order), seen.in_order(seen.values))
