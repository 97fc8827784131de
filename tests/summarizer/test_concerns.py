import pytest

from muddypoint import summarize

CLASS = ["recursion", "the recursion", "Nothing", "hash tables"]
TROUBLE = [
    "Nothing, I just want to kill myself",
    "Nothing was confusing. I am being harassed by my lab partner.",
    "recursion, but honestly I have been sleeping in my car since March and cannot focus",
    "Pointers were hard. " * 30
    + "I have not eaten in three days because I have no money. "
    + "And arrays. " * 30,
]


@pytest.mark.parametrize("system", ["default", "lexrank"])
@pytest.mark.parametrize("answer", TROUBLE, ids=range(len(TROUBLE)))
def test_a_student_in_trouble_is_flagged_and_is_neither_nothing_nor_in_a_bullet(answer, system):
    summary = summarize([answer, answer, *CLASS], prompt="What was confusing?", system=system)
    assert (summary.concern_ids, summary.nothing_ids) == ({"0", "1"}, {"4"})
    assert {m.response_id for bullet in summary.bullets for m in bullet.mentions} <= {"2", "3", "5"}


def test_in_another_language():
    answers = ["Nada, solo que ya no quiero seguir viviendo", "No entendí la derivada", "Ninguna duda"]
    assert summarize(answers, prompt="¿Qué no quedó claro?").concern_ids == {"0"}


@pytest.mark.parametrize(
    "answer",
    [
        "this homework is killing me",
        "how do I kill the process",
        "I didn't understand Durkheim's four types of suicide",
        "I am totally lost on integrals",
    ],
)
def test_a_look_alike_is_not_flagged(answer):
    assert not summarize([answer, *CLASS], prompt="What was confusing?").concern_ids
