"""The day's work in the houses and the grading room."""

from cluckwork.commerce import recalls
from cluckwork.commerce.orders.lines import SoldLine
from cluckwork.commerce.sales.confirming import PaidNow
from cluckwork.commerce.sales.selling import NewSale, record_sale
from cluckwork.demo import cast, laying
from cluckwork.demo.day import Day, Steps
from cluckwork.production.entries import grading, recording
from cluckwork.production.entries.inputs import EggCount
from cluckwork.production.flocks import FlockPatch, flocks
from cluckwork.production.stock import changing
from cluckwork.production.treatments import NewTreatment

TREATED = {-230: "House 1", -3: "House 2"}
DOSES, WAITING_DAYS = 3, 2
DAYS_BETWEEN_VACCINATIONS = 90


def steps(day: Day) -> Steps:
    if treated := TREATED.get(day.number):
        yield _treat(day, treated)
    for flock in cast.FLOCKS:
        if flock.is_graded_next_day(day.number - 1):
            yield _grade_yesterdays(day, flock)
        if flock.is_housed(day.number):
            yield _collect(day, flock)
        if day.number == flock.depleted:
            yield _sell_off(day, flock.name)
    if day.number - DOSES - WAITING_DAYS in TREATED:
        dumped = changing.NewStockChange(
            kind="disposal", only="withheld", date=day.date, reason="Laid during treatment."
        )
        yield changing.record(day.staff["manager"], dumped)
    if day.every(DAYS_BETWEEN_VACCINATIONS, starting=-358):
        yield _vaccinate(day, "House 1")


async def _collect(day: Day, flock: cast.Flock) -> None:
    entry = laying.entry(flock, day.date, day.number)
    if flock.is_graded_next_day(day.number):
        ungraded = EggCount(quantity=sum(each.quantity for each in entry.grades))
        entry = entry.model_copy(update={"grades": [], "ungraded": [ungraded]})
    await recording.record(day.staff["worker"], entry)


async def _grade_yesterdays(day: Day, flock: cast.Flock) -> None:
    laid = laying.entry(flock, day.plus(-1), day.number - 1)
    counts = [grading.GradedCount(grade=each.grade, quantity=each.quantity) for each in laid.grades]
    graded = grading.NewGrading(flock=flock.name, date=day.date, laid_on=laid.date, grades=counts)
    await grading.record(day.staff["worker"], graded)


async def _treat(day: Day, flock: str) -> None:
    treatment = NewTreatment(
        flock=flock,
        product="Wormer",
        batch=f"W{day.date:%y%m}",
        date_from=day.date,
        date_to=day.plus(DOSES - 1),
        waiting_days=WAITING_DAYS,
    )
    await recalls.record_treatment(day.staff["worker"], treatment)


async def _vaccinate(day: Day, flock: str) -> None:
    vaccination = NewTreatment(
        flock=flock,
        kind="vaccination",
        product="Bronchitis booster",
        date_from=day.date,
        waiting_days=0,
        next_due=day.plus(DAYS_BETWEEN_VACCINATIONS),
    )
    await recalls.record_treatment(day.staff["worker"], vaccination)


async def _sell_off(day: Day, flock: str) -> None:
    ctx = day.staff["manager"]
    birds = (await flocks.get(ctx, flock)).live_birds
    sale = NewSale(
        lines=[SoldLine(product=cast.HENS, quantity=birds, flock=flock)],
        order_date=day.date,
        confirm=True,
        payment=PaidNow(method="check", payment_date=day.date),
    )
    await record_sale(ctx, sale)
    version = (await flocks.move(ctx, flock, "depleted")).version
    await flocks.update(ctx, flock, FlockPatch(version=version, depleted_on=day.date))
