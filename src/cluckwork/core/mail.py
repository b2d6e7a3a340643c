"""Sending mail. Only a job may: a service's transaction can still be rolled back."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from ipaddress import ip_address
from urllib.parse import parse_qs, unquote, urlsplit

from cluckwork.core.jobs import GiveUp
from cluckwork.db.site import Site

SMTP_SECONDS = 30


class Undeliverable(GiveUp):
    """The mail server refused this message for good, or mail is not set up."""


@dataclass(frozen=True, slots=True)
class Attachment:
    filename: str
    content: bytes
    media_type: str = "application/pdf"


async def send(
    site: Site,
    *,
    to: str,
    subject: str,
    text: str,
    sender_name: str | None = None,
    reply_to: str | None = None,
    attachments: Sequence[Attachment] = (),
) -> None:
    """Send to one address. Any error other than `Undeliverable` may pass on another attempt."""
    import aiosmtplib

    if not site.smtp_url or not site.mail_from:
        raise Undeliverable("Mail is not set up.")
    own_name, own_address = parseaddr(site.mail_from)
    message = EmailMessage()
    message["From"] = _address(own_address, sender_name or own_name)
    message["To"] = _address(to)
    if reply_to:
        message["Reply-To"] = _address(reply_to)
    message["Subject"] = _one_line(subject)
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=own_address.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    # Left alone, a long link would be encoded into pieces, although mail allows 998 characters.
    is_plain = text.isascii() and all(len(line) <= 998 for line in text.splitlines())
    message.set_content(text, cte="7bit" if is_plain else "quoted-printable")
    for each in attachments:
        kind, subtype = each.media_type.split("/")
        message.add_attachment(each.content, kind, subtype, filename=_one_line(each.filename))

    url = urlsplit(site.smtp_url)
    try:
        await aiosmtplib.send(
            message,
            hostname=url.hostname,
            port=url.port,
            username=unquote(url.username) if url.username else None,
            password=unquote(url.password) if url.password else None,
            use_tls=url.scheme == "smtps",
            start_tls=url.scheme == "smtp" and _needs_tls(url.hostname or "", url.query),
            timeout=SMTP_SECONDS,
        )
    except aiosmtplib.SMTPRecipientsRefused as error:
        if all(refusal.code >= 500 for refusal in error.recipients):
            raise Undeliverable("The mail server refused the address.") from error
        raise
    except aiosmtplib.SMTPDataError as error:
        if error.code >= 500:
            raise Undeliverable("The mail server refused the message.") from error
        raise


def _needs_tls(host: str, query: str) -> bool:
    """Mail holds passwords and private links, so it leaves this machine only when encrypted."""
    if parse_qs(query).get("starttls") == ["no"]:
        return False
    try:
        return not ip_address(host).is_loopback
    except ValueError:
        return host != "localhost"


def _address(address: str, name: str = "") -> Address:
    try:
        return Address(_one_line(name), addr_spec=address)
    except Exception:  # The parser raises several unrelated kinds of error.
        raise Undeliverable("That is not one email address.") from None


def _one_line(text: str) -> str:
    return " ".join(text.split())
