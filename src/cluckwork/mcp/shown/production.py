from cluckwork.commerce import tracing
from cluckwork.production import report
from cluckwork.production.entries.counts import GradeLine
from cluckwork.production.entries.grading import Grading
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.flocks import Flock
from cluckwork.production.grades import Grade
from cluckwork.production.stock import levels
from cluckwork.production.stock.changes import StockChange
from cluckwork.production.stock.lots import EggLot
from cluckwork.production.treatments import Treatment
from cluckwork.production.units import Measure, Unit
from cluckwork.production.withdrawals import Withdrawal

SHOWN_TEXT: dict[type, str] = {
    Grade: "name",
    Unit: "name",
    Measure: "unit",
    Flock: "name house",
    DailyEntry: "flock warning",
    GradeLine: "grade unit",
    Grading: "flock",
    EggLot: "grade flock supplier",
    StockChange: "grade",
    Treatment: "flock",
    Withdrawal: "flock",
    levels.GradeStock: "grade",
    levels.InUnit: "unit",
    report.FlockFigures: "flock",
    report.GradeFigures: "grade",
    tracing.Delivery: "reference invoice_number customer",
    tracing.Origin: "flock grade supplier",
}
