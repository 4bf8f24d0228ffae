from unittest.mock import patch

import numpy as np
import pytest

from svmloss_cli.core.clusters import KeyCount, keys_of_numbers, keys_of_texts, packed


def test_a_key_depends_on_the_whole_text_and_on_nothing_else():
    texts = ["", "é", "a\0b", "\ud800", *("x" * n + end for n in range(26) for end in "ab")]
    texts += ["aaaaaaaabbbbbbbb", "bbbbbbbbaaaaaaaa"]
    keys = keys_of_texts(packed(texts)).tolist()
    assert len(set(keys)) == len(texts)
    assert keys == [keys_of_texts(packed([text]))[0] for text in texts]
    assert len(keys_of_texts(packed([]))) == 0


@pytest.mark.parametrize(
    ("different", "copies", "error"), [(3, 9000, 0), (2048, 9, 0), (30_000, 1, 0), (30_000, 2, 0.1)]
)
def test_the_count_is_exact_unless_very_many_keys_repeat(different, copies, error):
    with patch.object(KeyCount, "ROOM", 4096):
        count = KeyCount()
        for part in np.array_split(np.arange(different * copies) % different, 7):
            count.add(keys_of_numbers(part))
        assert count.result() == pytest.approx(different, rel=error)
