"""Several writes as one statement, which saves the round trips between them."""

import re
from functools import lru_cache

_WRITE = re.compile(r"\s*(?:WITH (?P<before>.*\)))?\s*(?P<main>(?:INSERT|UPDATE)\s.*)", re.DOTALL)
_TARGET = re.compile(r"(?:INSERT INTO|UPDATE)\s+([a-z_]+)")
_PARAMETER = re.compile(r"\$(\d+)")


@lru_cache(maxsize=512)
def may_follow(earlier: tuple[str, ...], statement: str) -> bool:
    """The parts of one statement do not see each other's rows, so none may need to."""
    written = {table for each in earlier for table in _TARGET.findall(each)}
    return bool(_WRITE.fullmatch(statement)) and written.isdisjoint(re.findall(r"\w+", statement))


@lru_cache(maxsize=512)
def folded(statements: tuple[str, ...]) -> str:
    """Its parameters are those of the statements, in turn."""
    parts: list[str] = []
    taken = 0
    for number, statement in enumerate(statements):
        write = _WRITE.fullmatch(_renumbered(statement, taken))
        assert write
        parts += filter(None, [write["before"], f"write_{number} AS ({write['main']})"])
        taken += len(set(_PARAMETER.findall(statement)))
    return f"WITH {', '.join(parts)} SELECT"


def _renumbered(statement: str, by: int) -> str:
    return _PARAMETER.sub(lambda found: f"${int(found[1]) + by}", statement)
