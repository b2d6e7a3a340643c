"""A farm from the released version starts with what a new one has, and with its money."""

from decimal import Decimal

from cluckwork.commerce.payments import takings
from cluckwork.costs.cash import position
from cluckwork.costs.categories import STARTING_CATEGORIES, categories
from cluckwork.db.backups.archive import Archive
from cluckwork.db.backups.restoring import restore
from cluckwork.identity import farms
from tests.support.database import empty_database
from tests.support.server import serving
from tests.upgrade import released


async def test_an_upgraded_farm_has_its_categories_and_its_cash(postgres_url, tmp_path):
    async with empty_database(postgres_url) as url:
        await restore(
            url,
            Archive(released.KEPT / "0.1.0" / "book.dump", tmp_path),
            overwrite=False,
            keep_access=True,
        )
        async with serving(url) as server:
            boxes = []
            for farm in await farms.list_all(server.db):
                ctx = await farms.operate(server.db, farm["code"])
                for name, supply_kind in STARTING_CATEGORIES.items():
                    assert (await categories.get(ctx, name)).supply_kind == supply_kind
                cash = await position.read(ctx, position.CashQuery())
                assert [each.kind for each in cash.items] == ["cash", "bank", "mobile"]
                assert cash.total == (await takings.page(ctx, takings.PaymentQuery())).totals.net
                in_cash = await takings.page(ctx, takings.PaymentQuery(method="cash"))
                assert cash.items[0].balance == in_cash.totals.net
                boxes.append(Decimal(in_cash.totals.net.amount))
            assert any(boxes)
