"""Writes that share a round trip end as they would have, one after another."""

from contextlib import suppress

from cluckwork.core.transaction import transaction

ADD = "INSERT INTO number_series (farm_id, series, last) VALUES (:farm, :series, :last)"
DOUBLE = "UPDATE number_series SET last = last * 2 WHERE farm_id = :farm AND series = :series"
RENAME = """
    WITH renamed AS (UPDATE farms SET name = :name WHERE id = :farm RETURNING id)
    UPDATE users SET name = :name WHERE farm_id IN (SELECT id FROM renamed)
"""
LAST = "SELECT last FROM number_series WHERE farm_id = :farm AND series = 'a'"
NAMES = "SELECT f.name, u.name FROM farms f JOIN users u ON u.farm_id = f.id WHERE f.id = :farm"


async def test_independent_writes_are_one_statement(farm):
    async with transaction(farm.ctx) as tx:
        async with tx.writing_together():
            await tx.execute_many(ADD, [{"series": "a", "last": 3}])
            await tx.execute_many(RENAME, [{"name": "$1 Two"}])
        assert (await tx.value(LAST), *await tx.one(NAMES)) == (3, "$1 Two", "$1 Two")
        commands = "SELECT CAST(cmin AS text) FROM {} WHERE farm_id = :farm"
        assert await tx.value(commands.format("users")) == await tx.value(
            commands.format("number_series")
        )


async def test_a_write_or_a_read_sees_the_writes_before_it(farm):
    async with transaction(farm.ctx) as tx, tx.writing_together():
        await tx.execute_many(ADD, [{"series": "a", "last": 3}])
        await tx.execute_many(DOUBLE, [{"series": "a"}])
        await tx.execute_many(DOUBLE, [{"series": "a"}, {"series": "a"}])
        await tx.execute_many(DOUBLE, [{"series": "a"}])
        assert await tx.value(LAST) == 48


async def test_a_caught_error_loses_no_write(farm):
    async with transaction(farm.ctx) as tx:
        with suppress(LookupError):
            async with tx.writing_together():
                await tx.execute_many(ADD, [{"series": "a", "last": 3}])
                raise LookupError
    async with transaction(farm.ctx) as tx:
        assert await tx.value(LAST) == 3
