from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from cluckwork.commerce.deliveries.recurrence import WEEKDAYS, Recurrence

DAYS = st.dates(date(2026, 1, 1), date(2028, 1, 1))


@settings(max_examples=200, deadline=None)
@given(st.sets(st.sampled_from(WEEKDAYS), min_size=1), st.integers(1, 5), DAYS, DAYS, DAYS)
def test_the_days_are_those_of_a_walk_through_the_calendar(weekdays, every, start, end, first):
    last = first + timedelta(40)
    calendar = (start + timedelta(n) for n in range(800))
    fitting = [day for day in calendar if WEEKDAYS[day.weekday()] in weekdays]
    monday = fitting[0] - timedelta(fitting[0].weekday())
    expected = [
        day
        for day in fitting
        if (day - monday).days // 7 % every == 0 and first <= day <= min(last, end)
    ]
    rule = Recurrence(weekdays=list(weekdays), every_weeks=every, date_from=start, date_to=end)
    assert rule.days(first, last) == expected
