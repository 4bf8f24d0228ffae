"""The rules about labels that need all the rows: which they are, and what they mean."""

from svmloss_cli.messages import Offer, Question, listing, quote
from svmloss_cli.readers.cells import is_number, spelling_key, whole_number
from svmloss_cli.readers.columns import lookup, names
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.deciding.evidence import ENOUGH, Evidence
from svmloss_cli.readers.labels.matching import marks_no_label, sorted_classes
from svmloss_cli.readers.table import present


def second_label_column(seen: Evidence) -> Question | None:
    """Beside `true_label`, the column `label` may hold predictions."""
    table, roles = (seen.reading.labels_file or seen.reading.first)[:2]
    rivals = [column for name, column in roles.watched.items() if _is_a_rival(seen, name)]
    if not rivals or roles.label is None:
        return None
    columns = sorted([roles.label, *rivals], key=lambda c: not names.says_truth(table.name(c)))
    both = " and ".join(quote(table.name_or_number(column)) for column in columns)
    question = f"the columns {both} differ. Which has the labels (the true classes)?"
    return seen.ask(question, *(lookup.as_label(table, column) for column in columns))


def _is_a_rival(seen: Evidence, name: str) -> bool:
    pairs = {(label, value) for label, value in seen.counts.beside[name] if value}
    labels, values = ({pair[side] for pair in pairs} for side in (0, 1))
    if name == names.ATTENTION_MASK or names.is_prediction_name(name):
        return False
    if not seen.task.purpose.columns_are_classes:
        return values <= labels and any(label != value for label, value in pairs)
    places, accuracy = seen.places_of(sorted(values)[: seen.width + 2]), seen.accuracy()
    differ = any(seen.places.get(label) != places.get(value) for label, value in pairs)
    # A column of classes with any other name matters only if the labels may be predictions.
    is_likely = names.says_label(name) or accuracy.right == accuracy.total
    return len(places) == len(values) and differ and is_likely


def unused_attention_mask(seen: Evidence) -> Question | None:
    """Padding has no loss, but only its label or its weight can say so."""
    mask = names.ATTENTION_MASK
    has_zeros = any(value in ("0", "false") for _, value in seen.counts.beside[mask])
    if not has_zeros or (seen.are_chosen and seen.roles.watched[mask] in seen.values):
        return None
    no = Offer("No, leave them out.", sample_weight_column=mask)
    yes = Offer("Yes, every example counts.", skip_columns=(mask,))
    return seen.ask(f"{mask} is 0 for some examples. Do they count?", no, yes)


def fresh_index(seen: Evidence) -> Question | None:
    """pandas numbers a new table's rows from 0, whatever the labels' own index is."""
    file = seen.reading.labels_file
    if not file or not seen.counts.were_looked_up or seen.options.id_column:
        return None
    for table, roles in (seen.reading.first, file[:2]):
        ids = list(table.sample(roles.id))
        if not names.role_key(table.name(roles.id or 0)) and ids[0] in "01" and merely_numbers(ids):
            [own] = lookup.called(seen.table, [seen.roles.id or 0])
            in_order = Offer("The first label is for the first row.", labels_in_order=True)
            by_id = Offer("A label is for the row with the same number.", id_column=own)
            question = "the labels have row numbers in another order. Which row is a label for?"
            return seen.ask(question, in_order, by_id)
    return None


def moving_keys(seen: Evidence) -> Question | None:
    """A position means nothing where the scores have no fixed order."""
    if seen.options.classes or not seen.reading.first.has_moving_keys or not seen.are_positions:
        return None
    own = tuple(seen.reading.first.names or ())
    orders = dict.fromkeys([tuple(sorted_classes(own)), own])
    offers = [Offer(f"The labels count {listing(order)}.", classes=order) for order in orders]
    question = "the records list their classes in different orders. Which do the labels count?"
    return seen.ask(question, *offers, otherwise="--classes takes any other order.")


def labels_that_fit_no_class(seen: Evidence) -> Question | None:
    """They may count from 1, be the classes' names, or mark examples that have no label."""
    labels, count = seen.labels, max(seen.width, 2)
    if not (odd := [label for label in labels if spelling_key(label) not in seen.places]):
        return None
    offers, markers = _as_positions(seen, odd), tuple(y for y in labels if marks_no_label(y, count))
    if markers and (markers != ("-1",) or len(labels) != count + (seen.width == 1)):
        offers += [Offer("It marks examples to leave out.", ignore_label=markers)]
    elif not offers and len(labels) == count and (len(odd) == count or is_number(odd[0])):
        offers = [] if seen.options.classes else _as_class_names(seen)
    sentence = f"no column of scores has the name {quote(odd[0])}. What do the labels stand for?"
    if seen.width == 1:
        sentence = f"the labels are {listing(labels)}. Which class does a high score mean?"
    otherwise = "If no answer fits, correct the labels, or list the classes with --classes."
    question = seen.ask(sentence, *offers, otherwise=otherwise)
    # Had this 0 been in the first rows, `s1,s2,s3` would have been counted from 0 at once.
    is_from_0 = [offer.options for offer in offers] == [{"label_base": 0}] and odd == ["0"]
    question.is_settled = is_from_0 and seen.is_numbered and not seen.name(seen.values[0]).isdigit()
    return question if offers else None


def _as_positions(seen: Evidence, odd: list[str]) -> list[Offer]:
    """The labels may count from another number, or mean a column that was skipped."""
    numbers, keys = present(*map(whole_number, seen.labels)), set(map(spelling_key, odd))
    are_numbers = len(numbers) == len(seen.labels) and seen.width > 1
    offers = [
        Offer(f"The labels count the columns: {base} is the first.", label_base=base)
        for base in ((0, 1) if are_numbers and seen.options.label_base is None else ())
        if base <= min(numbers) and max(numbers) < base + seen.width
    ]
    unused = [c for c in {*seen.skipped, *seen.roles.carried.values()} if not seen.table.is_text(c)]
    more = sorted(c for c in unused if spelling_key(seen.name(c)) in keys)
    if are_numbers and seen.width <= max(numbers) < seen.width + len(unused):
        more = more or sorted(filter(seen.table.has_fractions, unused))
    if more and not seen.options.score_columns:
        offers += [seen.taking(sorted({*seen.values, *more}), f"Use {seen.titles(more)} too.")]
    return offers


def _as_class_names(seen: Evidence) -> list[Offer]:
    """The labels in the order in which the scores predict them, and in sorted order."""
    labels, (best, accuracy) = tuple(seen.labels), seen.best_order
    by_scores = tuple(sorted(labels, key=lambda label: best[spelling_key(label)]))
    orders = [by_scores] if accuracy.is_good else []
    orders += [labels, labels[::-1]] if len(labels) == 2 else [labels]
    if seen.width == 1:
        return [Offer(f"It means {quote(own[1])}.", classes=own) for own in dict.fromkeys(orders)]
    words = "The columns are for the classes {}, in that order."
    return [Offer(words.format(listing(own)), classes=own) for own in dict.fromkeys(orders)]


def labels_from_one(seen: Evidence) -> Question | None:
    """Where the last class has no example, a label that counts from 1 is not out of range."""
    shifted = {label: place - 1 for label, place in seen.places.items()}
    is_said = seen.options.label_base is not None or seen.reading.one_hot_width
    is_open = seen.is_order_open and not is_said and -1 not in shifted.values()
    # Without the answer, the next question would be whether the first column is a class.
    is_first_spare = len(shifted) == seen.width - 1 > 1 and seen.counts.rows >= ENOUGH
    is_first_spare &= not (seen.is_family or seen.is_matrix or seen.are_chosen or seen.row_total)
    if not is_open or not (is_first_spare or seen.accuracy(places=shifted).beats(seen.accuracy())):
        return None
    yes = Offer("Yes, label 1 is the first column.", label_base=1)
    no = Offer("No, label 1 is the second column.", label_base=0)
    no.options |= {} if seen.options.score_columns else seen.taking(seen.values).options
    return seen.ask("no label is 0. Do the labels count the columns from 1?", yes, no)
