"""Answer, or ask. The first rule that has a question asks it; the next run may ask the next one.

The header and the first rows give a reading, or a question. All the rows give running counts, and
those give the total, or a question.
"""

from collections.abc import Callable, Sequence

from svmloss_cli.messages import Question, UserError, to_paste
from svmloss_cli.readers.deciding import (
    column_rules,
    feature_rules,
    header_rules,
    kind_rules,
    label_rules,
)
from svmloss_cli.readers.deciding.evidence import Evidence, Header
from svmloss_cli.readers.deciding.reading import Reading

Rule = Callable[[Evidence], Question | None]
"""Returns its question, if it has one. It raises a `UserError` if no reading can give a loss.

The likeliest choice is first. Each sets an option that keeps the question from coming back.
"""

HEADER_OF_SCORES: Sequence[Callable[[Header], Question | None]] = (
    header_rules.sideways,
    header_rules.ranked_list,
    header_rules.no_labels,
    header_rules.several_families,
    header_rules.unusable_names,
    header_rules.one_hot_beside_numbered_columns,
)
HEADER_OF_FEATURES: Sequence[Callable[[Header], Question | None]] = (
    header_rules.no_labels,
    header_rules.unusable_names,
    feature_rules.label_by_an_ordinary_word,
    feature_rules.numbers_as_categories,
)
_ALWAYS = (
    label_rules.second_label_column,
    label_rules.fresh_index,
    label_rules.unused_attention_mask,
)
_BEFORE_LABELS_FIT: Sequence[Rule] = (
    *_ALWAYS,
    column_rules.one_for_each_pair,
    kind_rules.predicted_classes,
    column_rules.one_score_or_two,
    label_rules.labels_that_fit_no_class,
)
COUNTS_OF_SCORES: Sequence[Rule] = (
    *_BEFORE_LABELS_FIT,
    label_rules.moving_keys,
    column_rules.no_scores_at_all,
    label_rules.labels_from_one,
    column_rules.family_among_others,
    column_rules.columns_without_a_label,
    kind_rules.probabilities,
    kind_rules.one_probability,
    column_rules.columns_in_another_order,
    kind_rules.lowest_wins,
    kind_rules.probability_of_which_class,
    feature_rules.id_that_repeats,
)
COUNTS_OF_FEATURES: Sequence[Rule] = (
    *_ALWAYS,
    feature_rules.row_number,
    feature_rules.id_that_repeats,
    feature_rules.odd_labels,
    feature_rules.header_that_may_be_an_example,
)
# The flag that answers one of these changes every file, so it must suit every file.
_OF_EVERY_FILE: Sequence[Rule] = (
    kind_rules.one_probability,
    kind_rules.probabilities,
    kind_rules.lowest_wins,
    label_rules.labels_from_one,
    column_rules.columns_in_another_order,
)


def check_header(reading: Reading) -> None:
    seen, has_scores = Header(reading), reading.task.purpose.columns_are_classes
    for rule in HEADER_OF_SCORES if has_scores else HEADER_OF_FEATURES:
        if question := rule(seen):
            raise question


def check_counts(tables: Sequence[Evidence]) -> None:
    """`tables` has one entry for each header among the files."""
    rules = COUNTS_OF_SCORES if tables[0].task.purpose.columns_are_classes else COUNTS_OF_FEATURES
    if rules is COUNTS_OF_SCORES and not all(seen.fit for seen in tables):
        rules = _BEFORE_LABELS_FIT
    for rule in rules:
        found = [question for seen in tables if seen.counts.rows and (question := rule(seen))]
        answers = {next(iter(question.offers[0].options)) for question in found}
        if found and rule in _OF_EVERY_FILE and (len(found) < len(tables) or len(answers) > 1):
            raise _unlike_the_others(found[0])
        if found:
            raise found[0]


def odd_file(seen: Evidence) -> UserError | None:
    """The error for one of several files, in case all together raise no question."""
    if not seen.task.purpose.columns_are_classes or seen.counts.rows < 3 or not seen.fit:
        return None
    rules = _OF_EVERY_FILE[not seen.lie_below(1) :]  # one class's file has scores of one sign
    question = next(filter(None, (rule(seen) for rule in rules)), None)
    return question and _unlike_the_others(question)


def _unlike_the_others(question: Question) -> UserError:
    problem = f"only some of the files raise this question: {question.sentence}"
    advice = f"If each is right as it is, pass {to_paste(question.offers[-1].flags)}."
    return UserError(f"{problem} Save all in the same way. {advice}", question.place)
