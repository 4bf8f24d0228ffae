"""CIFAR-10's binary batches: for each image a label byte, then 1,024 red, green and blue ones."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.errors import UserError
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Coded, Layout, Table

CLASSES = (
    "airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck",
)  # fmt: skip
PIXELS = 3072
IMAGES_PER_CHUNK = 256


class CifarTable(Table):
    classes = CLASSES
    block = range(PIXELS)

    def __init__(self, source: Source) -> None:
        self.source, self._bytes = source.name, source
        self.names = [*[None] * PIXELS, "label"]
        images = self._images(source.peek(2 * (PIXELS + 1)), 1).tolist()
        self.head = [[*pixels, CLASSES[label]] for label, *pixels in images]

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        first = 1
        columns = slice(None) if len(layout.numeric) == PIXELS else np.asarray(layout.numeric, int)
        while data := self._bytes.read(IMAGES_PER_CHUNK * (PIXELS + 1)):
            images = self._images(data, first)
            present, codes = np.unique(images[:, 0], return_inverse=True)
            labels = Coded(codes, [CLASSES[label] for label in present])
            yield Chunk(images[:, 1:][:, columns], labels, None, self.counting_from(first, "image"))
            first += len(images)

    def _images(self, data: bytes, first: int) -> AnyArray:
        whole, extra = divmod(len(data), PIXELS + 1)
        if extra:
            raise UserError(
                f"the file ends after {extra:,} of an image's {PIXELS + 1:,} bytes. It is cut "
                "short, or no CIFAR-10 batch.",
                self.place(f"image {first + whole}", None),
            )
        images = np.frombuffer(data, np.uint8).reshape(whole, PIXELS + 1)
        for row in np.flatnonzero(images[:, 0] >= len(CLASSES))[:1]:
            raise UserError(
                f"the label is {images[row, 0]}, but CIFAR-10's run from 0 to 9.",
                self.place(f"image {first + row}", None),
            )
        return images
