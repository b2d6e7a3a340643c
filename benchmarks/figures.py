"""How figures, verdicts and the machine are written."""

import os
import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.books.shelf import Shelf, query


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def spread(values: Sequence[float]) -> str:
    """The median, with the range of a few values or the quartiles of many."""
    if len(values) == 1:
        return figure(values[0])
    low, *_, high = quantiles(values) if len(values) > 8 else sorted(values)
    return f"{figure(median(values))} ({figure(low)} to {figure(high)})"


def at_most(value: float, goal: float, most: float | None = None) -> str:
    """A target may have a second, looser bound."""
    if value <= goal:
        return f"{goal:g}: met"
    if most is None:
        return f"{goal:g}: **missed**"
    return f"{goal:g}: missed; {most:g}: {'met' if value <= most else '**missed**'}"


def at_least(value: float, goal: float, least: float) -> str:
    if value >= goal:
        return f"{goal:g}: met"
    return f"{goal:g}: missed; {least:g}: {'met' if value >= least else '**missed**'}"


def hardware(shelf: Shelf) -> str:
    cpu_info = Path("/proc/cpuinfo")
    model = cpu_info.exists() and re.search(r"model name\s*: (.+)", cpu_info.read_text())
    postgres = query(shelf.server_url, "SHOW server_version")[0][0].split()[0]
    large = shelf.plans["large"].farms[0]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("mcp", "fastapi", "sqlalchemy"))
    return (
        f"Measured on {os.cpu_count()} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"load average {os.getloadavg()[0]:.1f} at the start.\n"
        f"Python {platform.python_version()}, Postgres {postgres}, {libraries}.\n"
        f"The large farm has {large.customers:,} customers, {large.orders:,} orders and "
        f"{large.flocks} flocks."
    )
