from cluckwork.production import report
from cluckwork.production.entries.counts import GradeLine
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.flocks import Flock
from cluckwork.production.grades import Grade
from cluckwork.production.stock import levels, tracing
from cluckwork.production.stock.lots import EggLot
from cluckwork.production.units import Measure, Unit
from cluckwork.production.withdrawals import Withdrawal

SHOWN_TEXT: dict[type, str] = {
    Grade: "name",
    Unit: "name",
    Measure: "unit",
    Flock: "name",
    DailyEntry: "flock warning",
    GradeLine: "grade unit",
    EggLot: "grade flock",
    Withdrawal: "flock",
    levels.GradeStock: "grade",
    levels.InUnit: "unit",
    report.FlockFigures: "flock",
    report.GradeFigures: "grade",
    tracing.Delivery: "reference customer",
    tracing.Origin: "flock grade",
}
