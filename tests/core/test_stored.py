"""Stored results and request hashes outlive the classes that wrote them."""

from dataclasses import dataclass, field
from typing import Annotated

import pytest
from pydantic import create_model

from cluckwork.core.inputs import Input, Partial
from cluckwork.core.paging import Page
from cluckwork.core.request_hashes import request_hash
from cluckwork.core.service import writes
from cluckwork.core.stored import Formerly, revive


@dataclass
class Line:
    total: int
    net: Annotated[int, Formerly(lambda line: line["total"])]
    tax: int | None
    taxed: bool
    notes: list[str]
    tags: list[str] = field(default_factory=lambda: ["none"])


def test_a_stored_result_opens_after_its_type_gains_and_loses_fields():
    stored = {"items": [{"total": 5, "gone": 1}], "complete": True, "next_cursor": None}
    assert revive(Page[Line], stored).items == [Line(5, 5, None, False, [], ["none"])]


def test_a_hash_ignores_a_new_field_until_it_is_given():
    old = create_model("Old", __base__=Input, a=int, b=(int, 0))
    new = create_model("New", __base__=Input, c=(int | None, None), b=(int, 0), a=int)
    assert request_hash([old(a=1, b=2)], {}) == request_hash([new(a=1, b=2)], {"more": None})
    assert request_hash([old(a=1, b=2)], {}) != request_hash([new(a=1, b=2, c=3)], {})


def test_clearing_a_field_is_another_request_than_leaving_it():
    patch = create_model("Patch", __base__=Partial, note=(str | None, None))
    assert request_hash([patch()], {}) != request_hash([patch(note=None)], {})


def test_two_writes_cannot_share_an_operation():
    async def twin(tx): ...

    with pytest.raises(TypeError, match=r"already the operation farm\.update"):
        writes("farm.update")(twin)
