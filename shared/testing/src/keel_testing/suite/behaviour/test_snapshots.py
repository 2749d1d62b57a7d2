from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise

import pytest

pytestmark = pytest.mark.formats

JAN, FEB, MAR = (datetime(2024, month, 1) for month in (1, 2, 3))
TIMESTAMP = {"strategy": "timestamp", "updated_at": "changed"}
IS_CURRENT = "case when dbt_valid_to is null then 1 else 0 end"


def take(lab, columns, *sources, **config):
    for rows in sources:
        lab.snapshot("s", lab.select(columns, *rows), **config)
        lab.dbt("snapshot")


@pytest.mark.parametrize("config", [{}, TIMESTAMP], ids=["check", "timestamp"])
def test_only_the_changed_row_gets_a_new_version(lab, config):
    rest = [(2, "b", JAN), (3, "c", JAN)]
    changed = [(1, "a longer one", FEB), *rest]
    take(lab, "id v changed", [(1, "a", JAN), *rest], changed, changed, **config)
    assert lab.rows("s", f"id, v, {IS_CURRENT}") == [
        (1, "a", 0),
        (1, "a longer one", 1),
        (2, "b", 1),
        (3, "c", 1),
    ]
    assert len(set(lab.rows("s", "dbt_scd_id"))) == 4
    assert lab.relations() == {"s": "table"}


def test_case_a_trailing_space_and_null_are_changes(lab):
    values = ["smith", "Smith", "Smith ", None, ""]
    take(lab, "id v", *([(1, value), (2, "fixed")] for value in values), check_cols=["v"])
    history = lab.sql(f"select v, dbt_valid_from, dbt_valid_to from {lab.name('s')} where id = 1")
    history.sort(key=lambda version: version[1])
    assert [version[0] for version in history] == values
    assert all(old[2] == new[1] for old, new in pairwise(history))


def test_a_key_of_several_columns_with_nulls_and_case(lab):
    same = [("a", None, 1), ("A", None, 1), (None, 1, 1)]
    take(lab, "k n v", [*same, ("a", 1, 1)], [*same, ("a", 1, 2)], unique_key=["k", "n"])
    assert lab.rows("s", f"k, n, v, {IS_CURRENT}") == [
        (None, 1, 1, 1),
        ("A", None, 1, 1),
        ("a", None, 1, 1),
        ("a", 1, 1, 0),
        ("a", 1, 2, 1),
    ]


@pytest.mark.parametrize(
    "config", [{"hard_deletes": "invalidate"}, {"invalidate_hard_deletes": True}]
)
def test_a_deleted_row_is_closed_and_may_come_back(lab, config):
    both, one = [(1, JAN), (2, JAN)], [(1, JAN)]
    take(lab, "id changed", both, one, one, **TIMESTAMP, **config)
    assert lab.rows("s", f"id, {IS_CURRENT}") == [(1, 1), (2, 0)]

    take(lab, "id changed", both, [(1, JAN), (2, FEB)], **TIMESTAMP, **config)
    _, *versions = lab.rows("s", "id, dbt_valid_from, dbt_valid_to, changed, dbt_scd_id")
    assert [version[3] for version in versions] == [JAN, JAN, FEB]
    assert all(old[1] < old[2] <= new[1] for old, new in pairwise(versions))
    assert len({version[4] for version in versions}) == 3


@pytest.mark.sample
def test_new_record_marks_a_deletion_once(lab):
    both, one = [(1, "a"), (2, "b")], [(1, "a")]
    take(lab, "id v", both, one, one, both, hard_deletes="new_record")
    history = lab.rows("s", f"id, dbt_valid_from, v, dbt_is_deleted, {IS_CURRENT}")
    assert [version[2:] for version in history] == [
        ("a", "False", 1),
        ("b", "False", 0),
        ("b", "True", 0),
        ("b", "False", 1),
    ]


def test_an_empty_run_deletes_nothing(lab):
    lab.model("people", lab.select("id", (1,)))
    lab.snapshot("s", "select * from {{ ref('people') }}", hard_deletes="invalidate")
    lab.dbt("build")
    lab.dbt("snapshot", "--empty")
    assert lab.rows("s", IS_CURRENT) == [(1,)]


def test_an_empty_run_of_an_aggregate_adds_no_false_row(lab):
    total = "select 1 as id, count(*) as n from {{ ref('people') }}"
    lab.model("people", lab.select("id", (1,)))
    lab.snapshot("s", total)
    lab.incremental("m", total, unique_key="id")
    lab.dbt("build")
    lab.dbt("build", "--empty", "--select", "s", "m")
    assert lab.rows("s", "id, n") == lab.rows("m") == [(1, 1)]


def test_a_computed_value_is_compared_as_it_was_stored(lab):
    lab.model("numbers", lab.select("id n", (1, Decimal("1.0")), (1, 0), (1, 0)))
    lab.snapshot(
        "s", "select id, avg(n) as mean, sum(n) / 3 as third from {{ ref('numbers') }} group by id"
    )
    lab.dbt("build")
    lab.dbt("snapshot")
    assert lab.rows("s", IS_CURRENT) == [(1,)]


@pytest.mark.parametrize("before", [1, date(2024, 1, 1)])
def test_text_that_only_starts_like_the_stored_value_is_a_change(lab, before):
    take(lab, "id v", [(1, before)], [(1, str(before))])
    lab.snapshot("s", lab.select("id v", (1, f"{before} oops")))
    assert "cannot hold the batch's" in lab.fails("snapshot")
    assert lab.rows("s", "v") == [(before,)]


def test_updated_at_may_be_an_expression(lab):
    config = TIMESTAMP | {"updated_at": "coalesce(changed, created)"}
    take(
        lab,
        "id created changed",
        [(1, JAN, None), (2, JAN, JAN)],
        [(1, JAN, FEB), (2, JAN, JAN)],
        **config,
    )
    assert lab.rows("s", "id, dbt_valid_from") == [(1, JAN), (1, FEB), (2, JAN)]


def test_updated_at_may_be_a_counter_unless_deletions_need_a_time(lab):
    lab.snapshot("s", lab.select("id changed", (1, 1)), hard_deletes="invalidate", **TIMESTAMP)
    assert "A deletion is recorded with the time of the run" in lab.fails("snapshot")
    take(lab, "id changed", [(1, 1)], [(1, 2)], **TIMESTAMP)
    assert lab.rows("s", "dbt_valid_from, dbt_valid_to") == [(1, 2), (2, None)]


def test_a_checked_change_with_no_later_time_takes_the_time_of_the_run(lab):
    days = [("a", FEB), ("b", None), ("c", None), ("d", JAN)]
    sources = ([(1, *day), (2, "fixed", JAN)] for day in days)
    take(lab, "id v changed", *sources, check_cols=["v"], updated_at="changed")
    *versions, _ = lab.rows("s", "id, v, dbt_valid_from, dbt_valid_to")
    assert all(old[2] < old[3] == new[2] for old, new in pairwise(versions))
    assert [version[3] is None for version in versions] == [False, False, False, True]


@pytest.mark.parametrize(("low", "high"), [(3, 5), ("2024-01-01", "2024-02-01")])
def test_a_checked_change_fails_if_its_counter_or_text_falls(lab, low, high):
    config = {"check_cols": ["v"], "updated_at": "changed"}
    fixed = (2, "fixed", low)
    take(lab, "id v changed", [(1, "a", high), fixed], [(1, "b", high), fixed], **config)
    for fallen in (low, None):
        lab.snapshot("s", lab.select("id v changed", (1, "c", fallen), fixed), **config)
        assert "its `updated_at` is NULL or lower" in lab.fails("snapshot")
    history = [("a", high, high), ("b", high, None), ("fixed", low, None)]
    assert lab.rows("s", "v, dbt_valid_from, dbt_valid_to") == history
    assert len(set(lab.rows("s", "dbt_scd_id"))) == 3


def test_the_marker_of_current_rows_holds_across_time_zones(lab):
    marker = lab.engine.spellings.get("zoned_end_of_time", "timestamp '9999-01-01 00:00:00'")
    zones = [("+00:00", "UTC"), ("+09:00", "Asia/Tokyo"), ("-08:00", "America/Los_Angeles")]
    for (offset, name), value in zip(zones, "abc", strict=True):
        lab.profile(time_zone=offset, timezone=name)
        take(lab, "id v", [(1, value), (2, "fixed")], dbt_valid_to_current=marker)
    is_current = "case when year(dbt_valid_to) > 9000 then 1 else 0 end"
    assert lab.rows("s", f"v, {is_current}") == [("a", 0), ("b", 0), ("c", 1), ("fixed", 1)]


def test_renamed_meta_columns_and_a_marker_for_current_rows(lab):
    end = datetime(9999, 12, 31)
    config = {
        "dbt_valid_to_current": "date '9999-12-31'",
        "snapshot_meta_column_names": {"dbt_valid_from": "from", "dbt_valid_to": "ended"},
    }
    take(lab, "id changed", [(1, JAN)], [(1, FEB)], [(1, MAR)], **TIMESTAMP, **config)
    versions = lab.rows("s", f"{lab.engine.quote('from')}, ended")
    assert versions == [(JAN, FEB), (FEB, MAR), (MAR, end)]


def test_columns_may_come_and_go(lab):
    take(lab, "id old changed", [(1, 5, JAN), (2, 5, JAN)], **TIMESTAMP)
    take(lab, "id added changed", [(1, "x", FEB), (2, "x", JAN)], **TIMESTAMP)
    assert lab.rows("s", "id, changed, old, added") == [
        (1, JAN, 5, None),
        (1, FEB, None, "x"),
        (2, JAN, 5, None),
    ]


@pytest.mark.parametrize("twins", [[(1, "a"), (1, "a")], [(2, "b"), (2, "c")]])
def test_duplicate_keys_fail_and_leave_history_alone(lab, twins):
    lab.snapshot("s", lab.select("id v", *twins))
    assert "Duplicate keys" in lab.fails("snapshot")
    assert lab.relations() == {}
    take(lab, "id v", [(1, "a")])
    before = lab.rows("s")
    lab.snapshot("s", lab.select("id v", *twins))
    assert "Duplicate keys" in lab.fails("snapshot")
    assert lab.rows("s") == before
    assert lab.relations() == {"s": "table"}


def test_a_table_that_is_no_snapshot_is_left_alone(lab):
    lab.create_schema()
    lab.sql("create table {schema}.s as select 1 as id")
    lab.snapshot("s", "select 2 as id")
    assert "missing configured columns" in lab.fails("snapshot")
    assert lab.rows("s") == [(1,)]


def test_a_custom_strategy(lab):
    lab.write(
        "macros/rising.sql",
        """{% macro snapshot_rising_strategy(node, old, new, config, exists) %}
        {{ return({'unique_key': 'id', 'updated_at': 'changed',
                   'row_changed': new ~ '.v > ' ~ old ~ '.v',
                   'scd_id': snapshot_hash_arguments(['id', 'changed'])}) }}
        {% endmacro %}""",
    )
    take(lab, "id v changed", [(1, 5, JAN)], [(1, 4, FEB)], [(1, 6, MAR)], strategy="rising")
    assert lab.rows("s", "v, dbt_valid_to") == [(5, MAR), (6, None)]


class TestTakingOver:
    """History as other adapters leave it."""

    def inherit(self, lab, *rows):
        lab.create_schema()
        times = ["dbt_updated_at", "dbt_valid_from", "dbt_valid_to"]
        history = lab.select(f"id v dbt_scd_id {' '.join(times)}", *rows)
        stored = (
            f"cast({name} as {lab.engine.spellings['timestamp']}) as {name}" for name in times
        )
        lab.sql(
            "create table {schema}.s as "
            f"select id, v, dbt_scd_id, {', '.join(stored)} from ({history}) history"
        )

    def test_equal_scd_ids(self, lab):
        self.inherit(
            lab, (1, "z", "1", JAN, JAN, FEB), *((n, "a", "1", FEB, FEB, None) for n in (1, 2, 3))
        )
        take(lab, "id v", [(1, "b"), (2, "a"), (3, "a")])
        assert lab.rows("s", f"id, v, {IS_CURRENT}") == [
            (1, "a", 0),
            (1, "b", 1),
            (1, "z", 0),
            (2, "a", 1),
            (3, "a", 1),
        ]
        assert (JAN, FEB) in lab.rows("s", "dbt_valid_from, dbt_valid_to")

    def test_several_current_versions_of_one_key(self, lab):
        end = datetime(9999, 12, 31)
        self.inherit(lab, (1, "a", "1", JAN, JAN, end), (1, "b", "1", FEB, FEB, end))
        take(lab, "id v", [(1, "b")], [(1, "c")], dbt_valid_to_current="date '9999-12-31'")
        assert [(v, ended == end) for v, ended in lab.rows("s", "v, dbt_valid_to")] == [
            ("a", False),
            ("b", False),
            ("c", True),
        ]

    def test_several_current_versions_of_a_key_that_has_left(self, lab):
        twins = (1, "a", "1", JAN, JAN, None), (1, "b", "1", FEB, FEB, None)
        self.inherit(lab, (0, "z", "1", JAN, JAN, FEB), *twins, (2, "c", "1", JAN, JAN, None))
        marked = "select s.*, 'False' as dbt_is_deleted from {schema}.s s"
        lab.sql("create table {schema}.t as " + marked)
        lab.snapshot("t", lab.select("id v", (2, "c")), hard_deletes="new_record")
        lab.dbt("snapshot")
        assert lab.rows("t", f"id, dbt_is_deleted, {IS_CURRENT}") == [
            (0, "False", 0),
            *[(1, "False", 0)] * 2,
            (1, "True", 1),
            (2, "False", 1),
        ]

    def test_times_from_a_clock_that_was_ahead(self, lab):
        ahead = datetime(2100, 1, 1)
        self.inherit(lab, (0, "z", "1", JAN, JAN, FEB), (1, "a", "1", ahead, ahead, None))
        take(lab, "id v", [(1, "b")])
        _, old, new = lab.rows("s", "id, v, dbt_valid_from, dbt_valid_to")
        assert ahead == old[2] < old[3] == new[2]


def test_check_exclude_cols_checks_every_other_column(lab):
    for row in ((1, "a", 1), (1, "a", 2), (1, "b", 3)):
        lab.snapshot("s", lab.select("id v loaded", row), check_exclude_cols=["LOADED"])
        lab.dbt("snapshot")
    assert lab.rows("s", "v, loaded") == [("a", 1), ("b", 3)]
    for excluded, message in (
        (["absent"], "not among the columns"),
        (["id", "v", "loaded"], "no column"),
    ):
        lab.snapshot("s", lab.select("id v loaded", (1, "c", 4)), check_exclude_cols=excluded)
        assert message in lab.fails("snapshot")
