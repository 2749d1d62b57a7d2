"""Models in a table bucket of S3 Tables."""

import pytest

from keel_testing.changes import CHANGES, store_feeds
from keel_testing.crash_sweep import Change, sweep
from keel_testing.engines import engine_for
from keel_testing.engines.athena.service.iam import DBT_ATHENAS_POLICY
from keel_testing.engines.base import Window
from keel_testing.peers import peer_dbt, run_peer
from keel_testing.profiles import read_target

pytestmark = pytest.mark.sample

BUCKET = "s3tablescatalog/keel"
FEED = "select id, v from {{ ref('feed') }}"


@pytest.fixture
def engine():
    return engine_for(read_target(output="hive") | {"database": BUCKET})


def beside(lab):
    """The lab's entries in the ordinary database that serves table buckets."""
    pages = lab.engine.client("glue").get_paginator("get_tables")
    names = pages.paginate(DatabaseName="keel_s3_tables").search("TableList[].Name")
    return [name for name in names if lab.schema in name]


def define_catalog(lab):
    catalog = {"name": "lake", "type": "s3_tables", "table_format": "iceberg"}
    catalog["config"] = {"athena": {"catalog_database": BUCKET}}
    lab.write("catalogs.yml", {"catalogs": [catalog]})
    lab.project(flags={"use_catalogs_v2": True})


def define_project(lab, **config):
    lab.model("rebuilt", FEED, partitioned_by=["v"], **config)
    lab.incremental("merged", FEED, "merge", unique_key="id", **config)
    lab.incremental("appended", FEED, "append", **config)
    lab.snapshot("history", FEED, **config)


def assert_two_days(lab):
    assert lab.rows("rebuilt") == [(2, "B"), (3, "c")]
    assert lab.rows("merged") == [(1, "a"), (2, "B"), (3, "c")]
    assert lab.rows("appended") == [(1, "a"), (2, "B"), (2, "b"), (3, "c")]
    versions = lab.rows("history", "id, v, dbt_valid_to is null")
    assert versions == [(1, "a", True), (2, "B", True), (2, "b", False), (3, "c", True)]


def test_seeds_tables_increments_and_snapshots(lab, service):
    define_project(lab)
    for rows in ("1,a\n2,b", "2,B\n3,c"):
        lab.write("seeds/feed.csv", f"id,v\n{rows}\n")
        lab.dbt("build")
    assert_two_days(lab)
    assert (lab.debris(), beside(lab)) == ([], [])
    assert len(lab.dbt("docs", "generate").result.nodes) == 5


@pytest.mark.slow
def test_dbt_athena_gives_the_same_rows_and_we_go_on_from_its_tables(lab):
    define_catalog(lab)
    define_project(lab, catalog_name="lake")
    for rows in ([(1, "a"), (2, "b")], [(2, "B"), (3, "c")]):
        lab.model("feed", lab.select("id v", *rows), catalog_name="lake")
        run_peer(peer_dbt(lab.engine.peer), lab, "build")
    assert_two_days(lab)
    lab.model("feed", lab.select("id v", (3, "C")))
    lab.dbt("build")
    assert lab.rows("merged") == [(1, "a"), (2, "B"), (3, "C")]
    assert lab.rows("history", "v, dbt_valid_to is null")[1:] == [
        *(("C", True), ("a", True), ("b", False), ("c", False))
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["table", "seed", "merge", "snapshot"])
def test_a_kill_at_any_step_loses_nothing(lab, name):
    def in_bucket(define):
        def define_in_bucket(lab, node, source):
            define(lab, node, source)
            for file in lab.root.glob(f"*/{node}.sql"):
                schema = lab.engine.quote(lab.schema)
                file.write_text(file.read_text().replace(schema, f'"{BUCKET}".{schema}'))

        return define_in_bucket

    store_feeds(lab)
    change = CHANGES[name]
    change = Change(in_bucket(change.before), in_bucket(change.after), change.result)
    windows = {Window.MISSING} if name in ("table", "seed") else set()
    assert sweep(lab, change, kills=[True]).windows == windows
    assert beside(lab) == []


@pytest.mark.slow
def test_a_batch_of_over_a_hundred_partitions_rewrites_the_table(lab):
    for first, last in ((1, 1), (2, 102)):
        rows = f"select id, 'v' as v from unnest(sequence({first}, {last})) t (id)"
        lab.incremental("m", rows, "append", partitioned_by=["id"])
        lab.dbt("run")
    assert (lab.rows("m", "count(*), max(id)"), lab.debris()) == ([(102, 102)], [])


@pytest.mark.slow
def test_audits_rollbacks_new_columns_and_skipping(lab):
    config = {"audit": True, "keep_previous": True, "on_schema_change": "append_new_columns"}
    lab.describe("m", columns=[{"name": "id", "data_tests": ["unique"]}])
    lab.model("steady", "select 1 as id", skip_unchanged=True)
    lab.incremental("m", "select 1 as id", "append", **config)
    lab.dbt("run")
    assert "unique_m_id" in lab.fails("run", "-s", "m")
    lab.incremental("m", "select 2 as id, 'b' as v", "append", **config)
    assert not [sql for sql in lab.dbt("run").statements if "steady" in sql]
    assert lab.rows("m") == [(1, None), (2, "b")]
    lab.dbt("run-operation", "rollback_table", "--args", "{relation: m}")
    assert lab.rows("m") == [(1,)]


def test_without_the_right_to_rename_the_table_stays(lab, service):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    lab.model("m", "select 2 as id")
    service.order(policy=DBT_ATHENAS_POLICY)
    assert "s3tables:RenameTable" in lab.fails("run")
    assert (lab.rows("m"), lab.debris()) == ([(1,)], [])

    service.order({"kind": "lose_reply", "pattern": "RenameTable", "times": 1})
    lab.dbt("run")
    assert (lab.rows("m"), lab.debris()) == ([(2,)], [])


def test_catalogs_yml_can_name_the_bucket(lab):
    define_catalog(lab)
    lab.profile(database="awsdatacatalog")
    lab.model("m", "select 1 as id", catalog_name="lake", persist_docs={"relation": True})
    lab.describe("m", description="Orders")
    assert "`persist_docs` skipped" in lab.dbt("run").output
    assert lab.rows("m") == [(1,)]


@pytest.mark.parametrize(
    ("config", "message"),
    [({"materialized": "view"}, "holds no views"), ({"table_type": "hive"}, "one of: 'iceberg'")],
)
def test_what_a_bucket_cannot_hold_is_refused(lab, config, message):
    lab.model("m", "select 1 as id", **config)
    assert message in lab.fails("run")
    assert lab.relations() == {}
