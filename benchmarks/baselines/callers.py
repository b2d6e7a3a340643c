"""The same live token check as Cluckwork's, on every call."""

import hashlib
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import and_, any_, func, or_, select

from benchmarks.baselines.models import Connection, Farm, Session, Token, User
from benchmarks.baselines.replies import Money


@dataclass
class Caller:
    farm_id: UUID
    currency: str
    digits: int
    timezone: str
    user_id: UUID
    name: str
    role: str
    token_id: UUID
    scopes: list[str]

    def require(self, scope: str) -> None:
        if scope not in self.scopes or self.role not in ("owner", "manager", "sales"):
            raise PermissionError("Not allowed.")

    def money(self, minor: int | Decimal) -> Money:
        return Money(amount=f"{Decimal(minor).scaleb(-self.digits):f}", currency=self.currency)

    def money_unless_zero(self, minor: int) -> Money | None:
        return self.money(minor) if minor else None

    def today(self) -> date:
        return datetime.now(ZoneInfo(self.timezone)).date()


async def authenticate(secret: str, audience: str) -> Caller | None:
    statement = (
        select(Farm.id, Farm.currency, Farm.currency_digits, Farm.timezone)
        .add_columns(User.id, User.name, User.role, Token.id, Token.scopes)
        .join_from(Token, User)
        .join(Farm, Farm.id == Token.farm_id)
        .outerjoin(
            Connection,
            and_(Connection.farm_id == Token.farm_id, Connection.id == Token.connection_id),
        )
        .where(
            Token.secret_hash == hashlib.sha256(secret.encode()).digest(),
            any_(Token.audiences) == audience,
            Token.revoked_at.is_(None),
            or_(Token.expires_at.is_(None), Token.expires_at > func.now()),
            ~User.disabled,
            ~Farm.suspended,
            or_(
                Token.connection_id.is_(None),
                and_(Connection.revoked_at.is_(None), Farm.connected_apps_enabled),
            ),
        )
    )
    async with Session() as session:
        row = (await session.execute(statement)).first()
    return Caller(*row) if row else None
