"""`nightly` and a real SMTP server on loopback."""

import email
import email.policy
import json
import shutil
import socket
import ssl
from contextlib import ExitStack
from unittest.mock import Mock

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult
from click.testing import CliRunner

from muddypoint import report
from muddypoint.cli.main import cli
from muddypoint.config import load_config
from muddypoint.errors import MuddypointError
from muddypoint.mail_settings import Mailbox, MailServer
from muddypoint.report.letter import Letter
from muddypoint.report.posting import NoServerError, post

HOST, SENDER = "127.0.0.1", "centre@example.edu"
ANN, BO, CY = (f"{name}@example.edu" for name in ("ann", "bo", "cy"))
COURSES = (
    f'[courses."stat101"]\ninstructors = ["Lee, Ann <{ANN}>", "{BO}"]\n[courses.Art]\ninstructors = "{CY}"\n'
)
FLAGGED = Letter("Art", "Lecture 1", "- hue", b"<p>I cannot go on</p>", {"Lecture 1": 1})


class Office:
    """Keeps what it is sent. It refuses the senders and recipients in `refused`."""

    def __init__(self):
        self.received, self.refused, self.extensions = [], [], []
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        return [responses[0], *self.extensions, *responses[1:]]

    async def handle_MAIL(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 not from you"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "450 mailbox busy"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        envelope.message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        envelope.pages = [part.get_payload(decode=True) for part in envelope.message.iter_attachments()]
        self.received.append(envelope)
        return "250 OK"

    def take(self):
        """The recipients of each message since the last call, by its subject."""
        self.last, self.received = self.received, []
        return sorted((one.message["Subject"], one.rcpt_tos) for one in self.last)

    def server(self, **settings):
        return MailServer(host=HOST, port=self.port, sender=SENDER, **settings)


@pytest.fixture
def office():
    with ExitStack() as stack:

        def start(**options):
            controller = Controller(office, HOST, office.port, server_hostname="localhost", **options)
            controller.start()
            stack.callback(controller.stop)

        office = Office()
        office.start = start
        yield office


@pytest.fixture
def run(office, tmp_path, write_csv):
    """Export a lecture of some courses, and run a command."""
    (tmp_path / "inbox").mkdir()

    def run(command, lecture="", names=(), courses=COURSES, folder="."):
        (tmp_path / "inbox" / folder).mkdir(exist_ok=True)
        for name in names:
            rows = [(name, lecture, f"s100{n}", f"the hard part of {name} {folder}") for n in range(3)]
            write_csv(tmp_path / "inbox" / folder / f"{name} {lecture}.csv", rows)
        mail = f'[mail]\nhost = "{HOST}"\nport = {office.port}\nsender = "The Centre <{SENDER}>"\n'
        (tmp_path / "centre.toml").write_text(f'inputs = "inbox"\nstore = "store"\n{mail}{courses}')
        return CliRunner().invoke(cli, [command, str(tmp_path / "centre.toml")], catch_exceptions=False)

    return run


def test_each_changed_course_goes_once_to_its_own_instructors(run, office, tmp_path):
    office.start()
    result = run("nightly", "1", ["STAT 101", "Art", "Law"])
    assert (result.exit_code, "Mailed 2 courses." in result.output) == (0, True)
    assert office.take() == [("Art: Lecture 1", [CY]), ("STAT 101: Lecture 1", [ANN, BO])]
    for envelope, (course, other) in zip(office.last, [("Art", "STAT"), ("STAT 101", "Art")], strict=True):
        body = envelope.message.get_body(["plain"]).get_content()
        assert f"## {course}: Lecture 1" in body and "3 students" in body and other not in body
        assert envelope.pages == [(tmp_path / "store/report" / report.page_name(course)).read_bytes()]
    assert office.last[1].message["To"].addresses[0].display_name == "Lee, Ann"
    [record] = (json.loads(path.read_text()) for path in (tmp_path / "store/runs").iterdir())
    assert (record["mailed"], record["courses"]) == (2, ["Art", "Law", "STAT 101"])

    run("nightly", "2", ["Art"], f'{COURSES}[courses.Law]\ninstructors = ["{ANN}"]')
    assert office.take() == [("Art: Lecture 2", [CY])]


def test_a_failed_delivery_is_tried_again_for_those_who_missed_it_and_backfill_mails_nobody(run, office):
    result = run("nightly", "1", ["STAT 101"])
    assert (result.exit_code, f"cannot mail 1 course through {HOST}" in result.output) == (3, True)
    office.start()
    assert run("backfill", "1", ["Art"]).exit_code == 0
    assert office.take() == []

    office.refused = [BO]
    result = run("nightly")
    assert (result.exit_code, f"STAT 101 to {BO}: the server answered 450" in result.output) == (3, True)
    assert office.take() == [("STAT 101: Lecture 1", [ANN])]
    office.refused = []
    for expected in ([("STAT 101: Lecture 1", [BO])], []):
        assert (run("nightly").exit_code, office.take()) == (0, expected)


@pytest.mark.parametrize("step", ["take_listing", "Update.due"])
def test_the_night_that_finishes_a_stopped_backfill_mails_only_what_is_new(run, office, monkeypatch, step):
    courses = f'{COURSES}[courses.Law]\ninstructors = "{BO}"'
    assert run("nightly", "1", ["Law"], courses).exit_code == 3
    office.start()
    with monkeypatch.context() as patch:
        patch.setattr(f"muddypoint.pipelines.nightly.{step}", Mock(side_effect=KeyboardInterrupt))
        assert run("backfill", "1", ["STAT 101", "Art"], courses).exit_code != 0
    assert run("nightly", "2", ["Art"], courses).exit_code == 0
    assert office.take() == [("Art: Lecture 2", [CY]), ("Law: Lecture 1", [BO])]


def test_the_same_answers_are_not_mailed_again(run, office, tmp_path):
    office.start()
    run("nightly", "1", ["Art"])
    assert len(office.take()) == 1
    shutil.copy(tmp_path / "inbox/Art 1.csv", tmp_path / "inbox/Art 1 (1).csv")
    assert "1 group summarized" in run("nightly", courses=f"{COURSES}bullets = 2").output
    (tmp_path / "store/state/derived.json").unlink()
    assert (run("nightly").exit_code, office.take()) == (0, [])


def test_a_name_without_a_term_is_mailed_only_the_latest(run, office):
    office.start()
    courses = f'[courses.Art]\ninstructors = "{CY}"\n[courses."Art (Fall 2025)"]\ninstructors = "{ANN}"'
    run("nightly", "1", ["Art"], courses, "Fall 2026")
    office.take()
    run("backfill", "1", ["Art"], courses, "Fall 2025")
    for term in ("Fall 2025", "Spring 2026", "Fall 2026"):
        run("nightly", "2", ["Art"], courses, term)
    assert office.take() == [("Art (Fall 2025): Lecture 2", [ANN]), ("Art (Fall 2026): Lecture 2", [CY])]


def test_a_name_that_fits_two_courses_is_mailed_neither(run, office):
    office.start()
    result = run("nightly", "1", ["M 1.11", "M 11.1"], f'[courses.M111]\ninstructors = "{CY}"')
    assert "could be M 1.11 or M 11.1" in result.output and office.take() == []


def test_a_flagged_answer_cannot_bounce_to_the_sender(office, monkeypatch):
    office.start()
    to_ann = ([Mailbox("", ANN)], office.server())
    assert post(FLAGGED, *to_ann) == {}
    office.refused = ["<>"]
    assert post(FLAGGED, *to_ann) == {}

    # aiosmtpd does not know the option by which a bounce carries only the headers.
    office.extensions, said, mail = ["250-DSN"], [], SMTP.smtp_MAIL
    monkeypatch.setattr(
        SMTP, "smtp_MAIL", lambda s, words: said.append(words) or mail(s, words.split(" RET")[0])
    )
    assert post(FLAGGED, *to_ann) == {}
    assert said[0].endswith(" RET=HDRS")
    sent = [(one.mail_from, one.pages) for one in office.received]
    assert sent == [("<>", [FLAGGED.page]), (SENDER, []), (SENDER, [FLAGGED.page])]
    assert all(
        "1 answer in Lecture 1" in one.message.get_body(["plain"]).get_content() for one in office.received
    )


def test_a_courses_name_stays_text_in_the_subject(office):
    office.start()
    name = f"Été\r\nBcc: {BO}\u2028=?utf-8?q?=0ACc:_{CY}?="
    post(Letter(name, "1", "", b"", {}), [Mailbox("", ANN)], office.server())
    [(subject, recipients)] = office.take()
    assert subject.startswith("Été Bcc: bo") and recipients == [ANN]
    assert not office.last[0].message["Bcc"] and not office.last[0].message["Cc"]


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_login_needs_a_trusted_certificate_and_the_right_password(office, security, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    office.start(
        **{"tls_context" if security == "starttls" else "ssl_context": context},
        authenticator=lambda *given: AuthResult(success=given[-1] == (b"centre", b"right"), handled=False),
        auth_required=True,
        auth_require_tls=security == "starttls",
    )
    arguments = FLAGGED, [Mailbox("", ANN)], office.server(security=security, username="centre")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for trouble, variable, value in [
        ("needs its password", "MUDDYPOINT_SMTP_PASSWORD", "wrong"),
        ("certificate is not trusted", "SSL_CERT_FILE", str(tmp_path / "ca.pem")),
        ("answered 535", "MUDDYPOINT_SMTP_PASSWORD", "right"),
    ]:
        with pytest.raises(NoServerError, match=trouble):
            post(*arguments)
        monkeypatch.setenv(variable, value)
    assert (post(*arguments), len(office.received)) == ({}, 1)


def test_mail_to_another_host_is_encrypted_or_not_sent(office):
    hosts = {"smtp.example.edu": "starttls", "192.0.2.1": "starttls", "localhost": "none", "::1": "none"}
    assert {host: MailServer(host=host, sender=SENDER, port=25).protection for host in hosts} == hosts
    assert MailServer(host="smtp.example.edu", sender=SENDER, port=465).protection == "tls"
    office.start()
    with pytest.raises(NoServerError, match="offers no STARTTLS"):
        post(FLAGGED, [Mailbox("", ANN)], office.server(security="starttls"))
    assert office.take() == []


MAIL = f'[mail]\nhost = "localhost"\nsender = "{SENDER}"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{MAIL}password = "hunter2"', "set MUDDYPOINT_SMTP_PASSWORD instead"),
        (
            f'{MAIL}[courses.Art]\ninstructors = ["{ANN}, {BO}"]',
            "courses.Art.instructors.0 must be one address",
        ),
        (f'instructors = ["{ANN}"]\n{MAIL}', "instructors is not a known key"),
        (f'[courses.Art]\ninstructors = ["{ANN}"]', r"needs a \[mail\] table"),
        ('[mail]\nhost = "localhost:25"', "the port has its own key.*mail.sender is missing"),
    ],
)
def test_a_wrong_config_is_named(tmp_path, text, message):
    (tmp_path / "centre.toml").write_text(f'inputs = "inbox"\nstore = "store"\n{text}')
    with pytest.raises(MuddypointError, match=message) as refusal:
        load_config(tmp_path / "centre.toml")
    assert "hunter2" not in str(refusal.value)
