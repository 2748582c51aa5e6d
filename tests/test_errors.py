import pickle

import pytest

import semspace
from semspace.errors import SHELL, SemspaceError, checks_keywords, refuse_unused, restate, speaking


@pytest.mark.parametrize(
    "written, in_python",
    [
        ("is too rare (see --min-count)", "is too rare (see min_count=)"),
        ("build it with --model search.", 'build it with model="search".'),
        ("--unit chooses; give --unit line or --spelling 0", 'unit= chooses; give unit="line" or spelling=0'),
        ('number the rows with --id ""', 'number the rows with id=""'),
        (
            "a word's forms need --stem, and not --no-refine",
            "a word's forms need stem=, and not refine=False",
        ),
        ("choose another -o", "choose another output="),
        ("add one with 'semspace index SPACE'", "add one with space.add_index()"),
        ("use 'semspace build' or 'semspace import'", "use semspace.build() or semspace.import_vectors()"),
    ],
)
def test_a_message_is_restated_for_python_and_kept_for_the_shell(written, in_python):
    error = pickle.loads(pickle.dumps(SemspaceError(written)))
    assert str(error) == in_python
    with speaking(SHELL):
        assert str(error) == written


@pytest.mark.parametrize(
    "own",
    ["'use --dims here'", repr("it's --dims "), "a--dims.txt", "my --text.csv", "old --id/a.txt", "-o.txt"],
)
def test_the_users_own_text_and_file_names_stay(own):
    assert restate(f"{own} is wrong; give --text") == f"{own} is wrong; give text="


def test_a_warning_speaks_python(lsa):
    with pytest.warns(semspace.SemspaceWarning, match="frequency_within= or letters_within=") as caught:
        semspace.select(lsa, "ship", n=100)
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
def test_a_spaces_notes_speak_their_readers_language(cli, tmp_path):
    space = semspace.build(["A red boat\nA blue boat"], model="search", output=tmp_path / "space")
    assert "language=" in " ".join(space.info()["notes"])
    assert "--language" in " ".join(cli("info", space.path, "--json").json["notes"])


def test_a_mistyped_keyword_names_the_close_spelling():
    with pytest.raises(SemspaceError, match=r"min_cuont= does not apply .* spelling is min_count="):
        semspace.build(["a ship"], min_cuont=2)
    with pytest.raises(TypeError, match="spelling is where="):
        checks_keywords(lambda where=None: None)(wher=1)


def test_only_an_option_away_from_its_default_is_unused():
    def ask(n=10, by=None): ...

    refuse_unused(ask, "here", n=10, by=None)
    with pytest.raises(SemspaceError, match="n= has no effect here"):
        refuse_unused(ask, "here", n=3)
