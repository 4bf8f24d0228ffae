"""A real pipe, which pauses."""

import json
import os
import subprocess
import threading
import time
from unittest.mock import patch

import pytest
from helpers import PROGRAM, ROOT, svmloss, write

from svmloss_cli.readers import pipe

COUNT = 2500
SCORES = [(n % 7 + 0.5, n % 5 + 0.25, "ab"[n % 2]) for n in range(COUNT)]
ROWS = "".join(f"{a},{b},{y}\n" for a, b, y in SCORES)
RECORDS = [{"a": a, "b": b, "label": y} for a, b, y in SCORES]
TEXTS = {
    "csv": "a,b,label\n" + ROWS,
    "quoted": "note,a,b,label\r\n" + "".join(f'"x\r\ny",{row}\r\n' for row in ROWS.split()),
    "arff": "@relation r\n@attribute a real\n@attribute b real\n@attribute class {a,b}\n@data\n"
    + ROWS,
    "jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "pretty": "".join(json.dumps(record, indent=2) + "\n" for record in RECORDS),
}


@pytest.mark.parametrize(
    ("kind", "options"),
    [*((kind, "-f jsonl") for kind in TEXTS), ("csv", "-f csv --encoding cp1252")],
)
def test_rows_are_written_while_the_pipe_is_open(kind, options):
    arguments, text = [*PROGRAM, "-q", *options.split()], TEXTS[kind].encode()
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    ) as run:
        give_up = threading.Timer(30, run.kill)
        give_up.start()
        threading.Thread(target=lambda: (run.stdin.write(text), run.stdin.flush())).start()
        lines = [run.stdout.readline() for _ in range(COUNT + ("csv" in options))]
        give_up.cancel()
        run.stdin.close()
        run.stdout.read()
    assert (run.returncode, all(lines)) == (0, True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("size", [997, 20_011])
def test_timing_does_not_change_the_result(kind, size):
    text = TEXTS[kind].encode()
    expected = svmloss(f"{write('in', text)} -f json")
    os.remove("in")
    os.mkfifo("in")

    def produce():
        with open("in", "wb", buffering=0) as file:
            for start in range(0, len(text), size):
                file.write(text[start : start + size])
                time.sleep(0.001)

    threading.Thread(target=produce, daemon=True).start()
    with patch.object(pipe, "PATIENCE_SECONDS", 0):
        assert svmloss("in -f json") == expected
    assert expected.json["count"] == COUNT
