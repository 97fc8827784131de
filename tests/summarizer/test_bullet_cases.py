"""Small model-written classes, each with a kind of fault that a summarizer can make."""

import csv
from pathlib import Path

import pytest

from muddypoint import summarize
from muddypoint.reading.markup import FILE_MASK, IMAGE_MASK, LINK_MASK
from muddypoint.reading.masking import EMAIL_MASK, PHONE_MASK
from muddypoint.reading.roster import ID_MASK, NAME_MASK
from muddypoint.text.languages import language_of


def summary_of(name):
    with (Path(__file__).parent / "cases" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        prompt, *answers = (row[0] for row in csv.reader(file))
    return summarize(answers, prompt=prompt)


def about(summary, *words):
    return [b for b in summary.bullets if any(word in b.phrase.lower() for word in words)]


def test_one_issue_in_many_wordings_is_found():
    """The slow start and the rushed end may be a bullet each, as they ask for opposite things."""
    bullets = summary_of("pace_missed").bullets
    on_pace = [b for b in bullets if any("slow" in m.text or "rushed" in m.text for m in b.mentions)]
    assert on_pace[0] in bullets[:2]
    mentions = [m for bullet in on_pace for m in bullet.mentions]
    assert len({m.student for m in mentions}) >= 6
    assert not any(word in m.text for m in mentions for word in ("essay", "textbook", "room"))


def test_praise_and_complaint_stay_apart():
    summary = summary_of("praise_and_complaint")
    assert sorted((b.stance, b.supporters) for b in about(summary, "group")) == [
        ("complaint", 4),
        ("praise", 4),
    ]
    assert sorted((b.stance, b.supporters) for b in about(summary, "slides")) == [
        ("complaint", 2),
        ("praise", 2),
    ]


def test_faster_and_slower_stay_apart():
    slower = ["You went too fast", "Please slow down", "It felt rushed", "too fast for me"]
    faster = ["Too slow", "You could go faster", "Please speed up", "The pace was too slow"]
    summary = summarize(slower + faster, prompt="Any comments?")
    groups = [sorted(int(m.response_id) for m in b.mentions) for b in summary.bullets]
    assert sorted(groups) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_labels_keep_their_direction():
    summary = summary_of("negation_lost")
    assert [b.supporters for b in summary.bullets] == [3, 3, 2]
    assert about(summary, "not ", "too ", "fewer", "no more") == list(summary.bullets)


def test_the_prompts_words_are_no_label():
    summary = summary_of("prompt_word_label")
    assert summary.nothing >= 5
    assert [b.supporters for b in about(summary, "pace")] == [2]
    assert not about(summary, "weak", "perfect")


def test_nothing_in_spanish():
    summary = summary_of("spanish_nothing")
    assert summary.nothing == 9
    assert [b.supporters for b in about(summary, "tiempo")] == [2]


def test_chinese():
    summary = summary_of("chinese")
    assert summary.nothing == 3
    assert [[b.supporters for b in about(summary, word)] for word in ("暗反应", "细胞呼吸", "叶绿体")] == [
        [4],
        [3],
        [2],
    ]


@pytest.mark.parametrize(
    ("language", "prompt", "answers"),
    [
        ("pt", "O que ficou confuso?", ["Não entendi a regra da cadeia", "a regra da cadeia", "Nada"]),
        ("fr", "Qu'est-ce qui n'est pas clair ?", ["Je n'ai pas compris la mitose", "la mitose", "Rien"]),
        ("de", "Was war unklar?", ["Ich habe die Kettenregel nicht verstanden", "die Kettenregel", "Nichts"]),
        ("ja", "わからなかった点は？", ["光合成の仕組みがわかりませんでした", "光合成の仕組み", "特になし"]),
    ],
)
def test_other_languages_need_no_flag(language, prompt, answers):
    summary = summarize(answers, prompt=prompt)
    assert language_of(answers, prompt) == language
    assert ([b.supporters for b in summary.bullets], summary.nothing) == ([2], 1)
    assert summary.bullets[0].phrase in answers[1]


@pytest.mark.parametrize(
    "answers",
    [
        ["mens rea", "actus reus", "res ipsa"],
        ["DFS", "bfs", "dijkstras algo", "dikstra"],
        ["de Broglie", "λ = h/p"],
    ],
)
def test_jargon_is_not_another_language(answers):
    assert language_of(answers, "muddy?") == "en"


def test_the_point_is_a_sentence_that_says_more_than_the_label():
    why = "I do not see why the lever rule uses the opposite side of the tie line."
    (bullet,) = summarize(["the lever rule", "Lever rule", f"Good class. {why}"]).bullets
    assert (bullet.point, bullet.stance) == (why, "unclear")
    assert summarize(["the lever rule", "The lever rule was confusing."]).bullets[0].point is None


def test_a_mask_is_in_no_label():
    summary = summarize(["email me at [email]", "[name] talks too fast", "[name] talks too fast!", "[image]"])
    assert summary.bullets and not any(
        "[" in b.phrase or b.phrase in ("name", "image") for b in summary.bullets
    )


def test_a_typo_is_mended_in_the_label():
    summary = summarize(["the recurssion tree", "The recurssion tree was hard"])
    assert "recursion tree" in summary.bullets[0].phrase


@pytest.mark.parametrize(
    "wordless", ["😭😭😭", NAME_MASK, ID_MASK, EMAIL_MASK, PHONE_MASK, IMAGE_MASK, FILE_MASK, LINK_MASK]
)
def test_an_answer_without_a_word_supports_nothing(wordless):
    summary = summarize(["integrals 😭", f"integrals {wordless}", wordless, f"{wordless} {wordless}"])
    assert [(b.phrase, b.supporters) for b in summary.bullets] == [("integrals", 2)]


def test_a_mask_takes_its_possessive_with_it():
    (bullet,) = summarize(["[name]'s slides are unreadable"], prompt="Comments?").bullets
    assert bullet.phrase in "slides are unreadable" and "unreadable" in bullet.phrase


def test_an_index_in_code_is_no_mask():
    assert "arr[i]" in summarize(["arr[i]", "what does arr[i] mean"]).bullets[0].phrase


def test_a_teachers_bare_name_is_no_label_or_point():
    names = ["Professor Smith", "Prof. Smith", "Dr. Smith", "Smith"]
    assert summarize(names).bullets == ()
    (bullet,) = summarize([*names, "Dr. Smith is amazing"], prompt="Any comments?").bullets
    assert "amazing" in bullet.phrase
    assert set(names).isdisjoint(bullet.quotes)


def test_a_character_with_a_title_is_a_label():
    assert summarize(["Mrs Dalloway"] * 2).bullets[0].phrase == "Mrs Dalloway"


@pytest.mark.parametrize(
    ("prompt", "answers", "labels"),
    [
        ("What was most confusing today?", ["What was most confusing today?", "confusing", "loops"],
         ["loops"]),
        ("Which was harder, recursion or pointers?", ["recursion", "recursion", "pointers"],
         ["recursion", "pointers"]),
    ],
)  # fmt: skip
def test_a_prompt_lends_a_label_its_topics_but_not_its_framing(prompt, answers, labels):
    assert [bullet.phrase for bullet in summarize(answers, prompt=prompt).bullets] == labels


def test_an_english_function_word_is_no_label_in_another_language():
    summary = summarize(
        ["la diferencia entre ser y estar", "ser y estar", "the"], prompt="¿Qué no quedó claro?"
    )
    assert ["ser y estar" in bullet.phrase for bullet in summary.bullets] == [True]


def test_a_label_keeps_its_question_word():
    summary = summarize(["how stack frames work"], prompt="What was most confusing today?")
    assert summary.bullets[0].phrase == "how stack frames work"


def test_the_same_words_share_a_bullet_in_a_tiny_class():
    answers = ["lectures", "group work", "Lectures", "group work"]
    summary = summarize(answers, prompt="Which did you prefer, lectures or group work?")
    assert [bullet.supporters for bullet in summary.bullets] == [2, 2]
