from cluckwork.commerce.forecast import FlockForecast, Forecast, GradeForecast
from cluckwork.production.insights.warnings import FlockWarning

SHOWN_TEXT: dict[type, str] = {
    FlockWarning: "flock",
    Forecast: "method",
    FlockForecast: "flock",
    GradeForecast: "grade",
}
