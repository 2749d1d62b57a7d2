"""Each batch replaces its window, and no row is stored twice."""

from datetime import datetime

import pytest

pytestmark = pytest.mark.formats

WINDOW = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-07")


def events(lab, *rows):
    lab.model("events", lab.select("happened note", *rows), event_time="happened")
    lab.incremental(
        "m",
        "select e.* from {{ ref('events') }} e",
        "microbatch",
        event_time="happened",
        batch_size="day",
        begin="2024-01-01",
    )
    lab.dbt("run", *WINDOW)


@pytest.mark.feature("microseconds")
def test_windows_are_exact_and_an_emptied_one_is_cleared(lab):
    last_moment = (datetime(2024, 1, 1, 23, 59, 59, 999999), "late")
    midnight = (datetime(2024, 1, 2), "early")
    outside = (datetime(2024, 1, 7), "no")
    events(lab, last_moment, midnight, outside)
    assert lab.rows("m") == [last_moment, midnight]
    events(lab, last_moment, outside)
    assert lab.rows("m") == [last_moment]
    lab.dbt("run", "--select", "m", "--empty", *WINDOW)
    assert lab.rows("m") == [last_moment]


def test_a_batch_that_fails_keeps_its_window(lab):
    row = (datetime(2024, 1, 2), "kept")
    events(lab, row)
    sql = "select * from {{ ref('events') }} where (select 1 union all select 2) = length(note)"
    lab.incremental(
        "m", sql, "microbatch", event_time="happened", batch_size="day", begin="2024-01-01"
    )
    assert not lab.invoke("run", "--select", "m", *WINDOW).success
    assert lab.rows("m") == [row]


def test_concurrent_batches_may_each_widen_a_column(lab):
    events(lab, (datetime(2024, 1, 1), "x"))
    rows = [(datetime(2024, 1, day), "x" * (day if day > 1 else 1)) for day in range(1, 7)]
    events(lab, *rows)
    assert lab.rows("m") == rows
    assert lab.relations() == {"events": "table", "m": "table"}


TWO_DAYS = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03")
DAILY = {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01"}
FIRST, SECOND, THIRD = (datetime(2024, 1, day, 12) for day in (1, 2, 3))


def test_rows_outside_the_window_fail_a_batch_with_no_key(lab):
    def run(*rows):
        lab.incremental("m", lab.select("id happened", *rows), "microbatch", **DAILY)
        return lab.invoke(
            "run", "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02"
        )

    assert "outside its window" in run((1, FIRST), (2, SECOND)).output
    assert lab.relations() == {}
    assert run((1, FIRST)).success
    for stray in (SECOND, None):
        assert "outside its window" in run((3, FIRST), (2, stray)).output
    assert lab.rows("m") == [(1, FIRST)]


def test_with_a_key_an_unfiltered_input_is_stored_once(lab):
    rows = [(1, FIRST), (2, SECOND), (3, THIRD)]
    lab.incremental("m", lab.select("id happened", *rows), "microbatch", unique_key="id", **DAILY)
    lab.dbt("run", *TWO_DAYS)
    assert lab.rows("m") == rows


@pytest.mark.sample
@pytest.mark.feature("keyed_windows")
def test_with_a_key_a_row_may_move_into_a_window_that_another_leaves(lab):
    def run(day, *rows):
        lab.model("events", lab.select("id happened", *rows), event_time="happened")
        window = (f"2024-01-0{day}", f"2024-01-0{day + 1}")
        lab.dbt("run", "--event-time-start", window[0], "--event-time-end", window[1])
        return lab.rows("m")

    lab.incremental(
        "m", "select * from {{ ref('events') }}", "microbatch", unique_key="id", **DAILY
    )
    run(1, (1, FIRST), (2, FIRST), (3, FIRST))
    assert run(2, (1, SECOND), (4, SECOND)) == [(1, SECOND), (2, FIRST), (3, FIRST), (4, SECOND)]
    assert run(2, (1, SECOND), (2, SECOND)) == [(1, SECOND), (2, SECOND), (3, FIRST)]
    assert run(2, (2, SECOND)) == [(2, SECOND), (3, FIRST)]
    assert set(lab.relations()) == {"events", "m"}


def test_a_time_with_no_zone_is_taken_for_utc_in_any_session(lab):
    lab.profile(time_zone="+09:00", timezone="Asia/Tokyo")
    inside = [(1, datetime(2024, 1, 1, 3)), (2, datetime(2024, 1, 2, 20))]
    outside = [(0, datetime(2023, 12, 31, 20)), (3, datetime(2024, 1, 3, 3))]
    lab.model("events", lab.select("id happened", *inside, *outside), event_time="happened")
    lab.incremental("m", "select * from {{ ref('events') }}", "microbatch", **DAILY)
    lab.dbt("run", *TWO_DAYS)
    assert lab.rows("m") == inside


@pytest.mark.feature("instants")
def test_windows_over_instants_are_in_utc_in_any_session(lab):
    lab.profile(time_zone="+09:00", timezone="Asia/Tokyo")
    times = ("2023-12-31T20", "2024-01-01T03", "2024-01-02T20", "2024-01-03T03")
    lines = "".join(f"{number},{time}:00:00Z\n" for number, time in enumerate(times))
    lab.write("seeds/events.csv", f"id,happened\n{lines}")
    types = {"happened": "timestamp(3) with time zone"}
    lab.describe("events", "seeds", config={"column_types": types, "event_time": "happened"})
    everything = "select * from {{ ref('events') }}"
    lab.model(
        "passed_on",
        "select * from {{ ref('events').render() }}",
        "ephemeral",
        event_time="happened",
    )
    lab.incremental("direct", everything, "microbatch", **DAILY)
    lab.incremental("indirect", "select * from {{ ref('passed_on') }}", "microbatch", **DAILY)
    lab.model("sampled", everything)
    lab.incremental(
        "spanned",
        everything + " where {{ is_incremental() }}",
        "time_interval",
        incremental_key="happened",
    )
    lab.dbt("build", *TWO_DAYS)
    span = "{start_date: 2024-01-01, end_date: 2024-01-02}"
    lab.dbt("run", *TWO_DAYS, "--vars", span, "--select", "direct", "spanned")
    lab.dbt("run", "--select", "sampled", "--sample", "{start: '2024-01-01', end: '2024-01-03'}")
    for name in ("direct", "indirect", "sampled", "spanned"):
        assert lab.rows(name, "id") == [(1,), (2,)], name
