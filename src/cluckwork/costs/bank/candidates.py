"""The records that no line is matched to yet, and which of them a line certainly is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.costs.bank import text
from cluckwork.db.connection import Row

CERTAIN_DAYS = 3
REFERENCE_DAYS = 60  # A cheque may be banked weeks after it was recorded.
_SHORTEST_RECEIPT = 7

# A record and whether its money came in. A transfer or a returned payment has a line for each way.
Leg = tuple[UUID | None, bool]

DESCRIBED = """
    SELECT m.*, coalesce(p.reference, e.reference, s.reference, c.reference) AS reference,
           p.customer_id, p.method, coalesce(e.supplier_id, s.supplier_id) AS supplier_id,
           e.category_id, e.tax_rate_id, c.kind AS cash_kind,
           CASE WHEN m.incoming THEN c.account_id ELSE c.to_account_id END AS other_account_id
    FROM account_movements m
    LEFT JOIN LATERAL (SELECT * FROM payments WHERE m.kind = 'payment'
                       AND farm_id = :farm AND id = m.record_id LIMIT 1) p ON true
    LEFT JOIN LATERAL (SELECT * FROM expenses WHERE m.kind = 'expense'
                       AND farm_id = :farm AND id = m.record_id LIMIT 1) e ON true
    LEFT JOIN LATERAL (SELECT * FROM supplier_payments WHERE m.kind = 'supplier_payment'
                       AND farm_id = :farm AND id = m.record_id LIMIT 1) s ON true
    LEFT JOIN LATERAL (SELECT * FROM cash_movements WHERE m.kind = 'cash_movement'
                       AND farm_id = :farm AND id = m.record_id LIMIT 1) c ON true
    WHERE m.farm_id = :farm
"""
LINE_OF = """(
    SELECT id FROM bank_lines
    WHERE farm_id = :farm AND record_id = m.record_id AND incoming = m.incoming)
"""
_UNMATCHED = f"""
    {DESCRIBED} AND m.account_id = ANY(:accounts) AND m.day BETWEEN :first AND :last
    AND m.amount_minor IN (SELECT unnest(CAST(:amounts AS bigint[]))) AND {LINE_OF} IS NULL
    ORDER BY m.day, m.record_id
"""


class Candidates:
    def __init__(self, movements: Iterable[Row]) -> None:
        self._by_day: defaultdict[tuple[int, date], list[Row]] = defaultdict(list)
        self._by_code: defaultdict[tuple[int, str], list[Row]] = defaultdict(list)
        for each in movements:
            self._by_day[each["amount_minor"], each["day"]].append(each)
            self._by_code[each["amount_minor"], text.key(each["reference"])].append(each)

    def by_reference(self, line: Row) -> list[Row]:
        return [
            each
            for code in sorted(text.codes(line))
            for each in self._by_code.get((line["amount_minor"], code), ())
            if days_apart(line, each) <= (REFERENCE_DAYS if text.is_code(code) else CERTAIN_DAYS)
        ]

    def by_amount(self, line: Row, days: int, most_a_day: int | None = None) -> list[Row]:
        """The nearest first."""
        amount, day = line["amount_minor"], line["line_date"]
        return [
            each
            for away in sorted(range(-days, days + 1), key=abs)
            for each in self._by_day.get((amount, day + timedelta(away)), [])[:most_a_day]
        ]


def days_apart(line: Row, movement: Row) -> int:
    return abs(int((line["line_date"] - movement["day"]).days))


def other_receipt(line: Row, movement: Row) -> bool:
    """Two codes of one pattern that differ, as on mobile money, are two payments."""
    ours, theirs = text.key(movement["reference"]), text.key(line["reference"])
    mixed = all(text.is_code(code) and not code.isdecimal() for code in (ours, theirs))
    return mixed and ours != theirs and len(ours) == len(theirs) >= _SHORTEST_RECEIPT


async def unmatched(tx: Tx, lines: Sequence[Row], accounts: Iterable[UUID]) -> list[Row]:
    days, margin = [line["line_date"] for line in lines], timedelta(REFERENCE_DAYS)
    return await tx.all(
        _UNMATCHED,
        accounts=list(accounts),
        first=min(days) - margin,
        last=max(days) + margin,
        amounts=list({line["amount_minor"] for line in lines}),
    )


def certain(lines: Sequence[Row], movements: Sequence[Row]) -> dict[UUID, UUID]:
    """Records by line, in one account: by the reference, then by the amount within three days.

    The line must fit one record, and that record no other line.
    """
    every = Candidates(movements)
    matches = _one_to_one([(line, every.by_reference(line)) for line in lines])
    taken = {(matches[line["id"]], line["incoming"]) for line in lines if line["id"] in matches}
    rest = Candidates(each for each in movements if _leg(each) not in taken)
    near = [
        (line, [m for m in rest.by_amount(line, CERTAIN_DAYS, 2) if not other_receipt(line, m)])
        for line in lines
        if line["id"] not in matches
    ]
    # Only two records of a day were read, which is enough to tell that there is a choice.
    crowded = {line["id"] for line, _ in near if len(rest.by_amount(line, CERTAIN_DAYS, 2)) > 1}
    return matches | {id: record for id, record in _one_to_one(near).items() if id not in crowded}


def _leg(movement: Row) -> tuple[UUID, bool]:
    return movement["record_id"], movement["incoming"]


def _one_to_one(fits: Sequence[tuple[Row, list[Row]]]) -> dict[UUID, UUID]:
    """Of lines that are alike in everything, the first takes the record."""
    claims: defaultdict[Leg, set[tuple[date, str]]] = defaultdict(set)
    for line, movements in fits:
        for each in movements:
            claims[_leg(each)].add((line["line_date"], line["text_key"]))
    lines: dict[tuple[UUID, bool], UUID] = {}
    for line, movements in fits:
        if len(movements) == 1 and len(claims[leg := _leg(movements[0])]) == 1:
            lines.setdefault(leg, line["id"])
    return {line_id: record_id for (record_id, _), line_id in lines.items()}
