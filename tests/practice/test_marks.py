"""With the seed hw1, the linear answers of s01 to s05 are 2.85, 4.55, 5.75, 2.55 and 3.35."""

import csv
import io

import openpyxl
import pytest
from helpers import svmloss, write

from svmloss_cli.core.judging.chance import is_too_frequent
from svmloss_cli.core.totals import total_loss
from svmloss_cli.practice.kinds import KINDS, assign
from svmloss_cli.practice.seeds import seed_for

MARK = "practice linear --seed hw1 --answers"


def mark(content, options="-f json"):
    return svmloss(f"{MARK} {write('in.csv', content)} {options}")


def results(*arguments):
    return {own["name"]: own["result"] for own in mark(*arguments).json["marks"]}


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_of_any_kind_gets_full_marks(kind):
    asked = f"practice {kind} --seed hw2 --roster samples/roster.csv"
    svmloss(f"{asked} -o key.csv")
    assert svmloss(f"{asked} --answers key.csv -f json").json["right"] == 3


def test_each_result_the_totals_and_the_common_slips():
    run = mark("name,answer\ns01,2.85\ns02,5.55\ns03,\ns04,no idea\ns05,4.35\ns06,123.4\n")
    found = run.json
    assert run.status == 0
    assert [found[key] for key in ("right", "wrong", "missing", "unreadable")] == [1, 3, 1, 1]
    assert (
        found["marks"][1].items()
        >= {
            "name": "s02",
            "answer": "5.55",
            "correct": 4.55,
            "result": "wrong",
            "matches": [["true-class-included"]],
            "likely": True,
        }.items()
    )
    assert found["common_slips"] == [{"slip": "true-class-included", "count": 2}]


def test_a_slip_that_may_match_by_chance_is_not_blamed_or_counted():
    table = "name,answer\ns01,2.6\n"
    found = mark(table).json
    [own] = found["marks"]
    assert (own["matches"], own["likely"], found["common_slips"]) == ([["no-bias"]], False, [])
    assert "no-bias" not in mark(table, "-f csv").out
    words = mark(table, "").words
    assert "no-bias" not in words and "For 1 wrong answer, no known slip" in words


@pytest.mark.parametrize(
    "content",
    [
        "Name;Answer\ns01;2,85\ns02;4,550\n",
        "name,answer\ns01,2,85\ns02,4.55,,\n",
        "name,answer,remark\ns01,2.85,hard, but fair\ns02,4,55,fine\n",
        "name,answer,remark\ns01,2.85,\ns02,4,55,\n",
        "name,answer,points\ns01,2.85,1,\ns02,4.55,0,\n",
        "name,answer,\ns01,2.85,late\ns02,4.55,\n",
        "Name,Response 1,Grade\ns01,2.85,1\ns02,4.55,1\nOverall average,,1\n",
        "name answer\ns01 2.85\ns02 4.55\n",
        "Homework 1\nanswer\tStudent\n57/20\ts01\nL = 4.55\ts02\n",
        'Timestamp,Your name,Your answer\n1/2 9:00,s01,"2.85\n"\n1/2 9:05,s02,4.55\n',
        "Schüler,answer\ns01,2.85\ns02,4.55\nTotal,7.4\n",
        '{"name": "s01", "answer": 2.85}\n{"name": "s02", "answer": "4,55"}\n',
        '[{"name": "s01", "answer": 2.85}, {"name": "s02", "answer": 4.55}]',
    ],
    ids=range(13),
)
def test_tables_as_people_save_them(content):
    assert results(content) == {"s01": "right", "s02": "right"}


@pytest.mark.parametrize(
    "bad",
    [
        '"2.85',
        '2"85',
        "1;2|3",
        "1/0",
        "1e999",
        "1e99999999999999999999",
        "nan",
        "9" * 5000,
        "in.csv",
    ],
)
def test_one_bad_row_does_not_stop_the_rest(bad):
    found = results(f'name,answer\ns03,{bad}\ns01,2.85\ns04\ns02,"4.55"\n')
    assert found.pop("s03") in ("unreadable", "wrong")
    assert found == {"s01": "right", "s04": "missing", "s02": "right"}


def test_an_answer_in_a_table_is_never_the_name_of_a_file():
    asked = "practice gradient --seed hw1"
    [problem] = svmloss(f"{asked} --roster - -f json", "A").json["problems"]
    write("g.json", str(problem["answer"]))
    assert svmloss(f"practice gradient --seed {problem['seed']} --answer g.json").status == 0
    assert svmloss(f"{asked} --answers - -f json", "name,answer\nA,g.json").json["unreadable"] == 1


def test_the_roster_decides_the_spelling_the_order_and_who_is_missing():
    write("r.txt", "s01\ns02\ns03\n")
    run = mark("name,answer\nS 02,4.55\ns01,1\nS01,2.85\nso3,5.75\n,7\n", "--roster r.txt -f json")
    marks = [(own["name"], own["result"]) for own in run.json["marks"]]
    assert marks == [("s01", "right"), ("s02", "right"), ("s03", "missing")]
    assert 'the last row counts for "s01"' in run.err
    nameless, stranger = run.json["warnings"]
    assert "row 6" in nameless
    assert '"so3" is not in the roster' in stranger and 'Did you mean "s03"' in stranger


def test_names_that_differ_only_in_case_stay_two_students():
    write("r.txt", "s01\nS01\n")
    found = results("name,answer\ns01,2.85\n", "--roster r.txt -f json")
    assert found == {"s01": "right", "S01": "missing"}


def test_columns_can_be_chosen():
    options = "--name-column {} --answer-column {} -f json"
    table = "Login,Zeit,Antwort\ns01,9:00,2.85\n"
    assert results(table, options.format("login", "antwort")) == {"s01": "right"}
    assert results(table, options.format(1, 3)) == {"s01": "right"}
    assert mark(table).refused("--answer-column")
    assert mark(table, "--answer-column Antwort").refused("--name-column")


def test_a_cell_that_equals_a_columns_number_does_not_make_its_row_the_header():
    table = "Your name,Tries,What is L?\ns01,3,2.85\n"
    assert results(table, "--answer-column 3 -f json") == {"s01": "right"}
    assert results("name,1,2\ns01,7,2.85\n", "--answer-column 2 -f json") == {"s01": "right"}


def test_the_name_column_may_be_the_rosters_alone():
    write("r.csv", "Student,SIS Login ID\nA,s01\n")
    options = "--roster r.csv --name-column 'SIS Login ID' -f json"
    assert results("name,answer\ns01,2.85\n", options) == {"s01": "right"}


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in (["Homework 1"], ["Name", "Answer"], ["s01", 2.85, 7], ["s02", "4,55"], ["s03"]):
        book.active.append(row)
    book.save("in.xlsx")
    found = svmloss(f"{MARK} in.xlsx -f json").json
    assert (found["right"], found["missing"]) == (2, 1)


def test_decimals_apply_to_every_student():
    table = "name,answer\ns01,2.9\ns02,4.55\n"
    assert results(table)["s01"] == "right"
    assert results(table, "--decimals 2 -f json") == {"s01": "wrong", "s02": "right"}


def test_a_students_text_stays_text():
    table = "name,answer\n@s01,=1+1\ns02,[red]\x1b[2J\\input{x} <b>\n"
    header, first, _ = csv.reader(io.StringIO(mark(table, "-f csv").out))
    assert header == ["name", "answer", "correct", "result", "slip"]
    assert first[:2] == ["'@s01", "'=1+1"]
    assert "[red]\\x1b[2J" in mark(table, "").out
    assert "\\input" not in mark(table, "-f latex").out
    assert "<b>" not in mark(table, "-f markdown").out


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("--answers in.csv", "--seed"),
        ("--answers in.csv --seed 1 --answer 3", "--answers"),
        ("--answers in.csv --seed 1 --solution", "--solution"),
        ("--answer-column x", "--answers"),
        ("--name-column x", "--roster"),
        ("--answers in.csv --seed 1", "no answers"),
    ],
)
def test_what_is_refused(arguments, word):
    write("in.csv", "name,answer\n")
    assert svmloss(f"practice {arguments}").refused(word)


@pytest.mark.parametrize(
    "answers",
    [
        "Timestamp,Email Address,Answer\n1,M@x.org,{}\n2,j@x.org,{}\n",
        'name,answer\n"O\u2019Neil, Mary",{}\nruiz josé,{}\n',
        "name,id number,answer\nMolly,1001,{}\nPepe,1002,{}\n",
    ],
)
def test_an_id_or_the_words_of_a_name_find_the_student_in_the_roster(answers):
    header = "First name,Last name,ID number,Email address\n"
    write("roster.csv", header + "Mary,O'Neil,1001,m@x.org\nJosé,Ruiz,1002,j@x.org\n")
    key = svmloss("practice linear --seed hw1 --roster roster.csv -f json").json["problems"]
    answers = answers.format(*(problem["answer"] for problem in key))
    found = results(answers, "--roster roster.csv --strict -f json")
    assert found == {"Mary O'Neil": "right", "José Ruiz": "right"}


def test_numbers_of_rows_are_no_ids():
    write("roster.csv", "id,name\n1,s01\n2,s02\n")
    found = results("id,name,answer\n1,s02,4.55\n2,someone,1\n", "--roster roster.csv -f json")
    assert found == {"s01": "missing", "s02": "right"}


def test_two_students_of_one_name_get_a_mark_each_or_a_warning():
    write("roster.csv", "name,email\ns01,a@x.org\ns01,b@x.org\n")
    options = "--roster roster.csv -f json"
    found = mark("name,email,answer\ns01,b@x.org,1\ns01,a@x.org,2.85\n", options).json
    assert [own["result"] for own in found["marks"]] == ["right", "wrong"]
    assert "fits 2 students" in mark("name,answer\ns01,2.85\n", options).err


def test_a_slip_that_many_made_is_likely_for_each_but_not_for_one_alone():
    def table(count):
        rows = ["name,answer"]
        for name in map("s{}".format, range(count)):
            exercise = assign("linear", seed_for("hw1", name)).exercise
            problem = exercise.case.problem(**exercise.settings, formulation="worst-rival")
            rows.append(f"{name},{total_loss(problem, exercise.batch):.2f}")
        return "\n".join(rows)

    assert mark(table(2)).json["common_slips"] == []
    assert mark(table(20)).json["common_slips"] == [{"slip": "worst-rival-only", "count": 20}]
    assert "Add the terms of all wrong classes" in mark(table(20), "").words


@pytest.mark.parametrize(
    ("matches", "wrong", "expected"),
    [(3, 3, False), (4, 4, True), (20, 120, False), (30, 120, True), (0, 0, False)],
)
def test_how_frequent_is_too_frequent(matches, wrong, expected):
    assert is_too_frequent(matches, wrong) is expected


def test_an_empty_last_row_does_not_hide_an_answer_silently():
    assert "earlier answer" in mark("name,answer\ns01,2.85\ns01,-\n").json["warnings"][0]


def test_a_header_in_another_language_is_no_student():
    write("roster.csv", "Vorname,Nachname,Matrikel\nAnn,Lee,11\nBob,Ray,12\n")
    found = svmloss("practice --seed h --roster roster.csv --name-column 1,2 -f json").json
    assert [problem["name"] for problem in found["problems"]] == ["Ann Lee", "Bob Ray"]
