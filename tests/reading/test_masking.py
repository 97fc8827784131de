"""What tells who wrote an answer is masked, and what the answer is about is kept."""

import io
import random
import re

import docx
import pytest

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, find_files, read_file, read_records
from muddypoint.reading.masking import mask, mask_again, mask_all
from muddypoint.reading.roster import Roster

CLASS = [
    ("Hannah Schultz", "4481923", "hschultz@example.edu"),
    ("Newton, Kwabena", "s20417", "kn7731@example.edu"),
    ("Taylor Hyde", "10000", "oyelaran.bisi@example.edu"),
    ("Will Bayes", "4481925", "wb@example.edu"),
    ("José Álvarez Ruiz", "4481926", "ja@example.edu"),
    ("Adam O'Neil", "4481927", "ao@example.edu"),
    ("Ivan Zylber", "4481929", "iz@example.edu"),
    ("王小明", "4481928", "wx@example.edu"),
]
KEPT = [
    "Newton",
    "Bayes",
    "Bayes helped me, but I mix up Hyde and I need examples",
    "Hyde v Wrench",
    "I don't get Newton's second law",
    "Newton was confusing to me",
    "In Hyde the counter-offer killed the offer",
    "Taylor series, and what Taylor proved",
    "Will this be on the exam? I will try Bayes",
    "Adam Smith on markets",
    "the third law - Newton",
    "Hardest part - Linked Lists",
    "Two things.\n- Linked Lists\n- Hash Maps",
    "Thanks, Professor",
    "I am Lost",
    "why n = 10000, and what process id 48213 or ID 1001 means",
    "x@W.transpose and a@b.shape, q@self.weight, X@w.ndim",
    "this is Newton's method",
    "the Adam optimizer, and why Adam and Eve ate",
    "Ivan the Terrible, and ivan pavlov",
    "cloning git@github.com:a/b.git, b10101010 and n=x12345678",
    "I liked the example from Paul Krugman",
]


def masked(text):
    records = [{"name": n, "student id": i, "email": e, "response": "limits"} for n, i, e in CLASS]
    records[0]["response"] = text
    return read_records(records, "s", ReadOptions(), Pseudonymizer("k")).responses[0].text


WITH_A_ROSTER = [
    ("Hannah Schultz", "[name]"),
    ("limits, hannah schultz", "limits, [name]"),
    ("Schultz, Hannah: the proof", "[name]: the proof"),
    ("Hannah M. Schultz and Kwabena Newton", "[name] and [name]"),
    ("Hannah's example helped", "[name]'s example helped"),
    ("ask Kwabena or Hannah S. about it", "ask [name] or [name]. about it"),
    ("my partner Newton explained Newton's laws", "my partner [name] explained Newton's laws"),
    ("Will and I got lost", "[name] and I got lost"),
    ("Schultz kept talking", "[name] kept talking"),
    ("jose alvarez and Adam O'Neil", "[name] and [name]"),
    ("Bisi Oyelaran had the same", "[name] had the same"),
    ("我是王小明，暗反应不懂", "我是[name]，暗反应不懂"),
    ("mark 4481925, S20417 and kn7731 present", "mark [id], [id] and [id] present"),
    ("it is hschultz again", "it is [name] again"),
    ("the proof - Will", "the proof - [name]"),
    ("same as ivan", "same as [name]"),
    ("Hannah and Taylor did nothing", "[name] and Taylor did nothing"),
    ("The proof. -Will", "The proof. -[name]"),
    *((text, text) for text in KEPT),
]


@pytest.mark.parametrize(("typed", "stored"), WITH_A_ROSTER)
def test_with_a_roster(typed, stored):
    assert masked(typed) == stored


WITHOUT_A_ROSTER = [
    ("my ID is 4481923 and I need more time", "my ID is [id] and I need more time"),
    ("Student number: A00123456. Limits", "Student number: [id]. Limits"),
    ("limits (ID# 20-448-1923)", "limits (ID# [id])"),
    ("meine Matrikelnummer ist 7654321", "meine Matrikelnummer ist [id]"),
    ("I am student 4481923, (A01234567)", "I am student [id], ([id])"),
    ("my id's 99887766", "my id's [id]"),
    ("mon numéro étudiant est le 21904567", "mon numéro étudiant est le [id]"),
    ("my netid is hs42", "my netid is [id]"),
    ("The proof was hard - Hannah Schultz", "The proof was hard - [name]"),
    ("The proof.\nRegards,\nXolani Dlamini", "The proof.\nRegards,\n[name]"),
    ("More examples please. Thanks, Priya", "More examples please. Thanks, [name]"),
    ("Limits! ~Tendai", "Limits! ~[name]"),
    ("limits -hannah", "limits -[name]"),
    ("Limits. Hannah Schultz, h@example.edu", "Limits. [name], [email]"),
    ("My name is Xolani Dlamini and I missed class", "My name is [name] and I missed class"),
    ("Hi, this is Priya. Limits", "Hi, this is [name]. Limits"),
    ("Priya Nair here, limits", "[name] here, limits"),
    ("step [Ann.png] (/users/505/files/991/preview?verifier=AbC)", "step [image]"),
    ("[Ann Lee.pdf](https://c.example.edu/courses/1/files/9?wrap=1) p. 2", "[file] p. 2"),
    ("why [LaTeX: a[i]] (https://c.example.edu/equation_images/a?scale=1)?", "why a[i]?"),
    *((text, text) for text in KEPT),
]


@pytest.mark.parametrize(("typed", "stored"), WITHOUT_A_ROSTER)
def test_without_a_roster(typed, stored):
    assert mask_again([typed, stored]) == [stored, stored]


def test_a_large_file_is_masked_as_a_small_one_is():
    roster, rng = Roster(), random.Random(0)
    roster.add(cell for person in CLASS for cell in person)
    samples = [typed for typed, _ in WITH_A_ROSTER + WITHOUT_A_ROSTER] + [
        "call me at 412 555 0134",
        "a [at] b.cd",
    ]
    pieces = [piece for text in samples for piece in re.findall(r"\S+\s*", text)]
    texts = samples + ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(1500)]
    for known in (roster, Roster()):
        assert mask_all(texts, known) == [mask(text, known) for text in texts]


def test_an_ignored_column_of_names_still_masks(read):
    text = "Name,Response\nXolani Zylber,ask Xolani Zylber\n"
    assert read(text, ignore_columns="Name").responses[0].text == "ask [name]"


def test_first_names_under_any_header_are_identities(read):
    for header in ("Who's here?", "Kto jest obecny?"):
        rows = ["Maya,the proof", "Tom,Maya's question", "Priya,sums", "Xolani,the last limit"]
        responses = read("\n".join([f"{header},What was unclear?", *rows])).responses
        assert [r.text for r in responses] == ["the proof", "[name]'s question", "sums", "the last limit"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Who is with us today?", "Tanvi Xiomara Thao Keanu"),
        ("Wer bist du?", "Svenja Malte Fynn Wiebke"),
        ("Qual é o seu nome?", "Heitor Cauã Iara Davi"),
        ("1、您的姓名：", "李娜 王伟 张敏 刘洋"),
        ("氏名を入力してください", "鈴木太郎 佐藤花子 高橋健 田中美咲"),
        ("Öğrenci numaranız", "20261003 20261004 20261005 20261006"),
    ],
)
def test_unfamiliar_names_and_ids_under_a_header_in_any_language(read, header, cells):
    people = cells.split()
    rows = [f"{person},{people[0]} had a good point on sum {n}" for n, person in enumerate(people)]
    responses = read("\n".join([f"{header},What was unclear?", *rows])).responses
    mask = "[id]" if people[0].isdigit() else "[name]"
    assert [r.text for r in responses] == [f"{mask} had a good point on sum {n}" for n in range(4)]


def content(suffix, text):
    if suffix == ".docx":
        document, sink = docx.Document(), io.BytesIO()
        document.add_paragraph(text)
        document.save(sink)
        return sink.getvalue()
    page = (
        f"<html><head><title>Ann Zylber</title></head><body><h1>Q: Ann Zylber</h1><p>{text}</p></body></html>"
    )
    return (page if suffix == ".html" else text).encode()


@pytest.mark.parametrize(
    "pattern",
    [
        "zylber{low}_4821{n}_991{n}_reflection.txt",
        "submissions/zylber{low}_LATE_4821{n}_text.html",
        "zylber{low}_4821{n}_991{n}_{name} Zylber.docx",
        "{name} Zylber_77{n}_assignsubmission_onlinetext/onlinetext.html",
        "Reflection_{low}zylber_attempt_2026-03-03-14-10-00_mine.txt",
        "4821{n}-55 - {name} Zylber - Mar 3, 2026 210 PM - a.txt",
        "{name} Zylber.txt",
        "zylber_{low}_reflection.md",
    ],
)
def test_a_file_for_each_student_is_one_lecture_and_names_nobody(tmp_path, pattern):
    for n, name in enumerate(["Ann", "Xolani", "Maya"]):
        path = tmp_path / "bio/week3" / pattern.format(name=name, low=name.lower(), n=n)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content(path.suffix, f"Osmosis is unclear.\nSays {name} Zylber today"))
    read = [read_file(path, ReadOptions(), Pseudonymizer("k")) for path in find_files(tmp_path)]
    responses = [response for contents in read for response in contents.responses]
    assert {(r.course, r.lecture, r.text) for r in responses} == {
        ("bio", "week3", "Osmosis is unclear.\nSays [name] today")
    }
    assert len({r.student for r in responses}) == len({r.source for r in responses}) == 3
    assert "zylber" not in repr(read).lower().replace(str(tmp_path).lower(), "")


@pytest.mark.parametrize(
    "name", ["Adam Smith.txt", "paul.txt", "stat_101_2026_a.txt", "survey_20260303_1410_a.txt"]
)
def test_a_lectures_file_is_not_taken_for_a_students(read, name):
    assert len(read("the first idea\nthe second idea\n", name).responses) == 2
