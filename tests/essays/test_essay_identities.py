import pytest

from muddypoint.essays.reading import read_essays


@pytest.mark.parametrize(
    ("header", "cells", "shown"),
    [
        (("Student", "ID"), ("Ada Byron", "5512345"), "row 2"),
        (("Name", "Student ID"), ("Ada Byron", "4"), "4"),
        (("Name", "Roll No."), ("Ada Byron", "S-04"), "S-04"),
        (("Student",), ("4",), "4"),
        (("Student",), ("Ada Byron",), "1"),
        (("Student", "essay_id"), ("Ada Byron", "e7"), "e7"),
        (("essay_id",), ("b",), "b"),
        (("essay_id",), ("Draft two 7",), "Draft two 7"),
        *(
            ((column,), (cell,), "row 2")
            for column in ("student_id", "id", "essay_id")
            for cell in ("ada7@example.edu", "Ada Byron", "Byron, Ada", "Émile Roux")
        ),
        *((("student_id",), (cell,), "row 2") for cell in ("Ada", "ada.byron7", "Ada Byron (4)")),
    ],
)
def test_no_id_is_a_name_or_an_address(essay_file, header, cells, shown):
    read = read_essays(str(essay_file([(*cells, "Otters left.")], (*header, "text"))))
    assert (read.usable[0].essay_id, read.hides_ids, read.lacks_ids) == (
        shown,
        shown == "row 2",
        shown == "1",
    )


def test_one_odd_id_hides_no_other(essay_file):
    file = essay_file([("4", "Yes."), ("Test Student", "No.")], ("student_id", "text"))
    assert [essay.essay_id for essay in read_essays(str(file)).usable] == ["4", "row 3"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (("Name",), ("Ada Byron",)),
        (("Last name", "First name"), ("Byron", "Ada")),
        (("student_id",), ("Byron, Ada",)),
    ],
)
def test_a_writers_name_and_address_leave_the_essay(essay_file, header, cells):
    text = "Ada Byron, period 3\nLord Nelson met Gary. Write to ab@example.edu now."
    read = read_essays(str(essay_file([(*cells, text)], (*header, "text"))))
    assert read.usable[0].text == "*** *****, period 3\nLord Nelson met Gary. Write to ************** now."


def test_a_classmates_name_stays_in_a_quotation(essay_file):
    file = essay_file([("Ada Byron", "He thanks Gary for it."), ("Gary Mills", "No.")], ("name", "text"))
    assert read_essays(str(file)).usable[0].text == "He thanks Gary for it."
