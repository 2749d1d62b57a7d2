"""Rewrites that could drop another tool's write, though the table's version has not moved."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from dbt.adapters.doris.column import DorisColumn
from dbt.adapters.doris.refusals import refuse_copy_of_counter
from dbt.adapters.doris.table import Table
from dbt_common.exceptions import DbtRuntimeError

from keel_testing.waiting import eventually

pytestmark = pytest.mark.sample


def test_a_rewrite_gives_way_to_an_insert_that_is_under_way(lab):
    rows = "select 1 as id, {{ var('v', 1) }} as v"
    lab.incremental("m", rows, "delete+insert", unique_key="id")
    lab.dbt("run")
    slow = lab.engine.spellings["slow_query"]
    with lab.engine.connect() as other, ThreadPoolExecutor(1) as pool:
        other.select_db(lab.schema)
        pool.submit(other.query, f"insert into m select 2, slept from ({slow}) slow")
        eventually(lambda: any("slept" in sql for sql in lab.engine.sessions(lab.schema)))
        run = lab.invoke("run", "--vars", "v: 5")
        lab.engine.end_statements(lab.schema)
    assert "Another writer was at work" in run.output
    assert (lab.rows("m"), lab.relations()) == ([(1, 1)], {"m": "table"})


def test_a_table_with_an_auto_increment_column_is_not_rewritten():
    def table(extra):
        row = {"Field": "id", "Type": "bigint", "Null": "No", "Default": None, "Extra": extra}
        return Table([DorisColumn.from_describe(row)])

    refuse_copy_of_counter("m", table("NONE"))
    with pytest.raises(DbtRuntimeError, match="'id' is an auto-increment column"):
        refuse_copy_of_counter("m", table("NONE,AUTO_INCREMENT"))
