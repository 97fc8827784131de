"""What a mail holds besides the page."""

from muddypoint import report
from muddypoint.mail_settings import Mailbox
from muddypoint.report.letter import Letter
from muddypoint.store.folder import Store
from muddypoint.store.tables import GROUPS

ANN = Mailbox("", "ann@example.edu")


def leave_out(store, lectures):
    rows = [row._replace(left_out=row.lecture in lectures) for row in store.read(GROUPS, "C")]
    store.write(GROUPS, "C", rows)
    report.refresh(store, ["C"])


def test_flagged_words_are_only_on_the_page_and_are_counted_even_if_left_out(fill_store, said, tmp_path):
    lectures = {
        "1": [*said("heaps", 2), "HELP, I have not eaten"],
        "2": [*said("tries", 2), "HELP, not eaten"],
    }
    store = Store(fill_store(tmp_path, {"C": lectures}))
    leave_out(store, ["2"])
    letter = Letter.about(store, "C")
    message = letter.message(ANN, [ANN], with_page=True)
    [page], text = message.iter_attachments(), message.get_body(["plain"]).get_content()
    assert page.get_content().count("eaten") == 2
    assert "1 answer in Lecture 2, 1 answer in Lecture 1" in text and "heaps" in text
    assert "eaten" not in text + letter.message(ANN, [ANN], with_page=False).as_string()

    leave_out(store, ["1", "2"])
    assert Letter.about(store, "C") is None
