"""How good the forecast and the warnings are. Nothing here is a timing."""

from benchmarks.figures import at_most
from benchmarks.laying import backtest
from benchmarks.run import Run

_SEED = 2024  # The method was tuned on seed 1, and the tests hold it to seed 7.
_FLOCKS, _WATCHED_FLOCKS, _DAILY_NOISE = 300, 60, 0.02


def back_tests(run: Run) -> None:
    scale = min(1, max(run.scale, 0.05))
    scores = [*backtest.simulated(_SEED, round(_FLOCKS * scale)), *backtest.public()]
    run.report.table(
        "forecasts",
        "The forecast's error over four weeks, in points of laying rate",
        ["Flocks", "Forecasts", "Error", "Last week's rate", "Share", "Target", "In the 80% range"],
        (_row(name, score) for name, score in scores),
    )
    flocks = round(_WATCHED_FLOCKS * scale)
    caught, false_a_quarter = backtest.warnings(_SEED, flocks, _DAILY_NOISE)
    run.report.text(
        "warnings",
        f"Over a year of {flocks} simulated flocks with {100 * _DAILY_NOISE:g} points of daily "
        f"noise, the warnings caught {caught:.0%} of 8-point falls\nwithin three days, and gave "
        f"{false_a_quarter:.2f} false warnings for each flock and quarter.",
    )


def _row(name: str, score: backtest.Score) -> list[object]:
    share = score.error / score.error_of_last_week
    most = 0.5 if "rising" in name or "declining" in name else 1
    errors = [f"{each:.2f}" for each in (score.error, score.error_of_last_week, share)]
    return [name, score.forecasts, *errors, at_most(share, most), f"{score.in_range:.0%}"]
