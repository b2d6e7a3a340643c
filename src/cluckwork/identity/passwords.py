"""Password hashing, kept off the event loop."""

import secrets
from asyncio import get_running_loop
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg

MIN_LENGTH, MAX_LENGTH = 10, 200

# OWASP's Argon2id settings: 19 MiB for each hash. Two threads bound a flood's memory.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_threads = ThreadPoolExecutor(2, "passwords")


def generate() -> str:
    letters = "abcdefghjkmnpqrstuvwxyz23456789"  # None that look alike.
    return "-".join("".join(secrets.choice(letters) for _ in range(5)) for _ in range(4))


def check_length(password: str) -> None:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Invalid(
            "weak_password",
            msg(
                "Use a password of {least} to {most} characters.", least=MIN_LENGTH, most=MAX_LENGTH
            ),
        )


async def hashed(password: str) -> str:
    check_length(password)
    return await get_running_loop().run_in_executor(_threads, _hasher.hash, password)


async def matches(password_hash: str, password: str) -> bool:
    try:
        return await get_running_loop().run_in_executor(
            _threads, _hasher.verify, password_hash, password
        )
    except VerificationError:
        return False
