"""Stock as a farmer would work it out on paper, a day at a time. It shares no code with the book.

`story` makes up records that fit, and notes what each lot holds at the end of every day.
"""

from collections import Counter
from dataclasses import dataclass, field

DAYS = 14
SHELF_LIFE = 4
FLOCKS = ("House 1", "House 2")
GRADES = ("Large", "Small")
TREATED = ("House 2", range(5, 8))
NO_FLOCK = "~"  # Sorts after the houses.


@dataclass
class Paper:
    lots: Counter = field(default_factory=Counter)  # By grade, day laid and flock.
    records: list = field(default_factory=list)
    closing: list = field(default_factory=list)
    laid: int = 0
    lost: int = 0

    def note(self, kind, day, **facts):
        self.records.append({"kind": kind, "day": day} | facts)

    def of(self, grade, fresh_on=None):
        """The lots that are not withheld, oldest first."""
        return [
            lot
            for lot in sorted(lot for lot in +self.lots if lot[0] == grade and not withheld(lot))
            if fresh_on is None or lot[2] == NO_FLOCK or fresh_on - lot[1] <= SHELF_LIFE
        ]

    def eggs(self, lots):
        return sum(self.lots[lot] for lot in lots)

    def take(self, lots, eggs):
        taken = Counter()
        for lot in lots:
            taken[lot] = min(eggs - taken.total(), self.lots[lot])
        self.lots.subtract(taken)
        return +taken


def withheld(lot):
    return lot[2] == TREATED[0] and lot[1] in TREATED[1]


def story(random):
    paper, sold = Paper(), []
    for day in range(DAYS):
        _arrivals(paper, random, day)
        if sold and random.random() < 0.3:
            sale, taken = sold.pop(0)
            paper.lots.update(taken)
            paper.note("returned", day, sale=sale)
        for grade in GRADES:
            _departures(paper, random, day, grade, sold)
        if random.random() < 0.35:
            _count(paper, random, day, random.choice(GRADES))
        paper.closing.append(+paper.lots)
    return paper


def _arrivals(paper, random, day):
    for flock in FLOCKS:
        if random.random() < 0.7:
            grades = GRADES if random.random() < 0.6 else [None]
            eggs, cracked = (
                {grade: random.randint(20, 90) for grade in grades},
                random.randint(0, 3),
            )
            paper.lots.update({(grade, day, flock): count for grade, count in eggs.items()})
            paper.laid += sum(eggs.values()) + cracked
            paper.lost += cracked
            paper.note("entry", day, flock=flock, eggs=eggs, cracked=cracked)
    for lot in [lot for lot in +paper.lots if lot[0] is None and paper.lots[lot] > 3]:
        if random.random() < 0.5:
            grade, eggs = random.choice(GRADES), random.randint(1, paper.lots[lot] - 1)
            paper.lots.update({lot: -eggs - 1, (grade, *lot[1:]): eggs})
            paper.lost += 1
            paper.note("grading", day, laid=lot[1], flock=lot[2], grade=grade, eggs=eggs)
    if random.random() < 0.15:
        grade, eggs = random.choice(GRADES), random.randint(10, 60)
        paper.lots[grade, day, NO_FLOCK] += eggs
        paper.note("purchase", day, grade=grade, eggs=eggs)


def _departures(paper, random, day, grade, sold):
    sales = []
    for kind, chance, share in (("sale", 0.8, 1), ("breakage", 0.2, 9), ("disposal", 0.1, 9)):
        lots = paper.of(grade, None if kind == "disposal" else day)
        if lots and random.random() < chance:
            eggs = random.randint(1, max(1, paper.eggs(lots) // share))
            taken = paper.take(lots, eggs)
            paper.note(kind, day, grade=grade, eggs=eggs)
            # Nothing says which of a day's takings had which lots, so only a lone sale comes back.
            sales = [(paper.records[-1], taken)] if kind == "sale" else []
    sold += sales


def _count(paper, random, day, grade):
    laid = [lot for lot in paper.of(grade) if lot[2] != NO_FLOCK]
    if laid and random.random() < 0.5:
        lot = random.choice(laid)
        paper.lots[lot] = max(0, paper.lots[lot] + random.randint(-15, 15))
        paper.note("lot_count", day, grade=grade, laid=lot[1], flock=lot[2], eggs=paper.lots[lot])
        return
    apart = sorted(lot for lot in +paper.lots if lot[0] == grade and withheld(lot))
    lots = paper.of(grade) + apart
    counted = max(0, paper.eggs(lots) + random.randint(-40, 20))
    if (short := paper.eggs(lots) - counted) > 0:
        paper.take(lots, short)
    else:
        paper.lots[grade, day, NO_FLOCK] -= short
    paper.note("recount", day, grade=grade, eggs=counted)
