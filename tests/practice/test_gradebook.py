from pathlib import Path

import pytest
from helpers import svmloss, write

MARK = "practice linear --seed hw1 --roster class.csv --answers in.csv"
ANSWERS = "name,answer\nAnn Lee,5.95\nBen Lee,no idea\nBo Chen,1\n"


def gradebook(roster, options="", answers=ANSWERS):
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
    assert gradebook("Ann Lee\n=1+1\nRay, Cy\n") == [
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
        ("practice --seed 1 --answers in.csv --gradebook g.csv", "--roster"),
    ],
)
def test_what_is_refused_leaves_every_file_as_it_was(arguments, word):
    for name, content in (("class.csv", "Ann Lee\n"), ("in.csv", ANSWERS), ("g.csv", "old")):
        write(name, content)
    assert svmloss(arguments).refused(word)
    assert (Path("class.csv").read_text(), Path("g.csv").read_text()) == ("Ann Lee\n", "old")
