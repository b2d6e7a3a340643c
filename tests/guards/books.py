"""A farm with a record of every kind, and a marker in every free-text field that REST takes."""

from collections import defaultdict

from cluckwork.core.access import ROLES
from tests.guards.areas import hooks, listed
from tests.guards.surface import API, assembled, is_text, json_fields, leaf, operation_of

MARKER = "planted"
_NOT_FREE = set(listed("NOT_FREE_TEXT"))


def free_text_fields(route):
    return [
        path
        for path, schema in json_fields(operation_of(route).get("requestBody", {}))
        if (is_text(schema) or schema.get("format") == "email") and leaf(path) not in _NOT_FREE
    ]


class Books:
    """`ids` holds the records by their part in the story, and `staff` a client for each role."""

    @classmethod
    async def open(cls, farm, rounds=1):
        books = cls()
        books.farm, books.ids, books.planted = farm, {}, defaultdict(dict)
        books.staff = {role: await farm.client(role) for role in ROLES if role != "owner"}
        books.staff["owner"] = farm.owner
        books.rounds = 0
        for _ in range(rounds):
            await books.write_up()
        return books

    async def write_up(self):
        """Add one more set of records. Amounts are whole, so any currency will do."""
        self.rounds += 1
        for write_up in hooks("write_up"):
            await write_up(self)
        version = (await self.farm.owner.get("/farm"))["version"]
        self.ids |= {"today": self.farm.day(), "farm_version": version}

    async def write(self, path, method="POST", /, **body):
        route = assembled().route_at(method, API + path)
        for field in free_text_fields(route):
            holder, _, name = field.rpartition(".")
            if not holder or holder in body:
                marker = f"{MARKER}.{route.name}.{field}@farm.example"
                body.get(holder, body)[name] = self.planted[route.name][field] = marker
        return (await getattr(self.farm.owner, method.lower())(path, **body)).get("id")

    def name(self, part):
        return f"{part} {self.rounds} of {self.farm.code}"

    async def add_named(self, kind, path=None, **fields):
        """Three records: one to use, a spare, and one that is archived."""
        path = path or f"/{kind}s"
        for part in (kind, f"spare_{kind}", f"archived_{kind}"):
            self.ids[part] = await self.write(path, name=self.name(part), **fields)
        await self.write(f"{path}/{self.ids[f'archived_{kind}']}/archive")


async def move_money(books):
    for move in hooks("move_money"):
        await move(books)
