"""Overwriting partitions, and writing more of them than one statement can."""

from datetime import datetime

import pytest
from dbt.adapters.athena._shared.families.trino.buckets import bucket_of
from dbt.adapters.athena.column import AthenaColumn

from keel_testing.interruptions import each_stop
from keel_testing.overlap_sweep import Case, OverlapSweep

BY_REGION = {"partitioned_by": ["region"]}
ICEBERG = {"table_type": "iceberg"}


def numbers(count, columns):
    return f"select {columns} from unnest(sequence(1, {count})) t (n)"


def test_overwrite_is_hives_default_and_takes_any_value(lab, service):
    regions = [None, "None", "a' or 'b", "x/y=%"]
    for value, arriving in ((1, regions), (2, regions[::2])):
        lab.incremental("m", lab.select("region v", *((r, value) for r in arriving)), **BY_REGION)
        lab.dbt("run")
    assert lab.rows("m", "region, v") == list(zip(regions, (2, 1, 2, 1), strict=True))
    assert service.strays() == []


@pytest.mark.parametrize("strategy", ["insert_overwrite", "append"])
def test_the_files_of_a_dropped_partition_do_not_come_back(lab, strategy):
    lab.incremental("m", "select 1 as v, 'n' as region", strategy, **BY_REGION)
    lab.dbt("run")
    lab.sql(f"alter table {lab.schema}.m drop partition (region = 'n')")
    lab.dbt("run")
    assert lab.rows("m") == [(1, "n")]


def test_overwrite_of_an_unpartitioned_hive_table_appends_and_says_so(lab):
    lab.incremental("m", "select 1 as id", "insert_overwrite")
    lab.dbt("run")
    assert "each batch is appended" in lab.dbt("run").warnings[0]
    assert lab.rows("m") == [(1,), (1,)]


def test_without_a_strategy_only_configured_partitions_are_overwritten(lab):
    for config in (BY_REGION, {}):
        lab.incremental("m", "select 1 as v, 'n' as region", **config)
        lab.dbt("run")
    assert lab.rows("m") == [(1, "n")] * 2
    lab.incremental("m", "select 2 as v, 'n' as region", "insert_overwrite")
    lab.dbt("run")
    assert lab.rows("m") == [(2, "n")]


def test_a_batch_that_is_refused_leaves_its_partitions(lab):
    for columns in ("1 as v", "2 as v, 2 as extra"):
        lab.incremental(
            "m", f"select {columns}, 'n' as region", on_schema_change="fail", **BY_REGION
        )
        run = lab.invoke("run")
    assert "out of sync" in run.output
    assert lab.rows("m") == [(1, "n")]


def test_a_new_column_reaches_a_partition_that_is_appended_to(lab):
    for columns in ("1 as v", "2 as v, 3 as extra"):
        config = {"on_schema_change": "append_new_columns", **BY_REGION}
        lab.incremental("m", f"select 'n' as region, {columns}", "append", **config)
        lab.dbt("run")
    assert lab.rows("m") == [(1, None, "n"), (2, 3, "n")]


def test_a_partition_that_glue_fails_is_retried_or_finished_by_the_next_run(lab, service):
    def run(value, *faults):
        lab.model("m", lab.select("v region", (value, "n"), (value, "s")), ha=True, **BY_REGION)
        service.order(*faults)
        return lab.invoke("run")

    fault = {"kind": "fail_item", "pattern": "BatchUpdatePartition"}
    run(1)
    assert run(2, fault | {"times": 1}).success
    assert lab.rows("m", "v") == [(2,), (2,)]
    assert "BatchUpdatePartition failed for 1 item" in run(3, fault).output
    assert lab.rows("m", "v") == [(2,), (3,)]
    service.order()
    lab.model("m", "select missing from nowhere")
    lab.fails("run")
    assert (lab.rows("m", "v"), lab.relations()) == ([(3,), (3,)], {"m": "table"})


def test_hive_microbatch_replaces_its_window_in_the_partitions_of_the_batch(lab, service):
    def run(start, *rows):
        lab.model("events", lab.select("happened region", *rows), event_time="happened")
        config = {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01", **BY_REGION}
        lab.incremental("m", "select * from {{ ref('events') }}", "microbatch", **config)
        lab.dbt("run", "--event-time-start", start, "--event-time-end", "2024-01-03")

    one, two = datetime(2024, 1, 1, 12), datetime(2024, 1, 2, 12)
    run("2024-01-01", (one, "kept"), (one, "both"), (two, "both"), (two, None))
    untouched = [file for file in service.files() if "region=kept" in file]
    later = datetime(2024, 1, 2, 13)
    run("2024-01-02", (two, "new"), (later, "both"))
    assert lab.rows("m") == [
        (one, "both"),
        (one, "kept"),
        (two, None),
        (two, "new"),
        (later, "both"),
    ]
    assert set(untouched) < set(service.files())
    assert service.strays() == []


def test_a_microbatchs_event_time_may_be_text_or_left_out(lab):
    config = {"event_time": "day", "batch_size": "day", "begin": "2024-01-01"}
    source = "from {{ ref('events') }}"
    lab.incremental(
        "as_text", f"select v, day {source}", "microbatch", partitioned_by=["day"], **config
    )
    lab.incremental(
        "renamed", f"select v, day as d {source}", "microbatch", partitioned_by=["d"], **config
    )
    for value, start in ((1, "2024-01-01"), (2, "2024-01-02")):
        days = lab.select("v day", (value, "2024-01-01"), (value, "2024-01-02"))
        lab.model("events", days, event_time="day")
        run = lab.dbt("run", "--event-time-start", start, "--event-time-end", "2024-01-03")
    assert lab.rows("as_text") == lab.rows("renamed") == [(1, "2024-01-01"), (2, "2024-01-02")]
    [warning] = run.warnings
    assert "has no column `day`" in warning


def test_a_value_that_hives_files_would_alter_is_refused(lab):
    text = {"format": "textfile", "field_delimiter": ","}
    cases = {
        "folder": (BY_REGION, "'n'", "''", "stores as NULL"),
        "line": (text, "'n'", "'a' || chr(10)", "a line break"),
        "comma": (text, "'n'", "'a,b'", "the field separator"),
        "orc": ({"format": "orc"}, "null", "timestamp '1969-12-31 23:59:59.999'", "last second"),
    }
    for which in (0, 1):
        for name, (config, *values, _) in cases.items():
            sql = f"select 1 as v, if({which} = 0, {values[0]}, {values[1]}) as region"
            lab.model(f"{name}_table", sql, **config)
            lab.incremental(f"{name}_append", sql, "append", **config)
        run = lab.invoke("run")
        assert run.success == (which == 0), run.output
    for name, message in run.messages.items():
        assert cases[name.partition("_")[0]][-1] in message
        assert len(lab.rows(name)) == 1


def test_a_rebuilt_table_keeps_the_length_of_its_text(lab):
    lab.model("m", "select 'abc' as code, '' as blank, 1 as region", **BY_REGION)
    lab.write("seeds/s.csv", "code,blank,region\nabc,x,1\n")
    lab.describe("s", "seeds", config={"column_types": {"code": "varchar(3)"}, **BY_REGION})
    lab.dbt("build")
    types = {"code": "varchar(3)", "blank": "string", "region": "int"}
    assert lab.columns("m") == lab.columns("s") == types


def test_a_hive_merge_takes_dbt_athenas_aliases(lab):
    predicates = ["target.v < src.v", "'src.' = 'src' || '.'"]
    for rows in ([(1, 1), (2, 9)], [(1, 2), (2, 2)]):
        config = {"unique_key": "id", "incremental_predicates": predicates}
        lab.incremental("m", lab.select("id v", *rows), "merge", **config)
        lab.dbt("run")
    assert lab.rows("m") == [(1, 2), (2, 2), (2, 9)]


@pytest.mark.parametrize("force_batch", [False, True])
def test_a_merge_that_is_too_wide_is_a_rewrite_unless_it_has_conditions(lab, service, force_batch):
    def run(value, **more):
        config = {"unique_key": "id", "force_batch": force_batch, **ICEBERG, **BY_REGION, **more}
        lab.incremental("m", f"select {value} as id, 'n' as region", "merge", **config)
        return lab.invoke("run")

    run(1)
    service.order({"kind": "fail_query", "pattern": "merge into", "reason": "COMPILER_ERROR: x"})
    assert run(2).success
    assert "COMPILER_ERROR" in run(3, insert_condition="src.id < 3").output
    assert (lab.rows("m", "id"), lab.relations()) == ([(1,), (2,)], {"m": "table"})


@pytest.mark.slow
@pytest.mark.parametrize(
    "config",
    [{"partitioned_by": ["code"]}, {"partitioned_by": ["truncate(code, 3)"], **ICEBERG}],
    ids=["hive", "iceberg"],
)
def test_more_than_100_partitions_need_no_config(lab, service, config):
    code = "if(n > 1, lpad(cast(n as varchar), 3, '0') || 'x') as code"
    for value in (1, 2):
        lab.incremental("m", numbers(103, f"{value} as v, {code}"), "insert_overwrite", **config)
        lab.dbt("run")
    assert lab.sql("select count(*), count(distinct code), min(v) from {schema}.m") == [
        (103, 102, 2)
    ]
    assert (lab.relations(), service.strays()) == ({"m": "table"}, [])


@pytest.mark.parametrize("strategy", ["merge", "delete+insert", "truncate+insert"])
def test_a_strategy_in_parts_gives_what_one_statement_would(lab, strategy):
    config = {
        "partitioned_by": ["bucket(n, 3)"],
        "force_batch": True,
        "partitions_limit": 1,
        **ICEBERG,
    }
    key = "n % 2" if strategy == "delete+insert" else "n"
    for value, count in ((1, 3), (2, 5)):
        lab.incremental("m", numbers(count, f"n, {value} as v"), strategy, unique_key=key, **config)
        lab.dbt("run")
    assert lab.rows("m") == [(n, 2) for n in range(1, 6)]


@pytest.mark.parametrize("table_type", ["hive", "iceberg"])
def test_no_rows_in_batches_make_an_empty_table(lab, table_type):
    for condition in ("true", "false"):
        sql = f"select 1 as v, 'n' as region where {condition}"
        lab.incremental("m", sql, "append", force_batch=True, table_type=table_type, **BY_REGION)
        lab.dbt("run", "--full-refresh")
    assert (lab.rows("m"), list(lab.columns("m")), lab.relations()) == (
        [],
        ["v", "region"],
        {"m": "table"},
    )


def test_our_buckets_are_icebergs(lab):
    columns = {
        "whole": ("bigint", "n * 1000003 - 20000000"),
        "day": ("date", "date_add('day', n * 97 - 1000, date '1970-01-01')"),
        "moment": (
            "timestamp(6)",
            "date_add('hour', n * 97 - 1000, timestamp '1970-01-01 00:00:00.123456')",
        ),
        "word": ("varchar", "substr('é😀 abcdefghijklmnopqrstuvwxyz0123456789', 1, n)"),
        "amount": ("decimal(18,2)", "cast(pow(-3, n) as decimal(18,2)) / 100"),
    }
    for name, (kind, value) in columns.items():
        sql = numbers(30, f"cast({value} as {kind}) as c")
        lab.model(name, sql, partitioned_by=["bucket(c, 7)"], **ICEBERG)
    lab.dbt("run")
    for name, (kind, _) in columns.items():
        ours = bucket_of(AthenaColumn.from_description("c", kind), 7)
        counted = lab.sql(f"select {ours}, count(*) from {lab.name(name)} group by 1 order by 1")
        listing = lab.name(f"{name}$partitions")
        stored = f"select partition.c_bucket, record_count from {listing} order by 1"
        assert counted == lab.sql(stored), name


class TestPartsAreAllOrNothing:
    CONFIG = {"force_batch": True, "partitions_limit": 1, **BY_REGION}  # noqa: RUF012

    def define(self, lab, value, table_type="iceberg"):
        rows = lab.select("v region", (value, "n"), (value, "s"))
        lab.incremental("m", rows, "append", table_type=table_type, **self.CONFIG)

    def test_a_failed_part_takes_back_the_earlier_ones(self, lab, service):
        self.define(lab, 1)
        lab.dbt("run")
        self.define(lab, 2)
        service.order(
            {"kind": "fail_query", "pattern": "between 2 and 2", "reason": "Query timeout"}
        )
        assert "Query timeout" in lab.fails("run")
        assert (lab.rows("m", "v"), lab.relations()) == ([(1,), (1,)], {"m": "table"})
        service.order()
        lab.dbt("run")
        assert lab.rows("m", "v") == [(1,), (1,), (2,), (2,)]

    def test_another_writers_commit_is_never_taken_back(self, lab, service):
        self.define(lab, 1)
        lab.dbt("run")
        self.define(lab, 2)
        no_clean_up = {
            "kind": "fail_query",
            "pattern": "between 2 and 2",
            "reason": "Query timeout",
        }
        service.order(no_clean_up)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("dbt.adapters.athena._shared.dbt.nodes.Nodes._clean_up", lambda *_: None)
            lab.fails("run")
        lab.sql("insert into {schema}.m values (9, 'w')")
        service.order()
        assert "another writer has committed since" in lab.fails("run")
        assert (9,) in lab.rows("m", "v")

    @pytest.mark.slow
    @pytest.mark.parametrize("table_type", ["hive", "iceberg"])
    def test_a_kill_at_any_step_ends_with_the_old_rows_or_the_new(self, lab, table_type):
        def start_over():
            lab.engine.drop_schemas(lab.schema)
            lab.model("m", lab.select("v region", (1, "n")), table_type=table_type, **BY_REGION)
            lab.dbt("run")
            self.define(lab, 2, table_type)

        for step in each_stop(lab, "m", start_over, kill=True):
            lab.incremental("m", "select missing from nowhere")
            lab.fails("run")
            assert lab.rows("m", "v") in ([(1,)], [(1,), (2,), (2,)]), step
            assert lab.relations() == {"m": "table"}, step


def test_a_projects_own_merge_is_run_for_each_part(lab):
    lab.write(
        "macros/m.sql",
        """{% macro athena__get_merge_sql(target, source, key, columns, predicates) %}
          {{ default__get_merge_sql(target, source, key, columns, predicates)
            | replace('when matched then', 'when matched and target.id > 1 then') }}
        {% endmacro %}""",
    )
    config = {"unique_key": "id", "force_batch": True, "partitions_limit": 1}
    for v in (1, 2):
        sql = lab.select("id v region", (1, v, "n"), (2, v, "s"))
        lab.incremental("m", sql, "merge", **config, **ICEBERG, **BY_REGION)
        run = lab.dbt("run")
    assert lab.rows("m", "id, v") == [(1, 1), (2, 2)]
    assert sum("when matched and" in sql for sql in run.statements) == 2


@pytest.mark.slow
def test_a_run_between_the_parts_of_another_undoes_none(lab):
    def define(lab, name, source):
        config = {"force_batch": True, "partitions_limit": 1, **ICEBERG, **BY_REGION}
        lab.incremental(name, f"select * from {source} feed", "append", **config)

    case = Case(define, lambda rows, batch: [*rows, *batch])
    assert OverlapSweep(lab, case).against_another_run()
