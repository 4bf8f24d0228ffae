"""`--by`, `--by-file` and `--show`, as a user sees them."""

import csv
import io
import json

import pytest
from helpers import LECTURE, svmloss, tiny_blocks, write

DATA = """cat,car,frog,label,fold,note
3.2,5.1,-1.7,cat,01,first
1.3,4.9,2.0,car,01,second
2.2,2.5,-3.1,frog,2.50,third
"""


def records(run):
    assert run.status == 0, run.err
    return list(csv.DictReader(io.StringIO(run.out)))


def with_note(note, rows=9):
    table = io.StringIO()
    csv.writer(table).writerows([["a", "b", "label", "note"], *[[1.5, 2, "a", note]] * rows])
    return table.getvalue()


def test_groups_take_the_place_of_examples():
    out = svmloss("--by fold -f csv", DATA).out
    assert out == "fold,count,loss,accuracy\n01,2,1.45,0.5\n2.50,1,12.9,0\n"
    lines = svmloss("--by fold -f jsonl", DATA).out.splitlines()
    assert list(map(json.loads, lines)) == svmloss("--by fold -f json", DATA).json["groups"]


@pytest.mark.parametrize("overview", ["--by fold", "--histogram"])
def test_the_table_shows_examples_only_on_request(overview):
    command = f"{overview} --score-columns cat,car,frog"
    assert "predicted" not in svmloss(command, DATA).out
    for asking in ("--all", "--worst 1", "--show note"):
        assert "predicted" in svmloss(f"{command} {asking}", DATA).out


@pytest.mark.parametrize("flag", ["--by", "--show"])
@pytest.mark.parametrize("labels", [("a", "b"), (0, 1)])
def test_a_column_of_numbers_is_no_score(flag, labels):
    data = "a,epoch,b,label\n1.5,7,2,{}\n1.5,8,2,{}\n".format(*labels)
    run = svmloss(f"{flag} epoch -f json", data)
    assert run.json["columns"]["scores"] == ["a", "b"] and run.losses == [1.5, 0.5]


@pytest.mark.parametrize(
    ("scores", "labels"), [("a,b", "a b"), ("a,b", "0 1"), ("p0,p1", "0 1"), ("p_a,p_b", "a b")]
)
def test_columns_that_start_alike_are_no_scores_either(scores, labels):
    rows = "".join(f"7.5,9,1.5,2,{label}\n" for label in labels.split())
    run = svmloss(
        "--by user_age --show user_height -f json", f"user_age,user_height,{scores},label\n{rows}"
    )
    assert run.losses == [1.5, 0.5]


@pytest.mark.parametrize(
    ("header", "labels", "shown"),
    [
        ("a,b,c", "a b", "a"),
        ("a,b,c", "0 2", "a"),
        ("p0,p1,p2", "0 1", "p0,p2"),
        ("s_a,s_b,s_c", "0 0", "s_a"),
        ("s_a,s_b,s_c", "a b", "s_a,s_b,s_c"),
    ],
)
def test_a_score_that_is_shown_stays_a_score(header, labels, shown):
    data = f"{header},label\n" + "".join(f"1.50,2,3,{label}\n" for label in labels.split())
    run = svmloss(f"--show {shown} -f json", data)
    assert run.losses == svmloss("-f json", data).losses
    assert float(run.json["examples"][0][header.split(",")[0]]) == 1.5


def test_no_name_is_twice_in_a_csv_header():
    data = "win,draw,loss,label,count\n1.5,2,0,loss,few\n"
    (row,) = records(svmloss("--show scores -f csv", data))
    assert (row["loss"], row["score_win"], row["score_loss"]) == ("5.5", "1.5", "0")
    (row,) = records(svmloss("--by count -f csv", data))
    assert (row["input_count"], row["count"]) == ("few", "1")


def test_shared_labels_cannot_come_from_a_pipe():
    files = [write(name, "a,b\n1.5,2\n") for name in ("early.csv", "late.csv")]
    assert svmloss([*files, "--labels-file", "-", "--by-file"], "a\n").refused("pipe")


def test_show_in_the_formats_for_programs():
    show = "--show note,margin --show rival,scores,fold"
    first = {"id": "1", "label": "cat", "predicted": "car", "loss": 2.9, "note": "first"}
    first |= {"margin": -1.9, "rival": "car", "scores": [3.2, 5.1, -1.7], "fold": "01"}
    assert svmloss(f"{show} -f json", DATA).json["examples"][0] == first
    assert json.loads(svmloss(f"{show} -f jsonl", DATA).out.splitlines()[0]) == first
    assert svmloss(f"{show} -f csv", DATA).out.splitlines()[:2] == [
        "id,label,predicted,loss,note,margin,rival,cat,car,frog,fold",
        "1,cat,car,2.9,first,-1.9,car,3.2,5.1,-1.7,01",
    ]


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv", "jsonl", "json"])
def test_show_follows_the_worst_examples(form):
    with tiny_blocks():
        out = svmloss(f"--worst 2 --show note,fold,margin -f {form}", DATA).out
    assert out.index("third") < out.index("2.50") < out.index("5.6") < out.index("first")
    assert "second" not in out


def test_computed_names_win_and_other_clashes_are_renamed():
    data = "a,b,label,margin,loss\n1.5,2,a,wide,high\n"
    (row,) = records(svmloss("--show margin,loss -f csv", data))
    assert (row["margin"], row["loss"], row["input_loss"]) == ("-0.5", "1.5", "high")


@pytest.mark.parametrize("flag", ["--by", "--show"])
@pytest.mark.parametrize(
    ("form", "note", "written"),
    [
        ("table", "[red]x[/b]\x1b[2J", r"[red]x[/b]\x1b[2J"),
        ("csv", "=1+1", "'=1+1"),
        ("csv", 'a,"b"', '"a,""b"""'),
        ("jsonl", 'a"\x1b', r'"a\"\u001b"'),
        ("markdown", "a|b *c*", r"a\|b \*c\*"),
        ("latex", r"5%_\input", r"5\%\_\textbackslash{}input"),
    ],
)
def test_text_stays_text(flag, form, note, written):
    with tiny_blocks():
        assert written in svmloss(f"{flag} note -f {form}", with_note(note)).out


def test_a_parquet_date_is_written_as_it_is():
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    for name, days in (("whole.parquet", [0, 0]), ("gaps.parquet", [0, None])):
        columns = {"a": [1.5] * 2, "b": [2.5] * 2, "label": ["a"] * 2}
        pq.write_table(pa.table(columns | {"day": pa.array(days, pa.date32())}), name)
    found = records(svmloss("whole.parquet gaps.parquet --by day -f csv"))
    assert [(row["day"], row["count"]) for row in found] == [("1970-01-01", "3"), ("", "1")]


def test_an_empty_cell_is_a_group():
    run = svmloss("--by note -f json", with_note("x", 2) + "1.5,2,a,\n")
    assert [(g["by"]["note"], g["count"]) for g in run.json["groups"]] == [("x", 2), ("", 1)]


@pytest.mark.parametrize("labels", ["a\nb\n", "a\nb\na\nb\n"], ids=["shared", "for all rows"])
def test_by_file(labels):
    write("early.csv", "a,b\n1.5,2\n1.5,2\n")
    write("late.csv", "a,b\n3.5,2\n1.5,2\n")
    write("labels.txt", labels)
    out = svmloss("early.csv late.csv --labels-file labels.txt --by-file -f csv").out
    assert out == "file,count,loss,accuracy\nearly.csv,2,1,0.5\nlate.csv,2,0.25,1\n"


def test_by_file_matches_shared_labels_by_id():
    write("early.csv", "id,a,b\nx,1.5,2\ny,1.5,2\n")
    write("late.csv", "id,a,b\ny,1.5,2\nx,3.5,2\n")
    write("labels.csv", "id,label,site\nx,a,north\ny,b,south\n")
    run = svmloss("early.csv late.csv --labels-file labels.csv --by-file --by site -f csv")
    assert [(row["file"], row["site"], row["loss"]) for row in records(run)] == [
        ("early.csv", "north", "1.5"),
        ("early.csv", "south", "0.5"),
        ("late.csv", "south", "0.5"),
        ("late.csv", "north", "0"),
    ]


@pytest.mark.parametrize("rows", [1, 3])
def test_shared_labels_must_fit_every_file(rows):
    write("full.csv", "a,b\n1.5,2\n1.5,2\n")
    write("odd.csv", "a,b\n" + "1.5,2\n" * rows)
    write("labels.txt", "a\nb\n")
    run = svmloss("full.csv odd.csv full.csv --labels-file labels.txt --by-file")
    assert run.refused("2 labels")


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--by nothing", "nothing"),
        ("--show nothing", "nothing"),
        ("--by label -f value", "-f json"),
        ("--histogram -f csv", "--plot"),
        ("--plot a.png", "--histogram"),
        ("--by label --worst 1 -f csv", "-f json"),
        ("--show margin --summary", "--summary"),
    ],
)
def test_refusals(flags, word):
    assert svmloss(f"{LECTURE} {flags}").refused(word)
