import openpyxl
import pytest
from helpers import svmloss, write


def read(content, options="", name="class.csv"):
    path = name if content is None else write(name, content)
    return svmloss(f"practice gradient --seed 1 --roster {path} {options} -f json")


def names(*arguments, **how):
    return [problem["name"] for problem in read(*arguments, **how).json["problems"]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Doe, Jo\nRoe,Al\n  Li   Na \n", ["Doe, Jo", "Roe,Al", "Li Na"]),
        ('"Doe, Jo"\n"Roe, Al"\n', ["Doe, Jo", "Roe, Al"]),
        ("Name\nDoe, Jo\nRoe,Al", ["Doe, Jo", "Roe,Al"]),
        ("007\n1.50\n12\n", ["007", "1.50", "12"]),
        ("Full Name\n1\n2\n", ["1", "2"]),
        ("Student 1\nStudent 2\n", ["Student 1", "Student 2"]),
        ("Doe, Jo\nStudent, Test\n", ["Doe, Jo", "Student, Test"]),
        ("Li\nSum\n", ["Li", "Sum"]),
        ("name,group\nSum,1\nLi,2\n", ["Sum", "Li"]),
        ("Student ID,Name\n1,Jo\n", ["Jo"]),
        ("Surname\tFirst name\tID number\nDoe\tJo\t1\n", ["Jo Doe"]),
        ("Name;Note\nDoe, Jo;a, b, c\n", ["Doe, Jo"]),
    ],
)
def test_names_are_as_in_the_first_release_since_they_decide_the_seeds(content, expected):
    assert names(content) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Student,ID,Section,HW (8)\n,,,Muted\n  Points Possible,,,10\nA B,1,x,\nC D,2,x,\n",
        '"First name","Last name","ID number","Email address"\nA,B,1,a@example.org\nC,D,2,\n',
        "Timestamp,Email Address,What is your name?\n1/2/2026 9:00,a@example.org,A B\n,,C D\n",
        "Student ID\nA B\nC D\nTotal\n",
        "Course 3, autumn\n\nStudent;Points\nA B;1,5\nC D;2\nAverage;1,75\nTotal: 2;\n",
        "name,group\nA B,1\nname,group\nC D\n",
        "sep=;\nName;x\nA B;1\nC D;2\n",
        "| name | group |\n|---|---|\n| A B | 1 |\n| C D | 2 |\n",
        '[{"name": "A B"}, {"name": "C D"}]',
        '["A B", "C D"]',
    ],
    ids=range(10),
)
def test_usual_exports(content):
    run = read(content, "--strict", name="class")
    assert [problem["name"] for problem in run.json["problems"]] == ["A B", "C D"]


def test_a_workbook_with_a_title_and_a_second_sheet():
    book = openpyxl.Workbook()
    for row in (["Course 3"], [], [None, "Student", "Group"], [None, "Doe, Jo", 1]):
        book.active.append(row)
    other = book.create_sheet("Late")
    other.append(["Roe, Al"])
    other.append([4411])
    book.save("class.xlsx")
    assert names(None, name="class.xlsx") == ["Doe, Jo"]
    assert names(None, "--sheet Late", name="class.xlsx") == ["Roe, Al", "4411"]


@pytest.mark.parametrize(
    ("column", "expected"), [("login", "jd1"), ("3", "jd1"), ("Vorname,Nachname", "Jo Doe")]
)
def test_the_column_can_be_chosen(column, expected):
    assert names("Nachname;Vorname;Login;ID\nDoe;Jo;jd1;7\n", f"--name-column {column}") == [
        expected
    ]


def test_a_column_that_is_not_there_is_an_error():
    assert read("name,group\nA,1\n", "--name-column nmae").refused("nmae", '"name", "group"')


def test_a_row_with_a_cell_too_many_is_an_error():
    assert read("name,id\nDoe, Jo,1\nAl,2\n").refused("line 2", "quotes")


@pytest.mark.parametrize("content", ["name,id,\nJo,1,late\n", "name;id\nJo;1;late\n"])
def test_but_not_where_no_comma_can_have_cut_a_name(content):
    assert names(content, "--strict") == ["Jo"]


def test_names_with_commas_can_be_told_apart_in_a_message():
    assert '"Lee, Ann", "Chen, Bo"' in read("Lee, Ann\nChen, Bo\n" * 2).err.splitlines()[-1]


def test_a_huge_file_is_refused():
    assert read("a\n" * 60_000).refused("50,000 rows")


def test_a_name_with_a_comma_and_quotes_keeps_its_spaces_and_so_its_seed():
    found = svmloss("practice --seed 1 --roster - -f json", 'name\nStudent, A "B"\n').json
    assert found["problems"][0]["name"] == 'Student, A "B"'
