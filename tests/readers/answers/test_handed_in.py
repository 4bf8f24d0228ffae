"""With the seed hw1, the linear answers of Ann Lee, Ben Lee and Wei Zhang: 5.95, 7.45 and 6.75."""

import shlex
from datetime import datetime

import openpyxl
import pytest
from helpers import svmloss, write

MARK = "practice linear --seed hw1 -f json --answers"
ROSTER = "Name,Email,Student ID\nAnn Lee,ann@x.org,11\nBen Lee,ben@x.org,12\n"
CANVAS = "name,id,sis_id,section,section_id,submitted,attempt,101: What is L?,1.0,{}score\n"


def mark(answers, roster=None, options=""):
    listed = f"--roster {write('class.csv', roster)}" if roster else ""
    return svmloss(f"{MARK} {write('in.csv', answers)} {listed} {options}")


def results(*arguments):
    return [own["result"] for own in mark(*arguments).json["marks"]]


@pytest.mark.parametrize(
    "answers",
    [
        CANVAS.format("")
        + "Ann Lee,501,11,A,12,2026-10-02 10:30:00 UTC,10,5.95,0.0,0.0\n"
        + "Test Student,509,,A,12,2026-10-02 10:20:00 UTC,1,3,0.0,0.0\n"
        + "Ann Lee,501,11,A,12,2026-10-02 10:00:00 UTC,9,1,0.0,0.0\n",
        "Last name,First name,Email address,State,Started on,Completed,Grade/1.00,Response 1\n"
        "Lee,Ann,ann@x.org,Finished,2 October 2026  1:00 PM,2 October 2026  1:05 PM,0,'=5.95\n"
        "Lee,Ann,ann@x.org,Finished,2 October 2026  9:00 AM,2 October 2026  9:05 AM,0,1\n"
        "Lee,Ann,ann@x.org,In progress,3 October 2026  9:00 AM,-,-,2\n"
        "Overall average,,,,,,0,\n",
        "ID,Start time,Completion time,Email,Name,Your name,Answer\n"
        "12,10/2/26 9:00:00,10/2/26 9:05:00,anonymous,,Ann Lee,5.95\n",
        "Id,Start time,Completion time,Email,Name,Name2,Answer\n"
        "12,10/2/26 9:00:00,10/2/26 9:05:00,anonymous,anonymous,Ann Lee,5.95\n",
        '"Timestamp","Username","Your answer"\n'
        '"2026/10/02 9:00:00 AM GMT+2","ann@x.org","1"\n'
        '"2026/10/02 12:10:00 PM GMT+2","Ann@x.org","5.95"\n',
        "Name,Your student number,Answer\n,0011.0,5.95\n",
        "Name,E-Mail-Adresse,Answer\nAnnie,ann@x.org,5.95\n",
    ],
    ids=["Canvas", "Moodle", "Forms", "Forms, Name2", "Google", "no name", "another language"],
)
def test_the_platforms_exports(answers):
    assert results(answers, ROSTER, "--strict") == ["right", "missing"]


@pytest.mark.parametrize(
    ("first", "second", "counting"),
    [
        ("2026-10-02T09:00:00Z", "2026-10-02T10:00:00+02:00", 0),
        ("10/2/26 10:00", "10/2/26 9:00", 0),
        ("13.02.2026 9:00", "01.02.2026 9:00", 0),
        ("1/2/26 9:00", "2/1/26 9:00", 1),
        ("2/1/26 9:00", "1/2/26 9:00", 1),
        ("2026-10-02 1:00 AM", "2026-10-02 12:30 AM", 0),
        ("2026-10-02 9:00", "2026-10-02 9:00", 1),
        ("2026-10-02 9:00", "", 1),
        ("today", "yesterday", 1),
    ],
)
def test_the_latest_time_counts_if_it_is_sure_and_else_the_last_row(first, second, counting):
    [own] = mark(f"Timestamp,Name,Answer\n{first},Ann Lee,0\n{second},Ann Lee,1\n").json["marks"]
    assert own["answer"] == str(counting)


def test_the_times_of_a_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Completion time", "Name", "Answer"])
    book.active.append([datetime(2026, 10, 2, 9, 5), "Ann Lee", 5.95])
    book.active.append([datetime(2026, 10, 2), "Ann Lee", 1, "a remark"])
    book.save("in.xlsx")
    assert svmloss(f"{MARK} in.xlsx").json["right"] == 1
    assert svmloss(f"{MARK} in.xlsx --roster in.xlsx").status == 0


def test_the_address_decides_before_the_name():
    run = mark("Name,Email,Answer\nBen Lee,ben@x.org,7.45\nBen Lee,ann@x.org,5.95\n", ROSTER)
    assert run.json["right"] == 2
    assert 'counts for "Ann Lee"' in run.json["warnings"][0]


def test_a_name_with_an_unknown_address_replaces_no_row_that_has_the_right_one():
    answers = "Name,Email,Answer\nBen Lee,ben@x.org,7.45\nBen Lee,a@y.org,1\nAnn Lee,b@y.org,5.95\n"
    found = mark(answers, ROSTER).json
    assert found["right"] == 2 and "line 3" in found["warnings"][0]


def test_two_of_one_name_are_told_apart_with_or_without_a_roster():
    answers = "Name,Student ID,Answer\nWei Zhang,7,6.75\nWei Zhang,8,1\n"
    roster = "Name,Student ID\nWei Zhang,7\nWei Zhang,8\n"
    assert results(answers, roster, "--strict") == results(answers) == ["right", "wrong"]


@pytest.mark.parametrize(
    "roster", ["Wei Zhang\n" * 2, "Name,Email\nWei Zhang,a@x\nWei Zhang,b@x\n"]
)
def test_a_row_that_fits_two_is_left_to_the_teacher(roster):
    assert results("Name,Answer\nWei Zhang,6.75\n", roster) == ["unreadable"] * 2


def test_a_quiz_with_two_questions_is_a_question():
    answers = CANVAS.format('"102: And now, L?",1.0,') + "Ann Lee,501,11,A,7,,1,3,0,5.95,0,0\n"
    run = mark(answers)
    assert run.refused("2 questions")
    assert results(answers, None, shlex.join(run.offers[-1])) == ["right"]
    assert results(answers, None, "--answer-column 10") == ["right"]
    assert mark("Name,Response 1,Response 2\nAnn Lee,1,2\n").refused("2 questions")


def test_an_anonymous_form_needs_its_column_of_names():
    answers = "ID,Start time,Completion time,Email,Name,Who?,Answer\n11,,,anonymous,,Ben Lee,7.45\n"
    assert mark(answers, ROSTER).refused("--name-column")
    assert results(answers, ROSTER, "--name-column who") == ["missing", "right"]


def test_a_name_that_a_comma_may_have_cut_is_an_error():
    assert mark("name,answer\nLee, Ann,5.95\n", ROSTER).refused("line 2", "quotes")
    assert results("name,answer\nAnn Lee,no idea, sorry\n") == ["unreadable"]
