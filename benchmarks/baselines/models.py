"""ORM classes over the same tables and indexes, and a pool of the same size."""

import os

from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, relationship

from cluckwork.db.database import DEFAULT_POOL_SIZE
from cluckwork.db.schema import commerce, costs, identity, journal, payments

engine = create_async_engine(
    os.environ["CLUCKWORK_DATABASE_URL"].replace("postgresql:", "postgresql+asyncpg:", 1),
    pool_size=DEFAULT_POOL_SIZE,
    max_overflow=0,
)
Session = async_sessionmaker(engine, expire_on_commit=False)


class Base(DeclarativeBase):
    pass


class Farm(Base):
    __table__ = identity.farms


class User(Base):
    __table__ = identity.users


class Connection(Base):
    __table__ = identity.connections


class Token(Base):
    __table__ = identity.tokens


class Customer(Base):
    __table__ = commerce.customers


class Balance(Base):
    __table__ = payments.balances
    customer = relationship(Customer, viewonly=True)


class OrderLine(Base):
    __table__ = commerce.order_lines


class Order(Base):
    __table__ = commerce.orders
    customer = relationship(Customer, viewonly=True)
    lines = relationship(OrderLine, order_by=OrderLine.position, viewonly=True)


class Payment(Base):
    __table__ = payments.payments


class Allocation(Base):
    __table__ = payments.allocations
    payment = relationship(Payment)


class PaymentTotal(Base):
    __table__ = payments.payment_totals


class AccountMovement(Base):
    __table__ = costs.account_movements


class AccountDay(Base):
    __table__ = costs.account_days


class AuditEvent(Base):
    __table__ = journal.audit_events


class IdempotencyKey(Base):
    __table__ = journal.idempotency_keys
