"""Small files that each stand for a kind of real one."""

from collections import Counter
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
UNCLEAR, ENJOYED = "What is still unclear?", "What did you enjoy today?"
MUDDY, EXPLAIN = "What was the muddiest point today?", "Please explain your answer"
# For each file, each prompt's number of students in each of its groups.
EXPECTED = {
    "rating_and_one_question_refused.csv": {UNCLEAR: [8]},
    "moodle_spanish_nbsp_refused.csv": {"Q01_mejoras": [8]},
    "brightspace_questions_merged.csv": {UNCLEAR: [8], ENJOYED: [8]},
    "html_unknown_platform.csv": {UNCLEAR: [8]},
    "canvas_api.json": {"Responses": [4]},
    "canvas_equations.csv": {MUDDY: [12]},
    "canvas_upload_question.csv": {MUDDY: [12]},
    "moodle_quiz_dashes.csv": {"Response 1": [10], "Response 2": [10]},
    "pad_headings.txt": {"What did you learn today?": [6, 3], "What is still confusing?": [7, 2]},
    "question_text_beside_comment.csv": {"Q1: What is still unclear": [8], "Q2: What you enjoyed": [8]},
    "same_followup_header.csv": {
        f"How was the pace? - {EXPLAIN}": [6],
        f"How was the reading load? - {EXPLAIN}": [6],
    },
    "rating_as_prompt.csv": {"Q1: Ability to hold Interest": [8]},
    "checkboxes_as_prompt.csv": {UNCLEAR: [40]},
    "hours_as_prompt.csv": {UNCLEAR: [8], ENJOYED: [8]},
    "class_name_column.csv": {UNCLEAR: [4, 4]},
    "workshop_column_ignored.csv": {UNCLEAR: [4, 4], ENJOYED: [4, 4]},
    "one_survey_reminder.csv": {UNCLEAR: [33]},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_case(read, name):
    responses, rejects, _ = read((CASES / name).read_bytes(), name)
    students = Counter(key for key, _ in dict.fromkeys((r.key, r.student) for r in responses))
    found = {
        key.prompt: [n for other, n in students.items() if other.prompt == key.prompt] for key in students
    }
    assert (found, rejects) == (EXPECTED[name], [])
    text = " ".join(response.text for response in responses)
    assert not [mark for mark in ("<p", "<b", "&nbsp", "http", "users", ".png", ".pdf", "+1") if mark in text]
