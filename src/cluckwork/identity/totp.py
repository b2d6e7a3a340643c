"""Time-based codes (RFC 6238), and the recovery codes that stand in for a lost phone."""

import hmac
import re

import pyotp

from cluckwork.core import clock
from cluckwork.identity import passwords
from cluckwork.identity.authentication import secret_hash

STEP_SECONDS = 30
RECOVERY_CODES = 10


def new_secret() -> str:
    return pyotp.random_base32()


def is_secret(text: str) -> bool:
    return re.fullmatch("[A-Z2-7]{32}", text) is not None


def setup_uri(secret: str, account: str) -> str:
    """What an authenticator app reads from the QR code."""
    return pyotp.TOTP(secret).provisioning_uri(name=account, issuer_name="Cluckwork")


def step_of(secret: str, code: str) -> int | None:
    """The time step that gives this code. A phone's clock may be one step out either way."""
    now, codes = int(clock.now().timestamp()) // STEP_SECONDS, pyotp.HOTP(secret)
    typed = _bare(code).encode()
    steps = (now + 1, now, now - 1)
    return next((n for n in steps if hmac.compare_digest(codes.at(n).encode(), typed)), None)


def new_recovery_codes() -> list[str]:
    # Each has 99 random bits, so a fast hash is enough.
    return [passwords.generate() for _ in range(RECOVERY_CODES)]


def recovery_hash(code: str) -> bytes:
    return secret_hash(_bare(code))


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()
