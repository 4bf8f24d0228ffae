"""The program as a whole: its arguments, its files, and how it ends."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from helpers import LECTURE, PROGRAM, needs_unix, svmloss, tiny_blocks, without_scanner, write

from svmloss_cli import __version__
from svmloss_cli.cli import progress
from svmloss_cli.cli.group import COMMANDS
from svmloss_cli.scanner import has_scanner

MANY_ROWS = "a,b,label\n" + "1.5,.2,a\n" * 50_000


@pytest.mark.parametrize(
    "arguments",
    [
        f"{LECTURE} --margin 2 -f value",
        f"--margin 2 -f value {LECTURE}",
        f"loss {LECTURE} --margin=2 -fvalue",
        f"--margin 2 loss -f value {LECTURE}",
        "--margin 2 -f value",
        "- --margin 2 -f value",
    ],
)
def test_options_stand_anywhere(arguments):
    assert svmloss(arguments, Path(LECTURE).read_text()).out == "6.266666667\n"


def test_a_value_may_be_spelled_like_a_command():
    assert svmloss("-y train --classes train,car -s 1,2 -f value").out == "2\n"


def test_a_near_miss_gets_a_suggestion():
    assert svmloss(f"expalin {LECTURE}").refused('"explain"')
    assert svmloss(f"{LECTURE} --margn 2").refused("--margin")
    assert svmloss("samples/lectrue.csv").refused('"lecture.csv"')


def test_the_version_says_whether_the_scanner_is_in_use():
    version, reader = svmloss("--version").out.splitlines()
    assert (version, "NumPy" in reader) == (f"svmloss {__version__}", not has_scanner())
    with without_scanner():
        assert "NumPy" in svmloss("--version").out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_ends_with_examples(command):
    examples = svmloss(f"{command} -h").out.rpartition("Examples:\n")[2].splitlines()
    assert examples
    assert all(line.strip().startswith("svmloss ") for line in examples)


def test_a_terminal_without_input_gets_help():
    assert "Commands:" in svmloss("", terminal=["in"]).out
    run = svmloss("explain", terminal=["in"])
    assert run.status == 2
    assert "Examples:" in run.err


@pytest.mark.parametrize(
    ("name", "start"), [("o.json", "{"), ("o.csv", "id,"), ("o.md", "| id"), ("o.tex", "%")]
)
def test_the_extension_picks_the_format(name, start):
    assert svmloss(f"{LECTURE} -o {name}").out == ""
    assert Path(name).read_text().startswith(start)


def test_a_failed_run_leaves_the_old_file_and_no_other():
    write("out.csv", "old")
    with tiny_blocks():
        assert svmloss("-o out.csv", "a,b,label\n" + "1.5,2,a\n" * 1100 + "1,x,a\n").refused('"x"')
    assert Path("out.csv").read_text() == "old"
    assert sorted(os.listdir()) == ["out.csv", "samples"]


def test_no_total_comes_before_an_error():
    with tiny_blocks():
        run = svmloss("-f json", MANY_ROWS[:9910] + "1,x,a\n")
    assert run.refused('"x"')
    assert '"predicted"' in run.out
    assert '"count"' not in run.out


@needs_unix
def test_a_replaced_file_keeps_its_link_and_mode():
    os.chmod(write("real.csv", "old"), 0o600)
    os.symlink("real.csv", "link.csv")
    svmloss(f"{LECTURE} -o link.csv")
    assert Path("real.csv").read_text().startswith("id,")
    assert os.stat("real.csv").st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (f"{LECTURE} -o ./{LECTURE}", "input"),
        (f"{LECTURE} --cost-matrix samples/costs.csv -o samples/costs.csv", "input"),
        ("train samples/points.csv --save samples/points.csv", "input"),
        ("train samples/points.csv --save m.json -o m.json", "two outputs"),
        (f"{LECTURE} -o nowhere/out.csv", "cannot write"),
        (f"{LECTURE} -o out.xlsx", "-f"),
        (f"explain {LECTURE} -o out.csv", "-f"),
    ],
)
def test_outputs_that_are_refused(arguments, word):
    assert svmloss(arguments).refused(word)
    assert os.listdir() == ["samples"]


def test_a_closed_pipe_is_quiet():
    arguments = [*PROGRAM, write("in.csv", MANY_ROWS), "-f", "jsonl"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@needs_unix
def test_an_interrupt_is_quiet_and_leaves_no_file():
    arguments = [*PROGRAM, "-o", "out.csv"]
    with subprocess.Popen(
        arguments,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(MANY_ROWS.encode())  # returns once the program is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (errors.strip(), process.returncode) == (b"", 130)
    assert os.listdir() == ["samples"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("form", ["csv", "table"])
@needs_unix
def test_a_full_disk_is_an_error(form):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, LECTURE, "-f", form], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"Error: standard output: cannot write it: No space left on device.\n"


@pytest.mark.parametrize("form", ["table", "value", "csv", "json"])
def test_a_small_input_imports_only_what_it_needs(form):
    arguments = [sys.executable, "-X", "importtime", *PROGRAM[1:], LECTURE, "-f", form]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()
    }
    needed = {"numpy", "rich"} if form == "table" else {"numpy"}
    assert imported & {"numpy", "rich", "pyarrow", "matplotlib", "uniplot"} == needed


def test_progress_shows_only_on_a_terminal_and_after_a_while(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with patch.object(progress, "PATIENCE_SECONDS", 1e9):
        assert svmloss(LECTURE, terminal=["err"]).err == ""
    with patch.object(progress, "PATIENCE_SECONDS", -1):
        assert "3 examples" in svmloss(LECTURE, terminal=["err"]).err
        assert "loss 0." in svmloss("train samples/points.csv", terminal=["err"]).err
        assert svmloss(LECTURE).err == ""


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("ex", "plain,explain"),
        ("--squ", "plain,--squared"),
        ("samples/l", "file,samples/l"),
        ("x.csv --formulation wo", "plain,worst-rival"),
        ("explain sam", "file,sam"),
        ("demo sc", "plain,scaling"),
    ],
)
def test_shell_completion(words, offered):
    environment = os.environ | {
        "_SVMLOSS_COMPLETE": "bash_complete",
        "COMP_WORDS": f"svmloss {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    done = subprocess.run(PROGRAM, env=environment, capture_output=True, text=True)
    assert done.stdout.split() == [offered]
