import pytest
from helpers import LECTURE, svmloss, value, write


def read(text, options=""):
    return svmloss(f"{options} -f json", text.replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("text", "options", "classes"),
    [
        ("id,fold,p_a,p_b,y_pred,y_true / 7,1,1.5,2,1,0", "", ["a", "b"]),
        ("Unnamed: 0,a,b,True Label / 0,1.5,2,A", "", ["a", "b"]),
        ("image_id,a,b,label,loss,epoch / 7,1.5,2,a,0.7,1.5", "", ["a", "b"]),
        ("label,target,a,b,comment / a,0,1.5,2,fine", "", ["a", "b"]),
        ("probability(a),probability(b),label / 1.5,2,a", "", ["a", "b"]),
        ("P(class=a),P(class=b),label / 1.5,2,a", "", ["a", "b"]),
        (".pred_a,.pred_b,truth / 1.5,2,a", "", ["a", "b"]),
        ("Iris-a,Iris-b,label / 1.5,2,Iris-a", "", ["a", "b"]),
        ("a score,b score,label / 1.5,2,a", "", ["a score", "b score"]),
        ("New York,New Jersey,label / 1.5,2,new york", "", ["New York", "New Jersey"]),
        ("cat,cab,label / 1.5,2,cat", "", ["cat", "cab"]),
        ("NA,EU,label / 1.5,2,NA", "", ["NA", "EU"]),
        ("a,A,label / 1.5,2,a", "", ["a", "A"]),
        ("Kro\u0308te,b,label / 1.5,2,kröte", "", ["Kro\u0308te", "b"]),
        ("id,en,label / 1.5,2,0", "", ["id", "en"]),
        ("fold,call,label / 1.5,2,0", "", ["fold", "call"]),
        ("loss,win,label / 1.5,2,loss", "", ["loss", "win"]),
        ("loss,win / 1.5,2", "-y loss", ["loss", "win"]),
        ("loss,win,label / 1.5,2,0", "--classes loss,win", ["loss", "win"]),
        ("target,other,class / 1,1.5,target", "", ["target", "other"]),
        ("x,y,label / 1.5,2,0", "", ["x", "y"]),
        ("2,1,label / 1.5,2,2.0", "", ["2", "1"]),
        ("s_1,s_2,label / 1.5,2,1", "", ["1", "2"]),
        ("-1,1,label / 1.5,2,-1", "", ["-1", "1"]),
        ("5,7,label / 1.5,2,0", "--label-base 0", ["5", "7"]),
        ("a,b,label / 1.5,2,1", "--label-base 1", ["a", "b"]),
        ("no,yes,label / 1.5,2,False", "", ["no", "yes"]),
        ("a,b,label / 1.5,2,b", "-y a", ["a", "b"]),
        ("a,b,label / 1.5,2,a", "--classes x,z", ["x", "z"]),
        ("a,b,label / 1.5,2,a", "--classes b,a", ["b", "a"]),
        ("a,b,label / 1.5,2,0", "--classes b,a", ["b", "a"]),
        ("n,b,a,kind / 9,2,1.5,a", "--score-columns a,2 --label-column KIND", ["a", "b"]),
        ("n,p[a],p[b],k / 9,1.5,2,a", "--score-columns 'p[*' --label-column 4", ["a", "b"]),
        ("a,1.5,2", "--classes a,b", ["a", "b"]),
        ("img.png,1.5,2,0", "", ["0", "1"]),
        ("0,1.5,2,1", "--label-column 1 --id-column 4", ["0", "1"]),
    ],
)
def test_roles_and_names(text, options, classes):
    run = read(text, options)
    assert (run.json["classes"], run.losses, run.json["warnings"]) == (classes, [1.5], [])


@pytest.mark.parametrize(
    ("text", "options", "classes"),
    [
        ("s,label / -2,-1 / .5,+1", "", ["-1", "1"]),
        ("prediction,label / -2,0 / .5,1.0", "", ["0", "1"]),
        ("s,label / -2,FALSE / .5,True", "", ["false", "true"]),
        ("s,label / -2,ham / .5,Spam", "--classes ham,spam", ["ham", "spam"]),
        ("s,label / -2,1 / .5,2", "--label-base 1", ["1", "2"]),
        ("-2,.5", "-y -1,1", ["-1", "1"]),
    ],
)
def test_binary_labels(text, options, classes):
    run = read(text, options)
    assert (run.json["classes"], run.losses) == (classes, [0, 0.5])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b,label,Resample / 1.5,2.5,a,Fold1", ["Note", '"Resample"']),
        ("id,a,b,label / 7,1,2,a", ["Note", '"id" as the id']),
        ("age,a,b,label / 41,1.5,2.5,0", ["?", '"age"', "--score-columns"]),
        ("a,b,weight,label / 1.5,2.5,0.5,a", ["?", '"weight"']),
        ("logit_a,logit_b,latency_ms,label / 1.5,2.5,0.5,0", ["Note", '"latency_ms"']),
        ("logit_a,logit_b,prob_a,prob_b,label / 1.5,2.5,.3,.7,0", ["?", '"prob_*"']),
        ("s0,s1,entropy,label / 1.5,2.5,0.5,0", ["Note", 'skipped "entropy"']),
        ("41,1.5,2.5,0", ["?", "column 1"]),
        ("Results / 1.5,2.5,0", ["Note", "line 1", "title"]),
    ],
)
def test_a_choice_that_could_be_wrong_is_told(text, words):
    run = read(text)
    assert run.status == (0 if "Note" in words else 2)
    assert [word for word in words if word not in run.err] == []


def test_a_plain_file_needs_no_note():
    assert read("id,a,b,label / 7,1,2.5,a / 8,2,0.5,b").err == ""
    assert read("big_cat,big_dog,frog,label / 1.5,2.5,3.5,big_cat").err == ""
    assert read("normal,grade1,grade2,label / 1.5,2.5,3.5,0 / 1.5,2.5,3.5,2").err == ""


def test_a_coordinate_taken_for_the_label_is_told():
    assert "--label-column" in svmloss("train", "x,y,kind\n1,0,a\n2,1,b\n").err
    assert svmloss("train --binary", "x,x2,y\n1,.5,0\n2,.5,1\n").err == ""


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("cat,frog,label / 1,2,forg", "", ["line 2", '"forg"', 'mean "frog"']),
        ("a,b,label / 1,2,", "", ["line 2", "empty"]),
        ("a,b,label / 1,2,2", "", ["--label-base 1"]),
        ("a,b,label / 1,2,-1 / 1,2,0 / 1,2,1", "", ["-1", "--ignore-label"]),
        ("a,b,label / 1,2,0", "--label-base 1", ["1 to 2"]),
        ("1,2,label / 1.5,2,0", "", ["--label-base"]),
        ("1,other,label / 1.5,2,0", "", ["--label-base"]),
        ("a,b,label / 1,2,0.5", "", ["0.5", "--label-column"]),
        ("win,draw,loss,label / 1.5,2.5,.5,win", "", ['"loss"', "--score-columns"]),
        ("a,a,label / 1,2,0", "", ["no name of their own", "--score-columns 1,2"]),
        ("a,b,c,label / 1,2,,a", "", ['"c"', "empty"]),
        ("a,b,c,label / 1,2,NA,a", "", ['"c"', "NA"]),
        ("a,b,c,label / 1,2,oops,c", "", ['"c"', "oops"]),
        ("day,a,b,label / 2024-01-31,1,2,a", "", ['"day"', "--skip-columns day"]),
        ("run,a,b,label / 3fa85f64,1,2,a", "", ['"run"', "--skip-columns run"]),
        ("1,2,3 / 1.5,2,3 / 1.5,2,3", "-y 0,1 -", ["2 labels for 3", "--header"]),
        ("a,b,label / 1,2,a", "--classes b,c", ["--classes"]),
        ("a,b,label / 1,2,a", "--classes a,b,c", ["--classes", "3"]),
        ("a,b,label / 1,2,a", "--label-column lable", ['mean "label"']),
        ("a,b,label / 1,2,a", "--score-columns 'z*'", ["z*"]),
        ("pred,label / 1,1", "", ["only the predicted class"]),
        ("s,label / 1,-1 / 2,0 / 3,1", "", ["line 3", "one score"]),
        ("s,label / 1,ham", "", ["--classes"]),
        ("1.5,2,cat", "", ["--classes"]),
        ("0,2.5,1.5,1", "", ["--label-column"]),
        ("13,-7,1", "", ["--label-column"]),
    ],
)
def test_refusals(text, options, words):
    assert read(text, options).refused(*words)


def test_shards_are_matched_by_name_and_numbered_on():
    write("b.csv", "label,frog,cat,car\ncat,-1.7,3.2,5.1\n")
    write("c.json", '{"scores": [[3.2, 5.1, -1.7]], "labels": [0]}')
    write("d.csv", "car,frog,cat,label\n5.1,-1.7,3.2,2\n")
    run = svmloss(f"{LECTURE} b.csv c.json d.csv -f json")
    assert run.losses == [2.9, 0, 12.9, 2.9, 2.9, 2.9]
    assert run.json["examples"][-1] == {"id": "6", "label": "cat", "predicted": "car", "loss": 2.9}


def test_labels_run_on_over_shards():
    assert value(f"{write('a.csv', '1.5,2')} {write('b.csv', '1.5,2')} -y 0,1") == 1


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("cat,car,toad,label\n1,2,3,cat", "toad"),
        ("cat,car,label\n1,2,cat", "2 classes"),
        ("cat,car,frog,label,sample_weight\n1,2,3,cat,1", "sample weights"),
    ],
)
def test_shards_that_do_not_fit(text, word):
    assert svmloss(f"{LECTURE} {write('b.csv', text)}").refused("b.csv", word)
