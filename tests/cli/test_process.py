"""The program among other programs: streams, signals and the files that it writes."""

import errno
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import click
import pytest
from helpers import LECTURE, PROGRAM, Run, needs_unix, svmloss, write

from svmloss_cli.cli import destination
from svmloss_cli.cli.group import COMMANDS
from svmloss_cli.cli.group import svmloss as group
from svmloss_cli.cli.options import values

COMMAND = shlex.join(PROGRAM)


def shell(line):
    done = subprocess.run(
        ["bash", "-c", line.replace("svmloss", COMMAND)], capture_output=True, text=True
    )
    return Run(done.returncode, done.stdout, done.stderr)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("svmloss - <&-", ["standard input", "closed"]),
        (f"svmloss {LECTURE} >&-", ["standard output", "closed"]),
        ("svmloss demo >&-", ["standard output"]),
        ("svmloss --help >/dev/full", ["space"]),
        ("svmloss grad --help >&-", ["standard output"]),
        (f"svmloss compare {LECTURE} --match 9.99 >/dev/full", ["space"]),
    ],
)
@needs_unix
def test_trouble_with_a_stream_is_one_line_and_status_2(line, words):
    assert shell(line).refused(*words)


@pytest.mark.parametrize("errors", ["2>/dev/full", "2>&-", "<&- 2>&-"])
@needs_unix
def test_a_message_that_cannot_be_written_changes_nothing(errors):
    assert shell(f"svmloss -s 3.2,5.1 -y 1 -f value {errors}")[:2] == (0, "0\n")
    assert shell(f"svmloss missing.csv {errors}").status == 2


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "link"])
@needs_unix
def test_standard_output_by_name_keeps_what_a_log_has(path):
    os.symlink("/dev/stdout", "link")
    shell(f"echo first > log; svmloss -s 1,2 -y 0 -f value -o {path} >> log")
    assert Path("log").read_text() == "first\n2\n"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@needs_unix
def test_a_run_that_is_told_to_stop_leaves_no_file(name):
    number = getattr(signal, name)
    with subprocess.Popen(
        [*PROGRAM, "-o", "out.csv"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as running:
        running.stdin.write(b"a,b,label\n" + b"1.5,2.5,a\n" * 50_000)  # returns once it is reading
        running.stdin.flush()
        running.send_signal(number)
        running.communicate()
    assert (running.returncode, os.listdir()) == (128 + number, ["samples"])


def test_a_folder_is_no_output_and_a_dash_is_standard_output():
    assert svmloss(f"{LECTURE} -o new/").refused("folder")
    assert svmloss("train samples/points.csv --save -").refused("standard output", "-o")
    assert svmloss("train samples/points.csv --save - -o log.txt").json["format_version"] == 1
    assert sorted(os.listdir()) == ["log.txt", "samples"]


def test_on_windows_files_are_expanded_and_column_patterns_are_not():
    for name in ("p1.csv", "p2.csv"):
        write(name, "p_a,p_b,ms,label\n1,2,9,a\n")
    with patch.object(values, "sys", platform="win32"):
        assert svmloss("p?.csv --score-columns p* -f json").losses == [2, 2]


def test_on_windows_an_invalid_argument_is_a_closed_pipe():
    with (
        patch.object(destination, "sys", platform="win32"),
        pytest.raises(click.exceptions.Exit) as ended,
        destination.writing("pipe"),
    ):
        raise OSError(errno.EINVAL, "Invalid argument")
    assert ended.value.exit_code == 141


def test_a_fault_in_the_program_is_not_a_failed_check():
    code = "import svmloss_cli.cli.group as g, svmloss_cli.__main__ as m; g.run = None; m.main()"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 70


@needs_unix
def test_a_figure_ignores_the_users_matplotlib_settings():
    shell(f"svmloss sweep {LECTURE} --plot plain.png")
    write("matplotlibrc", "savefig.facecolor: red\ntext.usetex: True\nnonsense: 1\n")
    run = shell(f"MPLBACKEND=missing svmloss sweep {LECTURE} --plot other.png")
    assert (run.status, run.err) == (0, "")
    assert Path("other.png").read_bytes() == Path("plain.png").read_bytes()


def test_letters_that_no_font_has_get_a_note():
    assert (
        "no installed font"
        in svmloss("sweep -s 1,2 -y 0 --classes a,\U0010fffd --cell 1,1 --plot a.png").err
    )


def test_a_width_of_zero_counts_as_none(monkeypatch):
    usual = svmloss(LECTURE).out
    monkeypatch.setenv("COLUMNS", "0")
    assert svmloss(LECTURE).out == usual


@pytest.mark.parametrize("name", COMMANDS)
def test_every_choice_and_file_completes(name):
    command = group.get_command(None, name)
    for parameter in command.params:
        offered = parameter.shell_complete(click.Context(command), "")
        if isinstance(parameter.type, click.Choice):
            assert [item.value for item in offered] == list(parameter.type.choices)
        elif "FILE" in (parameter.metavar or parameter.type.name.upper()):
            assert [item.type for item in offered] == ["file"], parameter.name


@pytest.mark.parametrize(
    "line",
    [
        "svmloss a.csv -f csv >> a.csv",
        "svmloss -f csv < a.csv >> a.csv",
        "svmloss a.csv -f csv -o /dev/stdout >> a.csv",
        "ln a.csv b.csv; svmloss grad b.csv >> a.csv",
        "svmloss -s 1,2 --labels-file a.csv >> a.csv",
    ],
)
@needs_unix
def test_output_never_goes_into_an_input(line):
    text = Path(LECTURE).read_text()
    write("a.csv", text)
    assert shell(line).refused("is an input")
    assert Path("a.csv").read_text() == text


@pytest.mark.parametrize("command", [f"{LECTURE} -o", "train samples/points.csv --save"])
def test_a_read_only_file_is_not_replaced(command):
    os.chmod(write("kept.json", "old"), 0o444)
    assert svmloss(f"{command} kept.json").refused("kept.json", "read-only")
    assert Path("kept.json").read_text() == "old"
