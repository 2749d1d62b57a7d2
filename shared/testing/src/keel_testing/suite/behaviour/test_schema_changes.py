"""No value is changed on its way into a stored table, and no stored value is ever narrowed."""

from datetime import date, datetime
from decimal import Decimal

import pytest

pytestmark = pytest.mark.formats

MOMENT = datetime(2024, 1, 1, 0, 0, 0, 700000)


def run(lab, sql, mode="ignore"):
    lab.incremental("m", lab.exact(sql), on_schema_change=mode)
    return lab.dbt("run")


def test_columns_widen_in_place_for_the_values_that_arrive(lab):
    columns = "word id amount ratio unknown moment day required"
    first = ("a", 1, 0, Decimal("1.2345"), None, datetime(2024, 1, 1), date(2024, 1, 1), 1)
    second = ("é" * 5000, 2, Decimal("1.55"), Decimal("1234567.5"), 5, MOMENT, MOMENT, None)
    run(lab, lab.select(columns, first))
    run(lab, lab.select(columns, second))
    assert list(lab.columns("m")) == columns.split()
    assert lab.rows("m") == [(*first[:6], datetime(2024, 1, 1), 1), second]


def test_a_wider_type_alone_changes_nothing(lab):
    run(lab, "select cast(1.5 as decimal(4, 1)) as n")
    before = lab.columns("m")
    run(lab, "select cast(2.5 as decimal(30, 10)) as n")
    assert lab.columns("m") == before
    assert lab.rows("m") == [(Decimal("1.5"),), (Decimal("2.5"),)]


def test_an_integer_column_becomes_a_float_only_if_asked_and_its_values_survive(lab):
    fraction = "select cast(0.5 as double) as n"
    run(lab, "select 9007199254740993 as n")
    lab.incremental("m", fraction, on_schema_change="sync_all_columns")
    assert "would alter values that it already holds" in lab.fails("run")
    assert lab.rows("m") == [(9007199254740993,)]

    lab.incremental("m", "select 3 as n")
    lab.dbt("run", "--full-refresh")
    run(lab, fraction, "sync_all_columns")
    assert lab.columns("m") == {"n": "double"}
    assert lab.rows("m") == [(0.5,), (3.0,)]


def test_an_exact_column_stays_exact_under_floats(lab):
    def floats(value, mode="ignore"):
        lab.incremental("m", f"select cast('{value}' as double) as n", on_schema_change=mode)
        return lab.invoke("run")

    run(lab, "select cast(1.5 as decimal(10, 1)) as n")
    before = lab.columns("m")
    for mode in ("fail", "sync_all_columns"):
        assert floats("151.2", mode).success
    assert "cannot hold the batch's double values" in floats(1 / 3).output
    assert lab.columns("m") == before
    assert floats("9.51").success
    assert lab.rows("m") == [(Decimal(n),) for n in ("1.5", "9.51", "151.2", "151.2")]


def test_a_widening_is_announced_with_its_views_and_can_be_turned_off(lab):
    lab.model("direct", "select * from {{ ref('m') }}", "view")
    lab.model("indirect", "select * from {{ ref('direct') }}", "view")
    lab.model("copied", "select * from {{ ref('m') }}")
    run(lab, "select cast(1.5 as decimal(4, 1)) as n")
    finer = "select cast('2.25' as decimal(5, 2)) as n"
    lab.incremental("m", finer, on_type_change="fail")
    assert "needs new types: n (decimal(4,1) to decimal(5,2))" in lab.fails("run", "--select", "m")
    assert lab.rows("m") == [(Decimal("1.5"),)]
    lab.incremental("m", finer)
    output = lab.dbt("run", "--select", "m").output
    assert "Changing the column 'n' of " in output
    assert (
        "from decimal(4,1) to decimal(5,2). Rebuild the views that read it: direct, indirect."
        in output
    )


@pytest.mark.parametrize(
    ("stored", "arriving"),
    [("1", "'1.55'"), ("1", "'007'"), ("date '2024-01-01'", "'2024-01-02T00:00:00+02:00'")],
)
def test_text_that_another_type_would_alter_is_refused(lab, stored, arriving):
    run(lab, f"select {stored} as c")
    before = lab.rows("m")
    lab.incremental("m", f"select {arriving} as c")
    assert "cannot hold the batch's" in lab.fails("run")
    assert lab.rows("m") == before


def test_a_column_of_nothing_but_null_takes_any_type(lab):
    run(lab, "select 1 as id, null as word, nullif(1, 1) as moment")
    run(lab, lab.select("id word moment", (2, "a", MOMENT)))
    run(lab, "select 3 as id, null as word, null as moment")
    assert lab.rows("m") == [(1, None, None), (2, "a", MOMENT), (3, None, None)]


def test_ignore_skips_new_columns_and_refuses_missing_ones(lab):
    run(lab, "select 1 as a, 1 as b")
    run(lab, "select 2 as a, 2 as b, 2 as c")
    lab.incremental("m", "select 3 as a")
    assert "No longer in the model: b" in lab.fails("run")
    assert lab.rows("m") == [(1, 1), (2, 2)]


def test_fail_allows_longer_text_but_no_other_change(lab):
    run(lab, "select 'a' as word, 1 as n", "fail")
    run(lab, "select 'longer' as word, 2 as n", "fail")
    for sql in ("select 'a' as word, 1 as n, 1 as extra", "select 'a' as word, 'one' as n"):
        lab.incremental("m", sql, on_schema_change="fail")
        assert "out of sync" in lab.fails("run")
    assert lab.rows("m") == [("a", 1), ("longer", 2)]


def test_append_new_columns_keeps_full_types_and_fills_gaps_with_null(lab):
    run(lab, "select 1 as id, 5 as old", "append_new_columns")
    run(lab, lab.select("id moment amount", (2, MOMENT, Decimal("0.125"))), "append_new_columns")
    assert lab.rows("m") == [(1, 5, None, None), (2, None, MOMENT, Decimal("0.125"))]


@pytest.mark.sample
def test_sync_all_columns_follows_the_model_but_never_narrows(lab):
    run(lab, "select 1 as id, 1.2345 as amount, 123456 as code, 1 as old", "sync_all_columns")
    run(lab, "select 2 as id, 1.5 as amount, 'x' as code, 2 as added", "sync_all_columns")
    assert list(lab.columns("m")) == ["id", "amount", "code", "added"]
    rows = [(1, Decimal("1.2345"), "123456", None), (2, Decimal("1.5"), "x", 2)]
    assert lab.rows("m") == rows

    lab.incremental(
        "m", "select 3 as id, 1 as amount, 7 as code", on_schema_change="sync_all_columns"
    )
    assert "would alter values that it already holds" in lab.fails("run")
    assert lab.rows("m") == rows
