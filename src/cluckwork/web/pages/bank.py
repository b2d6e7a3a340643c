"""Clearing a statement: a choice for each line, and one button for them all."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core.access import ADMIN_ONLY, COSTS_WRITE
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.costs.bank import listing, matching
from cluckwork.costs.bank.candidates import Leg
from cluckwork.costs.bank.proposals import Proposal, first_free
from cluckwork.costs.categories import categories
from cluckwork.costs.suppliers import suppliers
from cluckwork.web.choices import picked_customer, unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import show_record
from cluckwork.web.routing import page_router

_PARTS = ("action", "target", "invoice", "supplier", "tax_rate")

router = page_router()


def _value(each: Proposal) -> str:
    """All of a proposal goes into its option, so that what is saved is what was shown."""
    parts = (each.action, each.target_id, each.invoice_id, each.supplier_id, each.tax_rate_id)
    return ":".join(str(part or "") for part in parts)


def _decision(id: object, value: str) -> dict[str, Any]:
    return {"id": id} | {k: v for k, v in zip(_PARTS, value.split(":"), strict=False) if v}


async def _decide(form: Form, lines: list[dict[str, Any]]) -> None:
    if not lines:
        raise Invalid("invalid_input", msg("Choose what at least one line is."))
    await matching.decide(form.write_ctx, form.read(matching.Decisions, lines=lines))


async def _choices(form: Form) -> dict[str, Any]:
    return {
        "categories": await unarchived(form.ctx, categories),
        "accounts": await unarchived(form.ctx, money_accounts),
        "value_of": _value,
    }


@form_page(router, "/bank", ADMIN_ONLY, COSTS_WRITE)
async def match_bank_lines(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            chosen = form.filled(form.typed).items()
            await _decide(form, [_decision(k[5:], v) for k, v in chosen if k.startswith("line-")])
            return done("/bank")
    form.typed.setdefault("status", "open")
    refused = form.refusal
    page = await form.find(listing.page, listing.BankLineQuery)
    form.refusal = refused or form.refusal
    taken: set[Leg] = set()
    for line in page.items if page else ():
        best = first_free(line.proposals, line.direction == "in", taken)
        # An amount alone is too little to make a record from, so that waits to be chosen.
        if best and (best.action == "match" or best.based_on != "amount"):
            form.prefill(**{f"line-{line.id}": _value(best)})
    return form.show("bank_line/list.html", page=page, **await _choices(form))


@form_page(router, "/bank/{id}", ADMIN_ONLY, COSTS_WRITE)
async def match_bank_line(form: RequestForm, id: UUID) -> Response:
    line = await listing.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await _decide(form, await _chosen(form, id))
            return done("/bank")
    return await show_record(
        form,
        "bank_line",
        line,
        suppliers=await unarchived(form.ctx, suppliers),
        tax_rates=await unarchived(form.ctx, tax_rates),
        **await _choices(form),
    )


async def _chosen(form: Form, id: UUID) -> list[dict[str, Any]]:
    typed = form.filled(form.typed)
    match typed.get("choice"):
        case None:
            return []
        case "payment":
            more = {"target": (await picked_customer(form)).get("customer")}
        case "supplier_payment":
            more = {"target": typed.get("supplier")}
        case choice:
            wanted = ("supplier", "tax_rate") if choice.startswith("expense") else ()
            more = {name: typed[name] for name in wanted if name in typed}
    return [_decision(id, typed["choice"]) | more]
