"""What each answer to a question gives on the first rows, by the code of a real run."""

from contextlib import suppress
from typing import NamedTuple

from svmloss_cli.core.batch import gather, score
from svmloss_cli.core.totals import total_loss
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Opened, in_batches
from svmloss_cli.messages import Notes, Offer, Question, UserError, counted, to_paste
from svmloss_cli.readers.dataset.stream import Input
from svmloss_cli.readers.deciding.evidence import ENOUGH
from svmloss_cli.readers.deciding.reading import Reading
from svmloss_cli.readers.source import size_of
from svmloss_cli.readers.table import grid

CLEARLY_WORSE = 0.05  # in accuracy


class Preview(NamedTuple):
    offer: Offer
    accuracy: float = -1
    error: UserError | None = None
    """What stops the run: perhaps one more question."""

    @property
    def fails(self) -> bool:
        return self.error is not None and not isinstance(self.error, Question)

    def rank(self, best: float) -> float:
        """0 if it is about as good as the best. One whose accuracy is not known comes next."""
        if self.accuracy < 0 and not self.fails:
            return 1e-9
        return max(best - CLEARLY_WORSE - self.accuracy, 0)


def add_figures(question: Question, request: Request) -> None:
    """Adds each offer's accuracy and loss, puts the best first, and drops those that must fail."""
    reading: Reading = question.reading
    task, rows, path = reading.task, len(reading.first.table.head), reading.options.labels_file
    can_score = task.purpose.columns_are_classes and task.needs_labels
    if not can_score or (path and not size_of(path)):
        return
    tried = [_tried(offer, reading, request) for offer in question.offers]
    tried = _without_dead_ends(tried, question) if question.has_all_rows else tried
    best, last = max(own.accuracy for own in tried), tried[-1]
    first = question.offers[0].options
    # A column of predictions would look best as the labels.
    if rows >= ENOUGH and {"label_column", "sample_weight_column"}.isdisjoint(first):
        tried.sort(key=lambda own: own.rank(best))
    if last not in tried[:4]:  # it is the one that changes nothing
        tried.insert(3, last)
    question.offers = [own.offer for own in tried]
    if best >= 0 and not question.has_all_rows:
        basis = f"The figures are for the first {counted(rows, 'row')} of {question.place}."
        question.otherwise = f"{question.otherwise} {basis}".strip()


def _without_dead_ends(tried: list[Preview], question: Question) -> list[Preview]:
    working, failing = ([own for own in tried if own.fails == fails] for fails in (False, True))
    if not working and failing[0].error:
        raise failing[0].error.at(question.place)
    if failing and not working[1:] and not question.otherwise:
        flags = to_paste(failing[0].offer.flags)
        question.otherwise = f"If that is wrong, {flags} shows what is missing."
    return working


def _tried(offer: Offer, reading: Reading, request: Request) -> Preview:
    if offer.options.keys() & {"cluster", "header"} or offer.options.get("transpose"):
        return Preview(offer)
    table, changes = reading.first.table, dict(offer.options)
    for name in changes.keys() & {"skip_columns", "ignore_label"}:  # these flags add up
        changes[name] += getattr(reading.options, name)
    task = reading.task.with_options(**changes, files=(), has_other_inputs=False)
    task = task._replace(notes=Notes(), is_preview=True, needs_clusters=False)
    head = table._replace(read=grid(table.source, table.names, table.head).read)
    batches, error = [], None
    try:
        opened = Opened(request, Input(task, head, reading.known), None)
        loaded = in_batches(opened, opened.input.decide())
        for batch in loaded.batches:
            batches.append(batch)
    except UserError as found:
        error = found
    is_asked = isinstance(error, Question)
    if isinstance(error, Question) and error.offers[-1].options == {"raw_scores": True}:
        return Preview(offer, error=error)  # the numbers are no scores yet
    with suppress(UserError):
        if batches:
            batch, problem = gather(batches), loaded.problem
            accuracy = float((score(batch, problem.settings).predicted == batch.labels).mean())
            loss = total_loss(problem, batch)
            figures = f"Accuracy {accuracy:.0%}"
            figures += "" if is_asked else f", loss {loss:{',.0f' if 1e3 <= loss < 1e9 else '.3g'}}"
            offer = Offer(f"{offer.words} {figures}.", **offer.options)
            return Preview(offer, accuracy, error)
    return Preview(offer, error=error)
