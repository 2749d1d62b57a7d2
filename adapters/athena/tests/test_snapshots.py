"""Snapshots that dbt-athena left in shapes of its own."""

from datetime import datetime

import pytest

pytestmark = pytest.mark.sample

JAN, FEB, END = datetime(2024, 1, 1), datetime(2024, 2, 1), datetime(9999, 1, 1)
TIMESTAMP = {"strategy": "timestamp", "updated_at": "changed"}


def inherit(lab, columns, *rows):
    lab.create_schema()
    history = lab.select(columns, *rows).replace(":00'", ":00.000'")
    lab.sql("create table {schema}.s as " + history)


def test_stray_key_columns_do_no_harm_and_none_are_added(lab):
    columns = "a b changed dbt_scd_id dbt_updated_at dbt_valid_from dbt_valid_to dbt_unique_key_1"
    inherit(lab, columns, (1, 1, JAN, "x", JAN, JAN, None, 1), (9, 9, JAN, "y", JAN, JAN, FEB, 9))
    lab.snapshot("s", lab.select("a b changed", (1, 1, FEB)), unique_key=["a", "b"], **TIMESTAMP)
    for _ in range(2):
        lab.dbt("snapshot")
    assert list(lab.columns("s")) == columns.split()
    assert lab.rows("s", "a, changed, dbt_valid_to") == [
        (1, JAN, FEB),
        (1, FEB, None),
        (9, JAN, FEB),
    ]


def test_the_shape_before_1_5_is_left_alone_until_it_is_migrated(lab):
    columns = (
        "id changed dbt_mine dbt_unique_key dbt_valid_from dbt_scd_id dbt_change_type dbt_valid_to "
        "is_current_record dbt_snapshot_at"
    )
    inherit(
        lab,
        columns,
        (1, JAN, "a", 1, JAN, "x", "insert", FEB, False, JAN),
        (1, FEB, "b", 1, FEB, "y", "update", END, True, FEB),
        (2, JAN, "c", 2, JAN, "z", "delete", FEB, False, FEB),
    )
    before = lab.rows("s")
    lab.snapshot("s", lab.select("id changed dbt_mine", (1, FEB, "b")), **TIMESTAMP)
    assert "dbt run-operation migrate_snapshot --args '{snapshot: s}'" in lab.fails("snapshot")

    migrate = ("run-operation", "migrate_snapshot", "--args")
    assert "dbt_snapshot_at as" in lab.dbt(*migrate, "{snapshot: s, dry_run: true}").output
    assert (lab.rows("s"), lab.relations()) == (before, {"s": "table"})
    lab.dbt(*migrate, "{snapshot: s}")
    assert "needs no migration" in lab.dbt(*migrate, "{snapshot: s}").output
    lab.dbt("snapshot")
    assert lab.rows("s") == [(1, JAN, "a", "x", JAN, JAN, FEB), (1, FEB, "b", "y", FEB, FEB, None)]
    assert lab.rows("s__before_migration") == before
    assert "no snapshot named 'x'" in lab.fails(*migrate, "{snapshot: x}")


def test_a_backup_that_may_be_the_only_copy_is_named_and_kept(lab):
    lab.create_schema()
    lab.sql("create table {schema}.s__dbt_tmp_snapshot as select 1 as id")
    lab.snapshot("s", "select 1 as id")
    assert "may hold its only earlier rows" in lab.dbt("snapshot").warnings[0]
    assert lab.rows("s__dbt_tmp_snapshot") == [(1,)]
