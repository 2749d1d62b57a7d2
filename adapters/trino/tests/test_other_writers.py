"""Rewrites that meet another tool's write where a rename alone would not show it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from keel_testing.changes import ONLY_NEWER, store_feeds
from keel_testing.crash_sweep import NEW, OLD, Change, sweep
from keel_testing.overlap_sweep import Case, OverlapSweep
from keel_testing.waiting import eventually

pytestmark = pytest.mark.sample


@pytest.mark.output("hive")
def test_a_rewrite_gives_way_to_an_insert_that_is_under_way(lab):
    lab.incremental("m", "select 1 as id, {{ var('v', 1) }} as v", unique_key="id")
    lab.dbt("run")
    insert = f"insert into {lab.name('m')} select 2, 2 from ({lab.engine.spellings['slow_query']})"
    running = (
        "select query_id from system.runtime.queries where state = 'RUNNING' "
        f"and query like 'insert into %{lab.schema}%'"
    )
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lab.sql, f"{insert} where slept > 0")
        eventually(lambda: lab.sql(running))
        run = lab.invoke("run", "--vars", "v: 5")
        for (query_id,) in lab.sql(running):
            lab.sql(f"call system.runtime.kill_query('{query_id}', 'The test is over.')")
    assert "Another writer was at work" in run.output
    assert (lab.rows("m"), lab.relations()) == ([(1, 1)], {"m": "table"})


def at_fixed_location(lab, name, query):
    location = {"location": f"'file://{lab.root}/data/{name}'"}
    lab.incremental(name, query, "append", properties=location)


@pytest.mark.slow
def test_a_rewrite_at_a_fixed_location_loses_no_other_tools_row(lab):
    def define(lab, name, source):
        amount = "{{ '1.5' if var('feed', 'old') == 'old' else '1.125' }} as amount"
        at_fixed_location(lab, name, f"select *, {amount} from {source} feed")

    case = Case(define, lambda rows, batch: [*rows, *batch])
    assert OverlapSweep(lab, case).against_a_bare_connection()


@pytest.mark.slow
def test_a_rewrite_at_a_fixed_location_survives_a_kill(lab):
    def define(lab, name, source):
        amount, feed = "1.5" if source == "old" else "1.125", lab.name(f"{source}_rows")
        at_fixed_location(lab, name, f"select *, {amount} as amount from {feed} {ONLY_NEWER}")

    store_feeds(lab)
    assert sweep(lab, Change(define, define, [*OLD, NEW[1]]), kills=[True]).stop_points
