import gzip
import random
from contextlib import closing

import pytest
from helpers import tiny_blocks, write

from svmloss_cli.readers.source import Source
from svmloss_cli.readers.text.blocks import TextBlock, line_blocks


def test_the_long_lines_of_a_block_are_those_that_splitting_finds():
    chance = random.Random(0)
    for _ in range(500):
        lines = [b"x" * chance.randrange(9) for _ in range(chance.randrange(8))]
        block = TextBlock(b"".join(line + b"\n" for line in lines), "a.csv", 1)
        assert list(block.lines_longer_than(4)) == [line for line in lines if len(line) > 4]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
@pytest.mark.parametrize("size", range(1, 14))
def test_a_windows_line_end_is_one_wherever_a_block_ends(name, size):
    text = b"1,2\r\n33,44\r\n\r\n5,6\r\n"
    write(name, gzip.compress(text) if name.endswith("gz") else text)
    with tiny_blocks(size), closing(Source(name)) as source:
        assert b"".join(block.data for block in line_blocks(source)) == b"1,2\n33,44\n\n5,6\n"
