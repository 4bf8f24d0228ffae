"""Each slip's number is traced back to it, and the right answer is never called wrong."""

import numpy as np
import pytest
from helpers import LECTURE, svmloss, typed
from pytest import approx

CLASSES = ["frog", "cat", "dog", "bee"]


def by_hand(scores, labels, margin=1, clamp=lambda x: max(0, x), true_too=False):
    rows = zip(scores.tolist(), labels, strict=True)
    return (
        sum(
            clamp(s - row[y] + margin)
            for row, y in rows
            for j, s in enumerate(row)
            if true_too or j != y % 4
        )
        / 4
    )


SLIPPED = {
    "true-class-included": lambda s, y: by_hand(s, y, true_too=True),
    "sum-not-mean": lambda s, y: 4 * by_hand(s, y),
    "divided-by-rivals": lambda s, y: by_hand(s, y) / 3,
    "no-margin": lambda s, y: by_hand(s, y, margin=0),
    "no-clamp": lambda s, y: by_hand(s, y, clamp=float),
    "flipped-sign": lambda s, y: by_hand(-s, y),
    "squared": lambda s, y: by_hand(s, y, clamp=lambda x: max(0, x) ** 2),
    "transposed": lambda s, y: by_hand(s.T, y),
    "labels-off-by-one": lambda s, y: by_hand(s, y - 1),
    "sorted-classes": lambda s, y: by_hand(s, [sorted(CLASSES).index(CLASSES[n]) for n in y]),
}


def problem(seed):
    random = np.random.default_rng(seed)
    scores, labels = random.normal(0, 2, (4, 4)).round(3), random.integers(4, size=4)
    return (
        scores,
        labels,
        ["-s", typed(scores), "-y", typed([labels]), "--classes", ",".join(CLASSES)],
    )


@pytest.mark.parametrize("seed", range(20))
def test_each_slip_is_traced_back(seed):
    scores, labels, arguments = problem(seed)
    for name, slipped in SLIPPED.items():
        number = slipped(scores, labels)
        run = svmloss([*arguments, "--expect", f"{number:.6f}", "-f", "json"])
        is_harmless = number == approx(by_hand(scores, labels))
        assert (run.status, [name] in run.json["matches"]) == (not is_harmless, not is_harmless), (
            name
        )


@pytest.mark.parametrize("seed", range(20))
def test_the_right_answer_passes_to_any_number_of_decimals(seed):
    scores, labels, arguments = problem(seed)
    right = by_hand(scores, labels)
    for number in (
        *(f"{right:.{places}f}" for places in (1, 2, 4, 9)),
        f"tensor({float(np.float32(right))})",
    ):
        assert svmloss([*arguments, "--expect", number]).status == 0
        assert ["classroom"] in svmloss(
            ["compare", *arguments, "--match", number, "-f", "json"]
        ).json["matches"]


@pytest.mark.parametrize(
    ("arguments", "number", "matches"),
    [
        ("-s '.5,2,4.25; 3,1,0' -y 0,1", "4.6250", ["labels-off-by-one"]),
        ("-s '.5,2,4.25; 3,1,0' -y 1,2", "5.1250", ["labels-off-by-one"]),
        ("-s '1; -2' -y 1,0 --classes z,a", "2.5000", ["sorted-classes"]),
        (LECTURE, "3.7333", ["sklearn", "sorted-classes"]),
        (LECTURE, "np.float64(3.1667)", ["sklearn"]),
        (LECTURE, "'<tf.Tensor: shape=(), dtype=float32, numpy=2.4666667>'", ["keras-hinge"]),
    ],
)
def test_more_explanations(arguments, number, matches):
    assert matches in svmloss(f"compare {arguments} --match {number} -f json").json["matches"]


def test_only_a_convention_gets_a_tick():
    def marks(arguments):
        return set(svmloss(f"compare {arguments}").out) & set("✓✗≈")

    assert marks(f"{LECTURE} --match 1.756") == {"✓"}
    assert marks(f"{LECTURE} --match 6.2667") == {"✗"}
    assert marks("-s 0,7.4 -y 0 --match 8") == {"≈"}


def test_matches_come_closest_first():
    found = svmloss("compare -s 0,1.01,-.97 -y 0 --match 2.0 -f json").json
    assert found["matches"] == [["sklearn"], ["keras-categorical-hinge"], ["classroom"]]


def test_a_whole_number_must_be_within_a_percent():
    assert svmloss("-s 0,99.4 -y 0 --expect 100").status == 0
    run = svmloss(f"explain {LECTURE} --expect 5")
    assert (run.status, "more digits" in run.out) == (1, True)


@pytest.mark.parametrize("form", ["value", "csv", "jsonl"])
def test_beside_a_format_for_programs_the_verdict_goes_to_standard_error(form):
    run = svmloss(f"{LECTURE} --expect 1.7556 -q -f {form}")
    assert (run.status, run.out, "pytorch" in run.err) == (
        1,
        svmloss(f"{LECTURE} -f {form}").out,
        True,
    )


def test_with_a_library_the_classroom_number_is_wrong():
    assert svmloss(f"{LECTURE} --as pytorch --expect 1.7556").status == 0
    assert svmloss(f"{LECTURE} --as pytorch --expect 5.2667 -f json").json["matches"] == [
        ["classroom"]
    ]


def test_terms_that_cancel_leave_no_noise():
    assert "e-1" not in svmloss("compare -s 0.1,0.3,-2.1 -y 0 --match 0").out
