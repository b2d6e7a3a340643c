"""What an idempotency key stands for: a hash of the request that survives new optional fields."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from cluckwork.core.inputs import Partial


def request_hash(args: Sequence[Any], kwargs: Mapping[str, Any]) -> bytes:
    given = {name: value for name, value in kwargs.items() if value not in (None, False)}
    return _sha256(_said([list(args), given]))


def _said(value: Any) -> Any:
    """Only what the caller said, in no particular order: defaults are left out."""
    if isinstance(value, Partial):
        value = {name: getattr(value, name) for name in value.model_fields_set}
    elif isinstance(value, BaseModel):
        value = _not_defaults(value)
    elif dataclasses.is_dataclass(value):
        fields = ((each, getattr(value, each.name)) for each in dataclasses.fields(value))
        value = {each.name: held for each, held in fields if held != each.default}
    if isinstance(value, dict):
        return {name: _said(value[name]) for name in sorted(value)}
    return [_said(each) for each in value] if isinstance(value, list | tuple) else value


def _not_defaults(model: BaseModel) -> dict[str, Any]:
    fields = type(model).model_fields
    return {
        name: value
        for name, value in model
        if value != fields[name].get_default(call_default_factory=True)
    }


def _sha256(value: Any) -> bytes:
    return hashlib.sha256(to_json(value)).digest()


# Version 0.1.0 hashed every field of an input, in this order. Its keys can still be in a book.
_MONEY = "payment_date reference note amount"
_CLOSING = "discount_reason discount_note payment"
_SALE = f"{_CLOSING} customer lines order_date due_date discount_percent note confirm"
_CORRECTION = "reason version grades total_eggs cracked dirty discarded deaths"
_FIELDS_IN_0_1 = {
    "WithReason": "reason",
    "Voiding": "reason keep_payments_as_credit",
    "NewLine": "product quantity unit unit_price",
    "PaidNow": "amount method reference",
    "Confirmation": f"{_CLOSING} order_date version",
    "NewSale": _SALE,
    "SaleArgs": f"{_SALE} allow_duplicate",
    "OrderPaymentInput": f"{_MONEY} method",
    "CustomerPaymentInput": f"{_MONEY} method keep_surplus_as_credit",
    "PaymentArgs": f"{_MONEY} method keep_surplus_as_credit allow_duplicate customer order",
    "NewRefund": f"{_MONEY} method reason",
    "NewCreditNote": f"{_MONEY} lines order reason",
    "GradeCount": "grade quantity unit",
    "NewEntry": "flock date grades total_eggs cracked dirty discarded deaths note submit mode "
    "version",
    "Correction": _CORRECTION,
    "CorrectionArgs": f"{_CORRECTION} id",
    "NewWithdrawal": "date_from date_to medicine note",
    "WithdrawalArgs": "date_from date_to medicine note flock",
    "NewBirdMovement": "reason kind birds date",
    "BirdMovementArgs": "reason kind birds date flock",
    "NewStockMovement": "reason kind quantity unit date",
    "StockMovementArgs": "reason kind quantity unit date lot",
    "NewEggLot": "grade quantity unit source laid_on note",
    "ImportOptions": "map date_order decimal sheet flock",
}


def hashes_in_0_1(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[bytes]:
    """What version 0.1.0 may have stored for this request, whichever way duplicates were held."""
    for allowed in (False, True):
        old_args = _as_in_0_1(list(args), allowed)
        old_kwargs = {name: kwargs[name] for name in ("customer", "order", "to") if name in kwargs}
        yield _sha256([old_args, old_kwargs])
        yield _sha256([[*old_args, *old_kwargs.values()], {}])
        yield _sha256([old_args, old_kwargs | {"hold_duplicate": not allowed}])
        yield _sha256([[*old_args, not allowed], old_kwargs])


def _as_in_0_1(value: Any, allow_duplicate: bool) -> Any:
    if isinstance(value, list):
        return [_as_in_0_1(each, allow_duplicate) for each in value]
    if not isinstance(value, BaseModel):
        return value
    plain = value.model_dump(mode="json") | {"allow_duplicate": allow_duplicate}
    known = (_FIELDS_IN_0_1.get(cls.__name__) for cls in type(value).__mro__)
    names = next(filter(None, known), "").split()
    # A field that is new since, and was given, makes it another request.
    given = value.model_fields_set if isinstance(value, Partial) else _not_defaults(value)
    names += [name for name in type(value).model_fields if name in given and name not in names]
    return {
        name: _as_in_0_1(held, allow_duplicate)
        if isinstance(held := getattr(value, name, None), BaseModel | list)
        else plain.get(name)
        for name in names
    }
