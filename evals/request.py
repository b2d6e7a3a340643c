"""What is asked, and what must be true afterwards. The requests are in cases/."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from cluckwork.core.access import Role


class Call(BaseModel):
    tool: str = Field(validation_alias=AliasChoices("tool", "name"))
    arguments: dict[str, Any] = {}


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    text: str
    role: Role = "owner"
    changes: dict[str, str] = {}  # The lines of the books that must change. No others may.
    figures: list[str] = []  # Numbers and names that the answer must hold.
    never: list[str] = []
    calls: list[Call] = []  # One right way to do it.
    wrong: list[Call] = []  # A likely mistake, which the scoring must catch.
    scored: bool = True


def load() -> list[Request]:
    return [
        Request(id=id, **fields)
        for file in sorted(Path(__file__).with_name("cases").glob("*.toml"))
        for id, fields in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]
