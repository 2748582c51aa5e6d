"""The same situations, as people save them."""

import json

import pandas as pd
import pytest

import semspace
from semspace.learning import Situation, read_situations

EXPECTED = [
    Situation(["look", "a", "dog"], ["dog", "ball"], [0], "A", {"gaze": ["dog"]}),
    Situation([], ["ball"], [], "A", {"gaze": []}),
    Situation(["oh"], [], [], "A", {"gaze": []}),
    Situation(["the", "ball"], ["dog", "ball"], [1], "B", {"gaze": ["dog", "ball"]}),
]
CSV = """file,utterance,objects,intended,gaze
A,"Look, a dog!",dog ball,dog,dog
A,,ball,,mom
A,oh,,,
B,the ball,dog ball,ball,dog ball
"""
CHAT = """@UTF8
@Begin
@Participants:\tMOT Mother, CHI Target_Child
*MOT:\tLook a dog !
%obj:\tdog ball
%ref:\tdog
%xgaze:\tdog
*CHI:\tdog .
%obj:\tdog
*MOT:\toh .
@End
"""


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeffMy study\n\n" + CSV.replace("\n", "\r\n"),
        CSV.replace("dog ball", '"dog, ball"'),
        CSV.replace("dog ball", "dog; ball"),
        CSV.replace("dog ball", "\"['dog', 'ball']\""),
        CSV.replace("B,the ball,dog ball", 'B,the ball,"Dog,  BALL"'),
        CSV.replace("oh,,,", "oh,NA,NA,NA"),
        CSV.replace("oh,,,", "oh,none,None,none"),
        CSV.replace("dog ball,dog,dog", "dog ball.,dog.,Dog."),
        CSV.replace("\nA,,", "\n,,"),
        CSV.replace("file,utterance,objects,intended", "video,utt,objects.present,objects.referred"),
    ],
)
def test_tables(tmp_path, text):
    assert list(read_situations(saved(tmp_path, "s.csv", text))) == EXPECTED


def test_workbooks_frames_and_lists(tmp_path):
    frame = pd.read_csv(saved(tmp_path, "s.csv", CSV))
    frame.to_excel(tmp_path / "s.xlsx", index=False)
    of_lists = pd.DataFrame(
        {
            "words": s.words,
            "objects": s.objects,
            "intended_positions": s.intended,
            "session": s.session,
            **s.cues,
        }
        for s in EXPECTED
    )
    of_lists.to_parquet(tmp_path / "s.parquet")
    for source in frame, tmp_path / "s.xlsx", of_lists, tmp_path / "s.parquet", EXPECTED:
        assert list(read_situations(source)) == EXPECTED


@pytest.mark.parametrize("tagged", [False, True])
def test_json_lines(tmp_path, tagged):
    records = [
        {
            "words": s.words,
            "objects": s.objects,
            "intended": [s.objects[p] for p in s.intended],
            "file": s.session,
            "cues": [f"gaze:{thing}" for thing in s.cues["gaze"]] if tagged else s.cues,
        }
        for s in EXPECTED
    ]
    assert list(read_situations(saved(tmp_path, "s.jsonl", "\n".join(map(json.dumps, records))))) == EXPECTED


def test_labels_with_spaces():
    table = {"words": ["a", "b", "c"], "objects": ["fire truck, ball", "fire truck", "ball; cup"]}
    assert [s.objects for s in read_situations(table)] == [
        ["fire truck", "ball"],
        ["fire truck"],
        ["ball", "cup"],
    ]


def test_chat(tmp_path):
    path = saved(tmp_path, "s.cha", CHAT)
    assert list(read_situations(path)) == [
        Situation(["look", "a", "dog"], ["dog", "ball"], [0], "", {"%xgaze": ["dog"]}),
        Situation(["oh"], [], [], "", {"%xgaze": []}),
    ]
    assert [s.words for s in read_situations(path, speakers="CHI")] == [["dog"]]
    other = saved(tmp_path, "t.cha", CHAT.replace("%obj", "%sit"))
    assert read_situations(other, objects="sit").objects == ["dog", "ball"]
    with pytest.raises(semspace.SemspaceError, match=r"t.cha has no %obj tier among %ref, %sit.*objects="):
        read_situations(other)


def test_each_file_of_a_folder_is_its_own_session(tmp_path):
    for name in "ab":
        saved(tmp_path, f"{name}.csv", "utterance,objects\nhi,ball\n")
    assert read_situations(tmp_path).sessions.tolist() == [0, 1]


def test_a_column_that_may_hold_the_answers_is_not_taken_as_a_cue(tmp_path):
    path = saved(tmp_path, "s.csv", CSV.replace("intended", "target"))
    with pytest.warns(semspace.SemspaceWarning, match="target.*cues="):
        assert read_situations(path).cue_names == ["gaze"]
    assert read_situations(path, cues=["target"]).cue_names == ["target"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"words": ["a"], "objects": ', "broken JSON"),
        ('{"words": ["a"]}', "no 'objects'"),
        ('{"words": {"a": 1}, "objects": []}', "'words' must be text or a list"),
        ('{"words": ["a"], "objects": [["X"]]}', "'objects' must be text or a list"),
        ('{"words": 5, "objects": ["X"]}', "'words' must be text or a list"),
        ('{"words": ["a"], "objects": true}', "'objects' must be text or a list"),
        ('{"words": ["a"], "objects": ["X"], "intended_positions": [1]}', "intended_positions"),
        ("[1]", "expected a JSON object"),
    ],
)
def test_a_malformed_row_is_named_by_line(tmp_path, line, message):
    path = saved(tmp_path, "s.jsonl", '{"words": ["a"], "objects": ["X"]}\n\n' + line + "\n")
    with pytest.raises(semspace.SemspaceError, match=f"s.jsonl, line 3.*{message}"):
        read_situations(path)


def test_take_and_add():
    situations = read_situations(EXPECTED)
    part = situations.take([3, 1])
    assert (list(part), part.words) == ([EXPECTED[3], EXPECTED[1]], ["the", "ball"])
    assert list(situations.take([0, 1]) + EXPECTED[2:]) == EXPECTED


def test_a_cell_points_into_a_list_of_objects():
    scene = {"words": ["a"], "objects": ["Dog", "fire truck"], "intended": "fire truck", "gaze": "dog"}
    assert list(read_situations([scene])) == [Situation(["a"], scene["objects"], [1], "", {"gaze": ["Dog"]})]


def test_options_are_not_ignored_for_situations_already_read():
    with pytest.raises(semspace.SemspaceError, match="without_cues"):
        read_situations(read_situations(EXPECTED), cues=[])
