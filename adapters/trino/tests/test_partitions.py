"""Iceberg's partition transforms, and Hive's partition overwrite."""

from datetime import date

import pytest

pytestmark = pytest.mark.sample

WINDOW = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03")


@pytest.mark.parametrize(
    ("partitioning", "kept", "replaced", "arriving"),
    [
        (
            ["day(k)", "bucket(v, 4)"],
            "timestamp '2024-01-02 00:30 UTC'",
            "timestamp '2024-01-01 01:00 UTC'",
            "timestamp '2024-01-02 01:00 +02:00'",
        ),
        (["month(k)"], "date '2024-02-01'", "date '2024-01-31'", "date '2024-01-01'"),
        (["truncate(k, 10)"], "1", "-10", "-1"),
        (["truncate(k, 2)"], "'acc'", "'abc'", "'abd'"),
        (["k"], "0", "cast(null as int)", "cast(null as int)"),
    ],
)
def test_insert_overwrite_follows_the_transform(lab, partitioning, kept, replaced, arriving):
    config = {"properties": {"partitioning": partitioning}}
    for rows in (f"({kept}, 1), ({replaced}, 2)", f"({arriving}, 3)"):
        lab.incremental(
            "m", f"select * from (values {rows}) t (k, v)", "insert_overwrite", **config
        )
        lab.dbt("run")
    assert lab.rows("m", "v") == [(1,), (3,)]


@pytest.mark.output("hive")
class TestHive:
    BY_DAY = {"properties": {"partitioned_by": "array['day', 'region']"}}  # noqa: RUF012

    def test_microbatch_replaces_partitions_without_rewriting_the_table(self, lab):
        first, second, third = (date(2024, 1, day) for day in (1, 2, 3))

        def run(*rows, sql="select * from {{ ref('events') }}"):
            lab.model("events", lab.select("day region v", *rows), event_time="day")
            config = {"event_time": "day", "batch_size": "day", "begin": "2024-01-01"}
            lab.incremental("m", sql, "microbatch", **config, **self.BY_DAY)
            return lab.invoke("run", *WINDOW)

        assert run((first, "n", 1), (first, None, 2), (second, "it's", 3)).success
        statements = run((first, "n", 4)).statements
        assert lab.rows("m", "v") == [(4,)]
        assert not [sql for sql in statements if "m__keel_old" in sql]

        lab.sql("insert into {schema}.m values (5, date '2024-01-03', 'n')")
        stray = run(
            (first, "n", 4),
            sql=f"-- {{{{ ref('events') }}}}\n{lab.select('day region v', (third, 'n', 6))}",
        )
        assert "outside its window" in stray.output
        assert lab.rows("m", "v") == [(4,), (5,)]

    def test_overwriting_is_the_strategys_alone_or_a_hooks(self, lab):
        def run(value, strategy, **config):
            sql = lab.select("day region v", (date(2024, 1, 1), "n", value))
            lab.incremental("m", sql, strategy, **config, **self.BY_DAY)
            lab.dbt("run")
            return [v for (v,) in lab.rows("m", "v")]

        run(1, "append")
        assert run(
            2, "insert_overwrite", post_hook="insert into {{ this }} select * from {{ this }}"
        ) == [2, 2]
        hook = "set session hive.insert_existing_partitions_behavior = 'OVERWRITE'"
        assert run(3, "append", pre_hook=hook) == [3]

    def test_a_key_with_no_strategy_leaves_the_replacing_to_a_session_that_overwrites(self, lab):
        hook = "set session hive.insert_existing_partitions_behavior = 'OVERWRITE'"
        day = date(2024, 1, 1)
        for rows in ([(1, day, "n"), (2, day, "n"), (3, day, "s")], [(1, day, "n")]):
            sql = lab.select("id day region", *rows)
            lab.incremental("m", sql, unique_key="id", pre_hook=hook, **self.BY_DAY)
            lab.dbt("run")
        assert lab.rows("m", "id") == [(1,), (3,)]

    def test_a_rewrite_keeps_the_tables_own_definition(self, lab):
        lab.create_schema()
        lab.sql(
            "create table {schema}.m (id int comment 'clé', v varchar(1), region varchar) "
            "comment 'it''s é' with (format = 'PARQUET', partitioned_by = array['region'])"
        )
        [(before,)] = lab.sql("show create table {schema}.m")
        lab.incremental("m", lab.select("region id v", ("n", 1, "abc")), unique_key="id")
        lab.dbt("run")
        assert lab.rows("m") == [(1, "abc", "n")]
        assert lab.sql("show create table {schema}.m") == [
            (before.replace("varchar(1)", "varchar"),)
        ]
