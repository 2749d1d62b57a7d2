"""How each strategy meets Doris's table models."""

from datetime import date, datetime

import pytest

from keel_testing.engines.doris.simulator import NEW, OLD
from keel_testing.interruptions import Stop, interrupting

pytestmark = pytest.mark.sample

ONE_REPLICA = "distributed by hash (id) buckets 2 properties ('replication_num' = '1')"


def load(lab, columns, *batches, strategy=None, **config):
    for batch in batches:
        lab.incremental("m", lab.select(columns, *batch), strategy, **config)
        run = lab.dbt("run")
    return "\n".join(run.statements)


@pytest.mark.parametrize(("version", "is_native"), [(NEW, True), (OLD, False)])
def test_merge_is_native_where_it_exists_and_an_upsert_before(
    lab_on, definition, version, is_native
):
    lab = lab_on(version)
    batches = [(1, 1, "a"), (1, 1, None)], [(2, 2, None), (2, 2, "b")]
    sent = load(lab, "x y k", *batches, strategy="merge", unique_key="k", merge_update_columns="x")
    assert lab.rows("m", "k, x, y") == [(None, 2, 1), ("a", 1, 1), ("b", 2, 2)]
    assert "UNIQUE KEY(k)" in definition(lab)
    assert ("merge into" in sent, "overwrite" in sent) == (is_native, False)


def test_insert_overwrite_with_a_key_is_an_upsert(lab):
    config = {"partition_by": "id", "partition_type": "auto list"}
    sent = load(
        lab,
        "v id",
        [(1, 1), (1, 2)],
        [(2, 2)],
        strategy="insert_overwrite",
        unique_key="id",
        **config,
    )
    assert lab.rows("m", "id, v") == [(1, 1), (2, 2)]
    assert "insert overwrite" not in sent


@pytest.mark.parametrize("model", ["unique", "duplicate"])
def test_insert_overwrite_with_a_key_keeps_an_inherited_table(lab, definition, model):
    lab.create_schema()
    lab.sql(f"create table {{schema}}.m (id int, v int) {model} key (id) {ONE_REPLICA}")
    lab.sql("insert into {schema}.m values (1, 1), (2, 1)")
    before = definition(lab)
    load(lab, "id v", [(2, 2)], strategy="insert_overwrite", unique_key=["id"])
    assert lab.rows("m") == [(1, 1), (2, 2)]
    assert definition(lab) == before


@pytest.mark.parametrize(
    "strategy", ["insert_overwrite", "delete+insert", "merge", "truncate+insert"]
)
def test_new_partitions_appear_and_the_layout_stays(lab, definition, strategy):
    one, two, three = (date(2024, 1, day) for day in (1, 2, 3))
    key = None if strategy == "insert_overwrite" else "id"
    config = {"partition_by": "date_trunc(day, 'day')", "distributed_by": "id", "buckets": 3}
    load(
        lab,
        "id day v",
        [(1, one, 1), (2, two, 1)],
        [(2, two, 2), (3, three, 2)],
        strategy=strategy,
        unique_key=key,
        **config,
    )
    kept = [] if strategy == "truncate+insert" else [(1, 1)]
    assert lab.rows("m", "id, v") == [*kept, (2, 2), (3, 2)]
    assert "AUTO PARTITION" in definition(lab)
    assert "HASH(id) BUCKETS 3" in definition(lab)


def test_a_key_that_doris_cannot_have_still_merges(lab):
    for rows in ("select 0.5 f, 1 v", "select 0.5 f, 2 v union all select 1.5, 2"):
        lab.incremental(
            "m", f"select cast(f as double) as f, v from ({rows}) t", "merge", unique_key="f"
        )
        lab.dbt("run")
    assert lab.rows("m") == [(0.5, 2), (1.5, 2)]


@pytest.mark.parametrize(
    ("batch", "config", "message"),
    [
        ([(1, 9)], {"strategy": "append"}, "is a unique table, so it would merge the rows"),
        ([(2, 8), (2, 9)], {"strategy": "insert_overwrite", "unique_key": "id"}, "Duplicate keys"),
        ([(2, 8), (2, 9)], {"strategy": "truncate+insert"}, "Duplicate keys"),
        ([(1, 9)], {"strategy": "delete+insert", "unique_key": "v"}, "Duplicate keys"),
        (
            [(1, 9)],
            {
                "strategy": "merge",
                "unique_key": "id",
                "incremental_predicates": "DBT_INTERNAL_DEST.v > 5",
            },
            "Duplicate keys",
        ),
    ],
)
def test_a_unique_table_never_swallows_a_row_unasked(lab, batch, config, message):
    load(lab, "id v", [(1, 1)], unique_key="id")
    lab.incremental("m", lab.select("id v", *batch), **config)
    assert message in lab.fails("run")
    assert lab.rows("m") == [(1, 1)]


def test_with_no_strategy_a_table_is_unique_until_rows_share_a_key(lab, definition):
    load(lab, "id v", [(1, 1), (2, 1)], [(2, 2)], unique_key="id")
    assert "UNIQUE KEY(id)" in definition(lab)
    load(lab, "id v", [(2, 3), (2, 4)], unique_key="id")
    assert "DUPLICATE KEY(id)" in definition(lab)
    assert lab.rows("m") == [(1, 1), (2, 3), (2, 4)]


def test_rows_that_stay_are_not_rounded_to_the_type_of_the_batch(lab):
    load(lab, "id n", [(1, 2**53 + 1), (2, 0)], strategy="delete+insert", unique_key="id")
    lab.incremental("m", "select 2 as id, cast(5 as double) as n", "delete+insert", unique_key="id")
    lab.dbt("run")
    assert lab.rows("m") == [(1, 2**53 + 1), (2, 5)]


@pytest.mark.parametrize("version", [NEW, OLD])
def test_automatic_partitions_have_a_fixed_count_of_buckets(lab_on, definition, version):
    lab = lab_on(version)
    for value in (1, 2):
        rows = lab.select("a b day v", (1, value, date(2024, 1, 1), value))
        lab.model("listed", rows, "partition", partition_by=["a", "b"])
        lab.model("ranged", rows, partition_by="date_trunc(day, 'day')")
        lab.dbt("run")
    assert lab.rows("listed", "b") == [(1,), (2,)]
    assert all("RANDOM BUCKETS 10" in definition(lab, name) for name in ("listed", "ranged"))


def test_automatic_lists_with_automatic_buckets_outlive_an_upgrade(lab_on):
    lab = lab_on(OLD)
    config = {"unique_key": "id", "partition_by": "id", "partition_type": "auto list"}
    load(lab, "id v", [(1, 1), (2, 1)], strategy="delete+insert", buckets="auto", **config)
    lab.simulator.cluster.version = NEW
    load(lab, "id v", [(2, 2)], strategy="delete+insert", **config)
    assert lab.rows("m") == [(1, 1), (2, 2)]


def test_the_partition_materialization_carries_on_from_dbt_doris(lab):
    lab.create_schema()
    lab.sql(
        "create table {schema}.m (id int, a int, b varchar(9)) partition by list (a, b) "
        f"(partition p values in ((1, 'x'), (1, 'y'))) {ONE_REPLICA}"
    )
    lab.sql("insert into {schema}.m values (1, 1, 'x'), (2, 1, 'y')")
    sql = (
        lab.select("id a b", (3, 1, "y"), (4, 2, "y"))
        + "{{ '' if is_incremental() else ' limit 1' }}"
    )
    lab.model("m", sql, "partition", partition_by=["a", "b"], partition_type="LIST")
    lab.dbt("run")
    assert lab.rows("m") == [(1, 1, "x"), (3, 1, "y"), (4, 2, "y")]
    lab.dbt("run", "--full-refresh")
    assert len(lab.rows("m")) == 1


def test_a_sequence_column_picks_among_duplicates_and_stays_off_the_staging_table(lab):
    config = {"unique_key": "id", "properties": {"function_column.sequence_col": "v"}}
    load(lab, "id v", [(1, 5), (1, 3)], [(1, 4), (2, 2), (2, 1)], **config)
    assert lab.rows("m") == [(1, 5), (2, 2)]


@pytest.mark.parametrize(("inherited", "micros"), [(False, 0), (False, 1), (True, 0)])
def test_microbatch_overwrites_one_partition_for_each_batch(lab, inherited, micros):
    def run(*days):
        rows = [(day, datetime(2024, 1, day, 12, 0, 0, micros)) for day in days]
        lab.model("events", lab.select("id happened", *rows), event_time="happened")
        sent = lab.dbt(
            "run", "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-04"
        ).statements
        assert lab.rows("m") == rows
        return [sql for sql in sent if "insert overwrite" in sql]

    if inherited:
        lab.create_schema()
        lab.sql(
            "create table {schema}.m (id int, happened datetime) partition by range (happened) "
            f"(partition dbt_mb_20240101 values [('2024-01-01'), ('2024-01-02'))) {ONE_REPLICA}"
        )
    config = {"event_time": "happened", "partition_by": "happened", "batch_size": "day"}
    lab.incremental(
        "m", "select * from {{ ref('events') }}", "microbatch", begin="2024-01-01", **config
    )
    run(1, 2, 3)
    overwrites = run(1, 3)
    assert len(overwrites) == 3
    assert all("partition (`" in sql for sql in overwrites)


def test_a_unique_snapshot_writes_only_what_changed(lab, definition):
    # Once the table is unique, it takes upserts whatever the config says.
    for word, model in [("a", "unique"), ("b", None)]:
        rows = lab.select("id v", (None, word), ("", "same"))
        lab.snapshot("s", rows, distributed_by="id", table_model=model)
        sent = lab.dbt("snapshot").statements
    assert lab.rows("s", "id, v") == [(None, "a"), (None, "b"), ("", "same")]
    assert "UNIQUE KEY(dbt_scd_id, id)" in definition(lab, "s")
    assert not [sql for sql in sent if "overwrite" in sql or "replace with" in sql]


def test_a_snapshot_never_overwrites_a_version_whose_id_comes_again(lab):
    lab.write(
        "macros/careless.sql",
        """{% macro snapshot_careless_strategy(node, old, new, config, exists) %}
        {{ return({'unique_key': 'id', 'updated_at': 'changed', 'row_changed': 'true',
                   'scd_id': 'md5(id)'}) }}
        {% endmacro %}""",
    )
    first = lab.select("id changed", (1, datetime(2024, 1, 1)))
    lab.snapshot("s", first, strategy="careless", table_model="unique")
    lab.dbt("snapshot")
    before = lab.rows("s")
    lab.snapshot("s", lab.select("id changed", (1, datetime(2024, 2, 1))), strategy="careless")
    assert "Duplicate keys" in lab.fails("snapshot")
    assert lab.rows("s") == before


def test_keys_that_join_to_the_same_text_get_distinct_version_ids(lab, definition):
    keys = [("a|b", "c"), ("a", "b|c"), (None, "c"), ("", "c"), ("~n", "c")]
    lab.snapshot("s", lab.select("x y", *keys), unique_key=["x", "y"])
    lab.dbt("snapshot")
    assert len(set(lab.rows("s", "dbt_scd_id"))) == len(keys)
    assert "DISTRIBUTED BY RANDOM" in definition(lab, "s")


def test_a_commit_between_the_last_look_and_a_killed_swap_is_not_dropped(lab):
    lab.incremental("m", "select 1 as id", "delete+insert", unique_key="id")
    lab.dbt("run")
    stops = {}

    def meddle(line):
        if "replace with table" in line and not stops:
            lab.sql(f"insert into {lab.name('m')} values (2)")
            stops["m"] = Stop(0, kill=True)

    lab.listeners.append(meddle)
    with interrupting(lab.engine, stops):
        lab.fails("run")
    [kept] = [name for name in lab.relations() if "_swp_" in name]
    assert f"rows are now in {lab.name(kept)}" in lab.fails("run")
    assert lab.rows(kept) == [(1,), (2,)]
