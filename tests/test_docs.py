"""Every `svmloss` command in the README, the docs and the help runs, and prints what is shown."""

import html
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, cifar_batch, svmloss, write

from svmloss_cli.cli.group import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# After a prompt, with its output below; on a line of its own; or in running text.
COMMAND = re.compile(
    r"^\$ (?P<prompted>.*)\n(?P<shown>(?:(?!\$ |```).*\n)*)"
    r"|^(?P<bare>svmloss .*)|`(svmloss [^`]*)`",
    re.MULTILINE,
)


def output_of(command):
    """What `cat` or `printf` writes. Windows has neither."""
    program, argument = shlex.split(command)
    return {"cat": Path(argument).read_bytes, "printf": lambda: argument.replace("\\n", "\n")}[
        program
    ]()


def check(command, shown=None):
    *source, last = command.split(" | ")
    run = svmloss(last.removeprefix("svmloss "), output_of(*source) if source else "")
    if shown is None:
        assert run.status == 0, f"{command}\n{run.out}{run.err}"
        return
    pattern = re.escape(shown).replace(re.escape("…\n"), r"(?:.*\n)+")  # lines left out
    assert re.fullmatch(pattern, run.out + run.err), f"{command}\n{run.out}{run.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page(page):
    text = page.read_text(encoding="utf-8")
    for name in set(re.findall(r"\w+\.bin\b", text)):
        write(name, cifar_batch(10))
    for found in COMMAND.finditer(text):
        check(found["prompted"] or found["bare"] or found[4], found["shown"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_examples_of_the_help(command):
    for line in svmloss(f"{command} --help").out.rpartition("Examples:\n")[2].splitlines():
        check(line.strip())


def test_the_picture_shows_what_the_program_prints():
    """If this fails, run `make picture`."""

    def words(path):
        texts = re.findall(r">([^<]+)</text>", Path(path).read_text(encoding="utf-8"))
        return html.unescape(" ".join(texts)).split()

    script = [sys.executable, ROOT / "docs/make_picture.py", "now.svg"]
    subprocess.run(script, check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert "12.9" in words("now.svg")
    assert words("now.svg") == words(ROOT / "docs/explain.svg")
