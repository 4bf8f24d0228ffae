import shutil

import pytest
from helpers import svmloss

from svmloss_cli.lessons import TOPICS

# A number that the lesson teaches, which the commands at its end must give too.
TAUGHT = {
    "basics": "12.9",
    "margin": "9.1667",
    "scaling": "0.8333",
    "regularization": "0.11",
    "initial-loss": "true-class-included",
    "squared": "6.25",
    "weighted": "20",
    "training": "0.3449",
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


def test_an_unknown_topic_lists_the_known():
    assert svmloss("demo margins").refused("scaling")
