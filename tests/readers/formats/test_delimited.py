import gzip

import pytest
from helpers import AVERAGE, LECTURE, svmloss, tiny_blocks, value, write
from pytest import approx

ROWS = "3.2,5.1,-1.7,cat\n1.3,4.9,2.0,car\n"
CLEAN = "cat,car,frog,label\n" + ROWS
BARE = "3.2,5.1,-1.7\n1.3,4.9,2.0\n"
NUMBERED = "3.2,5.1,-1.7,0\n1.3,4.9,2.0,1\n"


@pytest.mark.parametrize(
    "arguments",
    [
        *("notes.md", "pandas.csv", "r.txt", "excel.csv", "no_header.csv", "records.json"),
        *("log.jsonl", "../lecture.json", "classes_down.csv --transpose"),
        *("lists.csv", "lecture.arff", "lecture.xlsx"),
        "savetxt.txt --labels-file samples/layouts/labels.txt",
    ],
)
def test_every_sample_is_the_lecture(arguments):
    assert value(f"samples/layouts/{arguments} --strict") == approx(AVERAGE)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
        (CLEAN.replace("\n", "\r"), ""),
        (CLEAN.replace("\n", "\r\r\n"), ""),
        (CLEAN.replace(",", " , ").replace("\n", " \n  \n"), ""),
        (CLEAN.replace("\n", ",\n") + ",,,,\n", ""),
        (",,,,\n" + "".join(f",{line}\n" for line in CLEAN.split()), ""),
        ("".join(f",{line}\n" for line in NUMBERED.split()), ""),
        (CLEAN.replace(",", "\t").replace(".", ","), ""),
        (CLEAN.replace(",", "   ").replace(".", ","), ""),
        (CLEAN.replace(",", "|"), ""),
        (CLEAN.replace(",", ":"), "--delimiter :"),
        ("sep=:\n" + CLEAN.replace(",", ":"), ""),
        ('cat,car,frog,label\n"3,2","5,1","-1,7",cat\n"1,3","4,9",2,car\n', ""),
        (CLEAN.replace("-", "−").replace("2.0", "+2e0").replace("5.1", "\uff15.\uff11"), ""),
        (f"```csv\n{CLEAN}```\n", ""),
        ("Homework 2, problem 1\n" + CLEAN, ""),
        ("Run 7, on 3 May, with 2, 3\n\n" + CLEAN, ""),
        ("Model,resnet\nRows,2\nLearning rate,0.01\n\n" + CLEAN, ""),
        ("Homework 2\n" + CLEAN.replace(",", " "), ""),
        ("cat,car,frog,label,\n3.2,5.1,-1.7,cat,0\n1.3,4.9,2.0,car,1\n", ""),
        ("a(class=cat) | b(class=car) | |\ncat|3.2|1.3|\ncar|5.1|4.9|\nfrog|-1.7|2|\n", ""),
        ("a,b,\ncat,3.2,1.3\ncar,5.1,4.9\nfrog,-1.7,2\n", "--transpose -y cat,car"),
        (",scores,,\n" + CLEAN, ""),
        ("My run\n\ncat 3.2 1.3\ncar 5.1 4.9\nfrog -1.7 2\nlabel 0 1\n", "--transpose --no-header"),
        ("Scores\n" + NUMBERED, ""),
        ("Scores, first, try\n\n" + NUMBERED, ""),
        ("# 1,2,3,0\n#note\n" + NUMBERED, ""),
        ("# id,cat,car,frog,label\n7,3.2,5.1,-1.7,0\n8,1.3,4.9,2.0,1\n", ""),
        ("#,cat,car,frog,label\n1,3.2,5.1,-1.7,0\n2,1.3,4.9,2.0,1\n", ""),
        ("#a,3.2,5.1,-1.7,0\nb,1.3,4.9,2.0,1\n", ""),
        ("9,9,9,9\n" + CLEAN, "--skip-lines 1"),
        ("0,1,2\n" + BARE, "-y 0,1 --header"),
        ("   cat  car  frog label\n0  3.2  5.1  -1.7   cat\n1  1.3  4.9   2.0   car\n", ""),
        ('text,cat,car,frog,label\nnail 5",3.2,5.1,-1.7,cat\n"a ""b""\nc",1.3,4.9,2,car\n', ""),
        ("| **cat** | car | frog | label |\n|:-|-:|-|-|\n| **3.2** | 5.1 | -1.7 | `cat` |\n"
         "| 1.3 | 4.9 | 2 | car |\n", ""),
        ("class,a,b\ncat,3.2,1.3\ncar,5.1,4.9\nfrog,-1.7,2\n", "--transpose -y cat,car"),
        ("label,cat,car\ncat,3.2,1.3\ncar,5.1,4.9\nfrog,-1.7,2\n", "--transpose"),
        ("a (class: cat),b (class: car)\ncat,3.2,1.3\ncar,5.1,4.9\nfrog,-1.7,2\n", ""),
        ("3.2,1.3\n5.1,4.9\n-1.7,2\n", "--transpose -y 0,1"),
    ],
)  # fmt: skip
def test_as_people_save_and_type_it(text, options):
    assert svmloss(f"{options} --strict -f json", text).losses == [2.9, 0]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (CLEAN.replace("4.9", "4.o"), "", ["in.csv", "line 3", 'column "car"', '"4.o"']),
        (CLEAN.replace("4.9", "1_0"), "", ["1_0"]),
        (CLEAN.replace("4.9", "inf"), "", ["line 3", "inf"]),
        (CLEAN.replace("4.9", "1e999"), "", ["too large"]),
        (CLEAN.replace("4.9", ""), "", ["line 3", "empty"]),
        (CLEAN.replace("4.9,", ""), "", ["line 3", "3 cells"]),
        (CLEAN.replace("4.9,", "4,9,"), "", ["line 3", "5 cells"]),
        ("cat,car,label\n" + ROWS, "", ["line 2", "4 cells"]),
        (NUMBERED.replace("5.1", "5.l"), "", ["line 1", "5.l"]),
        (NUMBERED.replace("3.2", ""), "", ["line 1", "empty"]),
        (NUMBERED.replace("3.2", "#N/A"), "", ["line 1", "#N/A"]),
        ("3.2,0\n" + NUMBERED, "", ["line 1"]),
        ("3.2,5.1,\n1.3,4.9,2.0\n", "-y 0,1", ["line 1", "empty"]),
        ("0,1,2\n" + BARE, "-y 0,1", ["--header", "--no-header"]),
        ("a;b;label\n1,234;5,678;a\n", "", ["1,234", "--decimal-comma"]),
        ("a;b;label\n1.234;5,6;a\n", "", ["1.234", "thousands"]),
        ("score\n-2,18\n2,36\n", "-y 0,1", ["--decimal-comma"]),
        ('a,b,label,text\n1,2,a,"open\n1,2,a,x\n', "", ["line 2", "quote"]),
        ('text\ta\tb\tlabel\n"Hi\t1\t2\ta\nsay "x" y\t1\t2\ta\n', "", ["line 2", "quote"]),
        ("path,a,b,\nx.png,1.5,2.5,0.5\n", "-y a", ["line 1", "empty cell"]),
        ("label,a,b,\n0,1.5,2.5,0\n1,1.5,2.5,1\n", "", ["line 1", "empty cell"]),
        ("name,a,b,label\nx,1.5,2,0\ny,1,2,1\nTotal,2.5,4,1\n", "", ["line 4", "total"]),
        ("cat,car,frog,label\n", "", ["no examples"]),
        ("\n \n", "", ["no examples"]),
        (CLEAN.replace("frog", "Kröte").encode("cp1252"), "", ["line 1", "--encoding"]),
        (CLEAN.encode("utf-16"), "", ["--encoding"]),
        (CLEAN.encode("utf-16-le"), "", ["--encoding"]),
        (CLEAN.encode("utf-16")[:-1], "--encoding utf-16", ["--encoding"]),
        (CLEAN, "--encoding klingon", ["klingon"]),
        (b"PK\x03\x04\0\0", "", ["CSV"]),
        (gzip.compress(CLEAN.encode(), mtime=0), "", [".gz"]),
    ],
)
def test_refusals(text, options, words):
    assert svmloss(f"{write('in.csv', text)} {options}").refused(*words)


def test_what_is_ambiguous_is_settled_by_its_flag():
    assert value("--decimal-comma", "a;b;label\n1,234;5,678;a\n") == 5.444
    assert value("--decimal-comma -y 0,1", "score\n-2,18\n0,36\n") == 0.32
    assert value("--no-header -y 0", "0,1,2\n") == 5


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_encodings(encoding):
    data = CLEAN.replace("cat", "Kätzchen").encode(encoding)
    with tiny_blocks(7):
        assert svmloss(f"--encoding {encoding} -f json", data).json["classes"][0] == "Kätzchen"


def test_gzip_whole_and_cut_short():
    packed = gzip.compress(CLEAN.encode())
    assert value(write("in.csv.gz", packed)) == 1.45
    assert svmloss(write("in.csv.gz", packed[:-6])).refused("in.csv.gz", "cut short")


def test_a_place_in_a_turned_table_is_where_the_file_has_it():
    table = ",a,b\ncat,1,2\ncar,3,4.o\n"
    assert svmloss("--transpose -y 0,1", table).refused('line 3, column "b"')


def test_a_forgotten_transpose_is_named():
    path = "samples/layouts/classes_down.csv"
    table = ",a,b,c\ncat,3.2,1.3,2.2\ncar,5.1,4.9,2.5\nfrog,-1.7,2.0,-3.1\n"
    assert svmloss("-y cat,car,frog", table).refused("--transpose")
    assert svmloss("-y 0,1,2 --classes cat,car,frog", table).refused("--transpose")
    assert svmloss("-s '1,2; 3,4; 5,6' -y 0,1").refused("--transpose")
    assert svmloss(path).status == 2


def test_a_folder_is_no_file():
    assert svmloss(f"{LECTURE} samples").refused("samples", "folder")


def test_without_a_header_a_row_of_labels_ends_no_title():
    assert svmloss("--transpose --no-header -f value", "a,0\n\nlabel,2\nb,0\nc,0\n").json == 2


def test_the_first_of_two_faults_is_told_though_blocks_are_read_ahead():
    rows = "a,b,label\n" + "1.5,2,a\n" * 20 + "1,oops,a\n" + '1,2,"a\n'
    with tiny_blocks(20):
        assert svmloss("", rows).refused("line 22", "oops")


def test_a_first_row_of_error_cells_is_no_comment():
    assert svmloss("-y 0,0", "a,b\n#N/A,#N/A\n1.5,2\n").refused("line 2", "#N/A")


@pytest.mark.parametrize("cell", ["1.5,", "1,5;", "1.5  ", '"1.5"\t'])
@pytest.mark.parametrize("before", ["", "1.5,2.5\n" * 20_000], ids=["first", "late"])
def test_a_line_of_too_many_cells_is_refused_before_it_is_split(cell, before):
    assert svmloss("-y 0", before + cell * 1_200_000).refused("1,200,000", "1,000,000")


def test_commas_in_quotes_do_not_count_as_cells():
    assert value("", 'a,b,text,label\n1.5,2.5,"' + "so, " * 1_200_000 + '",a\n') == 2
