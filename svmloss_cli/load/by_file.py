"""Whether the files of `--by-file` hold the same examples, so that their totals can be compared."""

from collections import Counter
from collections.abc import Iterable, Iterator

from svmloss_cli.core.batch import Batch
from svmloss_cli.notes import Notes


def noting_differences(batches: Iterable[Batch], notes: Notes) -> Iterator[Batch]:
    """The same batches. After the last, a note says if the files' counts or ids differ."""
    counts: Counter[str] = Counter()
    fingerprints: Counter[str] = Counter()  # a sum of hashes needs no memory, and has no order
    for batch in batches:
        [file] = batch.carried["file"].texts
        counts[file] += len(batch)
        if batch.ids is not None:
            fingerprints[file] += sum(map(hash, batch.ids))
        yield batch
    for by_file, what in ((counts, "numbers of examples"), (fingerprints, "ids")):
        first, *others = list(by_file) or [""]
        if other := next((file for file in others if by_file[file] != by_file[first]), None):
            notes.note(
                f"{first} and {other} have different {what}, so their losses do not show which "
                "model is better. To compare two models example by example, use `svmloss diff`."
            )
            return
