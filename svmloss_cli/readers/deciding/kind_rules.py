"""The rules about the kind of number: scores, probabilities, percentages or distances."""

from svmloss_cli.messages import Offer, Question, UserError, quote
from svmloss_cli.readers.cells import spelling_key, whole_number
from svmloss_cli.readers.columns import lookup, names
from svmloss_cli.readers.deciding.evidence import ENOUGH, Evidence
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS
from svmloss_cli.readers.table import present

FLOOR = 1e-6
_AS_THEY_ARE = Offer("They are scores. Use them as they are.", raw_scores=True)
_LOWER = Offer("Yes, a low number is better, as for a distance.", lower_is_better=True)
_HIGHER = Offer("No, a high number is better.", raw_scores=True)


def predicted_classes(seen: Evidence) -> None:
    """Refuses columns whose numbers are nothing but the classes."""
    counts, numbers = seen.counts, present(*map(whole_number, seen.labels)) or [0, 1]
    is_open = seen.is_kind_open and not (seen.is_family or seen.are_chosen or seen.row_total)
    are_classes = set(counts.low) == {min(numbers)} and set(counts.high) == {max(numbers)}
    are_classes &= bool(counts.is_whole.all()) and counts.rows >= ENOUGH and len(seen.labels) > 1
    if is_open and are_classes and not (seen.name_columns and seen.width > 1):
        what = "hold only classes" if seen.width > 1 else "holds only the predicted class"
        raise UserError(f"{seen.titles(seen.values)} {what}. {NEEDS_EACH_CLASS}", seen.table.source)


def probabilities(seen: Evidence) -> Question | None:
    """The hinge loss of probabilities is seldom what is wanted."""
    if not seen.is_kind_open or seen.width == 1 or not seen.task.needs_labels:
        return None
    if total := seen.row_total:
        question = f"each row adds up to {total}. What are these numbers?"
        return seen.ask(question, _as_shares_of(seen, total), _AS_THEY_ARE)
    if not seen.lie_below(1) or not seen.are_named(names.PROBABILITY_WORDS):
        return None
    each = _converted(seen, "Each is a probability by itself, from a sigmoid.", from_sigmoids=True)
    some = _converted(seen, "A softmax, but some classes are missing.", from_probabilities=True)
    question = "the numbers lie between 0 and 1, but a row does not add up to 1. What are they?"
    return seen.ask(question, each, some, _AS_THEY_ARE)


def _as_shares_of(seen: Evidence, total: int) -> Offer:
    noun = "probabilities" if total == 1 else "percentages"
    whose = (
        f" of the class {quote(seen.reading.binary_classes().names[1])}" if seen.width < 2 else ""
    )
    return _converted(seen, f"They are {noun}{whose}.", **{f"from_{noun}": True})


def _converted(seen: Evidence, words: str, **options: object) -> Offer:
    """With a floor if it is needed: a true class of probability 0 has an infinite loss."""
    is_needed = not seen.counts.with_zero.isdisjoint(seen.places.items())
    if seen.width == 1 or "from_sigmoids" in options:
        is_needed = seen.counts.low.min() == 0 or seen.counts.high.max() in (1, 100)
    if not is_needed:
        return Offer(words, **options)
    return Offer(f"{words} A 0 counts as {FLOOR:f}.", **options, probability_floor=FLOOR)


def one_probability(seen: Evidence) -> Question | None:
    """A single score should be above 0 for one class, and below it for the other."""
    if not seen.is_kind_open or seen.width > 1 or seen.are_named(names.SIGNED_WORDS):
        return None
    low, high = seen.counts.low[0], seen.counts.high[0]
    total = next(filter(seen.lie_below, (1, 100)), None)
    is_log = high <= 0 and names.says_log_probability(seen.name(seen.values[0]))
    is_named = is_log or (total and seen.are_named(names.PROBABILITY_WORDS))
    offers = _as_confidences(seen, total) if total and low >= total / 2 else []
    if not (offers or is_named or (seen.counts.rows >= ENOUGH and not low < 0 < high)):
        return None
    otherwise = "" if total else "If they are something else, such as log p, save the logits."
    if total and low >= total / 2 and not offers:
        otherwise = "If the labels are only what the model predicted, give the true classes too."
    offers += [_as_shares_of(seen, total), _AS_THEY_ARE] if total else [_AS_THEY_ARE]
    sign = "below" if low >= 0 else "above"
    question = f"{seen.titles(seen.values)} is never {sign} 0. What are these numbers?"
    return seen.ask(question, *offers, otherwise=otherwise)


def _as_confidences(seen: Evidence, total: int) -> list[Offer]:
    """A text classifier gives the class that it predicts, and the probability of that class."""
    offers, percent = [], {"from_percentages": True} if total == 100 else {}
    for column in seen.skipped + ([] if seen.labels else present(seen.roles.label)):
        [name] = lookup.called(seen.table, [column])
        is_named = names.is_prediction_name(name) or names.says_label(name)
        if is_named and len(set(seen.table.sample(column))) <= 2:
            words = f"Each is the probability of the class in {seen.titles([column])}."
            offers.append(_converted(seen, words, confidence_of=name, **percent))
    return offers


def lowest_wins(seen: Evidence) -> Question | None:
    """By their name, as `dist_cat` or one `logit_no`; or because the lowest predicts far better."""
    last = seen.name(seen.values[0]).rpartition("_")[2]
    is_for_negative = seen.width == 1 and seen.places_of([last]) == {spelling_key(last): 0}
    is_closed = seen.width > 1 and seen.are_named(names.RAW_WORDS)
    is_named = is_for_negative or seen.are_named(names.LOWER_WORDS)
    if not seen.is_kind_open or not (is_named or (_is_upside_down(seen) and not is_closed)):
        return None
    return seen.ask(f"is a low number better in {seen.titles(seen.values)}?", _LOWER, _HIGHER)


def _is_upside_down(seen: Evidence) -> bool:
    """With two classes, to choose their order was to say which way round the scores are."""
    is_ordered = seen.options.score_columns and seen.width == 2 and seen.are_positions
    is_said = is_ordered or (seen.options.classes and seen.width < 3)
    return not is_said and seen.accuracy("lowest").beats(seen.accuracy())


def probability_of_which_class(seen: Evidence) -> Question | None:
    options = seen.options
    is_said = options.confidence_of or options.score_columns or options.label_base is not None
    if seen.width > 1 or not options.are_probabilities or is_said or not _is_upside_down(seen):
        return None
    own = tuple(seen.reading.binary_classes().names)
    offers = [Offer(f"The class {quote(pair[1])}.", classes=pair) for pair in (own[::-1], own)]
    return seen.ask("which class is the probability for?", *offers)
