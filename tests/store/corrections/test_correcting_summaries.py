"""Corrections as a pure function. A summary is written as {label: answers}, whatever system made it."""

from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from muddypoint.records import Bullet, Group, GroupKey, Mention, Response, Summary
from muddypoint.store.corrections.applying import correct
from muddypoint.store.corrections.records import (
    Hide,
    LeaveOut,
    Merge,
    Move,
    Rename,
    Reorder,
    SameMeaning,
    Seen,
    answer_key,
)

BEFORE = {"heaps": ["h1", "h2", "h3"], "tries": ["t1", "t2"], None: ["odd", "none", "HELP"]}


def summary(bullets, lecture="1", student=lambda text: text):
    key = GroupKey("C", lecture, "Muddy?")
    texts = {text for answers in bullets.values() for text in answers}
    group = Group.of(key, (Response(*key, text, student(text), text) for text in texts))
    made = tuple(
        Bullet(
            rank,
            label,
            tuple(Mention(a, student(a), 0, len(a), a) for a in answers),
            tuple(answers),
            answers[0],
        )
        for rank, (label, answers) in enumerate(bullets.items(), 1)
        if label
    )
    return Summary(
        group, made, frozenset(texts & {"none"}), "any", "m", concern_ids=frozenset(texts & {"HELP"})
    )


def seen(one, prompt="Muddy?"):
    keys = tuple(answer_key(response.text) for response in one.group.responses)
    return Seen(lecture=one.group.key.lecture, prompt=prompt, answers=keys)


def members(*texts):
    return {answer_key(text): (0, len(text)) for text in texts}


def corrected(one, *corrections):
    return correct([one], [one.group.key.lecture], corrections).summaries[0]


def shape(one):
    return {bullet.phrase: sorted(mention.text for mention in bullet.mentions) for bullet in one.bullets}


SEEN, HEAPS, TRIES = seen(summary(BEFORE)), members("h1", "h2", "h3"), members("t1", "t2")
RENAME = Rename(seen=SEEN, bullet=HEAPS, label="Mine")


def test_a_rename_marks_its_bullet_alone():
    after = corrected(summary(BEFORE), RENAME)
    assert [(b.phrase, b.edited) for b in after.bullets] == [
        ("Mine", True),
        ("tries", False),
    ] and after.edited


def test_a_rename_takes_in_late_answers_even_when_they_are_most():
    late = [f"h{n}" for n in range(1, 10)]
    assert shape(corrected(summary(BEFORE | {"heaps": late}, "renamed"), RENAME))["Mine"] == late


def test_a_rename_keeps_its_answers_when_a_new_model_splits_or_swallows_them():
    split = {"a": ["h1", "h2"], "b": ["t1", "t2", "h3"], None: ["odd", "none"]}
    swallowed = {"b": ["h1", "h2", "h3", "t1", "t2", "odd"]}
    assert shape(corrected(summary(split), RENAME)) == {"Mine": ["h1", "h2", "h3"], "b": ["t1", "t2"]}
    assert shape(corrected(summary(swallowed), RENAME)) == {
        "b": ["odd", "t1", "t2"],
        "Mine": ["h1", "h2", "h3"],
    }


def test_a_merge_counts_a_student_once():
    twice = summary(BEFORE, student=lambda text: "ann" if text in ("h1", "t1") else text)
    (bullet,) = corrected(twice, Merge(seen=SEEN, bullet=HEAPS, into=TRIES)).bullets
    assert (bullet.rank, bullet.phrase, bullet.supporters, len(bullet.mentions)) == (1, "tries", 4, 5)


def test_a_hidden_bullets_answers_are_in_no_bullet():
    after = corrected(summary(BEFORE), Hide(seen=SEEN, bullet=HEAPS))
    assert (shape(after), after.covered, after.nothing, after.edited) == ({"tries": ["t1", "t2"]}, 2, 1, True)


def test_an_answer_moves_with_its_quote_and_ranks_follow():
    after = corrected(summary(BEFORE), Move(seen=SEEN, answer=answer_key("h1"), bullet=HEAPS, into=TRIES))
    assert list(shape(after).items()) == [("tries", ["h1", "t1", "t2"]), ("heaps", ["h2", "h3"])]
    assert (after.bullets[1].quotes, after.bullets[1].point) == (("h2", "h3"), None)


def test_answers_move_to_and_from_nothing_but_a_concern_stays():
    moves = [Move(seen=SEEN, answer=answer_key(text), label="New") for text in ("none", "odd", "HELP")]
    after = corrected(summary(BEFORE), *moves, Move(seen=SEEN, answer=answer_key("t1"), nothing=True))
    assert shape(after)["New"] == ["none", "odd"] and after.nothing_ids == {"t1"}


def test_a_correction_stays_in_its_own_lecture():
    both = [summary(BEFORE), summary(BEFORE, "2"), summary({"x": ["h1", "a", "b", "c"]}, "3")]
    assert [one.edited for one in correct(both, ["1", "2", "3"], [RENAME]).summaries] == [True, False, False]
    assert not corrected(both[2], RENAME).edited
    assert not corrected(summary({"x": ["h1", "a", "b", "c"]}), RENAME).edited


def test_lectures_are_moved_and_left_out_under_a_new_name():
    lectures = [summary({"x": [f"{name}{n}" for n in range(3)]}, name) for name in "abc"]
    a, b, c = (seen(one, None).model_copy(update={"lecture": "old name"}) for one in lectures)
    result = correct(
        lectures, list("abc"), [Reorder(seen=a, after=b), Reorder(seen=c, after=None), LeaveOut(seen=b)]
    )
    assert (result.lectures, result.left_out) == (["c", "b", "a"], {"b"})
    assert not correct(lectures[1:2], ["b"], [LeaveOut(seen=b)]).left_out


def test_a_glossary_joins_bullets_and_strays_that_use_its_terms():
    bullets = {"the CLT": ["CLT 1", "clt 2"], "Central limit theorems": ["why"], "cltx": ["cltx"]}
    stray = "Fine. But the central-limit théorem?"
    after = corrected(
        summary(bullets | {None: [stray, "odd"]}), SameMeaning(terms=("CLT", "central limit theorem"))
    )
    assert shape(after) == {
        "the CLT": ["But the central-limit théorem?", "CLT 1", "clt 2", "why"],
        "cltx": ["cltx"],
    }


def test_a_glossary_makes_a_bullet_of_two_students_and_keeps_praise_from_complaint():
    entry = SameMeaning(terms=("光合作用", "photosynthesis"))
    assert list(shape(corrected(summary({None: ["不懂光合作用", "photosynthesis"]}), entry))) == ["光合作用"]
    one = summary({"slides": ["s"], "deck": ["d"]})
    opposed = tuple(replace(b, stance=s) for b, s in zip(one.bullets, ("praise", "complaint"), strict=True))
    assert not corrected(replace(one, bullets=opposed), SameMeaning(terms=("slides", "deck"))).edited


TEXTS = ["a x", "b y", "c x", "d", "e", "f y", "none", "HELP"]
_some = st.sets(st.sampled_from(TEXTS), min_size=1).map(lambda texts: members(*texts))
_seen = st.just(seen(summary({None: TEXTS})))
_moves = {"seen": _seen, "answer": st.sampled_from(TEXTS).map(answer_key), "bullet": _some | st.just({})}


@given(
    st.lists(st.lists(st.sampled_from(TEXTS[:6]), min_size=1, unique=True), max_size=3),
    st.lists(
        st.builds(Rename, seen=_seen, bullet=_some, label=st.sampled_from("PQ"))
        | st.builds(Merge, seen=_seen, bullet=_some, into=_some)
        | st.builds(Hide, seen=_seen, bullet=_some)
        | st.builds(Move, **_moves, into=_some)
        | st.builds(Move, **_moves, label=st.sampled_from("PQ"))
        | st.builds(Move, **_moves, nothing=st.booleans())
        | st.just(SameMeaning(terms=("x", "y"))),
        max_size=5,
    ),
)
def test_any_corrections_keep_the_tables_invariants(bullets, corrections):
    before = summary({f"b{n}": answers for n, answers in enumerate(bullets)} | {None: TEXTS})
    after = corrected(before, *corrections)
    assert (after.group, after.concern_ids) == (before.group, before.concern_ids)
    assert [bullet.rank for bullet in after.bullets] == list(range(1, len(after.bullets) + 1))
    assert after.nothing_ids.isdisjoint(after.concern_ids)
    for bullet in after.bullets:
        ids = Counter(mention.response_id for mention in bullet.mentions)
        assert bullet.phrase and set(ids.values()) == {1}
        assert ids.keys().isdisjoint(after.nothing_ids | after.concern_ids)
        assert all(m.text == m.response_id[m.start : m.end] != "" for m in bullet.mentions)
        assert {*bullet.quotes, bullet.point} <= {*ids, None}
