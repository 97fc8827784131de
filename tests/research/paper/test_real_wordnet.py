"""`.ci/steps/wordnet.sh` installs WordNet for these."""

import pytest

from muddypoint import MuddypointError
from muddypoint.records import Group, GroupKey, Response
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.phrases import Phrases, Span
from muddypoint.research.paper.similarity.ensemble import ALIKE
from muddypoint.research.paper.similarity.lin import lin
from muddypoint.research.paper.similarity.wordnet import load_wordnet
from muddypoint.settings import Settings
from muddypoint.summarizer.systems import load_system


@pytest.fixture(autouse=True)
def installed():
    try:
        load_wordnet()
    except MuddypointError:
        pytest.skip("WordNet is not installed")


def test_lin_knows_synonyms_and_relatives():
    _, bicycles, car, theorem = lin(load_wordnet(), [("bike",), ("bicycles",), ("car",), ("theorem",)])[0]
    assert bicycles == pytest.approx(1) and 0.5 < car < 1 and theorem < 0.1


def test_the_svm_sees_through_the_papers_example_of_lexical_variety():
    key, texts = GroupKey("A", "1", ""), ["bicycle parts", "bike elements", "normal distribution"]
    answers = Answers.of(Group.of(key, [Response(*key, text, text, text) for text in texts]))
    phrases = Phrases.of(answers, [Span(answer, range(2)) for answer in range(3)])
    similarity = load_system(Settings("cdsum")).score(phrases).similarity
    assert similarity[0, 1] > ALIKE > similarity[0, 2]
