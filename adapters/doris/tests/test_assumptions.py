"""What the adapter assumes of Doris, each tried once. They are safe on a real cluster."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pymysql
import pytest
from dbt.adapters.doris.connections import DorisConnectionManager

from keel_testing.expressions import check, macro
from keel_testing.waiting import eventually

pytestmark = pytest.mark.smoke

ONE_BUCKET = "distributed by hash (id) buckets 1"
DOCS = {"relation": True, "columns": True}


@pytest.fixture
def table(lab):
    lab.create_schema()
    lab.sql(f"create table {{schema}}.t (id int, n int not null) duplicate key (id) {ONE_BUCKET}")
    lab.sql("insert into {schema}.t values (1, 1)")
    return lab.name("t")


def refusal(run, sql):
    """The cause that the adapter reads from the statement's error, and the error's text."""
    with pytest.raises(pymysql.Error) as error:
        run(sql)
    return DorisConnectionManager.diagnose(*error.value.args)[0], error.value.args[1]


def build(lab, *arguments):
    return "\n".join(lab.dbt("build", *arguments).statements)


# The session.


def test_the_version_comment_names_the_release(engine):
    assert re.search(r"doris-\d+\.\d+\.\d+", engine.release, re.IGNORECASE)


def test_the_session_variables_that_we_set_exist(engine):
    names = {name for name, *_ in engine.query("show variables")}
    needed = {
        *("query_timeout", "insert_timeout", "insert_visible_timeout_ms", "group_commit"),
        *("enable_insert_strict", "enable_unique_key_partial_update", "lower_case_table_names"),
        *("enable_auto_create_when_overwrite", "use_max_length_of_varchar_in_ctas"),
        *("enable_unicode_name_support", "enable_strong_consistency_read"),
    }
    assert needed - names == set()
    assert names & {"show_all_fe_connection", "fetch_all_fe_for_system_table"}


def test_a_statement_is_found_by_its_comment_and_killed_by_its_query_id(lab):
    def listed():
        sessions = lab.engine.records("show full processlist")
        return [s for s in sessions if s["Command"] == "Query" and lab.schema in (s["Info"] or "")]

    with ThreadPoolExecutor(1) as pool:
        sleeping = pool.submit(lab.sql, f"/* {lab.schema} */ select sleep(15)")
        eventually(listed)
        lab.sql(DorisConnectionManager.kill_sql(listed()[0]))
        assert isinstance(sleeping.exception(), pymysql.Error)


# The words of errors.


@pytest.mark.parametrize(
    "sql",
    [
        pytest.param("desc {schema}.absent", id="desc"),
        pytest.param("select * from {schema}.absent", id="select"),
        pytest.param("show create view {schema}.absent", id="show create view"),
        pytest.param("alter view {schema}.absent as select 1 as id", id="alter view"),
    ],
)
def test_the_error_for_a_missing_table_is_recognised(lab, sql):
    lab.create_schema()
    cause, text = refusal(lab.sql, sql)
    assert cause == "missing", text


def test_the_error_for_a_missing_database_is_recognised(lab):
    listing = f"select Name from mv_infos('database' = '{lab.schema}')"
    for sql in (listing, "create view {schema}.v as select 1 as id"):
        cause, text = refusal(lab.sql, sql)
        assert cause == "missing", text


@pytest.mark.parametrize("count", [1, 200])
def test_the_error_for_bad_rows_is_recognised(lab, table, count):
    rows = f"select number, nullif(number, number) from numbers('number' = '{count}')"
    cause, text = refusal(lab.sql, f"insert into {table} {rows}")
    assert cause == "bad rows", text
    assert lab.rows("t") == [(1, 1)]


def test_the_error_for_a_denied_statement_is_recognised(engine, users):
    target = {k: v for k, v in engine.target.items() if k not in ("user", "username", "pass")}
    stranger = type(engine)(target | {"user": users[0], "password": users[0]})
    cause, text = refusal(stranger.query, "show roles")
    assert cause == "denied", text


def test_the_error_for_revoking_what_was_not_granted_is_recognised(lab, table, users):
    cause, text = refusal(lab.sql, f"revoke select_priv on {table} from '{users[0]}'")
    assert cause == "not granted", text


# Locks, versions and swaps.


def test_only_one_session_can_create_a_view_and_any_can_alter_it(lab):
    lab.create_schema()
    lab.sql("create view {schema}.v as select 'a' as holder")
    cause, text = refusal(lab.sql, "create view {schema}.v as select 'b' as holder")
    assert cause == "exists", text
    lab.sql("alter view {schema}.v as select 'c' as holder")
    assert lab.rows("v") == [("c",)]


def test_each_write_changes_the_versions_that_show_partitions_gives(lab, table):
    def version():
        [row] = lab.engine.records(f"show partitions from {table}")
        return int(row["PartitionId"]), int(row["VisibleVersion"])

    first = version()
    lab.sql(f"insert into {table} values (2, 2)")
    second = version()
    lab.sql(f"insert overwrite table {table} values (3, 3)")
    assert second[0] == first[0] != version()[0]
    assert second[1] > first[1] > 1


def test_replace_with_table_swaps_two_tables_or_drops_one(lab, table):
    lab.sql(f"create table {{schema}}.u like {table} with rollup")
    lab.sql(f"alter table {table} replace with table u properties ('swap' = 'true')")
    assert (lab.rows("t"), lab.rows("u")) == ([], [(1, 1)])
    lab.sql(f"alter table {table} replace with table u properties ('swap' = 'false')")
    assert (lab.rows("t"), lab.relations()) == ([(1, 1)], {"t": "table"})
    lab.sql(f"drop table if exists {table} force")
    assert lab.relations() == {}


# The adapter's own statements.


def test_an_empty_table_and_a_view_give_a_querys_types(lab):
    types = {"flag": "boolean", "price": "decimal(10,2)", "list": "array<int>", "day": "date"}
    query = "select " + ", ".join(f"cast(null as {kind}) as `{n}`" for n, kind in types.items())
    lab.model("plain", query)
    lab.model("declared", query)
    columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
    lab.describe("declared", config={"contract": {"enforced": True}}, columns=columns)
    build(lab)
    for name in ("plain", "declared"):
        assert {n: t.lower().replace(" ", "") for n, t in lab.columns(name).items()} == types


def test_text_beyond_the_longest_varchar_is_not_cut(lab):
    lab.model("m", "select 1 as id, concat(repeat('x', 40000), repeat('y', 40000)) as word")
    build(lab)
    assert lab.rows("m", "length(word)") == [(80000,)]


def test_a_query_with_emoji_can_have_a_contract(lab):
    lab.model("m", "select '😀😀' as mood,words.word from (select 'a' as word) words")
    columns = [{"name": name, "data_type": "string"} for name in ("mood", "word")]
    lab.describe("m", config={"contract": {"enforced": True}}, columns=columns)
    build(lab)
    assert lab.rows("m") == [("😀😀", "a")]


@pytest.mark.parametrize("strategy", ["merge", "delete+insert", "truncate+insert"])
def test_a_strategy_replaces_rows_and_widens_a_column(lab, strategy):
    for rows in ([(1, 1), (2, 1)], [(1, 1), (2, 300)]):
        lab.incremental("m", lab.select("id n", *rows), strategy, unique_key="id", buckets=1)
        build(lab)
    assert lab.rows("m") == [(1, 1), (2, 300)]


def test_automatic_lists_take_an_overwrite_of_the_touched_partitions(lab):
    for rows in ([(1, "a", 1), (1, "b", 1)], [(1, "b", 2), (2, "c", 2)]):
        query = lab.select("shop kind n", *rows)
        lab.model("m", query, "partition", partition_by=["shop", "kind"])
        build(lab)
    assert lab.rows("m") == [(1, "a", 1), (1, "b", 2), (2, "c", 2)]


def test_information_schema_names_the_partition_of_a_microbatch(lab):
    config = {"event_time": "moment", "batch_size": "day", "begin": "2024-01-01", "buckets": 1}
    for n in (1, 2):
        query = f"select {n} as n, cast('2024-01-01 12:00:00' as datetime(6)) as moment"
        lab.incremental("m", query, "microbatch", partition_by="moment", **config)
        sent = build(lab, "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02")
    assert "partition (`" in sent
    assert lab.rows("m", "n") == [(2,)]


def test_a_copy_keeps_the_layout_and_the_rollups(lab):
    lab.create_schema()
    lab.sql(
        "create table {schema}.m (id tinyint, n int, day date not null, "
        'index i (n) using inverted) duplicate key (id) comment "it\'s" '
        f"auto partition by range (date_trunc(day, 'month')) () {ONE_BUCKET} "
        "rollup (by_n (n, id) duplicate key (n))"
    )
    lab.sql("insert into {schema}.m values (1, 1, '2024-01-01')")
    lab.incremental("m", lab.select("id n day", (300, 2, date(2024, 2, 1))))
    assert "replace with" in build(lab)
    assert lab.rows("m", "id") == [(1,), (300,)]
    assert "by_n" in [row[0] for row in lab.sql("desc {schema}.m all")]
    assert "AUTO PARTITION" in lab.sql("show create table {schema}.m")[0][1]


def test_bitmaps_and_hlls_are_aggregated(lab):
    functions = {"users": "bitmap_union", "visits": "hll_union"}
    for user in (7, 8):
        query = f"select 1 as id, to_bitmap({user}) as users, hll_hash('{user}') as visits"
        lab.incremental("m", query, aggregations=functions, buckets=1)
        build(lab)
    assert lab.rows("m", "bitmap_count(users), hll_cardinality(visits)") == [(2, 2)]


def test_descriptions_are_stored_by_create_and_by_alter(lab):
    lab.incremental("m", "select 1 as id", persist_docs=DOCS)
    for text in ('it\'s "first"', "it's in C:\\new"):
        lab.describe("m", description=text, columns=[{"name": "id", "description": text}])
        build(lab)
        assert lab.engine.comments(lab.schema, "m") == (text, {"id": text})


def test_a_described_view_takes_a_new_query_and_gives_way_to_a_table(lab):
    lab.describe("m", description="it's", columns=[{"name": "id", "description": "it's"}])
    for number, kind in enumerate(["view", "view", "table"]):
        lab.model("m", f"select {number} as id", kind, persist_docs=DOCS)
        build(lab)
        assert (lab.rows("m"), lab.relations()) == ([(number,)], {"m": kind})
        assert lab.engine.comments(lab.schema, "m") == ("it's", {"id": "it's"})


def test_a_materialized_view_is_listed_awaited_compared_and_replaced(lab, table):
    lab.model("m", f"select id, n from {table}", "materialized_view")
    build(lab)
    lab.sql(f"insert into {table} values (2, 2)")
    assert "replace with" not in build(lab)
    assert lab.rows("m") == [(1, 1), (2, 2)]
    lab.model("m", f"select id from {table}", "materialized_view")
    build(lab)
    assert lab.rows("m") == [(1,), (2,)]
    assert lab.relations() == {"t": "table", "m": "materialized_view"}


def test_stream_load_takes_a_seed_unchanged(lab):
    lab.write("seeds/s.csv", 'id,word,moment\n1,"\\N, 😀",2024-01-01 10:00:00\n2,,\n')
    run = lab.dbt("seed")
    assert lab.rows("s") == [(1, "\\N, 😀", datetime(2024, 1, 1, 10)), (2, None, None)]
    if "by Stream Load" not in run.log:
        pytest.skip("the profile rules Stream Load out, or its ports cannot be reached")


def test_grants_to_a_role_with_a_member_are_listed_and_revoked(lab, users):
    role = lab.schema
    lab.sql(f"create role {role}")
    try:
        lab.sql(f"grant '{role}' to '{users[1]}'")
        for grantees, readers in [
            ([f"role:{role}", users[2]], {users[1], users[2]}),
            ([f"role:{role}"], {users[1]}),
        ]:
            lab.model("m", "select 1 as id", "view", grants={"select": grantees})
            build(lab)
            assert lab.engine.grantees(lab.schema, "m") == {(user, "select") for user in readers}
    finally:
        lab.sql(f"drop role {role}")


def test_the_functions_behind_dbts_macros_exist(lab):
    moment = "'2024-05-15 13:47:59.987654'"
    check(
        lab,
        {
            macro("split_part", "'a,b'", "','", -1): "b",
            macro("hash", "'ab'"): "187ef4436122d1cc2f40dc2b92f0eba0",
            macro("safe_cast", "'NA'", "integer"): None,
            macro("date_trunc", "millisecond", moment): datetime(2024, 5, 15, 13, 47, 59, 987000),
            macro("dateadd", "millisecond", 1, moment): datetime(2024, 5, 15, 13, 47, 59, 988654),
            macro("datediff", "'2024-02-01'", moment, "quarter"): 1,
            macro("datediff", "'2024-05-15 13:47:59.9856'", moment, "millisecond"): 2,
            "array_size({{ dbt.array_append(dbt.array_construct([]), 4) }})": 1,
            "array_size({{ dbt.array_concat('array(1)', 'array(2)') }})": 2,
        },
    )
