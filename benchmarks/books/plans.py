"""Which farms each book holds, and how large they are."""

from dataclasses import dataclass, replace

PASSWORD = "benchmark password"


@dataclass(frozen=True)
class Farm:
    number: int  # Seeds its figures and goes into its ids. Below 4,096.
    code: str
    customers: int
    orders: int
    flocks: int
    days: int = 5 * 365
    birds: int = 2500

    @property
    def email(self) -> str:
        return f"owner@{self.code}.example"

    @property
    def token(self) -> str:
        return f"cw_benchmark_{self.code}"

    def scaled(self, scale: float) -> "Farm":
        return replace(
            self,
            customers=max(20, round(self.customers * scale)),
            orders=max(200, round(self.orders * scale)),
            flocks=max(2, round(self.flocks * scale)),
            days=self.days if scale >= 0.1 else min(self.days, 90),
        )


@dataclass(frozen=True)
class Plan:
    """One database. The first farm is the one measured."""

    farms: tuple[Farm, ...]
    on_top_of: str | None = None


def plans(scale: float) -> dict[str, Plan]:
    large = Farm(1, "large", customers=5_000, orders=200_000, flocks=50).scaled(scale)
    tenth = replace(large.scaled(0.1), number=2, code="tenth")
    names = Farm(3, "names", customers=50_000, orders=2_000, flocks=2, days=90).scaled(scale)
    small = Farm(4, "small", customers=120, orders=1_000, flocks=2, days=365, birds=400)
    others = [
        Farm(5 + n, f"other-{n}", customers=20, orders=100, flocks=1, days=30, birds=400)
        for n in range(round(1_000 * min(scale, 1)))
    ]
    return {
        "large": Plan((large,)),
        "tenth": Plan((tenth,)),
        "names": Plan((names,)),
        "small": Plan((small,)),
        "shared": Plan((small, *others), on_top_of="tenth"),
    }
