"""CIFAR-10's binary batches: for each image a label byte, then 1,024 red, green and blue ones."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.messages import UserError
from svmloss_cli.readers.arrays import array_chunk, cells_of_arrays
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Table, Wanted

CLASSES = (
    "airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck",
)  # fmt: skip
PIXELS = 3072
IMAGES_PER_CHUNK = 256


def parse(source: Source, options: ParseOptions) -> Table:
    """A column for each pixel value, and one that names what the image shows."""

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        first = 1
        while data := source.read(IMAGES_PER_CHUNK * (PIXELS + 1)):
            parts = _images(data, first, source.name)
            yield array_chunk(parts, wanted, table.counting_from(first, "image"))
            first += len(parts[0])

    head = cells_of_arrays(_images(source.peek(2 * (PIXELS + 1)), 1, source.name))
    names = [*[None] * PIXELS, "label"]
    return Table(source.name, names, head, read, range(PIXELS), classes=CLASSES)


def _images(data: bytes, first: int, source: str) -> list[AnyArray]:
    whole, extra = divmod(len(data), PIXELS + 1)
    if extra:
        raise UserError(
            f"the file ends after {extra:,} of an image's {PIXELS + 1:,} bytes. It is cut "
            "short, or is not a CIFAR-10 batch.",
            f"{source}, image {first + whole}",
        )
    images = np.frombuffer(data, np.uint8).reshape(whole, PIXELS + 1)
    for row in np.flatnonzero(images[:, 0] >= len(CLASSES))[:1]:
        problem = f"the label is {images[row, 0]}, but CIFAR-10's run from 0 to 9."
        raise UserError(problem, f"{source}, image {first + row}")
    return [images[:, 1:], np.array(CLASSES)[images[:, :1]]]
