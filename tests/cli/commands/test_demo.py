import shlex
import shutil
from pathlib import Path

import pytest
from helpers import needs_unix, svmloss

from svmloss_cli.lessons.topics import TOPICS, lesson_steps
from svmloss_cli.render.document import Paragraph

# A number that the lesson teaches, which the commands at its end must give too.
TAUGHT = {
    "basics": "12.9",
    "margin": "9.1667",
    "scaling": "0.8333",
    "regularization": "0.011",
    "initial-loss": "true-class-included",
    "squared": "6.25",
    "weighted": "20",
    "softmax": "0.0206",
    "training": "0.0872",
    "max-margin": "3.376",
}


@pytest.mark.parametrize("topic", TOPICS)
def test_a_lesson_ends_with_commands_that_reproduce_it_anywhere(topic):
    shutil.rmtree("samples")
    lesson, _, commands = svmloss(f"demo {topic}").out.partition("Try it:")
    runs = [svmloss(line.removeprefix("  svmloss ")) for line in commands.splitlines() if line]
    assert [run.err for run in runs if run.status == 2] == []
    assert TAUGHT[topic] in lesson
    assert any(TAUGHT[topic] in run.out for run in runs)


def test_without_a_topic_it_teaches_the_basics_and_lists_the_rest():
    out = svmloss("demo").out
    assert out.startswith(svmloss("demo basics").out)
    assert [topic for topic in TOPICS if f"  {topic} " not in out] == ["basics"]


def test_pausing_waits_between_steps(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert svmloss("demo --pause", "\n" * 20, terminal=["in", "out"]).err.count("(Enter)") > 3
    assert svmloss("demo --pause").out == svmloss("demo").out


@pytest.mark.parametrize("height", [24, 8])
@pytest.mark.parametrize("topic", TOPICS)
def test_nothing_scrolls_away_before_a_pause(topic, height, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("LINES", str(height))
    out = svmloss(f"demo {topic} --pause", "\n" * 99, terminal=["in", "out"]).out
    screens = out.split("\x1b[1A\x1b[0K\n")
    assert max(screen.count("\n") for screen in screens) < height
    assert "".join(screens).split() == svmloss(f"demo {topic}", terminal=["out"]).out.split()


def test_an_unknown_topic_lists_the_known():
    assert svmloss("demo margins").refused("scaling")


@pytest.mark.parametrize("topic", TOPICS)
def test_a_question_is_the_last_thing_before_a_pause(topic):
    steps = list(lesson_steps(topic))
    asks = [[isinstance(b, Paragraph) and b.text.endswith("?") for b in step] for step in steps]
    assert asks[0][-1]
    assert not any(is_question for step in asks for is_question in step[:-1])


@pytest.mark.parametrize("topic", TOPICS)
@needs_unix
def test_on_a_terminal_the_commands_fit_and_a_shell_reads_them_whole(topic, monkeypatch):
    def commands(**how):
        return svmloss(f"demo {topic}", **how).out.partition("Try it:")[2]

    monkeypatch.setenv("NO_COLOR", "1")
    shown = commands(terminal=["out"])
    assert max(map(len, shown.splitlines())) <= 80
    joined = shown.replace("\\\n", "").splitlines()
    assert list(map(shlex.split, joined)) == list(map(shlex.split, commands().splitlines()))


def test_a_lesson_as_a_handout():
    assert svmloss("demo basics -o lesson.md").out == ""
    assert r"L_{3} &= \max(0, 2.2 - (-3.1) + 1)" in Path("lesson.md").read_text(encoding="utf-8")
    assert svmloss("demo --pause -f latex").refused("--pause")
