"""What pydantic found wrong with a form, in sentences for the person who filled it in."""

from collections.abc import Iterable, Mapping
from typing import Any

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import FieldName, Joined, Message, msg, plural_msg
from cluckwork.web.typed_numbers import Unreadable

MAX_PROBLEMS = 20


class InvalidForm(Invalid):
    """`problems` has one for each field, under a name such as `lines.0.quantity`."""

    def __init__(self, errors: Iterable[Mapping[str, Any]]) -> None:
        self.problems = {
            ".".join(str(part).removesuffix("_id") for part in error["loc"]): _problem(error)
            for error in list(errors)[:MAX_PROBLEMS]
        }
        located = tuple(
            msg("{field}: {problem}", field=FieldName(field), problem=problem) if field else problem
            for field, problem in self.problems.items()
        )
        super().__init__("invalid_input", Message("{all}.", {"all": Joined(located, between="; ")}))


def _problem(error: Mapping[str, Any]) -> Message:
    if isinstance(error.get("input"), Unreadable):
        problem: Message = error["input"].problem
        return problem
    limits = error.get("ctx", {})
    match error["type"]:
        case "value_error" if limits["error"].args:
            reason = limits["error"].args[0]
            if isinstance(reason, Message):
                return reason
            # The catalogue has the literal text of each of our validators' errors.
            return Message(str(reason).replace("{", "{{").replace("}", "}}"))
        case "missing" | "string_too_short":
            return msg("fill this in")
        case _ if error.get("input") in (None, ""):
            return msg("fill this in")
        case "greater_than_equal":
            return msg("must be at least {least}", least=limits["ge"])
        case "greater_than":
            return msg("must be more than {limit}", limit=limits["gt"])
        case "less_than_equal":
            return msg("must be at most {most}", most=limits["le"])
        case "string_too_long":
            return msg("must be at most {most} characters", most=limits["max_length"])
        case "too_short":
            return plural_msg("give at least one", "give at least {count}", limits["min_length"])
        case "too_long":
            return msg("give at most {most}", most=limits["max_length"])
        case "literal_error" | "enum" | "uuid_parsing":
            return msg("choose one of those offered")
        case "int_parsing" | "int_from_float" | "int_parsing_size":
            return msg("must be a whole number, such as {example}", example=1200)
    return msg("cannot be used as it is")
