"""What `diff` says. `tests/load/test_pairing.py` has which examples it compares."""

import csv
import io
import json

import numpy as np
import pytest
from helpers import LECTURE, svmloss, write

OLD, NEW = "samples/digits_early.csv", "samples/digits.csv"
BOTH = f"diff {OLD} {NEW}"


def arrays(name, **named):
    np.savez(name, **named)
    return name


def model(count=200, lead=1.0):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=count)
    return random.standard_normal((count, 3)) + lead * np.eye(3)[labels], labels


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--margin 2 --squared",
        "--formulation one-vs-all --class-weights 3=5 --class-costs 8=2",
        "--as pytorch",
        "--ignore-label 9",
        "--reduction sum",
    ],
)
def test_it_agrees_with_loss_on_each_file(options):
    old, new = (svmloss(f"{file} {options} -f json") for file in (OLD, NEW))
    found = svmloss(f"{BOTH} {options} -f json").json
    for key, own in (("old", old.json), ("new", new.json)):
        assert found[key] == pytest.approx({"loss": own["loss"], "accuracy": own["accuracy"]})
    changes = np.subtract(new.losses, old.losses)
    error = changes.std(ddof=1) / len(changes) ** 0.5
    assert (found["count"], found["ignored"]) == (len(changes), old.json["ignored"])
    assert (found["change"], found["standard_error"]) == pytest.approx((changes.mean(), error))
    assert found["interval"] == pytest.approx(
        changes.mean() + np.array([-1.96, 1.96]) * error, abs=0.3 * error
    )
    assert [e["change"] for e in found["examples"]] == pytest.approx(sorted(changes)[:-11:-1])
    was, now = (
        np.array([e["label"] == e["predicted"] for e in run.json["examples"]]) for run in (old, new)
    )
    assert (found["fixed"], found["broken"]) == (sum(now & ~was), sum(was & ~now))


def test_the_verdict_comes_first():
    assert svmloss(BOTH).out.startswith("✓ The new model is better: the loss fell by 0.4227 and")
    assert svmloss(f"diff {NEW} {OLD}").out.startswith("✗ The new model is worse: the loss rose")
    assert "the loss per example fell by 0.4227" in svmloss(f"{BOTH} --reduction sum").words


def test_a_change_within_chance_is_unclear():
    scores, labels = model()
    for name, noise in zip("ab", np.random.default_rng(0).normal(0, 0.1, (2, 200, 3)), strict=True):
        arrays(f"{name}.npz", scores=scores + noise, labels=labels)
    run = svmloss("diff a.npz b.npz --fail-if-worse")
    assert run.status == 0 and run.out.startswith("Unclear") and "could be chance" in run.words


@pytest.mark.parametrize("form", ["table", "json", "value", "csv", "jsonl", "markdown", "latex"])
def test_only_the_gate_gives_status_1(form):
    assert svmloss(f"diff {NEW} {OLD} -f {form}").status == 0
    assert svmloss(f"{BOTH} -f {form} --fail-if-worse").status == 0
    run = svmloss(f"diff {NEW} {OLD} -f {form} --fail-if-worse -q -o out")
    with open("out", encoding="utf-8") as file:
        assert run.status == 1 and "worse" in file.read() + run.err
    assert svmloss(f"diff {NEW} {LECTURE} -f {form} --fail-if-worse").refused()


def test_float_noise_is_no_change():
    scores, labels = model()
    arrays("a.npz", scores=scores, labels=labels)
    arrays("b.npz", scores=scores + 7.3, labels=labels)
    found = svmloss("diff a.npz b.npz -f json").json
    assert (found["change"], found["verdict"], found["examples"]) == (0, "unclear", [])
    assert "the same loss" in svmloss("diff a.npz b.npz").out


def test_too_few_examples():
    write("new.csv", "cat,car,frog,label\n9,0,0,cat\n")
    write("old.csv", "cat,car,frog,label\n0,0,0,cat\n")
    run = svmloss("diff old.csv new.csv -f json")
    assert [run.json[key] for key in ("change", "interval", "verdict")] == [-2, None, "unclear"]
    assert "at least 6 examples" in run.err
    assert "95%" not in svmloss("diff old.csv new.csv").out


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_gate_that_cannot_judge_is_an_error(form):
    run = svmloss(f"diff {LECTURE} {LECTURE} --fail-if-worse -f {form}")
    assert run.refused("too few") and run.out == ""
    assert svmloss(f"{BOTH} --cluster ink --fail-if-worse").refused("have 3", "--cluster none")


def gate(old, new, labels, options="", **more):
    for name, scores in (("old.npz", old), ("new.npz", new)):
        arrays(name, scores=scores, labels=labels, **more)
    return svmloss(f"diff old.npz new.npz --fail-if-worse {options}")


@pytest.mark.parametrize("overflowing", [0, 1])
def test_one_overflow_hides_no_collapse(overflowing):
    (old, labels), (new, _) = model(lead=3), model(lead=1)
    (old, new)[overflowing][0, labels[0] - 1] = 65504
    run = gate(old, new, labels)
    assert run.status == 1 and run.out.startswith("✗ The new model is worse")
    assert ("the loss rose by" in run.words) == overflowing and "accuracy fell" in run.words


def test_a_model_that_has_learnt_nothing_is_not_better():
    (old, labels), (new, _) = model(lead=1.5), model(lead=0)
    run = gate(20 * old, new / 1000, labels, "--tolerance 9")
    assert run.status == 1 and "mixed: the loss fell" in run.words


def test_the_tolerance_is_a_share_of_the_old_mean_loss():
    scores, labels = model()
    new = scores - 0.001 * np.eye(3)[labels]
    found = gate(scores, new, labels, "-f json").json
    share = found["interval"][0] / found["old"]["loss"]
    for reduction in ("mean", "sum"):
        below, above = (
            gate(scores, new, labels, f"--tolerance {factor * share} --reduction {reduction}")
            for factor in (0.99, 1.01)
        )
        assert below.status == 1 and "is clearly more than the tolerance" in below.words
        assert above.status == 0 and above.out.startswith("✓")


def test_clusters_by_shape_and_by_flag_are_the_same():
    (old, labels), (new, _), sentences = model(), model(lead=0.9), np.arange(200) // 10
    labels[::7] = -100
    runs = [
        gate(old.reshape(20, 10, 3), new.reshape(20, 10, 3), labels.reshape(20, 10), "-f json"),
        gate(old, new, labels, "-f json --cluster sentence_id", sentence_id=sentences),
        gate(old, new, labels, "-f json --cluster text", text=sentences),
    ]
    assert ["20 clusters" in run.err for run in runs] == [True, False, False]
    for run in runs:
        assert run.json["clusters"] == 20
        assert run.json["interval"] == pytest.approx(runs[0].json["interval"])
    alone = gate(old, new, labels, "-f json --cluster none", sentence_id=sentences).json
    assert alone["clusters"] == alone["count"] == 171


def test_an_id_that_repeats_is_a_question_unless_it_is_constant_or_a_class():
    (scores, labels), rows = model(), np.arange(200)
    run = gate(scores, scores, labels, "-f json", id=rows, run_id=rows * 0, pred_id=rows % 9)
    assert run.json["clusters"] == 200
    run = gate(scores, scores, labels, token_id=rows % 10, text_id=rows // 10)
    assert run.offers == [["--cluster", name] for name in ("token_id", "text_id", "none")]


def test_a_group_is_judged_by_its_clusters():
    (old, labels), (new, _), rows = model(), model(lead=0), np.arange(200)
    run = gate(
        old,
        new,
        labels,
        "--by site --cluster patient_id -f json",
        patient_id=rows // 10,
        site=rows // 150,
    )
    assert [group["verdict"] for group in run.json["groups"]] == ["worse", "unclear"]
    assert run.json["groups"][1]["interval"] is None


def test_show_gives_what_loss_gives_for_each_file():
    show = "--show ink,margin,rival,scores -f json"
    [found] = svmloss(f"{BOTH} {show} --worst 1").json["examples"]
    for side, file in (("old", OLD), ("new", NEW)):
        [own] = svmloss(f"{file} {show} --example {found['id']}").json["examples"]
        assert found["ink"] == own["ink"]
        assert all(found[f"{side}_{name}"] == own[name] for name in ("margin", "rival", "scores"))
    write("old.csv", "id,a,b,new,label\np,1,2,x,a\nq,1,1,y,b\n")
    write("new.csv", "id,b,a,label\nq,1,0,b\np,3,1,a\n")
    assert svmloss("diff old.csv new.csv --show new,scores -f csv").out == (
        "id,label,old,new,change,input_new,old_a,old_b,new_a,new_b\n"
        "p,a,2,3,1,x,1,2,1,3\nq,b,1,0,-1,y,1,1,0,1\n"
    )
    assert svmloss(f"diff {OLD} {OLD} {show}").json["examples"] == []


@pytest.mark.parametrize("more", ["", "-f json", "-f csv", "--by ink --by label"])
def test_each_file_is_held_to_the_limit(more):
    run = svmloss(f"{OLD} {NEW} --by-file --fail-above 0.9 {more}")
    assert run.status == 1
    assert "json" in more or f"The loss of {OLD}, 1.0286, is above" in run.words + run.err
    assert svmloss(f"{OLD} {NEW} --by-file --fail-above 1.03 {more}").status == 0


def test_the_notes_on_scale():
    scores, labels = model(lead=2.5)
    arrays("old.npz", scores=scores, labels=labels)
    arrays("small.npz", scores=scores / 10, labels=labels)
    arrays("right.npz", scores=np.eye(3)[labels] / 10, labels=labels)
    assert "the same examples correctly" in svmloss("diff old.npz small.npz").err
    assert "a higher loss, but also a higher accuracy" in svmloss("diff old.npz right.npz").err
    assert "a lower loss, but also a lower accuracy" in svmloss("diff right.npz old.npz").err
    assert "scale" not in svmloss(BOTH).err


def test_a_mask_is_the_same_as_leaving_examples_out():
    (old, labels), (new, _), mask = model(), model(lead=1.5), np.arange(200) % 3 > 0
    for name, scores in (("old", old), ("new", new)):
        arrays(f"{name}.npz", scores=scores, labels=labels, attention_mask=1 * mask)
        arrays(f"{name}2.npz", scores=scores[mask], labels=labels[mask])
    assert svmloss("diff old.npz new.npz").offers[0] == ["--sample-weight-column", "attention_mask"]
    masked = svmloss("diff old.npz new.npz --sample-weight-column attention_mask -f json").json
    without = svmloss("diff old2.npz new2.npz -f json").json
    assert masked["interval"] == pytest.approx(without["interval"])


def test_no_weight_at_all():
    write("in.csv", "a,b,label,sample_weight\n1,2,a,0\n")
    assert svmloss("diff in.csv in.csv").refused("every sample weight is 0")


def test_probabilities():
    for name, lead in (("old", 1), ("new", 2)):
        scores, labels = model(lead=lead)
        arrays(f"{name}.npz", scores=scores, labels=labels)
        arrays(
            f"{name}p.npz", scores=np.exp(scores) / np.exp(scores).sum(1)[:, None], labels=labels
        )
    change = svmloss("diff old.npz new.npz -f value").json
    assert svmloss("diff oldp.npz newp.npz --from-probabilities -f value").json == pytest.approx(
        change
    )
    for files in ("old.npz newp.npz", "newp.npz old.npz"):
        assert svmloss(f"diff {files} --strict").refused("newp.npz: only some of the files")
        assert "--from-probabilities" not in svmloss(f"diff {files}").err
        assert svmloss(f"diff {files} --strict --raw-scores").status == 0


@pytest.mark.parametrize("column", ["filename", "uuid", "text"])
def test_a_skipped_column_that_shows_another_order_is_an_error(column):
    def saved(name, order):
        rows = "".join(f"pic {n},{n}.5,1.{n},a\n" for n in order)
        return write(name, f"{column},a,b,label\n{rows}")

    both = f"diff {saved('old.csv', range(5))} {saved('new.csv', [0, 2, 1, 3, 4])} -f value"
    assert svmloss(both).refused('"pic 1"', f"--id-column {column}", f"--skip-columns {column}")
    assert svmloss(f"{both} --id-column {column}").json == 0
    assert svmloss(f"{both} --skip-columns {column} --strict").status == 0
    assert svmloss("diff old.csv old.csv --strict").status == 0
    unrelated = svmloss(f"diff old.csv {saved('other.csv', range(5, 10))}")
    assert unrelated.offers == [["--skip-columns", column]]


def test_labels_that_count_columns_in_two_orders_get_advice_that_works():
    write("old.csv", "id,cat,dog,label\na,1.5,2.5,0\nb,3.5,1.5,1\n")
    write("new.csv", "id,dog,cat,label\na,2.5,1.5,0\nb,1.5,3.5,1\n")
    assert svmloss("diff old.csv new.csv").refused("--score-columns cat,dog")
    assert svmloss("diff old.csv new.csv --score-columns cat,dog -f value").json == 0


def test_groups_agree_with_loss():
    old, new = (svmloss(f"{f} --by ink --by label -f json").json["groups"] for f in (OLD, NEW))
    groups = svmloss(f"{BOTH} --by ink --by label -f json").json["groups"]
    assert [(g["by"], g["count"]) for g in groups] == [(g["by"], g["count"]) for g in old]
    for group, before, after in zip(groups, old, new, strict=True):
        wanted = before["loss"], after["loss"], after["loss"] - before["loss"]
        assert (group["old"], group["new"], group["change"]) == pytest.approx(wanted, abs=1e-8)
    assert "too few examples" in svmloss(f"{BOTH} --by ink --by label --precision 1").out


def test_a_group_has_the_interval_of_its_examples_alone():
    three = next(
        g for g in svmloss(f"{BOTH} --by label -f json").json["groups"] if g["by"]["label"] == "3"
    )
    others = " ".join(f"--ignore-label {digit}" for digit in "012456789")
    assert three["interval"] == pytest.approx(svmloss(f"{BOTH} {others} -f json").json["interval"])


@pytest.mark.parametrize("by", ["site", "3"])
@pytest.mark.parametrize("new", ["a,b,label\n1,3,a\n0,1,b\n", "site,a,b,label\n7,1,3,a\n7,0,1,b\n"])
def test_the_old_file_gives_the_groups(new, by):
    write("old.csv", "a,b,site,label\n1,2,5,a\n1,1,6,b\n")
    groups = svmloss(f"diff old.csv {write('new.csv', new)} --by {by} -f json").json["groups"]
    assert [(g["by"][by], g["change"]) for g in groups] == [("5", 1), ("6", -1)]


def test_the_labels_file_gives_the_groups():
    write("old.csv", "id,a,b\np,1,2\nq,1,1\n")
    write("new.csv", "id,a,b\nq,0,1\np,1,3\n")
    write("labels.csv", "id,label,site\nq,b,north\np,a,south\n")
    assert svmloss("diff old.csv new.csv --labels-file labels.csv --by site -f csv").out == (
        "site,count,old,new,change,low,high,verdict\n"
        "south,1,2,3,1,,,unclear\nnorth,1,1,0,-1,,,unclear\n"
    )


def test_rows():
    rows = list(csv.DictReader(io.StringIO(svmloss(f"{BOTH} -f csv").out)))
    assert len(rows) == 300 and list(rows[0]) == ["id", "label", "old", "new", "change"]
    lines = svmloss(f"{BOTH} -f jsonl --worst 3").out.splitlines()
    assert list(map(json.loads, lines)) == svmloss(f"{BOTH} -f json").json["examples"][:3]
    assert svmloss(f"diff {OLD} {OLD} -f csv --worst 3").out == "id,label,old,new,change\n"


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("", "two files"),
        (OLD, "two files"),
        (f"{OLD} {NEW} {NEW}", "two files"),
        ("- -", "standard input"),
        (f"{OLD} {NEW} --by ink -f value", "-f json"),
        (f"{OLD} {NEW} --by ink --worst 2 -f csv", "-f json"),
        (f"{OLD} {NEW} --tolerance 0.1", "--fail-if-worse"),
        (f"{OLD} {NEW} --show ink -f value", "-f json"),
        (f"{OLD} {NEW} --cluster inc", '"ink"'),
        (f"{OLD} {NEW} --by inc", '"ink"'),
        (f"{OLD} {NEW} -o {NEW}", "input"),
    ],
)
def test_bad_usage(arguments, word):
    assert svmloss(f"diff {arguments}").refused(word)


def test_its_own_signs_need_no_other_latex_engine():
    assert svmloss(f"{BOTH} --by ink -f latex").out.isascii()
