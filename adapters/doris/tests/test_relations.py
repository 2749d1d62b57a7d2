"""Changes of kind, materialized views, external catalogs and grants."""

from unittest.mock import patch

import pytest

from keel_testing.engines.doris.simulator import metadata
from keel_testing.interruptions import each_stop

pytestmark = pytest.mark.sample

VIEW = "materialized_view"


def test_every_switch_among_table_view_and_materialized_view(lab):
    for number, kind in enumerate(["table", VIEW, "view", VIEW, "table", "view", "table"]):
        lab.model("m", f"select {number} as `as`", kind)
        lab.dbt("run")
        assert (lab.rows("m"), lab.relations()) == ([(number,)], {"m": kind})


def test_a_broken_view_does_not_block_its_replacement(lab):
    lab.create_schema()
    lab.sql("create table {schema}.gone as select 1 as id")
    lab.sql("create view {schema}.m as select * from {schema}.gone")
    lab.sql("drop table {schema}.gone")
    lab.model("m", "select 2 as id")
    lab.dbt("run")
    assert (lab.rows("m"), lab.relations()) == ([(2,)], {"m": "table"})


@pytest.mark.slow
@pytest.mark.parametrize(("first", "second"), [("table", VIEW), (VIEW, "view"), (VIEW, VIEW)])
def test_a_killed_switch_of_a_materialized_view_loses_nothing(lab, first, second):
    def start_over():
        lab.engine.drop_schemas(lab.schema)
        lab.model("m", "select 1 as id", first)
        lab.dbt("run")
        lab.model("m", "select 2 as id", second)

    for statement in each_stop(lab, "m", start_over, kill=True):
        lab.model("m", "select missing from nowhere", second)
        lab.fails("run")
        assert lab.rows("m") in ([(1,)], [(2,)]), statement
        assert list(lab.relations()) == ["m"], statement


def test_an_unfamiliar_table_type_is_a_table(lab_on):
    lab = lab_on()
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    lab.model("m", "select 2 as id")
    with patch.object(metadata, "_table_type", lambda table: "SOMETHING NEW"):
        assert "something" not in "".join(lab.dbt("run").statements).lower()
    assert lab.rows("m") == [(2,)]


class TestMaterializedViews:
    def shown(self, lab):
        return lab.sql("show create materialized view {schema}.m")[0][1]

    @pytest.mark.parametrize("arguments", [[], ["--full-refresh"]])
    def test_a_failed_refresh_fails_the_model_with_the_reason(self, lab_on, arguments):
        lab = lab_on()
        lab.model("m", "select 1 as id", VIEW)
        lab.dbt("run")
        lab.simulator.cluster.next_job_error = "memory limit exceeded"
        assert "ended as FAILED: memory limit exceeded" in lab.fails("run", *arguments)
        assert (lab.rows("m"), lab.relations()) == ([(1,)], {"m": VIEW})

    def test_a_schedule_is_altered_in_place_and_a_layout_is_rebuilt(self, lab):
        sql = "select 1 as id, date '2024-01-01' as day"
        lab.model("m", sql, VIEW)
        lab.dbt("run")
        schedule = {"interval": 2, "unit": "hour", "start_time": "2020-01-01 00:30:00"}
        config = {
            "refresh_trigger": "schedule",
            "refresh_schedule": schedule,
            "refresh_method": "complete",
        }
        lab.model("m", sql, VIEW, **config)
        sent = "\n".join(lab.dbt("run").statements)
        assert " replace with " not in sent
        assert "refresh materialized view" not in sent
        assert "REFRESH COMPLETE ON SCHEDULE EVERY 2 HOUR STARTS" in self.shown(lab)

        config |= {"distributed_by": "id", "partition_by": "date_trunc(day, 'month')"}
        lab.model("m", sql, VIEW, **config)
        assert lab.dbt("run").messages == {"m": "CREATE MATERIALIZED VIEW"}
        assert "HASH(`id`)" in self.shown(lab)
        lab.model("m", sql, VIEW, on_configuration_change="fail", **config)
        lab.dbt("run")

    def test_a_view_that_refreshes_on_commit_follows_a_rebuilt_table(self, lab):
        lab.model("m", "select id from {{ ref('t') }}", VIEW, refresh_trigger="commit")
        for value in (1, 2):
            lab.model("t", f"select {value} as id")
            lab.dbt("run")
        assert lab.rows("m") == [(2,)]

    def test_a_deferred_view_starts_empty_but_never_replaces_rows_with_none(self, lab):
        lab.model("m", "select 1 as id", VIEW, build_mode="deferred")
        lab.dbt("run")
        assert lab.rows("m") == []
        lab.model("m", "select 2 as id", VIEW, build_mode="deferred", wait_for_refresh=False)
        lab.dbt("run")
        assert lab.rows("m") == [(2,)]

    def test_waiting_can_be_limited(self, lab_on):
        lab = lab_on()
        lab.model("m", "select 1 as id", VIEW, refresh_wait_timeout=0.001)
        assert "took longer than 0.001 seconds" in lab.fails("run")


class TestExternalCatalogs:
    @pytest.fixture
    def lab(self, lab_on):
        lab = lab_on()
        lab.sql("create catalog lake properties ('type' = 'iceberg')")
        return lab

    def test_sources(self, lab):
        lab.sql("create database lake.raw; create table lake.raw.t as select 1 as id")
        lab.sql("create database raw; create view raw.t as select 2 as id")
        sources = [
            {"name": name, "database": database, "schema": "raw", "tables": [{"name": "t"}]}
            for name, database in (("far", "lake"), ("near", "raw"))
        ]
        lab.write("models/sources.yml", {"sources": sources})
        refs = ("source('far', 't')", "source('near', 't')", "catalog_source('lake', 'raw', 't')")
        lab.model("m", " union all ".join(f"select id from {{{{ {ref} }}}}" for ref in refs))
        lab.dbt("run")
        assert lab.rows("m") == [(1,), (1,), (2,)]
        catalog = lab.dbt("docs", "generate").result.sources
        types = {name: source.metadata.type for name, source in catalog.items()}
        assert types == {"source.lab.far.t": "BASE TABLE", "source.lab.near.t": "VIEW"}

    def test_insert_overwrite_replaces_the_table_or_the_partition_with_these_values(self, lab):
        def load(*rows, partition=None):
            query = lab.select("id region", *rows)
            lab.incremental("whole", query, "insert_overwrite")
            config = {"partition_by": "region", "overwrite_partitions": {"region": partition}}
            lab.incremental("m", query, "insert_overwrite", **config)
            return lab.invoke("run").messages["m"]

        lab.profile(database="lake")
        load((1, "n"), (2, "it's"), (3, None))
        load((4, "it's"), partition="it's")
        load((5, None))
        assert "rows outside `overwrite_partitions`" in load((6, "w"), partition="n")
        assert sorted(lab.sql("select * from lake.keel.m")) == [(1, "n"), (4, "it's"), (5, None)]
        assert lab.sql("select * from lake.keel.whole") == [(6, "w")]

    def test_microbatch_is_refused_before_any_write(self, lab):
        lab.profile(database="lake")
        config = {"event_time": "day", "batch_size": "day", "begin": "2024-01-01"}
        lab.incremental("m", "select date '2024-01-01' as day", "microbatch", **config)
        window = ["--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02"]
        # dbt calls any failure of a batch unhandled, which `fails` would not accept.
        run = lab.invoke("run", *window)
        assert not run.success
        assert "needs a table in the internal catalog" in run.output
        assert lab.sql("show tables from lake.keel") == []

    def test_models_are_found_again_and_replaced_without_a_swap(self, lab):
        lab.profile(database="lake")
        lab.write("seeds/s.csv", "id\n1\n")
        lab.snapshot("history", "select * from {{ ref('m') }}")
        lab.incremental("log", "select * from {{ ref('m') }}", partition_by="v")
        for arguments, rows, expected in [
            ([], [(1, 1), (2, 1)], [(1, 1), (2, 1)]),
            ([], [(2, 2), (3, 2)], [(1, 1), (2, 2), (3, 2)]),
            (["--full-refresh"], [(4, 4)], [(4, 4)]),
        ]:
            lab.incremental("m", lab.select("id v", *rows), "merge", unique_key="id")
            lab.dbt("build", *arguments)
            assert sorted(lab.sql("select * from lake.keel.m")) == expected
        assert lab.sql("select count(*) from lake.keel.history") == [(5,)]
        assert lab.sql("select sum(v) from lake.keel.log") == [(4,)]
        assert lab.sql("show tables from lake.keel") == [("history",), ("log",), ("m",), ("s",)]
        assert lab.relations() == {}
        lab.model("m", "select 1 as id", "view")
        assert "is in an external catalog, which has no views" in lab.fails("run")


def test_grants_to_roles_and_to_their_members(lab_on):
    lab = lab_on()
    lab.sql("create role analyst; create user ann; create user bo@'10.%'; grant 'analyst' to ann")
    held = lab.simulator.cluster.grants
    for grants, expected in [
        (
            {"select": ["role:analyst"], "load_priv": "bo@10.%"},
            {"analyst": {"Select_priv"}, "'bo'@'10.%'": {"Load_priv"}},
        ),
        ({"select": ["role:analyst"]}, {"analyst": {"Select_priv"}}),
        # A config that names no role leaves roles alone.
        (
            {"select": ["ann"], "show_view": "ann"},
            {"analyst": {"Select_priv"}, "'ann'@'%'": {"Select_priv", "Show_view_priv"}},
        ),
        ({"select": [], "show_view": "role:analyst"}, {"analyst": {"Show_view_priv"}}),
    ]:
        lab.model("m", "select 1 as id", grants=grants)
        lab.dbt("run")
        assert {
            who: on["internal.keel.m"] for who, on in held.items() if on["internal.keel.m"]
        } == expected
