"""What `--histogram` says."""

from collections.abc import Sequence
from itertools import pairwise

from svmloss_cli.core.evaluation.margins import Histogram
from svmloss_cli.render.document import Block, Column, Facts, Span, Table, Text, Tone
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent

LONGEST_BAR = 32


def histogram_blocks(histogram: Histogram, precision: int | None) -> list[Block]:
    """A bar for each range of margins, and the three kinds of example."""
    negative, inside, met, edges, counts, delta = histogram
    decimals = 6 if precision is None else precision
    rows: list[Sequence[Text]] = []
    for (start, stop), count in zip(pairwise(edges), counts, strict=True):
        bar = "█" * round(LONGEST_BAR * count / max(counts))
        if count and not bar:
            bar = "▏"
        tone: Tone = "bad" if start < 0 else "" if start < delta else "good"
        marks = [name for at, name in ((0, "0"), (delta, f"Δ = {as_typed(delta)}")) if at == start]
        mark = f"◀ {', '.join(marks)}" if marks else ""
        rows.append(
            [
                for_people(start, decimals),
                for_people(stop, decimals),
                f"{count:,}",
                Span(bar, tone),
                mark,
            ]
        )
    columns = [
        *(Column(title, numeric=True) for title in ("margin from", "up to", "examples")),
        Column(""),
        Column(""),
    ]
    total = sum(counts)
    kinds = (
        ("Below 0", negative, "a rival has a higher score"),
        ("From 0 to Δ", inside, "no rival is higher, but the lead is less than Δ"),
        ("Δ or more", met, "the margin is met"),
    )
    return [
        Table(columns, rows),
        Facts([(name, f"{n:,} ({percent(n / total)}): {meaning}") for name, n, meaning in kinds]),
    ]


def margin_fields(histogram: Histogram) -> dict[str, object]:
    """The JSON key `margins`."""
    counts = {name: getattr(histogram, name) for name in ("negative", "inside", "met")}
    return counts | {"edges": Verbatim(histogram.edges), "counts": histogram.counts}
