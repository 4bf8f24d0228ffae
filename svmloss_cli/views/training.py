"""What `train` says, and the frames of `--watch`."""

import string
from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.pictures import Regions
from svmloss_cli.core.training.outcome import Outcome
from svmloss_cli.errors import counted, listing
from svmloss_cli.render.document import Block, Column, Facts, Map, Paragraph, Span, Table, Text
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent
from svmloss_cli.views.summary import (
    Pairs,
    accuracy_text,
    loss_facts,
    setting_fields,
    settings_text,
    total_fields,
)

_FILLS = "·-:~/\\'^,="


def candidates_blocks(
    candidates: Sequence[Outcome], kept: Outcome, precision: int | None
) -> list[Block]:
    """A row for each λ that was tried; nothing if there was only one."""
    if len(candidates) < 2:
        return []
    rows: list[Sequence[Text]] = [
        [
            as_typed(totals.problem.settings.reg),
            for_people(totals.loss, precision),
            percent(totals.accuracy)[:-1],
            for_people(test.data_loss, precision),
            percent(test.accuracy)[:-1],
            Span("◀ kept", "good") if totals is kept.totals else "",
        ]
        for totals, test in ((o.totals, o.test) for o in candidates)
        if test
    ]
    titles = ("λ", "loss", "accuracy %", "test loss", "test accuracy %")
    caution = Paragraph(
        "λ was chosen with the test examples, so the test accuracy of the model that was kept is "
        "optimistic. For a fair figure, measure it on examples that played no part."
    )
    return [Table([*(Column(title, numeric=True) for title in titles), Column("")], rows), caution]


def candidates_fields(candidates: Sequence[Outcome]) -> dict[str, object]:
    """The JSON key `candidates`, if there were several."""
    rows = [
        {
            "reg": Verbatim(o.totals.problem.settings.reg),
            "loss": o.totals.loss,
            "accuracy": o.totals.accuracy,
            **_test_fields(o),
        }
        for o in candidates
    ]
    return {"candidates": rows} if len(rows) > 1 else {}


def _test_fields(outcome: Outcome) -> dict[str, object]:
    test = outcome.test
    return {"test_accuracy": test and test.accuracy, "test_loss": test and test.data_loss}


def training_document(outcome: Outcome, precision: int | None) -> list[Block]:
    """The document of `train`."""
    totals, problem = outcome.totals, outcome.totals.problem
    rivals, initial = len(problem.classes) - 1, outcome.history[0]
    is_plain = abs(initial - rivals) < 1e-9
    against = f"K - 1 = {rivals}" if is_plain else f"K - 1 = {rivals} under the default options"
    ending = "converged" if outcome.converged else "stopped before converging"
    pairs: Pairs = [
        ("Initial loss", f"{for_people(initial, precision)} (W = 0, where {against})"),
        *loss_facts(totals, precision),
        ("Accuracy", accuracy_text(totals)),
        *(
            [
                ("Test loss", for_people(outcome.test.data_loss, precision)),
                ("Test accuracy", accuracy_text(outcome.test)),
            ]
            if outcome.test
            else []
        ),
        ("Steps", f"{len(outcome.history) - 1:,}, {ending}"),
        ("Classes", listing(problem.classes)),
        ("Settings", settings_text(problem)),
    ]
    return [Facts(pairs)]


def training_fields(outcome: Outcome) -> dict[str, object]:
    """The JSON of `train`."""
    return {
        **setting_fields(outcome.totals.problem),
        **total_fields(outcome.totals),
        "initial_loss": outcome.history[0],
        **_test_fields(outcome),
        "converged": outcome.converged,
        "history": outcome.history,
    }


def frame(
    regions: Regions, classes: Sequence[str], history: Sequence[float], precision: int | None
) -> list[Block]:
    """Each class has a letter for its points and a fill for its region, besides its colour."""

    initials = "".join(name[0].upper() for name in classes)
    are_distinct = initials.isascii() and initials.isalnum() and len(set(initials)) == len(classes)
    letters = initials if are_distinct else string.ascii_uppercase

    def letter(index: int) -> str:
        return letters[index % len(letters)]

    def fill(index: int) -> str:
        return _FILLS[index % len(_FILLS)]

    height, width = regions.predicted.shape
    left, right, bottom, top = regions.extent
    cells = [[(fill(k), k) for k in row] for row in regions.predicted.tolist()]
    across = ((regions.points[:, 0] - left) / (right - left) * width).astype(int)
    down = ((top - regions.points[:, 1]) / (top - bottom) * height).astype(int)
    places = (np.clip(down, 0, height - 1), np.clip(across, 0, width - 1), regions.labels)
    for row, column, label in zip(*(place.tolist() for place in places), strict=True):
        cells[row][column] = (letter(label), label)
        for beside in (column - 1, column + 1):  # a gap round each point makes it stand out
            if 0 <= beside < width and not cells[row][beside][0].isalnum():
                cells[row][beside] = (" ", label)

    keys = [(f" {letter(k)} {fill(k) * 3} {name[:16]}", k) for k, name in enumerate(classes)]
    side: tuple[str, None] = ("│", None)
    rows: list[Sequence[tuple[str, int | None]]] = [
        [("┌" + "─" * width + "┐", None)],
        *([side, *row, side, *keys[index : index + 1]] for index, row in enumerate(cells)),
        [("└" + "─" * width + "┘", None)],
    ]
    x_name, y_name = regions.axis_names
    axes = f"{x_name} across, {left:.3g} to {right:.3g}; {y_name} up, {bottom:.3g} to {top:.3g}"
    progress = (
        f"After {counted(len(history) - 1, 'step')}: loss {for_people(history[-1], precision)}"
    )
    return [Paragraph(progress, "strong"), Map([*rows, [(f" {axes}", None)]])]
