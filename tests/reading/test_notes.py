"""Text and Markdown files with headings, lists and votes."""

from collections import Counter

import pytest

GOOD, BAD = "What went well?", "Was war unklar?"
BOTH = {(day, prompt): 2 for day in ("Day 1", "Day 2") for prompt in (GOOD, BAD)}


def groups(contents):
    return Counter(response.key[1:] for response in contents.responses)


@pytest.mark.parametrize("name", ["pad.md", "pad.txt"])
@pytest.mark.parametrize(
    ("title", "day", "prompt", "mark"),
    [
        ("", "# {}\n", "## {}\n", "- "),
        ("# Our workshop\n\n", "## {}\n\n", "### {}\n\n", "* "),
        ("", "## {}\n", "## {}\n", "1. "),
        ("---\ntitle: Pad\n---\n", "{}\n=====\n", "\n{}\n-----\n", "• "),
        ("", "**{}**\n", "**{}**\n", ""),
        ("Feedback\n\n", "{}\n", "{}\n", "- "),
        ("", "{}:\n", "\n{}\n", ""),
    ],
)
def test_headings_name_lectures_and_prompts(read, name, title, day, prompt, mark):
    answers = f"{mark}the demo, at last\n{mark}Why is it so?\n"
    lecture = "".join(prompt.format(asked) + answers for asked in (GOOD, BAD))
    contents = read(title + "\n".join(day.format(f"Day {n}") + lecture for n in (1, 2)), name)
    assert groups(contents) == BOTH
    assert {response.text for response in contents.responses} == {"the demo, at last", "Why is it so?"}


@pytest.mark.parametrize(
    ("days", "prompts", "gap", "mark"),
    [
        (("Monday", "Tuesday"), ("What went well", "To improve"), "\n", ""),
        (("Day one", "Day two"), ("Positives", "Negatives"), "\n", ""),
        (("Lundi", "Mardi"), ("Points positifs :", "À améliorer :"), "", ""),
        (("第一周", "第二周"), ("哪里不懂？", "收获："), "", "1、"),
    ],
)
def test_headings_with_no_marks(read, days, prompts, gap, mark):
    lecture = "".join(f"{gap}{prompt}\n{mark}the demo\n{mark}Pace of the second half\n" for prompt in prompts)
    contents = read(gap.join(f"{day}\n{lecture}" for day in days), "pad.txt")
    assert groups(contents) == {(day, prompt.rstrip(":： ")): 2 for day in days for prompt in prompts}


def test_topics_name_lectures_and_labels_name_prompts(read):
    lists = "Positives:\n- the demo\nTo change:\n- the pace\n"
    assert groups(read(f"# Osmosis\n{lists}# Mitosis\n{lists}", "pad.md")) == {
        (lecture, prompt): 1 for lecture in ("Osmosis", "Mitosis") for prompt in ("Positives", "To change")
    }


def test_a_list_of_those_present_is_no_prompt(read):
    contents = read(
        f"# Sign in below\n- Maya Zylber\n- Tom Ode\n- Priya Nair\n# {GOOD}\n- the demo\n", "pad.md"
    )
    assert [response.text for response in contents.responses] == ["the demo"]


@pytest.mark.parametrize(
    ("lines", "counts"),
    [
        ("- the demo +1 +1\n- the pad+1", {"the demo": 3, "the pad": 2}),
        ("- the demo\n  +1\n  - +1 me too\n- maps (+2)", {"the demo": 3, "maps": 3}),
        ("- the demo (x3)", {"the demo": 3}),
        ("- a long answer that\n  wraps", {"a long answer that wraps": 1}),
        ("- why n+1\n- a charge of +1\n- index+1", {"why n+1": 1, "a charge of +1": 1, "index+1": 1}),
        ("-1 as an index\n# of samples\n#include", {"-1 as an index": 1, "# of samples": 1, "#include": 1}),
    ],
)
def test_each_vote_is_a_student(read, lines, counts):
    responses = read(lines, "pad.txt").responses
    assert Counter(response.text for response in responses) == counts
    assert len({response.student for response in responses}) == len(responses)


@pytest.mark.parametrize(
    "entry",
    ["## {}\n- {}\n", "{}:\n{}\n\n", "14:01:02 From {} to Everyone:\n\t{}\n", "14:01:02\t From {} : {}\n"],
)
def test_a_name_above_an_answer_is_its_student(read, entry):
    people = ["Ann Zylber", "Xolani Zylber", "Maya Zylber", "Ann Zylber"]
    contents = read("".join(entry.format(name, "the proof") for name in people), "pad.txt")
    assert groups(contents) == {("pad", "Responses"): 4}
    assert len({response.student for response in contents.responses}) == 3
    assert "Zylber" not in repr(contents)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "answer",
    [
        "In todays class, the most confusing thing was the main function",
        "What was confusing in class was the difference between a script and a function.",
        "no muddy points",
    ],
)
def test_an_answer_in_a_teachers_words_is_no_heading(read, answer, gap):
    answers = ["the demo", "how loops end", answer, "scope, mostly"]
    assert [response.text for response in read(gap.join(answers), "pad.txt").responses] == answers


def test_a_table_in_a_text_file(read):
    assert groups(read(f"Team,{GOOD}\nRed,the proof\nBlue,the demo\n", "pad.txt")) == {("pad", GOOD): 2}


def test_a_markdown_table(read):
    text = "| Name | What was unclear? |\n|---|---|\n| Ann Lee | the proof |\n| Bo Wu | the last sum |\n"
    assert [response.text.strip() for response in read(text, "pad.md").responses] == [
        "the proof",
        "the last sum",
    ]
