"""Sensors, maintenance and clean-up, from `run-operation` and from hooks."""

import json
import threading

import pytest

from keel_testing.interruptions import Stop, interrupting
from keel_testing.waiting import eventually


def operation(name, **arguments):
    return "run-operation", name, "--args", json.dumps(arguments)


class TestSensors:
    def test_a_hook_waits_for_a_table_that_arrives_during_the_run(self, lab):
        lab.write(
            "models/sources.yml",
            {"sources": [{"name": "s", "schema": lab.schema, "tables": [{"name": "late"}]}]},
        )
        hook = "{{ wait_for_table(source('s', 'late'), poke_interval=0.2, timeout=120) }}"
        lab.model("m", "select * from {{ source('s', 'late') }}", pre_hook=hook)

        def deliver():
            eventually(lambda: "Waiting for the table" in lab.output_so_far)
            lab.sql(f"create view {lab.name('late')} as select 7 as id")

        other_pipeline = threading.Thread(target=deliver)
        other_pipeline.start()
        lab.dbt("run")
        other_pipeline.join()
        assert lab.rows("m") == [(7,)]
        quoted = lab.name("late")
        for name in (f"{lab.schema}.late", quoted, "late"):
            assert "Waiting" not in lab.dbt(*operation("wait_for_table", relation=name)).output

    def test_only_a_real_row_ends_the_wait_for_a_query(self, lab):
        lab.create_schema()
        for sql in ("select 1", "select 'no'", "select 0 as a, 0 as b"):
            lab.dbt(*operation("wait_for_query", sql=sql, timeout=0))
        no_rows = "select 1 from (select 1 as a) t where a = 2"
        for sql in ("select 0", "select false", "select null", no_rows):
            assert "Timed out" in lab.fails(*operation("wait_for_query", sql=sql, timeout=0))

    def test_a_timeout_or_a_bad_argument_is_a_clear_error(self, lab):
        def wait(relation=f"{lab.schema}_absent.never", **limits):
            return lab.fails(*operation("wait_for_table", relation=relation, **limits))

        output = wait(poke_interval=0.1, timeout=0.3)
        assert "Timed out after 0.3 s of waiting for the table" in output
        assert "never" in output
        assert "must be a number of seconds" in wait(timeout="soon")
        assert "more than 0" in wait(poke_interval=0)
        assert "must be a relation or 'schema.table'" in wait("a; drop table b")

    def test_compiling_a_hook_waits_for_nothing(self, lab):
        lab.project(**{"on-run-start": "{{ wait_for_query('select 0', timeout=0) }}"})
        lab.model("m", "select 1 as id")
        lab.dbt("compile")
        assert "Timed out" in lab.fails("run")


@pytest.mark.sample
@pytest.mark.formats
def test_maintenance_runs_or_says_that_there_is_none(lab):
    hooks = [f"{{{{ {task}_table(this) }}}}" for task in ("optimize", "vacuum", "analyze")]
    lab.incremental("m", "select 1 as id", "append")
    lab.dbt("run")
    lab.incremental("m", "select 2 as id", "append", post_hook=hooks)
    lab.model("v", "select 1 as id", "view", post_hook=hooks)
    output = lab.dbt("run").output
    for task in ("compaction", "snapshot expiry", "statistics"):
        assert (f"Ran {task} on" in output) == (task in lab.engine.maintenance)
        assert f"There is no {task} to run on the view" in output
    assert lab.rows("m") == [(1,), (2,)]
    lab.dbt(*operation("analyze_table", relation=f"{lab.schema}.m"))
    assert "does not exist" in lab.fails(*operation("vacuum_table", relation=f"{lab.schema}.no"))


class TestDropLeftovers:
    @pytest.mark.formats
    def test_lists_and_then_drops_what_a_killed_run_left(self, lab):
        lab.model("m", "select 1 as id", "view")
        lab.model("m__dbt_tmp", "select 1 as id", "view")
        lab.dbt("run")
        before = lab.relations()
        lab.model("m", "select 2 as id")
        for at in range(1, 20):
            with interrupting(lab.engine, {"m": Stop(at, kill=True)}):
                lab.fails("run", "--select", "m")
            if left := lab.relations().keys() - before.keys():
                break
        (lab.root / "models" / "m.sql").unlink()
        listing = lab.dbt("run-operation", "drop_leftovers").output
        assert left
        assert all(name in listing and name in lab.relations() for name in left)
        assert "true or false" in lab.fails(*operation("drop_leftovers", dry_run="no"))
        lab.dbt(*operation("drop_leftovers", dry_run=False))
        assert lab.relations() == before

    @pytest.mark.formats
    def test_the_only_copy_of_a_table_gets_its_name_back(self, lab):
        lab.create_schema()
        for name in ("m__keel_old_0123abcd", "m__keel_new_0123abcd"):
            lab.sql(f"create table {lab.name(name)} as {lab.select('note', (name,))}")
        lab.model("m", "select 1 as id")
        lab.model("other", "select 1 as id")
        assert "is the only copy" in lab.dbt("run-operation", "drop_leftovers").output
        lab.project(**{"on-run-end": "{{ drop_leftovers(dry_run=false) }}"})
        lab.dbt("run", "--select", "other")
        assert lab.relations() == {"m": "table", "other": "table"}
        assert lab.rows("m") == [("m__keel_old_0123abcd",)]


def test_a_misspelt_config_gets_a_warning_with_the_right_name(lab):
    others = {"partition_type": "range", "owner_team": "x", "view_security": "invoker", "ha": False}
    lab.incremental("m", "select 1 as id", uniq_key="id", **others)
    [warning] = [w for w in lab.dbt("run").warnings if "Did you mean" in w]
    assert "`uniq_key` of m is ignored. Did you mean `unique_key`?" in warning
