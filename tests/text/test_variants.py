"""Which spellings are one word, and which are shown mended."""

import random

import pytest

from muddypoint.text.languages import stem_in
from muddypoint.text.tokens import token_spans
from muddypoint.text.variants import usual_forms


def forms_of(texts, language="en"):
    return usual_forms([[text[a:b] for a, b in token_spans(text)] for text in texts], language)


def readings(texts, language="en"):
    return [
        tuple(stem_in(language, word) for form in forms for word in form.words)
        for forms in forms_of(texts, language)
    ]


def mends(texts, language="en"):
    return [form.mended for forms in forms_of(texts, language) for form in forms if form.mended]


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["CLT", "clt", "central limit teorem", "Central Limit Thm", "central limit theorem"]),
        ("en", ["Q-q plot", "qq plot"]),
        ("en", ["FBDs", "free body diagrams", "free-body diagram"]),
        ("en", ["DOF", "df", "degrees of freedom"]),
        ("en", ["CI", "confidence intervals"]),
        ("en", ["A08", "assignment 8", "a8"]),
        ("en", ["recurssion", "recursion", "Recurssion"]),
        ("en", ["type II error", "Type 2 error", "type two errors"]),
        ("en", ["Q5", "question 5"]),
        ("en", ["4th amendment", "Fourth Amendment"]),
        ("en", ["r squared", "R^2"]),
        ("en", ["boxplots", "box plot"]),
        ("en", ["colour", "color"]),
        ("es", ["TLC", "teorema del límite central", "teorema del limite central"]),
        ("es", ["derivadas", "derivdas"]),
        ("fr", ["équation", "equation", "éqaution"]),
        ("ru", ["ЦПТ", "центральная предельная теорема"]),
    ],
)
def test_spellings_of_one_name_read_alike(language, texts):
    assert len(set(readings(texts, language))) == 1


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize(
    "pair",
    [
        ("type I errors", "type II errors"),
        ("A08", "A09"),
        ("SN1", "SN2"),
        ("problem 3.1", "problem 3.2"),
        ("vitamin A", "vitamin D"),
        ("alkanes", "alkenes"),
        ("alkynes", "alkenes"),
        ("amylose", "amylase"),
        ("macrostate", "microstate"),
        ("intramolecular", "intermolecular"),
        ("printf", "print"),
        ("fprintf", "printf"),
        ("O(n)", "O(n^2)"),
        ("TA", "team assignment"),
        ("the part I missed", "the part 1 missed"),
    ],
)
def test_sibling_names_stay_apart(pair, copies):
    texts = [pair[0], *[pair[1]] * copies]
    assert len(set(readings(texts))) == 2
    assert not mends(texts)


@pytest.mark.parametrize(
    ("language", "typo", "meant"),
    [
        ("en", "Recurssion", "Recursion"),
        ("en", "teh", "the"),
        ("en", "proffesor's", "professor's"),
        ("en", "seperate", "separate"),
        ("en", "fucntion", "function"),
        ("es", "funcion", "función"),
        ("pt", "equacao", "equação"),
        ("fr", "fonctoin", "fonction"),
        ("de", "Gleichnug", "Gleichung"),
    ],
)
def test_the_dictionary_mends_an_unmistakable_slip(language, typo, meant):
    assert mends([typo], language) == [meant]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "printf numpy matlab toroid linearize Thevenin malloc stdin readLine max_vall eigenbasis"),
        ("en", "colour centre modelling analyse haemoglobin programme fulfil defence"),
        ("en", "the paper by Millner"),
        ("en", "Cramer's rule doesn't take long in n logn, overlayed into the intro"),
        ("es", "no entendí las derivadas ni los vectores del array, el proyector duplica"),
        ("de", "Eigenwertproblem und Ableitungsregeln"),
    ],
)
def test_jargon_names_and_code_are_left_alone(language, text):
    assert not mends([text], language)


def test_only_a_typo_is_shown_mended():
    texts = ["CLT", "Central Limit Thm", "central limit Teorem", "central limit theorem", "colour", "color"]
    assert mends(texts) == ["Theorem"]


def test_the_order_of_answers_does_not_matter():
    words = "CLT central limit theorem teorem thm qq q-q A08 assignment 8 type II I , eigenvektor"
    chance = random.Random(0)
    for _ in range(100):
        texts = [" ".join(chance.choices(words.split(), k=chance.randrange(6))) for _ in range(8)]
        assert forms_of(texts) == forms_of(texts[::-1])[::-1]
