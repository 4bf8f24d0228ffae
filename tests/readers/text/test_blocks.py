import random

from svmloss_cli.readers.text.blocks import TextBlock


def test_the_long_lines_of_a_block_are_those_that_splitting_finds():
    chance = random.Random(0)
    for _ in range(500):
        lines = [b"x" * chance.randrange(9) for _ in range(chance.randrange(8))]
        block = TextBlock(b"".join(line + b"\n" for line in lines), "a.csv", 1)
        assert list(block.lines_longer_than(4)) == [line for line in lines if len(line) > 4]
