import re
from importlib import import_module

import click
import pytest
from helpers import svmloss

from svmloss_cli.cli.group import COMMANDS


def listed(text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+|-C)", text, re.MULTILINE))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_short_help_is_short_and_the_long_is_complete(name):
    short, complete = svmloss(f"{name} -h").out, svmloss(f"{name} --help").out
    command = getattr(import_module(f"svmloss_cli.cli.commands.{name}"), name)
    options = [p for p in command.params if isinstance(p, click.Option) and p.expose_value]
    assert len(short.splitlines()) <= 30
    assert "--format" in listed(short) and "--help" in short
    assert len(listed(complete)) == len([option for option in options if not option.hidden])
    assert short.rpartition("Examples:")[2] == complete.rpartition("Examples:")[2]


def test_the_list_of_commands_is_short():
    assert len(svmloss("-h").out.splitlines()) <= 30


def test_the_short_help_has_the_options_that_most_people_need():
    assert listed(svmloss("loss -h").out) >= {"--scores", "--labels", "--margin", "--expect"}


@pytest.mark.parametrize("width", [50, 64, 80])
def test_no_line_breaks_inside_a_word(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    for name in COMMANDS:
        assert re.findall(r".*\w-\n", svmloss(f"{name} --help").out) == []
