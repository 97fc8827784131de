"""Hand a letter to the mail server. Each has a connection of its own, as servers limit what one may carry."""

import os
import smtplib
import socket
import ssl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from muddypoint.errors import MuddypointError
from muddypoint.mail_settings import PASSWORD_VARIABLE, Mailbox, MailServer
from muddypoint.report.letter import Letter

_TIMEOUT_SECONDS = 60


class NoServerError(MuddypointError):
    """The server cannot be used, so no other letter need be tried."""


def post(letter: Letter, recipients: Sequence[Mailbox], server: MailServer) -> dict[str, str]:
    """Gives the addresses that did not get it, each with the reason."""
    with _connected(server) as connection:
        try:
            return _reasons(_send(connection, letter, server.sender, recipients))
        except smtplib.SMTPRecipientsRefused as error:
            # A server that hangs up has not been asked about the rest.
            unasked = {one.address: "the server hung up" for one in recipients}
            return unasked | _reasons(error.recipients)
        except OSError as error:
            return {one.address: _reason(error) for one in recipients}


def _send(
    connection: smtplib.SMTP, letter: Letter, sender: Mailbox, recipients: Sequence[Mailbox]
) -> Mapping[str, tuple[int, bytes]]:
    """Mail that bounces goes back whole to its envelope's sender, who must not get a flagged answer."""

    def send(envelope_sender: str, options: Sequence[str] = (), with_page: bool = True) -> Mapping:
        content = letter.message(sender, recipients, with_page).as_bytes()
        return connection.sendmail(envelope_sender, [one.address for one in recipients], content, options)

    if connection.has_extn("dsn"):
        return send(sender.address, ["RET=HDRS"])
    if not letter.concerns:
        return send(sender.address)
    try:
        return send("")
    except (smtplib.SMTPSenderRefused, smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
        # Servers turn down a missing sender at any of these three steps.
        replies = getattr(error, "recipients", None) or {"": (getattr(error, "smtp_code", 0), b"")}
        if any(code < 500 for code, _ in replies.values()):
            raise
    return send(sender.address, with_page=False)


@contextmanager
def _connected(server: MailServer) -> Iterator[smtplib.SMTP]:
    password = os.environ.get(PASSWORD_VARIABLE, "")
    if server.username and not (password and (server.username + password).isascii()):
        raise NoServerError(f"mail.username needs its password in {PASSWORD_VARIABLE}, both in ASCII")
    connection = None
    try:
        try:
            connection = _open(server)
            _log_in(connection, server, password)
        except OSError as error:
            raise NoServerError(_reason(error)) from None
        yield connection
        with suppress(OSError):
            connection.quit()
    finally:
        if connection:
            connection.close()


def _open(server: MailServer) -> smtplib.SMTP:
    # Left to itself, smtplib would wait on the DNS for this machine's name.
    name = socket.gethostname()
    if server.protection == "tls":
        trust = ssl.create_default_context()
        return smtplib.SMTP_SSL(*server.endpoint, name, timeout=_TIMEOUT_SECONDS, context=trust)
    return smtplib.SMTP(*server.endpoint, name, timeout=_TIMEOUT_SECONDS)


def _log_in(connection: smtplib.SMTP, server: MailServer, password: str) -> None:
    connection.ehlo_or_helo_if_needed()
    if server.protection == "starttls":
        if not connection.has_extn("starttls"):
            raise NoServerError('it offers no STARTTLS; to send unencrypted, set security = "none"')
        # smtplib's own default checks no certificate.
        connection.starttls(context=ssl.create_default_context())
        connection.ehlo()
    if server.username:
        connection.login(server.username, password)


def _reasons(replies: Mapping[str, tuple[int, bytes]]) -> dict[str, str]:
    return {address: _reason(smtplib.SMTPResponseException(*reply)) for address, reply in replies.items()}


def _reason(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        words = (said.decode(errors="replace") if isinstance(said, bytes) else said).split()
        return f"the server answered {error.smtp_code} {' '.join(words)[:200]}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); SSL_CERT_FILE can name its CA"
    return error.strerror or str(error)
