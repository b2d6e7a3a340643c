"""A tool's result, serialised once. The SDK takes it as data, and the dispatcher as bytes."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json, to_json

from cluckwork.core.errors import Refusal


@dataclass(frozen=True, slots=True)
class Result:
    """Its JSON is given as text and as structured content, since clients read one or the other.

    A refusal has only the text, because clients would check the rest against the output schema.
    """

    json: bytes
    refusal: Refusal | None = None
    meta: dict[str, Any] | None = None

    @classmethod
    def refused(cls, refusal: Refusal) -> "Result":
        details = {name: each for name, each in refusal.details.items() if name != "errors"}
        return cls(to_json({"code": refusal.code, "message": refusal.message, **details}), refusal)

    def as_data(self) -> dict[str, Any]:
        structured = {} if self.refusal else {"structuredContent": from_json(self.json)}
        return self._envelope() | structured | {"resultType": "complete"}

    def as_bytes(self, more: dict[str, Any]) -> bytes:
        envelope = to_json(self._envelope() | more)
        return (
            envelope if self.refusal else b'%b,"structuredContent":%b}' % (envelope[:-1], self.json)
        )

    def _envelope(self) -> dict[str, Any]:
        content = [{"type": "text", "text": self.json.decode()}]
        envelope = {"content": content, "isError": self.refusal is not None}
        return envelope | {"_meta": self.meta} if self.meta else envelope
