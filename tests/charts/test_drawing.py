from datetime import date

import pytest

from cluckwork.web.charts import Chart, Series, draw

DAYS = [date(2026, 3, day) for day in (1, 2)]


def chart(measure, *series, places=DAYS):
    return Chart(title="Test", heading="Day", measure=measure, places=places, series=series)


def test_a_loss_hangs_below_zero_and_bars_stand_side_by_side(farm):
    money = farm.ctx.farm.currency.money
    sales = Series("Sales", [money(30000), money(10000)])
    profit = Series("Profit", [money(10000), money(-10000)])
    drawn = draw(farm.ctx.farm, chart("money", sales, profit))
    assert [label for _, label in drawn.rules] == ["-$100", "$0", "$100", "$200", "$300"]
    assert drawn.zero == 25
    assert [[(m.at, m.level, m.text) for m in layer.marks] for layer in drawn.layers] == [
        [(19, 100, "$300.00"), (69, 50, "$100.00")],
        [(31, 50, "$100.00"), (81, 0, "-$100.00")],
    ]


def test_a_missing_rate_is_a_gap_and_the_scale_holds_every_series(farm):
    rate, standard = Series("Rate", [0.805, None], "line"), Series("Aim", [0.9, 0.96], "dashes")
    drawn = draw(farm.ctx.farm, chart("rate", rate, standard, places=["20", "21"]))
    assert not drawn.flat
    assert [label for _, label in drawn.rules] == ["70%", "80%", "90%", "100%"]
    assert [(mark.level, mark.text) for mark in drawn.layers[0].marks] == [
        (35, "80.5%"),
        (None, ""),
    ]


def test_bars_by_label_lie_flat_and_the_largest_fills_the_width(farm):
    drawn = draw(farm.ctx.farm, chart("number", Series("Eggs", [1200, 300]), places=["A", "B"]))
    assert drawn.flat
    assert [(m.level, m.text) for m in drawn.layers[0].marks] == [(100, "1,200"), (25, "300")]


def test_a_chart_of_nothing_can_be_drawn(farm):
    assert draw(farm.ctx.farm, chart("number", Series("Eggs", []), places=[])).axis == []


def test_a_series_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="one value for each place"):
        chart("number", Series("Eggs", [1]))
