"""The quick parsers take regular blocks, and decline those that only look regular."""

from unittest.mock import patch

import pytest
from helpers import svmloss, tiny_blocks, value

from svmloss_cli.readers.formats import json
from svmloss_cli.readers.text import rows

RECORD = '{"a": 2.5, "b": 0.5, "label": "a"}\n'


@pytest.mark.parametrize(
    ("module", "text"),
    [(rows, "a,b,label\n" + "2.5,0.5,b\n" * 30), (json, RECORD.replace('"a"}', '"b"}') * 30)],
)
def test_regular_blocks_never_reach_the_careful_reader(module, text):
    with tiny_blocks(100), patch.object(module, "parse_rows", side_effect=AssertionError):
        assert value("", text) == 3


def test_keys_that_change_places_are_followed():
    with tiny_blocks(400):
        assert value("--reduction sum", RECORD * 30 + '{"b": 2.5, "a": 0.5, "label": "a"}\n') == 3


@pytest.mark.parametrize("cell", ["+1", ".5", "5.", "01", "1e", "0x1", "true", '"x"'])
def test_a_value_must_be_a_json_number(cell):
    with tiny_blocks(400):
        assert svmloss("", RECORD * 30 + RECORD.replace("0.5", cell)).refused("line 31")
