"""Which columns are prompts and students, on tables made for the purpose."""

import csv
import io

import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, read_records

MUDDY = "What was the muddiest point?"
ANSWERS = ["why n-1", "The t table", "Nothing", "how p-values work", "z vs t", "When do we pool?"]
PEOPLE = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Evans", "Ed Fox", "Ann Lee"]
TYPED = ["the second proof", "Reading the graph", "setting up R", "question 3", "Finding the data", "plots"]


def table(columns):
    sink = io.StringIO()
    csv.writer(sink).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return sink.getvalue()


def prompts(contents):
    return {response.prompt for response in contents.responses}


def students(contents):
    return len({response.student for response in contents.responses})


@pytest.mark.parametrize(
    "header",
    [
        "Your name",
        "What is your name?",
        "Name (optional)",
        "Please enter your full name so that I can give you credit",
        "First and last name",
        "Student ID #",
        "What's your NetID?",
        "E-mail",
        "Name2",
        "1. Your name:",
        "Your name, if you want a reply to your question",
        "Nom complet",
        "Nom et prénom",
        "Wie heißt du?",
        "Who are you?",
        "What should I call you?",
        "Full name as it appears on the roster",
        "Name and section",
        "Andrew ID",
        "Enter your uniqname",
    ],
)
@pytest.mark.parametrize("case", [str, str.lower])
def test_a_question_about_identity_is_the_student(read, header, case):
    contents = read(table({header: list(map(case, PEOPLE)), MUDDY: ANSWERS}))
    assert (prompts(contents), students(contents)) == ({MUDDY}, 5)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Who did you work with?", [name.lower() for name in PEOPLE]),
        ("Kdo jsi?", PEOPLE),
        ("Q1", ["ann lee", "Bo", "Cy Diaz", "di", "Ed Fox", "Flo"]),
        ("Your UNI (e.g. ab12)", [f"ann{n}" for n in range(6)]),
        ("For attendance", [f"{name.lower()}, 2026003{n}" for n, name in enumerate(PEOPLE)]),
        ("If you have a question, how can I reach you?", [f"{name} s@example.edu" for name in PEOPLE]),
        ("If you would like feedback, please leave your name", PEOPLE),
        ("Where should I send the answer to your question?", [f"s{n}@example.edu" for n in range(6)]),
        ("How confident do you feel?", ["Very confident", "Not at all", "Somewhat"] * 2),
        ("Did the lecture answer your questions?", ["Yes", "No", "Yes", "Maybe", "No", "No"]),
        ("Which topic was most confusing?", ["Standard error", "The t table", "Standard error"] * 2),
        (
            "What helped?",
            ["Slides, Demo", "Demo", "Slides, Book", "Book, Demo", "Slides", "Slides, Demo, Book"],
        ),
        ("How many hours did you study?", list("123456")),
        ("Upload your notes", [f"https://example.edu/{n}" for n in range(6)]),
        ("Response", [f"R_{n}x7Qa" for n in range(6)]),
        ("Response", ["1", "2", "3", "4", "5", "6"]),
        ("Response", ["Yes", "No", "Yes", "Yes", "No", "Yes"]),
        ("Hometown", ["Oslo", "Lima", "Pune", "Kyiv", "Accra", "Perth"]),
        ("TA comments", TYPED),
        (f"{MUDDY} [Feedback]", TYPED),
        (f"Feedback - {MUDDY}", TYPED),
    ],
)
def test_what_is_not_summarized(read, header, cells):
    assert prompts(read(table({header: cells, MUDDY: ANSWERS}))) == {MUDDY}


@pytest.mark.parametrize(
    "header",
    [
        "What took the most time?",
        "Name one thing you learned",
        "What is the name of the idea you found hardest?",
        "Any questions about the email policy?",
        "What was unclear? (Do not include your name)",
        "What did we do in class today?",
        "How was the lecture?",
        "Which part was hardest?",
        "What should we review next week?",
        "Comments",
        "Question",
        "Aha moment",
        "今日わからなかったことは？",
    ],
)
def test_what_is_a_prompt(read, header):
    contents = read(table({"Name": PEOPLE, header: TYPED, MUDDY: ANSWERS}))
    assert (prompts(contents), students(contents)) == ({header, MUDDY}, 5)
    assert {response.lecture for response in contents.responses} == {"week 3"}


@pytest.mark.parametrize(
    "header",
    ["Any other questions?", "Do you have any questions?", "What is left?", "Was something unclear?"],
)
@pytest.mark.parametrize(
    "cells", [["Nothing"] * 5 + ["the quiz"], ["No", "no", "No", "N/A", "the quiz", "None"]]
)
def test_a_column_of_mostly_nothing_is_a_prompt(read, header, cells):
    assert prompts(read(table({header: cells, MUDDY: ANSWERS}))) == {header, MUDDY}


@pytest.mark.parametrize(
    "cells", [list("123456789"), ["Paris", "Rome", "Bern"] * 3, ["Agree", "Disagree"] * 2]
)
def test_a_lone_response_column_of_ids_or_choices_is_refused(read, cells):
    text = table({"Name": (PEOPLE * 2)[: len(cells)], "Response": cells})
    assert "--prompt-column" in read(text).report.error
    assert len(read(text, prompt_columns="response").responses) == len(cells)


def test_a_long_table_leaves_out_its_ratings_and_names(read):
    asked = [MUDDY] * 6 + ["How was the pace?"] * 6 + ["Your name"] * 6
    contents = read(table({"question": asked, "answer": ANSWERS + ["Too fast", "About right"] * 3 + PEOPLE}))
    assert prompts(contents) == {MUDDY}
    assert ("How was the pace?", "rating") in contents.report.columns
    assert [reject.row for reject in contents.rejects] == list(range(8, 20))


def test_a_long_tables_lectures_may_have_any_names(read):
    names = ["agree", "disagree"] * 3
    contents = read(table({"lecture": names, "prompt": [MUDDY] * 6, "response": ANSWERS}))
    assert [response.lecture for response in contents.responses] == names


def test_a_name_typed_two_ways_is_one_group(read):
    asked = ["Today's muddiest point?"] * 4 + ["Today’s\xa0muddiest point?"] * 2
    contents = read(table({"lecture": "11111１", "prompt": asked, "response": ANSWERS}))
    assert {response.key[1:] for response in contents.responses} == {("1", asked[0])}


@pytest.mark.parametrize("header", ["Which part was unclear?", "How was the lecture?", "What next?"])
def test_typed_answers_may_repeat_in_a_large_class(read, header):
    assert prompts(read(table({header: (TYPED + ANSWERS) * 9, MUDDY: ANSWERS * 18}))) == {header, MUDDY}


@pytest.mark.parametrize("header", ["Was war unklar?", "Which part was hardest?", "How was today?"])
def test_a_few_long_answers_are_no_choices(read, header):
    said = [
        "I liked how he explained the different fields, which would have been great to hear last year",
        "Loops",
    ]
    assert prompts(read(table({header: said, MUDDY: ANSWERS[:2]}))) == {header, MUDDY}


@pytest.mark.parametrize("header", ["What should we review, and why?", "Qu'est-ce qui était flou ?", MUDDY])
def test_a_single_column_under_its_question(read, header):
    responses = read(f"{header}\nlimits, and sums\nWhy n-1?\nproofs\n").responses
    assert [(r.prompt, r.text) for r in responses] == [
        (header, t) for t in ("limits, and sums", "Why n-1?", "proofs")
    ]


@pytest.mark.parametrize("header", ["What should we review?", "Review next time?", "Vaikeinta oli?"])
def test_topics_in_title_case_are_not_people(read, header):
    topics = ["Linked Lists", "Binary Trees", "Hash Maps", "Big O", "Merge Sort", "Tail Calls"]
    contents = read(table({header: topics, MUDDY: [f"{topic} again" for topic in topics]}))
    assert [r.text for r in contents.responses] == topics + [f"{topic} again" for topic in topics]


def test_an_unanswered_question_does_not_make_a_prompt_of_the_choices(read):
    contents = read(table({"Name": PEOPLE[:2], "How was the pace?": ["Brisk", "Sleepy"], MUDDY: ["", ""]}))
    assert (contents.responses, contents.report.error) == ([], None)


def test_a_row_without_an_email_falls_back_on_its_name_and_a_row_number_is_no_student(read):
    emails = ["a@x.edu", "b@x.edu", "", "anonymous", "b@x.edu", "a@x.edu"]
    assert students(read(table({"ID": "123456", "Email": emails, "Name": PEOPLE, MUDDY: ANSWERS}))) == 4


def test_a_row_with_only_a_name_joins_the_student_who_gave_it_with_an_address(read):
    emails = ["a@x.edu", "b@x.edu", "", "", "", ""]
    assert students(read(table({"Email": emails, "Name": PEOPLE, MUDDY: ANSWERS}))) == 5


@pytest.mark.parametrize("cell", ["1.184E+11", "2,02601E+11", "Prefer not to say", "no thanks"])
def test_what_stands_for_no_id_joins_no_students(read, cell):
    assert students(read(table({"Student ID": [cell] * 6, MUDDY: ANSWERS}))) == 6


def test_a_class_column_may_hold_years_of_study_or_lectures(read):
    years = read(table({"Class": ["Junior", "Senior"] * 3, MUDDY: ANSWERS}))
    assert len({response.key for response in years.responses}) == 1
    weeks = read(table({"Class": ["Week 1", "Week 2"] * 3, MUDDY: ANSWERS}))
    assert {response.lecture for response in weeks.responses} == {"Week 1", "Week 2"}


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("First name", "Last name"),
        ("Name", "Surname"),
        ("Nombre", "Apellidos"),
        ("Votre nom", "Votre prénom"),
    ],
)
def test_first_and_last_names_make_one_student(read, first, last):
    columns = {first: ["Al"] * 6, last: ["Na", "Li", "Wu", "Na", "Yu", "Ho"], MUDDY: ANSWERS}
    assert students(read(table(columns))) == 5


def test_every_guess_can_be_overridden(read):
    text = table({"Name": PEOPLE, "Seat": "aabbcc", "Block": "xxxyyy", "Other idea?": TYPED, MUDDY: ANSWERS})
    contents = read(text, student_column="seat", lecture_column="block", ignore_columns=["other idea"])
    assert (prompts(contents), students(contents)) == ({MUDDY}, 3)
    assert {response.lecture for response in contents.responses} == {"x", "y"}
    assert students(read(text, student_column="none")) == 6
    assert prompts(read(text, prompt_columns=["muddiest"])) == {MUDDY}
    assert "student_column names 'Badge'" in read(text, student_column="Badge").report.error
    assert prompts(read("Wer,Unklar\nann,die zweite Formel\n", header_row=1)) == {"Unklar"}


def test_a_courses_own_table_applies_to_its_files_and_its_rows(read):
    text = table({"Course": "AAABBB", "Name": PEOPLE, "Other idea?": TYPED, MUDDY: ANSWERS})
    contents = read(text, courses={"A": {"ignore_columns": "Other idea?"}})
    assert {r.key[::2] for r in contents.responses} == {("A", MUDDY), ("B", MUDDY), ("B", "Other idea?")}
    contents = read(text, "exit.csv", courses={"Stats": {"files": "ex*.csv", "lecture": 7}})
    assert {response.key[:2] for response in contents.responses} == {("Stats", "7")}


def test_a_wrong_option_is_named():
    with pytest.raises(MuddypointError, match=r"courses\.A\.timezone must be a time zone.*got 'Mars'"):
        ReadOptions(courses={"A": {"timezone": "Mars"}})


@pytest.mark.parametrize("answer", ["42", "yes", "Ann Lee", "None"])
def test_one_dict_is_taken_at_its_word(answer):
    for record in ({"text": answer}, {"prompt": "Q", "response": answer}):
        [response] = read_records([record], "s", ReadOptions(), Pseudonymizer("k")).responses
        assert response.text == answer


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("write to ann.lee+x@cs.example.edu.", "write to [email]."),
        ("(412) 555-0134 or 412.555.0134, 1-412-555-0134", "[phone] or [phone], [phone]"),
        ("+44 20 7946 0958 or +14125550134", "[phone] or [phone]"),
        ("ann [at] example [dot] edu", "[email]"),
        ("07700 900123, 06 12 34 56 78", "[phone], [phone]"),
        ("call me at 4125550134 or text me on 555-0134", "call me at [phone] or text me on [phone]"),
        *(
            (text, text)
            for text in (
                "why is the max 2147483647, and pi 3.14159265358?",
                "A@B.T and X@w.transpose() and @Override",
                "2026-03-03 14:40, 192.168.100.200, 1 000 000 000",
                "sort 12 34 56 78 90 or 200 400 1600, 0110 1001 0110",
                "x+1234567890 = +3.14159265",
            )
        ),
    ],
)
def test_contact_details_in_an_answer_are_masked(read, typed, stored):
    assert [response.text for response in read(table({"Name": ["a"], MUDDY: [typed]})).responses] == [stored]


def test_html_is_stripped(read):
    cell = '<p>is 10<sup>3</sup> &lt; <img alt="LaTeX: x^2" src="a"></p><p>Map<K,V> &not a<b</p>'
    quiz = {"ItemID": ["1"], "ItemType": ["essay"], MUDDY: [cell]}
    assert read(table(quiz)).responses[0].text == "is 10^3 < x^2\nMap<K,V> &not a<b"
    assert read(table({"Name": ["a"], MUDDY: [cell]})).responses[0].text == "is 10^3 < x^2\nMap<K,V> &not a<b"


def test_several_polls_in_one_file(read):
    header = "Response,Via,Screen name,Registered participant,Created At\n"
    poll = "{}\nSummary\nResponse,Count\n" + "x,1\n" * 80 + "\nIndividual Results\n" + header
    rows = "".join(f"{answer},web,guest1,,2026-03-17 14:40:00\n" for answer in ANSWERS)
    contents = read(poll.format(MUDDY) + rows + "\n" + poll.format("Takeaway") + rows)
    assert (prompts(contents), len(contents.responses), contents.rejects) == ({MUDDY, "Takeaway"}, 12, [])
