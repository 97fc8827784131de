"""What a reading tells the store besides its answers: terms, linked identities and ignored columns."""

from collections import Counter
from pathlib import Path

import pytest

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, read_records
from muddypoint.reading.ignoring import unmatched

FORM = "Course,What was unclear?,Anything private?\nSTAT 101,the t table,I am often ill\n"


def test_a_term_column(read):
    responses = read((Path(__file__).parent / "cases/term_column.csv").read_bytes()).responses
    assert Counter((r.course, r.term) for r in responses) == {
        ("STAT 101", "Fall 2025"): 3,
        ("STAT 101", "Fall 2026"): 3,
    }


def test_a_students_semester_of_study_is_no_term(read):
    assert {r.term for r in read("Semester,Response\n1st,limits\n3rd,sums\n").responses} == {""}


def test_the_identities_in_a_row_are_linked_but_not_those_of_namesakes():
    key = Pseudonymizer("k")
    people = [("101", "a@x.edu", "Ann Lee"), ("102", "b@x.edu", "Bo Wu"), ("103", "", "Bo Wu")]
    records = [{"student id": i, "email": e, "name": n, "response": "limits"} for i, e, n in people]
    responses, _, report = read_records(records, "s", ReadOptions(), key, with_identities=True)
    assert [set(report.identities[response.student]) for response in responses] == [
        {key.student("", identity) for identity in linked}
        for linked in (people[0], people[1][:2], people[2][:1])
    ]


@pytest.mark.parametrize("name", ["Anything privat e", "Anythign private?", "anything pirvate"])
def test_a_misspelt_column_to_ignore_is_never_read(read, name):
    responses, _, report = read(FORM, ignore_columns=name)
    assert "I am often ill" not in [response.text for response in responses]
    assert report.ignored == (name,) or "did you mean 'Anything private?'" in report.error


def test_a_name_that_resembles_nothing_is_reported(read):
    names = ["private", "Accommodations"]
    report = read(FORM, ignore_columns=names).report
    assert (report.error, list(unmatched(names, [report]))) == (None, ["Accommodations"])


def test_a_courses_table_applies_however_its_name_is_spaced(read):
    contents = read(FORM, courses={"stat101": {"ignore_columns": "Anything private?"}})
    assert [(r.course, r.text) for r in contents.responses] == [("STAT 101", "the t table")]
