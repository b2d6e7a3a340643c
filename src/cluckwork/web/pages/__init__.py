"""The farm's pages, a module for each section."""

from cluckwork.web.pages import (
    activity,
    apps,
    customers,
    entries,
    flocks,
    orders,
    payments,
    records,
    settings,
    stock,
    today,
    tokens,
    transfer,
    users,
)

ROUTERS = [
    today.router,
    customers.router,
    orders.router,
    payments.router,
    entries.router,
    flocks.router,
    stock.router,
    activity.router,
    settings.router,
    users.router,
    tokens.router,
    apps.router,
    transfer.router,
    transfer.uploads,
    records.router,
]
