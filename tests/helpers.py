import io
import json
import os
import re
import shlex
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest

from svmloss_cli import extras
from svmloss_cli.cli.group import run
from svmloss_cli.core import arrays
from svmloss_cli.readers import limits
from svmloss_cli.readers.text import blocks
from svmloss_cli.render import rows as data_rows
from svmloss_cli.scanner import has_scanner

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "svmloss_cli"]
LECTURE = "samples/lecture.csv"
LINEAR = "--features samples/points.csv --weights samples/weights.csv"
SCORES = [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]]
AVERAGE = 15.8 / 3


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)

    @property
    def losses(self):
        return [example["loss"] for example in self.json["examples"]]

    @property
    def words(self):
        """Standard output, however it was wrapped."""
        return " ".join(self.out.split())

    @property
    def offers(self):
        """The flags of each reading that a question offers."""
        return [shlex.split(line) for line in re.findall(r"(?m)^ +(--[a-z].*)$", self.err)]

    def refused(self, *words):
        assert self.status == 2, self.out
        assert self.err.startswith("Error: "), self.err
        assert self.offers or self.err.count("\n") == 1, self.err
        said = " ".join(self.err.split()) if self.offers else self.err
        assert [word for word in words if word not in said] == [], self.err
        return True


class _Bytes(io.BytesIO):
    """Unlike its base, it takes new attributes."""


class _Stream(io.TextIOWrapper):
    def __init__(self, data=b"", is_terminal=False):
        super().__init__(_Bytes(data), encoding="utf-8", newline="", write_through=True)
        self.isatty = self.buffer.isatty = lambda: is_terminal

    def text(self):
        return self.buffer.getvalue().decode()


def svmloss(command, stdin="", terminal=()):
    """Runs the program in this process. `terminal` names the streams that act as one."""
    arguments = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    source = _Stream(stdin.encode() if isinstance(stdin, str) else stdin, "in" in terminal)
    out, err = _Stream(is_terminal="out" in terminal), _Stream(is_terminal="err" in terminal)
    with patch("sys.stdin", source), redirect_stdout(out), redirect_stderr(err):
        status = run(arguments)
    return Run(status, out.text(), err.text())


def value(command, stdin=""):
    return svmloss(f"{command} -f value", stdin).json


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def table(columns):
    """As CSV."""
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def softmax(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def typed(matrix):
    return "; ".join(" ".join(map(str, row)) for row in matrix)


@contextmanager
def without_extras():
    with patch.object(extras, "find_spec", lambda name: None):
        extras.has_extra.cache_clear()
        yield
    extras.has_extra.cache_clear()


@contextmanager
def tiny_blocks(size=40):
    """Makes a few lines take the path of a large file."""
    with (
        patch.multiple(blocks, BLOCK_BYTES=size, QUICK_BYTES=1, HEAD_BYTES=size),
        patch.object(data_rows, "QUICK_FROM_ROWS", 1),
    ):
        yield


@contextmanager
def tiny_batches(rows=3):
    """Makes every format yield a few examples at a time."""
    with tiny_blocks(20 * rows), patch.object(limits, "CHUNK_CELLS", 8 * rows):
        yield


def always_sparse():
    """Makes a small table take the path of a large one that is mostly zeros."""
    return patch.multiple(arrays, SMALL_CELLS=0, MOST_FILLED=1)


def without_scanner():
    return patch.dict(os.environ, SVMLOSS_NO_SCANNER="1")


needs_unix = pytest.mark.skipif(os.name != "posix", reason="needs a Unix shell, signals or links")
needs_scanner = pytest.mark.skipif(not has_scanner(), reason="needs the compiled scanner")


def cifar_batch(count, seed=0):
    """Noise in CIFAR-10's layout, in which each class brightens a stripe of its own."""
    labels = np.arange(count) % 10
    pixels = np.random.default_rng(seed).integers(128, size=(count, 3072))
    pixels += 100 * (np.arange(3072) // 300 == labels[:, None])
    return np.column_stack([labels, pixels]).astype(np.uint8).tobytes()
