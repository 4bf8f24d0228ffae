from pathlib import Path

import pytest
from helpers import svmloss, write

SET = "practice linear --seed hw1 --roster class.csv"
MARK = f"{SET} --key key.csv --answers in.csv"
ANSWERS = "name,answer\nAnn Lee,5.95\nBen Lee,no idea\nBo Chen,1\n"


def set_problems(roster, options=""):
    write("class.csv", roster)
    assert svmloss(f"{SET} -o key.csv {options}").status == 0


def gradebook(roster, options="", answers=ANSWERS, at_first=None):
    set_problems(at_first or roster, options * ("name-column" in options))
    write("class.csv", roster)
    write("in.csv", answers)
    run = svmloss(f"{MARK} --gradebook g.csv {options}")
    assert run.status == 0, run.err
    return Path("g.csv").read_text(encoding="utf-8").splitlines()


def test_for_canvas():
    titles = "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section"
    roster = (
        f"{titles},Quiz (11),Current Score\n,,,,,,Muted,\n    Points Possible,,,,,,1,(read only)\n"
        'Ann Lee,1,007,al,,"A, B",1,9\nBen Lee,2,008,bl,,A,1,9\nBo Chen,3,009,bc,,A,1,9\n'
        '"Ray, Cy",4,010,cr,,A,1,9\n"Student, Test",9,,0a1b,,A,,\n'
    )
    assert gradebook(roster, "--points 2.5") == [
        f"{titles},hw1",
        "Points Possible,,,,,,2.5",
        'Ann Lee,1,007,al,,"A, B",2.5',
        "Ben Lee,2,008,bl,,A,",
        "Bo Chen,3,009,bc,,A,0",
        '"Ray, Cy",4,010,cr,,A,0',
    ]


def test_for_moodle():
    roster = (
        '"First name","Last name","ID number",Institution,"Email address","Course total (Real)",'
        '"Last downloaded from this course"\nAnn,Lee,,U,ann@x.org,-,1790000000\n'
    )
    assert gradebook(roster) == [
        "First name,Last name,ID number,Email address,hw1",
        "Ann,Lee,,ann@x.org,1",
    ]


def test_the_column_of_names_that_was_chosen_does_not_replace_the_others():
    roster = "Student,ID,SIS Login ID,Section\nPoints Possible\nA,501,s01,X\n"
    roster += '"Student, Test",509,0a1b,X\n'
    found = gradebook(roster, "--name-column 'SIS Login ID'", "name,answer\ns01,2.85\n")
    assert found == ["Student,ID,SIS Login ID,Section,hw1", "Points Possible,,,,1", "A,501,s01,X,1"]


def test_a_list_of_names_whose_text_stays_text():
    assert gradebook("Ann Lee\n=1+1\nRay, Cy\n", answers="name,answer\nAnn Lee,5.95\n") == [
        "name,hw1",
        "Ann Lee,1",
        "'=1+1,0",
        '"Ray, Cy",0',
    ]


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (f"{MARK} --gradebook class.csv", "input"),
        (f"{MARK} --gradebook g.csv -o g.csv", "two outputs"),
        (f"{MARK} --gradebook g.xlsx", ".csv"),
        (f"{MARK} --gradebook g.csv --points -1", "negative"),
        (f"{MARK} --gradebook g.csv --strict", "not in the roster"),
        (f"{MARK} --points 2", "--gradebook"),
        (f"{SET} --answers in.csv --gradebook g.csv", "--key"),
        (f"{SET} --key key.csv", "--answers"),
        (MARK.replace("key.csv", "in.csv"), "no answer key"),
        (MARK.replace("hw1", "hw2"), "hw2"),
        (MARK.replace("linear", "loss"), "kind"),
        ("practice --seed 1 --answers in.csv --gradebook g.csv", "--roster"),
    ],
)
def test_what_is_refused_leaves_every_file_as_it_was(arguments, word):
    set_problems("Ann Lee\n")
    for name, content in (("in.csv", ANSWERS), ("g.csv", "old")):
        write(name, content)
    assert svmloss(arguments).refused(word)
    assert (Path("class.csv").read_text(), Path("g.csv").read_text()) == ("Ann Lee\n", "old")


CLASS = "Name,Email\nAnn Lee,ann@x.org\nBo Chen,bo@x.org\nBen Lee,ben@x.org\n"


def points(*arguments, **more):
    return [row.rpartition(",")[2] for row in gradebook(*arguments, **more)[1:]]


@pytest.mark.parametrize("row", ["Ann Lee,", "Ann Roth,", ",ann@x.org"])
def test_a_changed_name_changes_no_mark(row):
    now, answers = CLASS.replace("Ann Lee", "Ann Roth"), f"name,email,answer\n{row},5.95\n"
    assert points(now, answers=answers, at_first=CLASS) == ["1", "0", "0"]


def test_a_key_with_only_names_marks_those_whose_names_are_the_same():
    now = CLASS.replace("Bo Chen", "Bo Roth")
    answers = "email,answer\nann@x.org,5.95\nbo@x.org,5.35\n"
    assert points(now, answers=answers, at_first="Ann Lee\nBo Chen\nBen Lee\n") == ["1", "", "0"]
    assert "Bo Roth" in svmloss(f"{MARK} -f json").json["warnings"][0]


def test_a_new_student_does_not_get_the_problem_of_a_namesake():
    now, answers = CLASS + "Ann Lee,new@x.org\n", "email,answer\nnew@x.org,1\n"
    assert points(now, answers=answers, at_first=CLASS) == ["0", "0", "0", ""]


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("Xi Wu,,5.95\nBo Chen,,1", ["", "0", ""]),
        (",,5.95\nBo Chen,,5.35", ["", "1", ""]),
        ("Bo Chen,,1\nBo Chenn,,5.35", ["", "", ""]),
        ("Ann Lee,bo@x.org,5.95", ["", "", "0"]),
        ("Ann Lee,bo@x.org,5.35", ["", "1", "0"]),
        ("Ann Lee,,5.95\nAnn Lee,,", ["", "0", "0"]),
        ("Ann Lee,ann@x.org,1\nAnn Lee,home@x.org,5.95", ["", "", ""]),
        ('Bo Chen,,1\n"Chenn, Bo",,5.35', ["", "", ""]),
        (",ann@x.org,1\n,ann@x.orgg,5.95", ["", "", ""]),
        ("Ann Lee,,5.95\nBob Chan,ann@x.org,5.35", ["", "", ""]),
        ("Ánn-Lee,,<p>5.95</p>", ["1", "0", "0"]),
        ("Ann Lee,,5.95 with margin = 1", ["", "0", "0"]),
    ],
)
def test_a_student_whom_a_doubt_concerns_gets_no_0(rows, wanted):
    assert points(CLASS, answers=f"name,email,answer\n{rows}\n") == wanted


CANVAS = (
    "Student,ID,Section,hw1 (4711),hw10 (4712)\nPoints Possible,,,10.00,5\n"
    "Ann Lee,5,A,EX,1\nBen Lee,6,A,9.00,1\nBo Chen,7,A,7.00,1\nCy Diaz,8,A,8.00,1\nDi,9,A,,1\n"
)


def test_an_assignment_that_exists_keeps_its_points_and_what_cannot_be_marked():
    assert gradebook(CANVAS)[0] == "Student,ID,Section,hw1 (4711)"
    assert points(CANVAS) == ["10", "EX", "9.00", "0", "8.00", "0"]
    assert "1 mark in" in svmloss(f"{MARK} --gradebook g.csv --points 10").err
    assert svmloss(f"{MARK} --gradebook g.csv --points 1").refused("worth 10")


def test_moodle_does_not_say_what_an_assignment_is_worth():
    roster = "Name,Quiz: hw1 (Real)\nAnn Lee,-\nBen Lee,-\nBo Chen,4.00\n"
    assert points(roster, "--points 5") == ["5", "", "0"]
    assert svmloss(f"{MARK} --gradebook g.csv").refused("--points")


@pytest.mark.parametrize("seed", ["Final Score", "Week 1 Current Points", "Section"])
def test_a_seed_that_canvas_would_drop_is_refused_before_the_problems_are_set(seed):
    write("class.csv", CANVAS)
    assert svmloss(["practice", "--seed", seed, "--roster", "class.csv"]).refused(seed)


@pytest.mark.parametrize(
    "export",
    [
        "Timestamp,Email Address,Score,What is L?\n2026/10/02 15:04:05,ann@x.org,0 / 1,5.95",
        "ID,Start time,Completion time,Email,Name,Total points,Loss,Points - Loss,Feedback - Loss\n"
        "1,10/2/26 9:00:00,10/2/26 9:05:00,ann@x.org,Ann Lee,0,5.95,0,",
        "Name,ID,SISID,SectionIDs,Submitted,ElapsedTime,Attempt,ItemID,ItemType,"
        '"Find L, the average hinge loss plus the penalty, to 2 decimals.",EarnedPoints,Status\n'
        "Ann Lee,55,007,3,2026-10-02 10:30:00 UTC,00:03:10,1,812,numeric,5.95,0,Graded",
    ],
    ids=["Google Forms", "Microsoft Forms", "New Quizzes"],
)
def test_the_first_choice_is_the_column_that_has_the_question_as_its_title(export):
    set_problems(CLASS)
    write("in.csv", export)
    [flags, *_] = svmloss(MARK).offers
    assert svmloss([*MARK.split(), *flags, "-f", "json"]).json["right"] == 1


@pytest.mark.parametrize(
    ("kind", "answer", "result"),
    [
        ("linear", "5.95, Δ=1", "unreadable"),
        ("linear", "5.95 - using margin: 1", "unreadable"),
        ("linear", "5.95 with R(W) = 12", "unreadable"),
        ("linear", "L = 5.95; N = 2", "unreadable"),
        ("linear", "L1 = (2 x 3 + max(0, 5.9))/2 = 5.95", "right"),
        ("linear", "loss = data + penalty = 4.75 + 1.2 = 5.95", "right"),
        ("max-margin", "w = (1, 2), b = -3 with C = 1", "unreadable"),
    ],
)
def test_only_a_chain_of_equal_things_is_read_by_its_end(kind, answer, result):
    run = svmloss(
        f"practice {kind} --seed hw1 --answers - -f json", f'name,answer\nAnn Lee,"{answer}"'
    )
    assert run.json["marks"][0]["result"] == result


def test_several_processes_give_the_same_marks(monkeypatch):
    write("in.csv", "name,answer\n" + "".join(f"S{n},{n / 4}\n" for n in range(30)))
    command = "practice linear --seed hw1 --answers in.csv -f json"
    alone = svmloss(command).json
    monkeypatch.setattr("svmloss_cli.practice.marks.MANY", 1)
    assert svmloss(command).json == alone


def test_the_row_of_a_student_who_has_left_is_nobody_else_s():
    answers = "name,email,answer\nAnn Lee,ann@x.org,5.95\nAnn Lee,old@x.org,1\n"
    assert points(CLASS, answers=answers, at_first=CLASS + "Ann Lee,old@x.org\n") == ["1", "0", "0"]


def test_a_name_alone_gives_no_0_where_the_addresses_differ():
    now, answers = CLASS.replace("@x", "@y"), "name,answer\nAnn Lee,5.95\nBo Chen,1\n"
    assert points(now, answers=answers, at_first=CLASS) == ["1", "", ""]


def test_a_key_whose_addresses_have_moved_gives_no_mark():
    swapped = "Name,Email\nAnn Lee,bo@x.org\nBo Chen,ann@x.org\nBen Lee,ben@x.org\n"
    assert points(CLASS, answers="name,answer\nAnn Lee,5.95\n", at_first=swapped) == ["", "", "0"]


def test_the_key_knows_the_decimals():
    set_problems(CLASS, "--decimals 1")
    write("in.csv", ANSWERS)
    assert svmloss(MARK).refused("--decimals 1") and svmloss(f"{MARK} --decimals 1").status == 0


@pytest.mark.parametrize("roster", [CANVAS.replace("10.00", "0"), "Name,hw1 (Letter)\nAnn Lee,B\n"])
def test_an_assignment_without_points_is_refused(roster):
    set_problems(roster)
    write("in.csv", ANSWERS)
    assert svmloss(f"{MARK} --gradebook g.csv").refused("not given in points")
