"""The base of every typed input, and the field types that they share."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    SerializerFunctionWrapHandler,
    WithJsonSchema,
    model_serializer,
    model_validator,
)

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import FieldName, msg, sentences
from cluckwork.core.text import MAX_TEXT_LENGTH, clean_name, clean_text

MAX_COUNT = 100_000_000
EARLIEST, LATEST = date(1900, 1, 1), date(2999, 12, 31)

_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class Input(BaseModel):
    """A field's alias is its REST name (`customer_id`); tools use its own name (`customer`)."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_fields(cls, data: Any) -> Any:
        if isinstance(data, dict):
            public, accepted = _field_names(cls)
            if not data.keys() <= accepted:
                raise ValueError(unknown_names(data.keys() - accepted, public))
        return data


@cache
def _field_names(model: type[BaseModel]) -> tuple[list[str], set[str]]:
    public = [str(field.validation_alias or name) for name, field in model.model_fields.items()]
    return public, {*public, *model.model_fields}


def unknown_names(unknown: Iterable[str], valid: Iterable[str]) -> str:
    shown = ", ".join(ascii(name[:60]) for name in sorted(unknown)[:5])
    return f"unknown name {shown}; the valid ones are: {', '.join(valid) or 'none'}"


class Partial(Input):
    """An input in which a field left out is left alone, and null clears it."""

    @model_serializer(mode="wrap")
    def _only_given_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {k: v for k, v in serialize(self).items() if k in self.model_fields_set}

    def changes(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in type(self).model_fields
            if name in self.model_fields_set and name != "version"
        }


def invalid_input(errors: Iterable[Mapping[str, Any]]) -> Invalid:
    """One refusal for pydantic's errors. It names the fields and repeats none of their values."""
    problems = [
        {
            "field": ".".join(str(part) for part in error["loc"]),
            "message": error["msg"].removeprefix("Value error, "),
        }
        for error in list(errors)[:20]
    ]
    told = "; ".join(": ".join(filter(None, problem.values())) for problem in problems)
    return Invalid("invalid_input", sentences([f"{told}."]), errors=problems)


def _day(value: Any) -> date:
    if isinstance(value, str) and _ISO_DATE.fullmatch(value):
        value = date.fromisoformat(value)
    if not isinstance(value, date) or isinstance(value, datetime):
        raise ValueError("must be a date written YYYY-MM-DD")
    if not EARLIEST <= value <= LATEST:
        raise ValueError(msg("must be between {first} and {last}", first=EARLIEST, last=LATEST))
    return value


def _ref(value: Any) -> UUID | str:
    if isinstance(value, UUID):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("must be an id or a name")
    text = clean_name(str(value))
    return UUID(text) if _UUID.fullmatch(text) else text


def _whole(value: Any) -> Any:
    # Turning 1e999999999 into an int would take minutes.
    if isinstance(value, bool) or (isinstance(value, Decimal) and abs(value.adjusted()) > 20):
        raise ValueError("must be a whole number of ordinary size")
    return value


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("must not be blank")
    return text


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Whole = BeforeValidator(_whole)

Name = Annotated[str, AfterValidator(clean_name)]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), AfterValidator(clean_text)]
Reason = Annotated[Text, AfterValidator(_not_blank)]
Day = Annotated[date, BeforeValidator(_day)]
Ref = Annotated[UUID | str, PlainValidator(_ref), WithJsonSchema({"type": "string"})]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT), Whole]
Quantity = Annotated[int, Field(ge=1, le=MAX_COUNT), Whole]
Change = Annotated[int, Field(ge=-MAX_COUNT, le=MAX_COUNT), Whole]
TermsDays = Annotated[int, Field(ge=0, le=3650), Whole]
Version = Annotated[Quantity, Field(description="As last read.")]


class Dates(Input):
    date_from: Day | None = Field(None, description="First day.")
    date_to: Day | None = Field(None, description="Last day.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.date_from and self.date_to and self.date_from > self.date_to:
            raise ValueError(
                msg(
                    "{start} must not be after {end}",
                    start=FieldName("date_from"),
                    end=FieldName("date_to"),
                )
            )
        return self


class WithReason(Input):
    reason: Reason = Field(description="Why.")
