import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muddypoint.essays.documents import parse
from muddypoint.essays.feedback.guide import Guide
from muddypoint.essays.feedback.marking import Marker
from muddypoint.essays.feedback.naming import Namer
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.feedback.uses import NO_WORD_USE, UseFinder, learn_word_use

OWN = "In my opinion these people deserve praise, because helping nature takes patience and effort. "


@pytest.fixture(scope="module")
def source(sample):
    return (sample / "source.txt").read_text("utf-8")


def marks(analysis):
    return [row.text for row in analysis.evidence if row.kind == "passage"]


@given(st.integers(5, 270), st.integers(6, 30))
def test_any_quotation_is_marked(analyse, source, start, length):
    quotation = " ".join(source.split()[start : start + length])
    text = f'{OWN * 2}"{quotation}" {OWN}'
    spans = [span for span, _ in analyse(text)[0].feedback.uses]
    words = [a for a, _ in parse(text).spans if 2 * len(OWN) < a <= 2 * len(OWN) + len(quotation)]
    # Up to two words at each end may belong to a neighbouring sentence.
    assert all(any(start <= word < end for start, end in spans) for word in words[2:-2])
    assert spans and all(start > len(OWN) for start, _ in spans)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("It says that a flood wrecked half of their trees.", ["flood wrecked half of their trees"]),
        ("I know that enginers made a fish lader.", ["enginers made a fish lader"]),
        ("The river and the water matter to a town.", []),
        ("I read The River That Came Back.", []),
    ],
)
def test_paraphrases_and_typos_count_but_not_common_words_or_the_title(analyse, text, marked):
    assert marks(analyse(text)[0]) == marked


def test_a_passage_used_twice_counts_once(analyse):
    analysis = analyse(f"Children swim at the new beach. {OWN}Yes, children swim at the new beach.")[0]
    assert (len(marks(analysis)), len(analysis.feedback.passages)) == (2, 1)


@pytest.mark.parametrize(
    "layout",
    [
        lambda text: text,
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in text.split("\n\n")),
    ],
)
def test_titles_and_credits_are_no_passages(source, layout):
    text = (
        source.replace("Back\n", "Back?\n\nby Ann Lee\n", 1)
        + "\nCopyright © 2020 Ann Lee. Used by permission."
    )
    index = SourceIndex(parse(layout(text)))
    evidence = [index.passages[number] for number in sorted(index.evidence)]
    assert (evidence[0].text[:12], evidence[0].paragraph) == ("Twelve years", 1)
    assert (evidence[-1].text, evidence[-1].paragraph) == ('"Somebody has to keep watching it."', 6)


def test_a_poems_lines_are_passages():
    index = SourceIndex(parse("Rain\nThe gutters sing\nThe windows weep\nAnd all the town\nIs fast asleep"))
    assert index.evidence == {1, 2, 3, 4}


def test_a_copy_is_scored_on_its_own_part(analyse, source):
    own = "I think so because the mill got filters and now salmon, herons and otters are back."
    disguised = " ".join("really" if n % 9 == 8 else word for n, word in enumerate(source.split()))
    alone, *copies = analyse(own, f"{source} {own}", f"{disguised} {own}", f"{source[:700]} {OWN * 5}")
    assert not alone.is_copy and all(copy.is_copy for copy in copies)
    assert (copies[0].estimate, marks(copies[0])) == (alone.estimate, marks(alone))
    assert copies[2].score == 1


def test_no_sample_essay_is_a_copy(analyse, sample_rows):
    assert not any(analysis.is_copy for analysis in analyse(*(row[1] for row in sample_rows)))


@pytest.mark.parametrize(
    ("line", "text", "is_used"),
    [
        (("Otters", "herons", "zebra"), "One otter is back.", True),
        (("birds", "herons"), "I saw herrons.", True),
        (("x", '"fish ladder"'), "They built fish ladders.", True),
        (("x", '"fish ladder"'), "A ladder helps fish.", False),
        (("x", "fish ladder"), "A ladder helps fish.", True),
        (("x", "fish ladder"), "Fish are back.", False),
        (("x", '"the dam"'), "A dam stood there.", False),
        (("river",), "I read The River That Came Back.", False),
        (("play", '"Children swim at the new beach."'), "Now children can swim at a beach.", True),
        (("play", '"Children swim at the new beach."'), "It is no play.", False),
        (("beach", '"Children swim at the new beach."'), "I like a beach.", True),
        (("new beach", '"Children swim at the new beach."'), "I like a beach.", False),
        (("thirst",), "He was thirsty.", True),
        (("arm",), "He joined the army.", False),
        (("play", "fun", '"Children swim at the new beach."'), "It is fun.", True),
    ],
)
def test_what_a_teachers_topic_means(analyse, line, text, is_used):
    assert analyse(text, topics=(line,))[0].features.topics_used == [line[0]] * is_used


ENTRIES = st.sampled_from(["otters", "dam", "salmon eggs", '"bait shop"', "zebra", "river", "the mill"])


@given(st.lists(ENTRIES, min_size=1, max_size=2), ENTRIES, st.integers(0, 51))
def test_adding_a_word_never_lowers_a_count(analyse, sample_rows, line, added, essay):
    before, after = (analyse(sample_rows[essay][1], topics=(tuple(t),))[0] for t in (line, [*line, added]))
    assert after.features.npe >= before.features.npe


TRAIL = """Danger Thin Ice: Keep Off the Lake
Maya came at dawn. A wooden sign leaned in the reeds. It read: DANGER THIN ICE: KEEP OFF THE LAKE.
The cabin fit the traditional definition of a haunted house. There was nobody in sight, not a boat or a shed.
"""
CYCLE = "The Great Water Cycle\nHeat from the sun drives the great water cycle all year. Clouds form later."


@pytest.mark.parametrize(
    ("source", "text", "marked"),
    [
        (
            TRAIL,
            'She saw a sign that said "Danger Thin Ice: Keep Off the Lake".',
            ["Danger Thin Ice: Keep Off the Lake"],
        ),
        (TRAIL, 'Then "Danger thin ice" was on a sign.', ["Danger thin ice"]),
        (TRAIL, 'I read "Danger Thin Ice: Keep Off the Lake". It has a sign.', []),
        (TRAIL, 'In "Danger Thin Ice" she is scared.', []),
        (
            CYCLE,
            'It says "drives the great water cycle all year".',
            ["drives the great water cycle all year"],
        ),
        (CYCLE, "I liked The Great Water Cycle.", []),
    ],
)
def test_a_titles_words_are_evidence_only_as_part_of_a_passage(source, text, marked):
    guide = Guide(word_use=NO_WORD_USE, passages=(), own_topics=(("ice", '"thin ice"'),))
    feedback = Marker(SourceIndex(parse(source)), guide).feedback(parse(text))
    assert [text[start:end] for (start, end), _ in feedback.uses] == marked
    assert not feedback.mentions


def test_a_passage_is_named_as_students_call_it():
    index = SourceIndex(parse(TRAIL))
    quoting = [
        "It fit the traditional definition of a haunted house.",
        "There was nobody in sight, not a boat.",
    ]
    essays = [parse(text) for text in quoting * 4 + ["She found a haunted house."] * 2]
    namer = Namer(UseFinder(index, learn_word_use(index, essays)), essays)
    assert [namer.line(passage)[0] for passage in (4, 5)] == ["haunted house", "There was nobody in sight"]
