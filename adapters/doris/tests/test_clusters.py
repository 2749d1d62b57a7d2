"""What a cluster has beyond its tables: followers, limits, a recycle bin, and errors' words."""

from datetime import date

import pytest
from dbt.adapters.doris.connections import DorisConnectionManager

from keel_testing.engines.doris.simulator import NEW

pytestmark = pytest.mark.sample


def test_a_test_on_a_lagging_follower_sees_what_was_just_built(lab_on):
    lab = lab_on()
    lab.model("m", "select 1 as id")
    lab.describe("m", columns=[{"name": "id", "data_tests": ["not_null"]}])
    lab.dbt("run")
    lab.simulator.cluster.lags = True
    assert [result.status for result in lab.dbt("test").result] == ["pass"]


def test_readers_of_a_view_get_null_for_a_bad_cast(lab_on):
    lab = lab_on(NEW)
    lab.model("v", "select cast(word as int) as n from (select 'NA' as word) words", "view")
    lab.dbt("run")
    assert lab.rows("v") == [(None,)]


def test_the_limit_on_automatic_partitions_is_explained(lab_on):
    lab = lab_on()
    lab.simulator.cluster.max_auto_partitions = 1
    days = lab.select("day", (date(2024, 1, 1),), (date(2024, 1, 2),))
    lab.model("m", days, partition_by="date_trunc(day, 'day')")
    assert "Partition by a longer period" in lab.fails("run")


def test_only_rows_that_were_live_go_to_the_recycle_bin(lab_on):
    lab = lab_on()
    lab.incremental("m", "select 1 as id", "delete+insert", unique_key="id")
    lab.model("failing", "select 1 as id", partition_by="id")
    for _ in range(2):
        lab.fails("run")
    [kept] = lab.simulator.cluster.recycle_bin
    assert kept.startswith("m__keel_swp_")


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Failed to create view[m__keel_lck_00000000].", "exists"),
        ("Table 'm' already exists", "exists"),
        ("Unknown table 'm'", "missing"),
        ("Unknown database 'd'", "missing"),
        ("table not found, tableName=m", "missing"),
        ("Table [m] does not exist in database [d].", "missing"),
        ("Database [d] does not exist.", "missing"),
        ("Column[x] does not exist", 1105),
        ("Access denied; you need (at least one of) the (GRANT) privilege(s)", "denied"),
        ("CREATE command denied to user 'ann'@'%' for table 'm'", "denied"),
        ("Permission denied: user [ann] does not have privilege for [CREATE] command", "denied"),
        ("Insert has filtered data in strict mode", "bad rows"),
        ("[DATA_QUALITY_ERROR]Encountered unqualified data, stop processing", "bad rows"),
        ("internal.d.m does not exist in role analyst", "not granted"),
    ],
)
def test_the_cause_of_an_error_is_read_from_its_text(message, cause):
    text = f"errCode = 2, detailMessage = {message}"
    assert DorisConnectionManager.diagnose(1105, text)[0] == cause
