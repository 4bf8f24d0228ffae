"""Times the problems and the marking of a large class: python benchmarks/marking.py PROGRAM."""

import random
import statistics
import sys
from itertools import product

from solve import ROUNDS, timed

STUDENTS, MOST_SECONDS = 1000, 3.5


def main():
    chance, missed = random.Random(0), False
    # A random answer is the slowest to mark, since every pair of slips is tried on it.
    rows = [f"Student {n},{chance.uniform(1, 9):.3f}\n" for n in range(STUDENTS)]
    for kind, flag in product(("loss", "linear"), ("--roster", "--answers")):
        command = [sys.argv[1], "practice", kind, "--seed", "hw1", flag, "-", "-q", "-f", "csv"]
        runs = [timed(command, "".join(["name,answer\n", *rows])) for _ in range(ROUNDS)]
        clock, processor = map(statistics.median, zip(*runs, strict=True))
        figures = f"{clock:.2f} s, {processor:.2f} s of processor time"
        print(f"{kind} {flag}: {figures} (target {MOST_SECONDS} s)")
        missed |= clock > MOST_SECONDS
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
