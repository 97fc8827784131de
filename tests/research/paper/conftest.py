"""These tests use a WordNet of a few words, so that they pass on a machine that has none."""

import pytest

from muddypoint.research.paper.similarity.wordnet import FOLDER_VARIABLE

# Each noun's parent, and how often it was tagged.
NOUNS = {
    "entity": (None, 0),
    "animal": ("entity", 0),
    "dog": ("animal", 3),
    "mouse": ("animal", 1),
    "plot": ("entity", 7),
}


@pytest.fixture(scope="session")
def small_wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    offsets = {noun: f"{number:08}" for number, noun in enumerate(NOUNS)}
    pointers = {n: f"001 @ {offsets[parent]} n 0000" if parent else "000" for n, (parent, _) in NOUNS.items()}
    files = {
        "data.noun": [
            "  1 A licence",
            *(f"{offsets[n]} 03 n 01 {n} 0 {pointers[n]} | a gloss" for n in NOUNS),
        ],
        "index.noun": [f"{noun} n 1 1 @ 1 0 {offsets[noun]}" for noun in NOUNS],
        "cntlist.rev": [f"{noun}%1:03:00:: 1 {count}" for noun, (_, count) in NOUNS.items() if count],
        "noun.exc": ["mice mouse"],
        "data.verb": [],
        "index.verb": [],
        "verb.exc": [],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines))
    return folder


@pytest.fixture
def wordnet(small_wordnet, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(small_wordnet))


@pytest.fixture
def no_wordnet(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "nowhere"))
