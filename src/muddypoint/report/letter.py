"""The mail that brings a course's digest and page to its instructors."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import localtime, make_msgid

from muddypoint.errors import MuddypointError
from muddypoint.mail_settings import Mailbox
from muddypoint.report import FOLDER, digest, page_name
from muddypoint.report.loading import load_course
from muddypoint.report.semester import follow
from muddypoint.report.shell import one_line
from muddypoint.store.folder import Store
from muddypoint.text.counting import counted

# Not every server on the way takes 8 bits.
_POLICY = SMTP.clone(cte_type="7bit")
_ATTACHED = "The attached page has every lecture, in the students' own words. Open it in a browser."
_WITHHELD = "The page is not attached, as a bounce could carry it to someone else. Ask the sender for it."


@dataclass(frozen=True, repr=False)
class Letter:
    """Only `page` has the flagged answers. `concerns` counts them by lecture, from the latest back."""

    course: str
    lecture: str
    digest: str
    page: bytes
    concerns: dict[str, int]

    @staticmethod
    def about(store: Store, name: str) -> "Letter | None":
        """None if the instructor has left out every lecture, so that there is no page."""
        course = load_course(store, name)
        if not course.lectures:
            return None
        if (page := store.read_bytes(f"{FOLDER}/{page_name(name)}")) is None:
            raise MuddypointError("its page is missing")
        concerns = {one.title: one.concerns for one in reversed(course.all_lectures) if one.concerns}
        text = digest.markdown([(follow(course), [course.latest])]).decode()
        return Letter(name, course.latest.title, text, page, concerns)

    def message(self, sender: Mailbox, recipients: Sequence[Mailbox], with_page: bool) -> EmailMessage:
        message = EmailMessage(_POLICY)
        message["From"] = Address(sender.name, addr_spec=sender.address)
        message["To"] = [Address(one.name, addr_spec=one.address) for one in recipients]
        message["Date"] = localtime()
        message["Message-ID"] = make_msgid(domain=sender.address.partition("@")[2])
        # The mail library would decode a name that looks like an encoded word.
        message["Subject"] = one_line(f"{self.course}: {self.lecture}").replace("=?", "= ?")[:200]
        message["Auto-Submitted"] = "auto-generated"
        opening = [_ATTACHED if with_page else _WITHHELD]
        if self.concerns:
            listed = ", ".join(
                f"{counted(n, 'answer')} in {one_line(title)}" for title, n in self.concerns.items()
            )
            opening.append(
                f"A student may need help. Read these on the page, and do not pass it on: {listed}."
            )
        message.set_content("\n\n".join([*opening, self.digest]))
        if with_page:
            name, charset = page_name(self.course), {"charset": "utf-8"}
            message.add_attachment(self.page, "text", "html", filename=name, params=charset)
        return message
