"""Which answers land in one bullet, and which stay apart."""

import pytest

from muddypoint import summarize

PROMPT = "What was confusing?"
OTHERS = ["the sampling distribution", "Sampling distributions were abstract", "bernoulli random variables"]


def bullets_of(answers, **options):
    """Each label with the texts of its supporters."""
    summary = summarize(answers, prompt=PROMPT, **options)
    texts = {response.response_id: response.text for response in summary.group.responses}
    return {b.phrase.lower(): sorted(texts[m.response_id] for m in b.mentions) for b in summary.bullets}


@pytest.mark.parametrize("others", [[], OTHERS])
@pytest.mark.parametrize(
    ("variants", "labels"),
    [
        (["CLT", "central limit teorem", "Central Limit Thm", "central limit theorem"],
         ["central limit theorem"]),
        (["Q-q plot", "qq plot"], ["q-q plot", "qq plot"]),
        (["FBDs", "free body diagrams", "I can't draw a free-body diagram"],
         ["free body diagrams", "free-body diagram"]),
        (["A08", "assignment 8", "a8 was unclear"], ["assignment 8"]),
        (["recurssion", "recursion", "Recurssion was hard"], ["recursion"]),
        (["type II error", "Type 2 error", "type two errors"],
         ["type 2 error", "type ii error", "type two errors"]),
        (["Q5", "question 5", "q5 was hard"], ["question 5"]),
        (["4th amendment", "Fourth Amendment", "the fourth amendment"],
         ["fourth amendment", "4th amendment"]),
        (["You went too fast", "the pace was too quick", "please slow down", "lecture was rushed"],
         ["you went too fast", "too fast", "went too fast", "the pace was too quick", "pace was too quick",
          "slow down", "please slow down", "lecture was rushed"]),
        (["Last part", "the last few minutes", "The end of the lecture", "last part"], ["last part"]),
        (["everything", "Nothing made sense", "all of it", "Everything!", "the whole thing"],
         ["everything", "nothing made sense", "all of it", "the whole thing"]),
    ],
)  # fmt: skip
def test_spellings_of_one_issue_share_a_bullet(variants, labels, others):
    bullets = bullets_of(variants + others)
    (label,) = (label for label, texts in bullets.items() if set(texts) & set(variants))
    assert label in labels or label.removeprefix("the ") in labels
    assert sorted(variants) in bullets.values()


@pytest.mark.parametrize("others", [[], OTHERS])
@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize(
    "pair",
    [
        ("Type 1 error", "type 2 error"),
        ("type I errors", "type II errors"),
        ("assignment 8", "assignment 9"),
        ("A08", "A09"),
        ("problem 3", "problem 4"),
        ("SN1 reactions", "SN2 reactions"),
        ("problem 3.1", "problem 3.2"),
        ("World War I", "World War II"),
        ("vitamin A", "vitamin D"),
        ("p value", "c value"),
        ("alkanes", "alkenes"),
        ("O(n)", "O(n^2)"),
        ("breadth first search", "depth first search"),
        ("left heart failure", "right heart failure"),
        ("the first law of thermodynamics", "the second law of thermodynamics"),
    ],
)
def test_sibling_names_stay_apart(pair, copies, others):
    frames = ["{}", "I was confused about {}", "{} was hard to follow", "not sure about {}"]
    first, second = ([frame.format(name) for frame in frames] * copies for name in pair)
    groups = list(bullets_of(first + second + others).values())
    assert sorted(first) in groups
    assert sorted(second) in groups


def test_an_answer_with_two_issues_supports_both():
    both = "The central limit theorem and also the qq plots"
    bullets = bullets_of(["central limit theorem"] * 3 + ["qq plots"] * 3 + [both])
    assert both in bullets["central limit theorem"]
    assert both in bullets["qq plots"]


def test_a_student_counts_once_in_a_bullet():
    answers = [{"student": "a", "response": "recursion"}, {"student": "a", "response": "Still recursion"}]
    (bullet,) = summarize([*answers, {"student": "b", "response": "recursion"}]).bullets
    assert (bullet.supporters, len(bullet.mentions)) == (2, 3)


def test_quotes_say_what_the_label_leaves_out():
    specific = ["Why does recursion need a base case?", "How recursion uses the call stack."]
    bullet = summarize(["recursion", "Recursion", "recursion was confusing", *specific]).bullets[0]
    assert bullet.phrase.lower() == "recursion"
    assert sorted(bullet.quotes) == sorted(specific)


def test_counts_hold_in_a_class_of_500():
    frames = ["{}", "I did not get {}", "{} was confusing", "Could we go over {} again?", "still lost on {}"]
    sizes = {
        "eigenvalues": 200,
        "the dot product": 130,
        "Gaussian elimination": 80,
        "determinants": 50,
        "rank": 25,
    }
    answers = [frames[i % 5].format(topic) for topic, size in sizes.items() for i in range(size)]
    summary = summarize([*answers, *["nothing"] * 15], prompt=PROMPT)
    assert [bullet.supporters for bullet in summary.bullets] == list(sizes.values())
    assert (summary.nothing, summary.covered) == (15, 485)


@pytest.mark.parametrize(
    "answer",
    ["Nothing", "n/a", "N/A", "None", "null", "-", "all clear today, thanks",
     "I wasn't confused by anything.", "No questions today",
     "Nothing really, the lecture made sense", "I understood everything",
     "Nothing comes to mind", "Crystal clear, thanks", "nothign", "I'm good", "Got it all",
     "Nothing major", "Can't think of anything", "So far so good", "Nothing tbh", "Very clear lecture"],
)  # fmt: skip
def test_nothing_to_raise_is_counted_and_takes_no_bullet(answer):
    summary = summarize([answer] * 3, prompt=PROMPT)
    assert (summary.nothing, summary.bullets) == (3, ())


@pytest.mark.parametrize(
    "answer",
    [
        "Mostly clear, the Jacobian is iffy",
        "I understood the lecture. The homework took forever",
        "It made sense until the integral",
        "None of the slides were readable",
        "None of it",
        "It makes zero sense",
        "Nothing made sense",
        "nothing except the last proof",
        "Nothing was clear",
        "null pointers",
        "None of the examples made sense",
        "I understood nothing",
        "I didn't understand anything",
        "All clear, but why is the variance squared?",
        "Mostly fine, maybe the units",
        "no net force on a loop",
        "Simple harmonic motion",
        "It was not clear how to normalize",
        "NA values in R",
        "None vs null in Python",
        "Not much time for the quiz",
        "I failed to understand buffers",
        "I am trying to understand titration",
        "It was simple harmonic motion",
        "work",
        "For me it was the Great Depression",
        "Recursion was clear. Pointers were not",
    ],
)
def test_an_answer_that_only_sounds_like_nothing_gets_a_bullet(answer):
    summary = summarize([answer] * 3, prompt=PROMPT)
    assert summary.nothing == 0
    assert summary.bullets[0].supporters == 3


def test_praise_answers_a_prompt_about_interest():
    assert summarize(["The pendulum demo was great"], prompt="What was most interesting?").nothing == 0


@pytest.mark.parametrize("prompt", [PROMPT, "What was least clear?", ""])
@pytest.mark.parametrize(
    "answer",
    [
        "I understood recursion fine, but pointers confused me",
        "Recursion was ok but pointers lost me",
        "recursion is clear. pointers are confusing",
    ],
)
def test_what_was_understood_is_no_bullet(answer, prompt):
    assert [bullet.phrase for bullet in summarize([answer] * 3, prompt=prompt).bullets] == ["pointers"]


def test_an_issue_that_misses_the_cut_swells_no_other():
    sizes = {"consideration": 70, "promissory estoppel": 60, "parol evidence rule": 51,
             "statute of frauds": 45, "unconscionability": 40, "mailbox rule": 38}  # fmt: skip
    answers = [
        frame.format(t) for t, n in sizes.items() for frame in (["{}", "I did not get the {}"] * n)[:n]
    ]
    for most in (3, 5, 8):
        found = [(b.phrase, b.supporters) for b in summarize(answers, prompt=PROMPT, bullets=most).bullets]
        assert found == list(sizes.items())[:most]


@pytest.mark.parametrize(
    ("answers", "labels"),
    [
        (["how hydropower works", "How hydropower works", "hydropower"], ["how hydropower works"]),
        (["the different graphs", "different graphs", "all the different graphs"],
         ["different graphs", "all the different graphs"]),
        (["kinetic energy (and its units)", "Kinetic energy (KE)", "kinetic energy"],
         ["kinetic energy", "kinetic energy (and its units)"]),
        *(
            ([term, f"I did not get {term}", f"{term} was confusing"], [term.lower()])
            for term in ["latent learning", "learned helplessness", "conflict of interest", "El Nino"]
        ),
        (["phacking", "p-hacking", "why p-hacking works"], ["p-hacking", "why p-hacking works"]),
        (["r squared", "R^2", "what r squared means"], ["r squared", "what r squared means"]),
        (["the top hat questions", "Top hat question", "top hat questions were hard"],
         ["top hat question", "top hat questions"]),
        (["Roe v Wade", "I did not get Roe v Wade", "roe v wade was confusing"], ["roe v wade"]),
    ],
)  # fmt: skip
def test_a_label_is_a_whole_phrase(answers, labels):
    ((label, supporters),) = bullets_of(answers).items()
    assert label.removeprefix("the ") in labels
    assert len(supporters) == 3


def test_a_quote_is_not_cut_at_a_decimal_point():
    answer = "The p-hacking game where we tried to get under .05"
    assert summarize([answer, "p-hacking", "phacking"]).bullets[0].quotes == (answer,)
