import json

import pytest
from helpers import svmloss, value, write

A, B = [3.2, 5.1, -1.7], [1.3, 4.9, 2]
NAMES = ["cat", "car", "frog"]
FLAT = [dict(zip([*NAMES, "label"], row, strict=True)) for row in ([*A, "cat"], [*B, "car"])]
COLUMNS = {key: [record[key] for record in FLAT] for key in FLAT[0]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("document", "options"),
    [
        ({"scores": [A, B], "labels": ["cat", "car"], "classes": NAMES, "ids": [7, 8]}, ""),
        ({"Logits": [A, B], "labels": [0, 1], "model": "x", "preds": [1, 1]}, ""),
        ({"scores": [A, B]}, "-y 0,1"),
        ({"scores": list(zip(A, B, strict=True)), "labels": [0, 1]}, "--transpose"),
        ({"scores": [A, B], "labels": ["cat", "car"], "classes": NAMES}, "--classes frog,car,cat"),
        ([A, B], "-y 0,1"),
        ([[*A, "cat"], [*B, "car"]], "--classes cat,car,frog"),
        ([[*A, 0], [*B, 1]], ""),
        (FLAT, ""),
        ({"data": [record | {"id": n} for n, record in enumerate(FLAT)]}, "--label-column label"),
        ({"schema": {}, "data": [record | {"index": n} for n, record in enumerate(FLAT)]}, ""),
        ({"scores": FLAT}, "-y 0,1"),
        ({"results": [{"out": A, "id": 9}, {"out": B, "id": 8}], "labels": [0, 1]}, ""),
        ({"scores": [dict(zip(["a", "b", "loss"], s, strict=True)) for s in (A, B)]}, "-y 0,1"),
        ({"out": [dict(zip(NAMES, s, strict=True)) for s in (A, B)], "time": [0.5, 7.3]}, "-y 0,1"),
        (COLUMNS, ""),
        ({key: dict(enumerate(column)) for key, column in COLUMNS.items()}, ""),
        (dict(enumerate(FLAT)), ""),
        ({"columns": [*NAMES, "label"], "index": [5, 6], "data": [[*A, 0], [*B, 1]]}, ""),
        ([{"out": A, "p": [1, 0, 0], "y": 0}, {"out": B, "p": [0], "y": 1}], "--score-columns out"),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_shapes(document, options, indent):
    assert svmloss(f"{options} --strict -f json", json.dumps(document, indent=indent)).losses == [
        2.9,
        0,
    ]


@pytest.mark.parametrize(
    ("document", "options"),
    [
        ({"scores": A, "label": 0}, ""),
        ({"scores": A, "labels": ["cat"], "classes": NAMES}, ""),
        ({"scores": A, "classes": NAMES}, "-y cat"),
        ({"scores": dict(zip(NAMES, A, strict=True)), "label": "cat"}, ""),
        ({"scores": dict(zip(NAMES, A, strict=True))}, "-y cat"),
        (FLAT[0], ""),
        (A, "-y 0"),
    ],
)
def test_one_example(document, options):
    assert value(options, json.dumps(document)) == 2.9


def test_a_label_for_each_score_is_the_binary_case():
    assert value("", '{"scores": [-2, 0.5], "labels": [false, true]}') == 0.25


@pytest.mark.parametrize(
    "text",
    [
        lines(*FLAT),
        lines(FLAT[0], dict(reversed(FLAT[1].items())) | {"note": "new"}).replace("\n", "\r\n\n"),
        lines({"out": A, "label": 0, "loss": 0.3, "tokens": ["a"]}, {"out": B, "label": 1}),
        lines([*A, 0], [*B, 1]),
    ],
)
def test_lines(text):
    assert svmloss("-f json", text).losses == [2.9, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"scores": [[1, null]], "labels": [0]}', ["row 1", "column 2", "null"]),
        ('{"scores": [[1, true]], "labels": [0]}', ["true"]),
        ('{"scores": [[1, NaN]], "labels": [0]}', ["nan"]),
        ('{"scores": [[1, 1%s]], "labels": [0]}' % ("0" * 400), ["too large"]),
        ('{"scores": [[1, 2], [3]], "labels": [0, 0]}', ["row 2", "1 value"]),
        ('{"scores": [[1, 2]], "labels": [0, 0]}', ['"labels" has 2']),
        ('{"scores": [[1, 2]], "labels": [0], "classes": ["a", "b", "c"]}', ["classes", "3"]),
        ('{"scores": [], "labels": []}', ["no examples"]),
        ('{"scores": [[1, 2]],\n "labels": [0],}', ["line 2", "not valid JSON"]),
        ('[{"a": 1, "a": 2, "label": 0}]', ['"a"', "repeated"]),
        ('[{"a": [1, 2], "b": [3, 4], "label": 0}]', ["--score-columns"]),
        ('[{"a": 1.5, "b": 2.5, "tokens": [7, 8], "label": 0}]', ["--score-columns"]),
        (lines(FLAT[0], {"cat": 1, "car": 2, "label": 0}), ["line 2", '"frog"', "missing"]),
        (
            lines({"s": {"a": 1, "b": 2}, "y": 0}, {"s": {"a": 1, "c": 2}, "y": 0}),
            ["line 2", '"b"'],
        ),
        (lines(*[FLAT[0]] * 1200, FLAT[0] | {"toad": 1}), ["line 1201", '"toad"']),
        (lines(*FLAT)[:-9], ["line 2", "not valid JSON"]),
        ("[" * 100_000, ["too deeply"]),
        ("7", ["one value"]),
        ('{"data": [{"a": 1, "label": 0}], "label": [1]}', ['"label"', "both"]),
        (lines(*[{"logits": [A, B], "labels": [0, 1]}] * 2), ["batch", "each example"]),
    ],
    ids=lambda given: str(given)[:40],
)
def test_refusals(text, words):
    assert svmloss(write("in.json", text)).refused("in.json", *words)
