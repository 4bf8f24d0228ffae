"""Times `solve` on a homework problem and at its limit: python benchmarks/solve.py PROGRAM."""

import json
import random
import resource
import statistics
import subprocess
import sys
import time

ROUNDS = 3
# The title, examples, features, decimals, C, and the target in seconds. Labels are random.
WORKS = [
    ("10 × 2, whole numbers", 10, 2, 0, "1", 0.5),
    ("200 × 10, 2 decimals", 200, 10, 2, "1000", 10),
    ("200 × 10, all the digits of a float", 200, 10, 17, "1000", 10),
]


def timed(command, document):
    """Seconds on the clock, and of processor time."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, input=document, text=True, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main():
    chance, missed = random.Random(0), False
    for title, count, width, decimals, cost, most in WORKS:
        rows = [[round(chance.gauss(0, 3), decimals) for _ in range(width)] for _ in range(count)]
        document = json.dumps({"features": rows, "labels": [n % 2 for n in range(count)]})
        runs = [timed([sys.argv[1], "solve", "-C", cost], document) for _ in range(ROUNDS)]
        clock, processor = map(statistics.median, zip(*runs, strict=True))
        print(f"{title}: {clock:.2f} s, {processor:.2f} s of processor time (target {most} s)")
        missed |= clock > most
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
