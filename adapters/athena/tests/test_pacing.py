from itertools import accumulate

from dbt.adapters.athena.pacing import Pace


def looks(pace, sql, seconds):
    """The times at which a query that takes so long is looked at."""
    times = []
    for time in accumulate(pace.pauses(sql)):
        times.append(time)
        if time >= seconds:
            break
    pace.record(sql, seconds)
    return times


def test_a_query_that_is_no_slower_than_its_like_needs_one_look():
    pace = Pace(1.0)
    assert len(looks(pace, "merge into a", 0.7)) > 1
    assert [looks(pace, "MERGE INTO b", seconds) for seconds in (0.6, 0.7)] == [[0.7], [0.7]]


def test_a_slow_query_delays_no_other_kind_and_no_look_by_more_than_the_limit():
    pace = Pace(1.0)
    looks(pace, "drop view v", 0.2)
    assert looks(pace, "create table t", 60)[-1] < 61
    assert looks(pace, "select * from t", 0.01) == [0.2]
    later = [looks(pace, "create table t", 0.01) for _ in range(5)]
    assert later == [[1.0]] * 4 + [[0.05]]
