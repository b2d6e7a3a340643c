"""Sentences as data: a template and its parameters, which each adapter words for its reader."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Message:
    """`template` has `{name}` places. With a `plural`, the parameter `count` picks the form."""

    template: str
    params: Mapping[str, object] = field(default_factory=dict)
    plural: str | None = None

    def __hash__(self) -> int:
        return hash(self.template)

    def __str__(self) -> str:
        return FOR_PROGRAMS.say(self)


def msg(template: str, /, **params: object) -> Message:
    """The template must be a literal, since the translation catalogue is read from the source."""
    return Message(template, params)


def plural_msg(one: str, many: str, /, count: int, **params: object) -> Message:
    return Message(one, params | {"count": count}, many)


class FieldName(str):
    """A parameter that names an input: an argument, a flag or a form's field."""


class Choice(str):
    """A parameter that is one of our own fixed words, such as a status or a method."""


@dataclass(frozen=True, slots=True)
class Joined:
    """A parameter that lists others: "a, b or c", "a, b and c", or one after the other."""

    parts: tuple[object, ...]
    last: Message | None = None
    between: str = ", "


def any_of(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), msg("{others} or {last}"))


def all_of(parts: Iterable[object]) -> Joined:
    return Joined(tuple(parts), msg("{others} and {last}"))


def sentences(parts: Iterable[object]) -> Message:
    return Message("{text}", {"text": Joined(tuple(parts), between=" ")})


@dataclass(frozen=True, slots=True)
class Remedy:
    """Repeating the call with `field` set would get past a refusal.

    `purpose` starts the sentence, as in "To keep the rest as credit". Without a `value` the field
    is a flag. `control` is what a page calls it, where that is more than the field's name.
    """

    purpose: Message
    field: str
    value: str | None = None
    control: Message | None = None


class Wording:
    """English for a program or a model. Other readers override what they need."""

    def say(self, message: Message) -> str:
        values = {name: self.value(each) for name, each in message.params.items()}
        return self.template(message).format_map(values)

    def template(self, message: Message) -> str:
        many = message.plural and message.params["count"] != 1
        return message.plural if many and message.plural else message.template

    def value(self, value: object) -> str:
        match value:
            case Message():
                return self.say(value)
            case Joined(parts=[*others, last], last=Message() as ending) if others:
                listed = Joined(tuple(others))
                return self.say(Message(ending.template, {"others": listed, "last": last}))
            case Joined():
                return value.between.join(map(self.value, value.parts))
        return str(value)

    def remedy(self, remedy: Remedy) -> str:
        setting = remedy.field if remedy.value is None else f"{remedy.field} `{remedy.value}`"
        return f"{self.say(remedy.purpose)}, repeat the call with {setting}."


FOR_PROGRAMS = Wording()
