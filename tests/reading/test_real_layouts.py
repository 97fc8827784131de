"""Tables as other platforms, languages and teachers write them."""

import csv
import io
import random
from collections import Counter

import pytest

MUDDY = "What was the muddiest point?"
SAID = [
    "Why we divide by n-1",
    "the t table was hard to read",
    "How do p-values work?",
    "I lost track in the second proof",
    "when to pool the variances",
    "Reading the residual plot.",
    "What a degree of freedom is",
    "one tail or two, and why",
]


def as_csv(*rows):
    sink = io.StringIO()
    csv.writer(sink).writerows(rows)
    return sink.getvalue()


def table(columns):
    return as_csv(list(columns), *zip(*columns.values(), strict=True))


def sizes(contents):
    assert contents.report.error is None
    return Counter(response.prompt for response in contents.responses)


@pytest.mark.parametrize(
    "question",
    [MUDDY, "One thing I still do not understand", "Still foggy", "Co było niejasne", "q2_text", "哪里不懂"],
)
@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Team", "Red Blue Red Green Blue Red Green Red"),
        ("Confidence (1-5)", "1 2 3 4 5 1 2 3"),
        ("Stolik", "A1 A2 B1 B2 A1 A2 B1 B2"),
        ("Role", "Student Student Teacher Student Student Student Student Student"),
        ("", "1 2 3 4 5 6 7 8"),
    ],
)
def test_a_first_row_of_headers_whatever_its_words(read, header, cells, question):
    rows = [(header, question), *zip(cells.split(), SAID, strict=True)]
    for separator in ",;\t":
        assert sizes(read("\n".join(f'{a}{separator}"{b}"' for a, b in rows))) == {question: 8}


def test_headers_over_nothing_but_prose(read):
    assert sizes(read(table({"Plus": SAID, "Things to change": SAID[::-1]}))) == {
        "Plus": 8,
        "Things to change": 8,
    }
    assert sizes(read(table({"Stolpersteine": SAID}))) == {"Stolpersteine": 8}
    assert "--header-row" in read(as_csv(*zip(SAID[1:], SAID[:0:-1], strict=True))).report.error


def test_a_word_or_two_from_each_student(read):
    jotted = ["pace", "the demo", "jokes", "slides", "coffee", "more breaks", "font size", "noise"]
    assert sizes(read(table({"Plus": jotted, "Delta": SAID}))) == {"Plus": 8, "Delta": 8}


@pytest.mark.parametrize(("first", "count"), [("Priya", 9), ("Tanvi", 9), ("Pupil", 8)])
def test_a_first_row_with_a_single_name_is_no_header(read, first, count):
    names = ["Tom", "Maya", "Omar", "Luis", "Thao", "Hannah", "Yaw", "Mei"]
    contents = read(as_csv([first, "Why does the loop stop early?"], *zip(names, SAID, strict=True)))
    assert len(contents.responses) == count
    assert (first in repr(contents)) == (first == "Pupil")


def test_a_table_about_the_meeting_above_the_answers(read):
    above = [["Topic", "Meeting ID", "Start Time", "Minutes"], ["BIO 101", "912 3456", "Mar 3, 2026", 55]]
    rows = [[n, f"User {n}", f"u{n}@example.edu", MUDDY, text] for n, text in enumerate(SAID)]
    header = ["#", "User Name", "User Email", "Question", "Answer"]
    assert sizes(read(as_csv(["Poll Report"], *above, header, *rows))) == {MUDDY: 8}


@pytest.mark.parametrize("header", ["Q1", "Q1 Question", "Q1 Text"])
def test_a_comment_is_named_by_the_wording_in_the_cells_beside_it(read, header):
    columns = {header: ["The lab was useful"] * 8, "Q1 Rating": "12345123", "Q1 Comment": SAID}
    assert sizes(read(table(columns))) == {"Q1: The lab was useful": 8}


def test_inline_tags_are_the_editors_where_other_cells_have_its_markup(read):
    cells = ["<b>Mitose</b> war unklar", "Zelle<br>Kern", "Gr&ouml;&szlig;e", "nichts"]
    texts = [response.text for response in read(table({"Antwort": cells})).responses]
    assert texts == ["Mitose war unklar", "Zelle\nKern", "Größe", "nichts"]


def picks(options, count, most=1):
    rng = random.Random(0)
    return [", ".join(rng.sample(options, rng.randint(1, most))) for _ in range(count)]


@pytest.mark.parametrize("count", [8, 40])
@pytest.mark.parametrize(
    ("header", "options", "most"),
    [
        ("The teacher explained ideas clearly", ["Always", "Most of the time", "Now and then"], 1),
        ("Interest", ["Very interesting", "Interesting", "Not interesting", "No opinion"], 1),
        ("¿Las explicaciones fueron claras?", ["Muy claras", "Claras", "Poco claras"], 1),
        ("Ich habe viel gelernt", ["trifft zu", "trifft eher zu", "trifft nicht zu"], 1),
        ("Jak oceniasz tempo zajęć?", ["Za szybkie", "W sam raz", "Za wolne"], 1),
        ("你对本课满意吗？", ["非常满意", "满意", "一般", "不满意"], 1),
        ("¿Aprendiste algo nuevo?", ["Sí", "No", "Tal vez"], 1),
        ("Recommanderiez-vous ce cours ?", ["Oui", "Non"], 1),
        (
            "Why did you come?",
            ["I need it for my thesis", "My tutor sent me", "To meet others", "It was free"],
            3,
        ),
        ("¿Qué recursos usaste?", ["Los vídeos de clase", "El libro", "Las tutorías", "El foro"], 3),
        ("Horas de estudio por semana:", ["6", "8-10", "unas 7 horas", "2h", "más de 10 horas", "12"], 1),
        ("Amount learned", ["a lot", "a little", "some", "very little"], 1),
        ("Wie viel hast du gelernt?", ["viel", "wenig", "einiges"], 1),
        ("What helped you learn?", ["slides", "live demos", "pair work", "the textbook"], 3),
        ("Describe your mood", ["😀", "😐", "😕"], 1),
        ("feedback_complete", ["Complete"], 1),
        ("Show what you learned", [f"Ann Lee notes {n}.pdf" for n in range(50)], 1),
    ],
)
def test_closed_questions_are_left_out(read, header, options, most, count):
    written = [f"{SAID[n % 8]} in part {n}" for n in range(count)]
    assert sizes(read(table({header: picks(options, count, most), MUDDY: written}))) == {MUDDY: count}


@pytest.mark.parametrize("header", ["Which workshop did you attend?", "Name of the workshop", "Taller"])
def test_a_typed_name_of_the_workshop_is_neither_prompt_nor_lecture(read, header):
    typed = ["Intro to R", "intro to R", "R workshop", "Introduction to R", "R", "R basics", "r intro", "R"]
    contents = read(table({header: typed, MUDDY: SAID}))
    assert Counter(response.key[1:] for response in contents.responses) == {("week 3", MUDDY): 8}


def test_ways_to_raise_nothing_in_another_language_are_no_choices(read):
    said = ["Nada", "Nada", "Todo claro", "Nada", "Todo claro", "La mitosis", "Nada", "El ciclo celular"]
    assert len(sizes(read(table({"¿Qué te costó?": said, MUDDY: SAID})))) == 2


def test_a_workshop_that_is_held_again_is_another_lecture(read):
    times = [f"2026-03-{day} 14:0{n}" for day in (13, 27) for n in range(4)]
    contents = read(table({"Timestamp": times, "Workshop": ["Git"] * 6 + ["SQL"] * 2, MUDDY: SAID}))
    assert Counter(r.lecture for r in contents.responses) == {
        "Git 2026-03-13": 4,
        "Git 2026-03-27": 2,
        "SQL": 2,
    }


def test_a_course_typed_in_several_ways_is_one(read):
    contents = read(table({"Class name": ["BIO 101", "bio101", "BIO 101", "Bio 230"] * 2, MUDDY: SAID}))
    assert Counter(response.course for response in contents.responses) == {"BIO 101": 6, "Bio 230": 2}


@pytest.mark.parametrize("second", ["Why?", "Why?2", "Why?.1"])
def test_follow_ups_are_named_by_their_questions(read, second):
    rows = zip("12345123", SAID, "54321543", SAID[::-1], strict=True)
    assert sizes(read(as_csv(["Pace", "Why?", "Reading load", second], *rows))) == {
        "Pace - Why?": 8,
        "Reading load - Why?": 8,
    }


def test_a_question_in_two_branches_of_a_form_is_one_prompt(read):
    rows = [("A", text, "") if n % 2 else ("B", "", text) for n, text in enumerate(SAID)]
    assert sizes(read(as_csv(["Section", MUDDY, MUDDY], *rows))) == {MUDDY: 8}


def test_questions_in_a_column_under_any_header(read):
    asked = [MUDDY] * 4 + ["¿Qué aprendiste?"] * 4
    assert sizes(read(table({"Item": asked, "Respuesta": SAID}))) == dict.fromkeys(asked, 4)


def test_qualtrics_legacy_export(read):
    labels = "ResponseID ResponseSet Name ExternalDataReference EmailAddress IPAddress Status"
    labels += " StartDate EndDate Finished"
    time = "2026-03-03 14:40:00"
    same = ["Default Response Set", "Anonymous", "", "", "192.0.2.1"]
    rows = [[f"R_{n}", *same, int(not n), time, time, 1, 3, text, ""] for n, text in enumerate(SAID)]
    codes = [*(f"V{n}" for n in range(1, 11)), "Q1", "Q2", ""]
    contents = read(as_csv(codes, [*labels.split(), "Rate the pace", MUDDY, ""], *rows))
    assert (sizes(contents), len(contents.rejects)) == ({MUDDY: 7}, 1)
    assert sizes(read(as_csv(["Q1", "Q2"], ["How was the pace?", MUDDY], *(row[10:12] for row in rows)))) == {
        MUDDY: 8
    }


BRIGHTSPACE = [
    "Section #",
    "Q #",
    "Q Type",
    "Q Title",
    "Q Text",
    "Bonus?",
    "Difficulty",
    "Answer",
    "Answer Match",
]


def brightspace_rows(text):
    return [
        *(["", 1, "MC", "", "Which part was unclear?", "FALSE", 1, part, "Unchecked"] for part in SAID[:3]),
        ["", 2, "WR", "", f"<p>{MUDDY}</p>", "FALSE", 1, text, ""],
        ["", 3, "SA", "", "One thing you learned", "FALSE", 1, "", text.upper()],
    ]


@pytest.mark.parametrize("layout", ["anonymous quiz", "survey", "anonymous survey"])
def test_brightspace(read, layout):
    if layout == "anonymous quiz":
        rows = [["Username", "Attempt End", *BRIGHTSPACE]]
        rows += [["", "3/13/2026 14:10", *row] for text in SAID for row in brightspace_rows(text)]
    else:
        rows = [[*BRIGHTSPACE, "# Responses"]]
        for letter, text in zip("ABCDEFGH", SAID, strict=True):
            rows.append(["Anonymous" if "anonymous" in layout else f"{letter}na Zylber"])
            rows += [[*row, 1] for row in brightspace_rows(text)]
    contents = read(as_csv(*rows))
    assert (sizes(contents), contents.rejects) == ({MUDDY: 8, "One thing you learned": 8}, [])
    assert len({response.student for response in contents.responses}) == 8
    assert "Zylber" not in repr(contents)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<p dir="ltr">Die Übung&nbsp;war&nbsp;lang<br></p>', "Die Übung war lang"),
        ("first<p>second</p>", "first\nsecond"),
        ("<p>the &lt;div&gt; tag, a &lt; b</p>", "the <div> tag, a < b"),
        ("<p>the <div> tag</p>", "the <div> tag"),
        ("&lt;p&gt;twice&amp;nbsp;escaped&lt;/p&gt;", "twice escaped"),
        ("l&#039;exercice<br />\nQ &amp; A", "l'exercice\nQ & A"),
        ("one_x000D_\ntwo", "one\ntwo"),
        ('<p>this <img src="/users/5/files/9" alt="Ann.png"></p>', "this [image]"),
        *(
            (typed, typed)
            for typed in (
                "a < b and b > c",
                "the <div> tag",
                "<div> vs <span>",
                "why <b>x</b> is not bold",
                "when to use <br> and <p>",
                "why <br> has no closing tag",
                "what does &nbsp; do",
                "do I close <p> with </p>",
                "List<T> && a&b; c",
                "empty",
                "None",
            )
        ),
    ],
)
def test_markup_is_told_from_the_cells(read, cell, text):
    assert read(table({"Was war unklar?": [cell, *SAID]})).responses[0].text == text


@pytest.mark.parametrize(
    "cell", ["[blank]", "(Blank)", "[no response]", "-", "<Unanswered>", "<p>&nbsp;</p>", "[leer]"]
)
def test_a_placeholder_is_no_answer(read, cell):
    contents = read(table({"Team": "abababab", MUDDY: [cell] * 5 + SAID[:3]}))
    assert (sizes(contents), contents.report.blank) == ({MUDDY: 3}, 5)
