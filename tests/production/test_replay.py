"""The dated-stock rule by itself: which lots an event changes."""

from datetime import date, timedelta
from itertools import count
from uuid import UUID

from cluckwork.production.stock.events import Event
from cluckwork.production.stock.replay import Shortage, replay
from cluckwork.production.stock.shelf import Lot, best_before, near_days

TODAY, IDS = date(2026, 3, 1), (UUID(int=number) for number in count(1))
FLOCK, LATER_FLOCK, ORDER, AFTER_ALL = next(IDS), next(IDS), next(IDS), UUID(int=10**9)


def lot(age, eggs=10, flock_id=FLOCK, **fields):
    laid_on = TODAY - timedelta(age)
    return Lot(id=next(IDS), laid_on=laid_on, flock_id=flock_id, eggs=eggs, **fields)


def event(kind, eggs=0, of=None, **fields):
    fields |= {"id": next(IDS), "position": next(IDS), "lot_id": of and of.id}
    return Event(grade_id=None, kind=kind, day=TODAY, late=False, eggs=eggs, **fields)


def after(lots, *events, booked=None, with_orders=None):
    outcome = replay(lots, events, booked or {}, with_orders or {})
    assert (outcome.shortages, outcome.unexplained) == ([], [])
    return [each.eggs for each in lots]


def test_the_oldest_go_first_and_then_by_flock():
    lots = [lot(1), lot(2, flock_id=None), lot(2, flock_id=LATER_FLOCK), lot(2), lot(3)]
    assert after(lots, event("sale", 25)) == [10, 10, 5, 0, 0]


def test_a_sale_passes_over_eggs_from_the_day_after_their_date():
    bought = [lot(40, flock_id=None, best_before=TODAY - timedelta(n)) for n in (1, 0)]
    lots = [lot(29), lot(28), *bought, lot(50, flock_id=None)]
    sale = event("sale", 31, shelf_life_days=28)
    assert replay(lots, [sale], {}, {}).shortages == [Shortage(sale, 1)]
    assert [each.eggs for each in lots] == [10, 0, 10, 0, 0]


def test_a_loss_takes_expired_eggs_last_and_withheld_ones_never():
    lots, loss = [lot(40), lot(3, withheld=True), lot(1)], event("breakage", 15, shelf_life_days=28)
    assert after(lots, loss) == [5, 10, 0]
    assert replay(lots, [event("breakage", 6)], {}, {}).shortages[0].missing == 1


def test_a_named_lot_goes_first_and_a_withheld_one_spills_only_into_others_withheld():
    lots = [lot(4), lot(3, withheld=True), lot(2, withheld=True), lot(1)]
    spilling = [event("disposal", 12, of=lots[at]) for at in (2, 3)]
    assert after(lots, *spilling) == [8, 8, 0, 0]


def test_a_sale_takes_from_a_withheld_lot_only_what_it_took_before():
    lots = [lot(3, withheld=True), lot(2), lot(1)]
    sale = event("sale", 9, of=lots[0])
    assert after(lots, sale, booked={sale.id: {lots[0].id: -1, lots[2].id: -8}}) == [9, 2, 10]


def test_a_released_lot_is_the_last_resort_of_what_was_entered_while_it_was_withheld():
    lots = [lot(3, switched=AFTER_ALL), lot(2, switched=FLOCK), lot(1)]
    loss = event("breakage", 5)
    assert after(lots, loss, booked={loss.id: {lots[0].id: -2}}) == [8, 7, 10]
    assert after(lots, event("sale", 20)) == [5, 0, 0]


def test_grading_and_a_lots_count_keep_to_their_lot():
    lots = [lot(2), lot(1)]
    assert after(lots, event("recount", counted=4, of=lots[1])) == [10, 4]
    grading = event("grading", 5, of=lots[1])
    outcome = replay(lots, [grading], {}, {})
    assert (outcome.changes, outcome.shortages[0].missing) == ({grading.id: {lots[1].id: -4}}, 1)


def test_a_short_count_of_a_grade_takes_withheld_eggs_last():
    assert after([lot(2, withheld=True), lot(1)], event("recount", counted=7)) == [7, 0]


def test_a_count_that_agrees_changes_nothing():
    only = lot(1)
    counts = [event("recount", counted=10, of=only), event("recount", counted=10)]
    assert replay([only], counts, {}, {}).changes == {each.id: {} for each in counts}


def test_a_surplus_goes_into_a_lot_of_its_own_that_is_made_once():
    surplus, sale = event("recount", counted=11), event("sale", 11)
    only = lot(1)
    outcome = replay([only], [surplus, sale], {}, {})
    assert outcome.changes == {surplus.id: {surplus.id: 1}, sale.id: {only.id: -10, surplus.id: -1}}
    assert outcome.unexplained == [surplus]
    assert after([Lot(id=surplus.id, laid_on=TODAY)], surplus) == [11]


def test_an_emptied_lot_takes_its_place_again_when_it_is_refilled():
    lots = [lot(3, eggs=0), lot(2), lot(1)]
    steps = [event("sale", 10), event("laid", 4, of=lots[1]), event("laid", 1, of=lots[0])]
    assert after(lots, *steps, event("sale", 3)) == [0, 2, 10]


def test_returned_eggs_go_to_the_orders_withheld_lots_and_then_its_oldest():
    lots = [lot(2, 0), lot(3, 0), lot(1, 0, withheld=True), lot(9, 0)]
    held = {ORDER: {lots[0].id: 5, lots[1].id: 5, lots[2].id: 1, lots[3].id: 0}}
    returns = [event("return", eggs, order_id=ORDER) for eggs in (4, 3)]
    assert after(lots, *returns, with_orders=held) == [1, 5, 1, 0]


def test_a_return_finds_the_lots_of_a_sale_that_is_played_with_it():
    steps = [event("sale", 15, order_id=ORDER), event("return", 12, order_id=ORDER)]
    assert after([lot(2), lot(1)], *steps) == [10, 7]


def test_dates_come_from_the_laying_day_or_else_as_given():
    given = TODAY + timedelta(3)
    assert best_before(TODAY, FLOCK, given, 28) == date(2026, 3, 29)
    assert best_before(TODAY, None, given, 28) == given
    assert (near_days(28), near_days(10)) == (7, 2)


def test_what_was_taken_before_is_capped_by_the_lot_and_can_be_added_to():
    lots, sale = [lot(3, eggs=3, withheld=True), lot(1)], event("sale", 5)
    assert after(lots, sale, booked={sale.id: {lots[0].id: -5}}) == [0, 8]
    released = lot(3, switched=AFTER_ALL)
    assert after([released], sale, booked={sale.id: {released.id: -2}}) == [5]


def test_a_lot_that_changed_is_still_counted_once():
    assert after([lot(1)], event("sale", 3), event("recount", counted=7)) == [7]
