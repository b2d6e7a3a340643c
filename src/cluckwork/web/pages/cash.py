"""Money accounts, and moving or counting their money."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.cashbook.accounts import (
    AccountPatch,
    MoneyAccount,
    NewAccount,
    money_accounts,
)
from cluckwork.core.access import ADMIN_ONLY, COSTS_WRITE
from cluckwork.costs.cash import position, recording, records
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.expenses import READING
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import show_record
from cluckwork.web.routing import page_router

LATEST_SHOWN = 10

router = page_router()


async def _movements(form: Form, account: MoneyAccount) -> dict[str, Any]:
    now = await position.read(form.ctx, position.CashQuery(account=account.id))
    page = await form.find(
        lambda ctx, query: position.movements(ctx, account.id, query), position.MovementQuery
    )
    return {"held": now.items[0], "page": page}


add_named_pages(router, money_accounts, NewAccount, AccountPatch, ADMIN_ONLY, for_record=_movements)


@router.get("/cash", dependencies=READING)
async def cash_page(form: RequestForm) -> Response:
    latest = await records.page(form.ctx, records.CashMovementQuery(limit=LATEST_SHOWN))
    cash = await form.find(position.read, position.CashQuery)
    return form.show("money_account/cash.html", cash=cash, latest=latest)


@router.get("/cash/movements", dependencies=READING)
async def cash_movements_page(form: RequestForm) -> Response:
    page = await form.find(records.page, records.CashMovementQuery)
    return form.show("cash_movement/list.html", page=page)


@form_page(router, "/cash/movements/new", ADMIN_ONLY, COSTS_WRITE)
async def record_cash_movement(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            moved = await recording.record(form.write_ctx, form.read(recording.NewCashMovement))
            return done(f"/cash/movements/{moved.id}")
    accounts = sorted(await unarchived(form.ctx, money_accounts), key=lambda each: each.id)
    return form.show("cash_movement/form.html", accounts=accounts)


@router.get("/cash/movements/{id}", dependencies=READING)
async def cash_movement_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, "cash_movement", await records.get(form.ctx, id))
