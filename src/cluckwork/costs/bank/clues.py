"""What the books know that bears on some lines. Each kind of clue takes one query for them all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.costs.bank import candidates, text
from cluckwork.db.connection import Row

_LONGEST_NAME_WORDS = 4
_SHORTEST_NAME = 3

# A name is found whole, or by its first word, after which its other words may come in any order.
_NAMED = """
    SELECT id, name FROM {0} WHERE farm_id = :farm AND status = 'active' AND name_key = ANY(:whole)
    UNION
    SELECT n.* FROM unnest(CAST(:starts AS text[])) word, LATERAL (
        SELECT id, name FROM {0} WHERE farm_id = :farm AND status = 'active'
         AND name_key >= word AND name_key < word || chr(1114111) ORDER BY name_key LIMIT 50) n
"""
_ORDERS = """
    SELECT id, customer_id, open_minor, reference, invoice_number, external_reference
    FROM orders WHERE farm_id = :farm AND open_minor > 0
"""
_QUOTED_ORDERS = " UNION ".join(
    f"{_ORDERS} AND {column} = ANY(:numbers)"
    for column in ("reference", "invoice_number", "external_reference")
)
_ONLY_DEBTOR = """
    SELECT minor, (array_agg(customer_id))[1] FROM (
        SELECT customer_id, open_minor AS minor FROM orders
        WHERE farm_id = :farm AND open_minor > 0 AND open_minor = ANY(:amounts)
        UNION SELECT customer_id, -standing_minor FROM balances
        WHERE farm_id = :farm AND standing_minor <> 0 AND standing_minor = ANY(:negated)) owing
    GROUP BY minor HAVING count(*) = 1
"""
_BILLS = """
    SELECT id, supplier_id, category_id, open_minor, reference FROM expenses
    WHERE farm_id = :farm AND open_minor > 0 ORDER BY due_date, id
"""
_EARLIER = f"""
    SELECT l.party_key, l.incoming AS line_incoming, l.ignored, d.*
    FROM unnest(CAST(:keys AS text[]), CAST(:ways AS boolean[])) wanted (party_key, incoming),
    LATERAL (SELECT * FROM bank_lines WHERE farm_id = :farm AND status <> 'open'
              AND party_key = wanted.party_key AND incoming = wanted.incoming
             ORDER BY line_date DESC, id DESC LIMIT 2) l
    LEFT JOIN LATERAL ({candidates.DESCRIBED} AND m.record_id = l.record_id
                       AND m.incoming = l.incoming LIMIT 1) d ON true
"""
_ACCOUNTS = "SELECT id FROM money_accounts WHERE farm_id = :farm"


@dataclass(slots=True, kw_only=True)
class Clues:
    records: candidates.Candidates
    customers: list[tuple[UUID, set[str]]]  # With the words of their names.
    suppliers: list[tuple[UUID, set[str]]]
    orders: dict[str, Row]  # Unpaid, by the key of each of their numbers.
    only_debtor: dict[int, UUID]  # The one customer who owes an amount.
    bills: list[Row]
    earlier: dict[tuple[str, bool], list[Row]]  # The last two choices for a payer and direction.

    def named_in(self, line: Row) -> UUID | None:
        """The one customer, or for money out the one supplier, with the fullest name in it."""
        said = set(text.words(text.of_line(line)))
        parties = self.customers if line["incoming"] else self.suppliers
        fits = [(id, name) for id, name in parties if name <= said]
        fullest = [id for id, name in fits if not any(name < other for _, other in fits)]
        return fullest[0] if len(fullest) == 1 else None


async def gather(tx: Tx, lines: Sequence[Row]) -> Clues:
    paid_in = [line for line in lines if line["incoming"]]
    paid_out = [line for line in lines if not line["incoming"]]
    amounts = [line["amount_minor"] for line in paid_in]
    accounts = [id for (id,) in await tx.all(_ACCOUNTS)]
    parties = {(line["party_key"], line["incoming"]) for line in lines if line["party_key"]}
    earlier = defaultdict(list)
    for row in await tx.all(_EARLIER, keys=[k for k, _ in parties], ways=[w for _, w in parties]):
        earlier[row["party_key"], row["line_incoming"]].append(row)
    quoted = await tx.all(_QUOTED_ORDERS, numbers=_numbers(paid_in))
    debtors = await tx.all(_ONLY_DEBTOR, amounts=amounts, negated=[-each for each in amounts])
    return Clues(
        records=candidates.Candidates(await candidates.unmatched(tx, lines, accounts)),
        customers=await _named(tx, "customers", paid_in),
        suppliers=await _named(tx, "suppliers", paid_out),
        orders={text.key(number): row for row in quoted for number in row[3:] if number},
        only_debtor={row[0]: row[1] for row in debtors},
        bills=await tx.all(_BILLS) if paid_out else [],
        earlier=earlier,
    )


def _numbers(lines: Sequence[Row]) -> list[str]:
    """Also with the hyphen that banks drop, as from INV-0042."""
    written = {token for line in lines for token in text.tokens(text.of_line(line))}
    upper = {token.upper() for token in written}
    return list(written | upper | {re.sub(r"^([A-Z]+)(?=\d)", r"\1-", each) for each in upper})


async def _named(tx: Tx, table: str, lines: Sequence[Row]) -> list[tuple[UUID, set[str]]]:
    whole, starts = set(), set()
    for line in lines:
        words = text.words(text.of_line(line))[: text.MAX_WORDS]
        starts |= {w.removesuffix("s") for w in words if w.isalpha() and len(w) >= _SHORTEST_NAME}
        whole |= {
            " ".join(words[at : at + length])
            for at in range(len(words))
            for length in range(1, _LONGEST_NAME_WORDS + 1)
        }
    rows = await tx.all(_NAMED.format(table), whole=list(whole), starts=list(starts))
    named = [(id, text.name_words(name)) for id, name in rows]
    return [(id, words) for id, words in named if len("".join(words)) >= _SHORTEST_NAME]
