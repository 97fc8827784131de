import json
import pickle
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from muddypoint import MuddypointError, summarize
from muddypoint.cli.main import cli
from muddypoint.research.paper.systems import RECIPES
from muddypoint.settings import Settings
from muddypoint.summarizer.model.folder import SHIPPED
from muddypoint.summarizer.systems import load_system

CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"
CLASS = [
    *["central limit theorem", "Central limit theorem", "I was confused by the central limit theorem"] * 2,
    *["hash tables", "I was confused by hash tables"] * 2,
    "nothing",
]
PIECES = [
    "central limit theorem",
    "CLT",
    "Q-q plot",
    "type 1 error",
    "Nothing",
    "🤔",
    "the",
    "été",
    "?",
    "_",
    "Ⅷ",
]
ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "student": st.sampled_from("abcdef"),
            "text": st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" and\n".join),
        }
    ),
    max_size=14,
)
every_system = pytest.mark.parametrize("system", RECIPES)
pytestmark = pytest.mark.usefixtures("wordnet")


def muddypoint(*words):
    return CliRunner().invoke(cli, list(map(str, words)))


def outline(summary):
    return [(b.phrase, b.supporters, sorted(m.text for m in b.mentions)) for b in summary.bullets]


@every_system
def test_each_system_finds_the_two_issues(system):
    summary = summarize(CLASS, system=system)
    found = [(bullet.phrase.lower(), bullet.supporters) for bullet in summary.bullets]
    assert found == [("central limit theorem", 6), ("hash tables", 4)]
    assert (summary.system, summary.nothing) == (system, 1)
    assert len(summarize(CLASS, system=system, bullets=1).bullets) == 1


@every_system
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=ROWS)
def test_the_invariants_hold(system, rows):
    summary = summarize(rows, system=system)
    for bullet in summary.bullets:
        assert bullet.phrase in [mention.text for mention in bullet.mentions]
        assert len({mention.response_id for mention in bullet.mentions}) == len(bullet.mentions)
        assert all(rows[int(m.response_id)]["text"][m.start : m.end] == m.text for m in bullet.mentions)
    counts = [bullet.supporters for bullet in summary.bullets]
    assert counts == sorted(counts, reverse=True)
    assert len({bullet.phrase for bullet in summary.bullets}) == len(counts)
    assert outline(summarize(rows[::-1], system=system)) == outline(summary)


@every_system
@pytest.mark.parametrize(
    ("texts", "counts"),
    [
        ([], []),
        (["n/a", "none"], []),
        (["🤔", "?!"], []),
        (["hash tables"], [1]),
        (["hash tables"] * 40, [40]),
    ],
)
def test_edge_groups(system, texts, counts):
    assert [bullet.supporters for bullet in summarize(texts, system=system).bullets] == counts


@pytest.mark.parametrize(("system", "size"), [("phrasesum", 3001), ("cdsum", 1001)])
def test_too_large_a_group_is_refused(system, size):
    with pytest.raises(MuddypointError, match=r"at most .* phrases.*--system default"):
        summarize(["hash tables"] * size, system=system)


def test_each_stage_can_move_to_another_worker():
    system, expected = load_system(Settings("cdsum")), summarize(CLASS, system="cdsum")
    value = expected.group
    for stage in (system.extract, system.score, system.cluster, system.represent):
        value = pickle.loads(pickle.dumps(stage(value)))
    assert value == expected


def test_the_command_gives_what_python_gives(tmp_path, write_csv, read_tables):
    file = write_csv(tmp_path / "in.csv", [("A", "1", f"s{n}", text) for n, text in enumerate(CLASS)])
    result = muddypoint("summarize", file, "--out", tmp_path / "out", "--system", "cdsum")
    assert result.exit_code == 0, result.output
    stored = [(row["phrase"], row["supporters"]) for row in read_tables(tmp_path / "out")["summaries"]]
    expected = summarize(CLASS, system="cdsum", prompt="What was confusing?")
    assert stored == [(bullet.phrase, bullet.supporters) for bullet in expected.bullets]


def test_without_wordnet_the_command_says_how_to_get_it(no_wordnet, tmp_path, write_csv, start_muddypoint):
    file = write_csv(tmp_path / "in.csv", [("A", "1", "s", "loops")])
    process = start_muddypoint("summarize", file, "--out", tmp_path / "out", "--system", "simsum")
    assert "apt-get install wordnet-base" in process.communicate()[1] and process.returncode == 1
    assert not (tmp_path / "out").exists()


def test_training_without_wordnet_leaves_out_only_the_svm(small_wordnet, monkeypatch, tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model", ignore=shutil.ignore_patterns("__*"))
    monkeypatch.setenv("MUDDYPOINT_WORDNET", str(tmp_path))
    result = muddypoint("train", CORPUS, "--out", model)
    assert result.exit_code == 0 and "Leaving out the similarity SVM" in result.output
    assert all(summarize(CLASS, system=system, model=model).bullets for system in ("default", "sequencesum"))
    assert "osmosi" not in json.loads((model / "lsa.json").read_text())["stems"]
    monkeypatch.setenv("MUDDYPOINT_WORDNET", str(small_wordnet))
    with pytest.raises(MuddypointError, match="trained without WordNet"):
        summarize(CLASS, system="cdsum", model=model)


@pytest.mark.parametrize(
    ("file", "text"),
    [("lsa.json", '{"stems": ["a"], "vectors": []}'), ("svm.json", '{"weights": {"lin": 1}, "bias": 0}')],
)
def test_a_damaged_part_is_refused(tmp_path, file, text):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    (model / file).write_text(text)
    with pytest.raises(MuddypointError, match="damaged"):
        summarize(CLASS, system="simsum", model=model)
