"""The farm's limit on discounts, and a customer's on credit. Owners and managers may pass both."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import records
from cluckwork.commerce.orders.lines import Line
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.payments.records import sees_accounts
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Text
from cluckwork.core.messages import Choice, FieldName, any_of, msg
from cluckwork.core.transaction import Tx

Limit = Literal["credit_limit", "max_discount"]

_REASONS = get_args(get_args(records.DiscountReason)[0])


class Discounted(Input):
    discount_reason: records.DiscountReason | None = Field(
        None,
        description="For a price below list: `volume`, `damaged_stock`, "
        "`long_standing_customer`, `manager_approved` or `other`.",
    )
    discount_note: Text | None = Field(None, description="Needed with `other`.")


def check_discount(tx: Tx, order: Unsaved, lines: Sequence[Line]) -> list[Limit]:
    cheap = next((line for line in lines if line.cheaper_by_over(0)), None)
    if cheap is None:
        return []
    if not order.discount_reason:
        raise Invalid(
            "discount_reason_required",
            msg(
                '"{product}" is below its list price. Give a {field}: {reasons}.',
                product=cheap.product,
                field=FieldName("discount_reason"),
                reasons=any_of(map(Choice, _REASONS)),
            ),
        )
    if order.discount_reason == "other" and not order.discount_note:
        raise Invalid(
            "discount_note_required",
            msg("That reason needs a {field}.", field=FieldName("discount_note")),
        )
    most = tx.farm.max_discount_percent
    if most is None or not any(line.cheaper_by_over(most) for line in lines):
        return []
    if not tx.may(ADMIN_ONLY):
        raise Invalid(
            "discount_over_limit",
            msg(
                "The farm allows at most {percent}% off. "
                "Raise the price, or keep it as a draft for a manager to confirm.",
                percent=f"{most.normalize():f}",
            ),
        )
    return ["max_discount"]


def check_credit(tx: Tx, account: ledger.Account, unpaid: bool) -> list[Limit]:
    limit = account.credit_limit_minor
    if limit is None or account.outstanding_minor <= limit:
        return []
    # A sale that is paid for adds no debt, whatever was owed before.
    if tx.may(ADMIN_ONLY) or not unpaid:
        return ["credit_limit"]
    if sees_accounts(tx):
        raise Invalid(
            "credit_limit_exceeded",
            msg(
                "{customer} would owe {owed}, which is {excess} over the limit of {limit}. "
                "Take a payment with the sale, or keep it as a draft for a manager to confirm.",
                customer=account.name,
                owed=tx.money(account.outstanding_minor),
                excess=tx.money(account.outstanding_minor - limit),
                limit=tx.money(limit),
            ),
        )
    if tx.dry_run:  # Previews cost nothing, so they would let the caller measure the debt.
        return []
    raise Invalid("manager_required", msg("A manager must confirm this sale. Keep it as a draft."))
