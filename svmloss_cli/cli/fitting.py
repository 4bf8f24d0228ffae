"""Running the trainer for `train`: with a progress bar, and with warnings of what went wrong."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from svmloss_cli.cli.output import Output
from svmloss_cli.cli.progress import Bar, open_bar
from svmloss_cli.core.arrays import Indexes, is_mostly_zeros
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.core.training.folds import fold_numbers, folds_of
from svmloss_cli.core.training.outcome import (
    Outcome,
    cross_validate,
    measure,
    only_prediction,
    settled,
)
from svmloss_cli.core.training.preparation import Recipe
from svmloss_cli.core.training.trainer import NEGLIGIBLE, Plan, Trainer, TrainingSet
from svmloss_cli.messages import Notes, counted, quote
from svmloss_cli.render.numbers import as_typed, for_people

if TYPE_CHECKING:
    from svmloss_cli.cli.watch import Watcher

Batches = Sequence[Batch]


class Fitter:
    watcher: "Watcher | None" = None

    def __init__(self, plan: Plan, notes: Notes) -> None:
        self._plan, self._notes = plan, notes

    def fit(
        self, problem: Problem, examples: TrainingSet, test: Batches | None, screen: Output | None
    ) -> Outcome:
        """Trains a model, and draws that on the `screen` if there is one."""
        trainer = Trainer(problem, examples, self._plan)
        if screen:
            from svmloss_cli.cli.watch import Watcher

            self.watcher = Watcher(trainer, problem, gather(examples.batches), screen)
            self.watcher.train()
        else:
            _follow(trainer, bar := open_bar(not self._notes.quiet))
            bar.close()
        return self._outcome(trainer, test)

    def cross_validate(
        self, recipe: Recipe, batches: Batches, folds: int, clusters: Indexes | None
    ) -> list[Totals]:
        """For each λ, the totals over all the held-out examples. One bar follows all the models."""
        labels = np.concatenate([batch.labels for batch in batches])
        numbers = fold_numbers(labels, recipe.problem.classes, folds, self._plan.seed, clusters)
        bar, in_each, done = open_bar(not self._notes.quiet), len(recipe.strengths) or 1, 0

        def fit_fold(problem: Problem, examples: TrainingSet) -> LinearModel:
            nonlocal done
            trainer = Trainer(problem, examples, self._plan)
            _follow(trainer, bar, f"fold {done // in_each + 1} of {folds}, ", done, folds * in_each)
            done += 1
            return self._finished(trainer, "training on a fold")

        totals = cross_validate(recipe, folds_of(batches, numbers), fit_fold)
        bar.close()
        return totals

    def _outcome(self, trainer: Trainer, held_out: Batches | None) -> Outcome:
        """The model that a trainer has found, with its loss and accuracy."""
        problem, model = trainer.problem, self._finished(trainer, "training")
        if problem.binary and not problem.settings.reg:
            self._notes.note(
                "with λ = 0, many w can have the same loss, and this one may not have the widest "
                "margin. For a hard margin, use `svmloss solve`."
            )
        totals = measure(problem, model, trainer.examples.batches)
        if problem.settings.reg and totals.loss < NEGLIGIBLE * trainer.history[0]:
            self._notes.warn(
                "the penalty is too small to be minimised, so the loss is only known to be near 0, "
                "and other weights may have a wider margin. Raise --reg, or lower -C."
            )
        tested = None if held_out is None else measure(problem, model, held_out)
        return Outcome(totals, tested, trainer.history, trainer.converged, model)

    def advise_on_words(self, problem: Problem, examples: TrainingSet, has_reg: bool) -> None:
        """For a sparse file. λ = 1/(2N) is the usual C = 1, and neither flag does well alone."""
        if (self._plan.no_standardize and has_reg) or not is_mostly_zeros(examples.parts):
            return
        reg = 1 / (2 * examples.denominator(problem.settings))
        cause = (
            f"λ = {as_typed(problem.settings.reg)} may not suit features that are not standardised"
            if self._plan.no_standardize
            else "each feature is standardised, which gives a rare word as much say as a common one"
        )
        self._notes.note(
            f"{cause}. For word counts, --no-standardize --reg {reg:.3g} usually predicts better."
        )

    def note_one_class(self, outcome: Outcome, examples: TrainingSet) -> None:
        if (only := only_prediction(outcome, examples.batches)) is None:
            return
        problem = outcome.totals.problem
        remedy = (
            "If the other classes are rare, --class-weights balanced makes each count the same."
            if problem.settings.class_weights is None
            else "Try --class-weights balanced with a lower --reg, or other features."
        )
        self._notes.note(
            f"the model predicts {quote(problem.classes[only])} for every example. {remedy}"
        )

    def _finished(self, trainer: Trainer, what: str) -> LinearModel:
        problem, model = trainer.problem, trainer.model()
        if not trainer.converged:
            steps = counted(len(trainer.history) - 1, "step")
            self._notes.warn(
                f"with λ = {as_typed(problem.settings.reg)}, {what} stopped after {steps}, before "
                "the loss stopped falling. Raise --max-iter."
            )
        elif problem.binary:
            return settled(problem, model, trainer.examples, not self._plan.no_bias)
        return model


def _follow(
    trainer: Trainer, bar: Bar, stage: str = "", done: int = 0, total: int | None = None
) -> None:
    for _ in trainer.steps():
        steps, loss = len(trainer.history) - 1, for_people(trainer.history[-1])
        bar.update(f"{stage}step {steps:,}, loss {loss}", done, total)
