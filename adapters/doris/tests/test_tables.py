"""Layouts, replication, columns and descriptions."""

from datetime import date
from decimal import Decimal

import pytest

from keel_testing.engines.doris.simulator import NEW, OLD

pytestmark = pytest.mark.sample

AWKWARD = 'the customer\'s "last" order'
DOCS = {"relation": True, "columns": True}


def test_any_query_gives_a_valid_table_with_exact_types(lab):
    firsts = {
        "a": "cast(1.5 as double)",
        "b": "cast('text' as string)",
        "c": "cast([1, 2] as array<int>)",
        "d": "true",
        "e": """cast('{"x": 1}' as struct<x:int>)""",
    }
    for name, value in firsts.items():
        lab.model(name, f"select {value} as first, null as nothing -- the end", persist_docs=DOCS)
        lab.describe(name, columns=[{"name": "first", "description": "only this one"}])
    lab.dbt("run")
    stored = [lab.columns(name)["first"] for name in firsts]
    assert stored == ["double", "varchar(65533)", "array<int>", "boolean", "struct<x:int>"]
    assert list(lab.columns("a")) == ["first", "nothing"]


def test_layouts(lab, definition):
    rows = lab.select("n day word", (1, date(2024, 1, 15), "a"), (2, date(2024, 2, 15), "a"))
    layouts = {
        "sorted": (
            {"duplicate_key": ["word", "day"], "distributed_by": "word", "buckets": "auto"},
            [
                "( word varchar(65533) NULL, day date",
                "DUPLICATE KEY(word, day)",
                "HASH(word) BUCKETS AUTO",
            ],
        ),
        "keyed": (
            {"table_model": "unique_key", "unique_key": ["word", "n"], "buckets": 8},
            ["UNIQUE KEY(word, n)", "HASH(word, n) BUCKETS 8", 'merge_on_write" = "true"'],
        ),
        "ranged": (
            {
                "partition_by": "day",
                "partition_by_init": [
                    'partition early values less than ("2024-02-01")',
                    "partition late values less than (maxvalue)",
                ],
                "properties": {"compression": "zstd", "store_row_column": True},
            },
            ["PARTITION BY RANGE (day)", "PARTITION late", '"store_row_column" = "true"'],
        ),
        "monthly": (
            {"partition_by": "date_trunc(day, 'month')"},
            ["day date NOT NULL", "AUTO PARTITION BY RANGE", "PARTITION p20240201000000"],
        ),
        "listed": (
            {"partition_by": "word", "partition_type": "auto list"},
            ["word varchar(65533)", "AUTO PARTITION BY LIST (word)"],
        ),
        "indexed": (
            {"indexes": [{"columns": "word", "name": "i", "properties": {"parser": "english"}}]},
            ["INDEX i (word) USING INVERTED", "english"],
        ),
    }
    for name, (config, _) in layouts.items():
        lab.model(name, rows, **config)
    lab.dbt("run")
    for name, (_, clauses) in layouts.items():
        assert [clause for clause in clauses if clause not in definition(lab, name)] == []
        assert lab.rows(name, "n, word") == [(1, "a"), (2, "a")]


def test_an_aggregate_table_sums_without_overflow_and_takes_new_columns(lab):
    config = {"aggregations": {"n": "sum", "top": "max"}, "on_schema_change": "append_new_columns"}
    lab.incremental(
        "m", lab.select("n word", (100, "a"), (100, "a")), **config | {"aggregations": {"n": "sum"}}
    )
    lab.dbt("run")
    lab.incremental(
        "m", lab.select("n word top shop", (100, "a", 5, None), (1, "a", 6, 2)), **config
    )
    lab.dbt("run")
    assert lab.rows("m", "word, shop, n, top") == [("a", None, 300, 5), ("a", 2, 1, 6)]


def test_bad_layouts_are_explained_and_build_nothing(lab):
    cases = {
        "`buckets` is 0. It must be a positive whole number or 'auto'": {"buckets": 0},
        "`table_model` is 'primary'. It must be one of": {"table_model": "primary"},
        "`unique_key` is missing": {"table_model": "unique"},
        "`duplicate_key` asks for a duplicate table": {
            "table_model": "unique",
            "duplicate_key": "id",
        },
        "`distributed_by` names 'nope'": {"distributed_by": "nope"},
        "Column 'f' is double, which Doris cannot key": {"duplicate_key": "f"},
        "only by its key (id), which 'n' is not part of": {
            "table_model": "unique",
            "unique_key": "id",
            "distributed_by": "n",
        },
        "Duplicate keys: several rows have `n` = 5": {"table_model": "unique", "unique_key": "n"},
        "Add a partition for these rows": {"partition_by": "id"},
        "Unknown properties": {"properties": {'a" = "b", "c': "it's"}},
    }
    for number, config in enumerate(cases.values()):
        lab.model(
            f"m{number}",
            "select *, cast(1 as double) f from (select 1 id, 5 n union all select 2, 5) t",
            **config,
        )
    messages = lab.invoke("run").messages
    for number, message in enumerate(cases):
        assert message in messages[f"m{number}"]
    assert lab.relations() == {}


@pytest.mark.parametrize(("backends", "default"), [(2, 1), (3, 3)])
def test_replication_is_lowered_only_on_a_small_cluster(lab_on, definition, backends, default):
    lab = lab_on(backends=backends)
    lab.model("unset", "select 1 as id")
    lab.model("counted", "select 1 as id", replication_num="2", properties={"replication_num": 9})
    lab.incremental(
        "m", "select 1 as id", properties={"replication_allocation": "tag.location.default: 2"}
    )
    lab.dbt("run")
    for name, replicas in {"unset": default, "counted": 2, "m": 2}.items():
        assert f"tag.location.default: {replicas}" in definition(lab, name)


def test_a_user_who_cannot_count_the_backends_is_told_what_to_set(lab_on):
    lab = lab_on(OLD)
    lab.sql("create user ann identified by 'secret'")
    lab.profile(username="ann", password="secret")
    lab.model("m", "select 1 as id")
    assert "Set `replication_num`" in lab.fails("run")


@pytest.mark.parametrize("version", [NEW, OLD])
def test_text_is_never_cut(lab_on, version):
    lab = lab_on(version)
    lab.sql(
        "create table keel.m (k varchar(5), word varchar(5)) unique key (k) "
        "distributed by hash (k) properties ('replication_num' = '1')"
    )
    lab.incremental(
        "m", "select 'longer key' as k, cast('ten letters' as string) as word", unique_key="k"
    )
    lab.model("long", "select concat(repeat('x', 40000), repeat('y', 40000)) as word")
    lab.dbt("run")
    assert lab.rows("long", "length(word)") == [(80000,)]

    lab.incremental("m", "select repeat('k', 70000) as k, 'w' as word", unique_key="k")
    lab.model("long", "select repeat('k', 70000) as word", duplicate_key="word")
    assert all(
        "65533 bytes" in message.replace(",", "") for message in lab.invoke("run").messages.values()
    )
    assert lab.rows("m") == [("longer key", "ten letters")]
    assert lab.rows("long", "length(word)") == [(80000,)]


@pytest.mark.parametrize("version", [NEW, OLD])
def test_a_table_has_the_types_and_casts_of_create_table_as(lab_on, version):
    lab = lab_on(version)
    lab.sql(
        "create table keel.src (id int, code char(2), word varchar(5), body string) "
        "distributed by random properties ('replication_num' = '1')"
    )
    lab.sql("insert into keel.src values (1, 'ab', 'NA', 'x')")
    query = "select *, 'a' as literal, cast(word as int) as number from keel.src"
    lab.sql(f"create table keel.theirs properties ('replication_num' = '1') as {query}")
    lab.model("m", query)
    lab.snapshot("s", query)
    lab.model("long", "select repeat('é', 40000) as word, 1 as id")
    lab.dbt("build")
    expected = list(lab.columns("theirs").items())
    assert list(lab.columns("m").items()) == list(lab.columns("s").items())[:6] == expected
    assert lab.rows("m") == [(1, "ab", "NA", "x", "a", None)]
    assert lab.rows("long") == [("é" * 40000, 1)]


def test_a_table_whose_query_fails_on_its_rows_runs_it_once(lab):
    lab.profile(session_variables={"enable_strict_cast": True})
    lab.model("m", "select cast(concat('x', number) as int) as n from numbers('number' = '3')")
    run = lab.invoke("run")
    assert not run.success
    assert sum("numbers(" in sql and "limit 0" not in sql for sql in run.statements) == 1
    assert lab.relations() == {}


def test_a_column_that_is_never_null_in_its_source_may_be_null_later(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (id int not null) distributed by random")
    for query in (f"select id from {lab.name('src')}", "select cast(null as int) as id"):
        lab.incremental("m", query)
        lab.dbt("run")
    assert lab.rows("m") == [(None,)]


def test_columns_are_spelt_as_in_information_schema(lab):
    lab.create_schema()
    lab.sql(
        "create table {schema}.t (a int, b varchar(5), c boolean, d decimal(5,2), e string) "
        "distributed by random"
    )
    spell = """
        {% for c in adapter.get_columns_in_relation(this.incorporate(path={'identifier': 't'})) %}
        select '{{ c.dtype }}' as a, '{{ c.data_type }}' as b union all
        {% endfor %} select '{{ api.Column.string_type(9) }}', '{{ target.username }}'
    """
    lab.model("m", spell)
    lab.dbt("run")
    assert set(lab.rows("m")) == {
        ("int(11)", "int(11)"),
        ("varchar", "varchar(5)"),
        ("tinyint(1)", "boolean"),
        ("decimalv3(5, 2)", "decimalv3(5, 2)"),
        ("string", "string"),
        ("varchar(9)", lab.engine.login.user),
    }


def test_a_materialization_can_call_the_old_adapters_macros(lab, definition):
    lab.write(
        "macros/own.sql",
        """{% materialization own, default %}
        {% set next = make_intermediate_relation(this) %}
        {% do doris__drop_relation(next) %}
        {% call statement('main') %}
          {{ doris__create_unique_table_as(false, next if load_relation(this) else this, sql) }}
        {% endcall %}
        {% do exchange_relation(this, next, true) if load_relation(this) %}
        {{ return({'relations': [this.incorporate(type='table')]}) }}
        {% endmaterialization %}""",
    )
    for n in (1, 2):
        lab.model("m", f"select 1 as id, {n} as n", "own", unique_key="id", buckets=3)
        lab.dbt("run")
    assert (lab.rows("m"), lab.relations()) == ([(1, 2)], {"m": "table"})
    assert "UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 3" in definition(lab)


def test_an_override_of_create_table_as_builds_duplicate_tables(lab, definition):
    lab.write(
        "macros/own.sql",
        """{% macro doris__create_table_as(temporary, relation, sql) %}
        create table {{ relation }} {{ doris__engine() }} {{ doris__duplicate_key() }}
        comment 'ours' {{ doris__partition_by() }} {{ doris__distributed_by(relation=relation) }}
        {{ doris__properties({'compression': 'zstd'}) }} as {{ sql }};
        {% endmacro %}
        {% macro exchange_relation(one, other) %}{% endmacro %}""",
    )
    columns = [{"name": "id", "data_type": "bigint"}, {"name": "n", "data_type": "tinyint"}]
    lab.describe("t", config={"contract": {"enforced": True}}, columns=columns)
    for n in (1, 300):
        query = f"select 1 as id, {n} as n; -- the end"
        lab.model("t", query, duplicate_key="id", distributed_by="id", buckets=3)
        lab.incremental("appended", query)
        lab.incremental("merged", query, "merge", unique_key="id")
        lab.snapshot("s", query)
        run = lab.invoke("build")
        warned = " ".join(run.warnings)
        assert "`exchange_relation` is ignored" in warned
        assert ("`doris__create_table_as` is ignored for merged" in warned) == (n == 1)
    assert "values that tinyint would round, cut or refuse" in run.messages["t"]
    assert [name for name in lab.relations() if "ours" not in definition(lab, name)] == ["merged"]
    for clause in ("id bigint", "DUPLICATE KEY(id)", "HASH(id) BUCKETS 3", "zstd"):
        assert clause in definition(lab, "t")
    assert lab.rows("t") == [(1, 1)]
    assert lab.rows("merged") == [(1, 300)]
    assert lab.rows("appended") == lab.rows("s", "id, n") == [(1, 1), (1, 300)]


def test_an_integer_beyond_its_contract_is_not_stored_as_null(lab_on):
    lab = lab_on(OLD)
    lab.model("m", "select 300 as n")
    lab.describe(
        "m",
        config={"contract": {"enforced": True}},
        columns=[{"name": "n", "data_type": "tinyint"}],
    )
    assert "Column 'n' (smallint) has values that tinyint would" in lab.fails("run")


def test_a_projects_own_materialization_gets_the_layout_and_cuts_nothing(lab_on, definition):
    lab = lab_on(OLD)
    lab.write(
        "macros/own.sql",
        """{% materialization own, default %}
        {% call statement('main') %}{{ create_table_as(false, this, sql) }}{% endcall %}
        {% do alter_column_type(this, 'n', 'bigint') %}
        {% do alter_relation_add_remove_columns(this, [api.Column('added', 'int')]) %}
        {{ return({'relations': [this]}) }}
        {% endmaterialization %}""",
    )
    columns = [{"name": "n", "data_type": "int"}, {"name": "word", "data_type": "varchar(3)"}]
    lab.describe("m", config={"contract": {"enforced": True}}, columns=columns)
    lab.model("m", "select 1 as n, 'abcd' as word", "own", duplicate_key="word")
    assert "Column 'word'" in lab.fails("run")
    lab.model("m", "select 1 as n, 'abc' as word", "own", duplicate_key="word")
    lab.dbt("run")
    assert "( word varchar(3) NULL, n bigint NULL, added int NULL )" in definition(lab)
    assert (lab.rows("m"), lab.relations()) == ([("abc", 1, None)], {"m": "table"})


def test_a_contract_gives_not_null_and_warns_of_what_is_not_enforced(lab, definition):
    lab.model("m", "select 'a' as word, 1 as id", table_model="unique")
    lab.describe(
        "m",
        config={"contract": {"enforced": True}},
        columns=[
            {
                "name": "word",
                "data_type": "varchar(9)",
                "constraints": [{"type": "not_null"}, {"type": "unique"}],
            },
            {"name": "id", "data_type": "bigint", "constraints": [{"type": "primary_key"}]},
        ],
    )
    assert "unique is not supported" in " ".join(lab.dbt("run").warnings)
    assert (
        "( id bigint NOT NULL, word varchar(9) NOT NULL ) ENGINE=OLAP UNIQUE KEY(id)"
        in definition(lab)
    )


def test_a_change_that_alter_refuses_keeps_the_layout_and_the_rows(lab, definition):
    layout = {
        "duplicate_key": "id",
        "distributed_by": "id",
        "buckets": 3,
        "partition_by": "date_trunc(day, 'year')",
        "indexes": [{"columns": "n"}],
        "properties": {"compression": "zstd"},
        "persist_docs": DOCS,
    }
    lab.describe("m", description=AWKWARD, columns=[{"name": "n", "description": AWKWARD}])
    lab.incremental("m", lab.select("id day n", (1, date(2024, 1, 1), 1)), **layout)
    lab.dbt("run")
    before = definition(lab)
    # The layout is the live table's, whatever the config has become.
    lab.incremental("m", lab.select("id day n", (70000, date(2024, 1, 2), Decimal("0.5"))))
    lab.dbt("run")
    assert definition(lab) == before.replace("id tinyint", "id int").replace(
        "n tinyint", "n decimal(18,1)"
    )
    assert lab.rows("m", "id, n") == [(1, 1), (70000, Decimal("0.5"))]
    assert lab.relations() == {"m": "table"}


def test_a_struct_takes_longer_text_but_never_swaps_its_fields(lab):
    def append(fields):
        value = f"""cast('{{"a": "first", "b": "second"}}' as struct<{fields}>)"""
        lab.incremental("m", f"select 2 as id, {value} as s")
        return lab.invoke("run")

    lab.create_schema()
    lab.sql(
        "create table {schema}.m (id int, s struct<a:varchar(2),b:varchar(2)>) "
        "distributed by random"
    )
    assert append("a:string,b:string").success
    assert not append("b:string,a:string").success
    assert lab.rows("m") == [(2, '{"a": "first", "b": "second"}')]


def test_a_schema_change_is_awaited_and_its_failure_fails_the_model(lab_on):
    lab = lab_on()
    lab.incremental("m", "select 1 as n, 1 as other")
    lab.dbt("run")
    lab.incremental("m", "select 70000 as n, 1 as other")
    lab.simulator.cluster.next_job_error = "the disk is full"
    assert "ended as CANCELLED: the disk is full" in lab.fails("run")
    assert lab.rows("m") == [(1, 1)]

    lab.sql("alter table keel.m modify column other int")  # as a killed run would leave it
    lab.dbt("run")
    assert lab.rows("m") == [(1, 1), (70000, 1)]


def test_a_column_that_places_rows_is_not_dropped_after_the_write(lab):
    config = {"on_schema_change": "sync_all_columns", "distributed_by": "id"}
    lab.incremental("m", "select 1 as id, 1 as n", **config)
    lab.dbt("run")
    lab.incremental("m", "select 2 as n", **config)
    assert "Column 'id' places the rows" in lab.fails("run")
    assert lab.rows("m") == [(1, 1)]


@pytest.mark.parametrize("has_contract", [False, True])
def test_bitmaps_and_other_sketches_are_aggregated_and_survive_a_copy(lab, has_contract):
    sketches = {"users": "bitmap", "visits": "hll", "times": "quantile_state"}
    functions = {"users": "bitmap_union", "visits": "hll_union", "times": "quantile_union"}
    config = {"aggregations": functions, "on_schema_change": "append_new_columns"}
    for shop, user in [(1, 7), (1, 8), (300, 7)]:
        types = {"shop": "tinyint" if shop == 1 else "smallint", **sketches}
        columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
        lab.describe("m", config={"contract": {"enforced": has_contract}}, columns=columns)
        query = (
            f"select {shop} as shop, to_bitmap({user}) as users, hll_hash({user}) as visits, "
            "to_quantile_state(5, 2048) as times"
        )
        lab.incremental("m", query, **config)
        lab.dbt("run")
    counts = "shop, bitmap_count(users), hll_cardinality(visits), quantile_percent(times, 0.5)"
    assert lab.rows("m", counts) == [(1, 2, 2, 5), (300, 1, 1, 5)]


def test_a_bitmap_column_can_come_and_go(lab):
    config = {"unique_key": "id", "on_schema_change": "append_new_columns"}
    for query in ("select 1 as id", "select 2 as id, to_bitmap(7) as users", "select 1 as id"):
        lab.incremental("m", query, "delete+insert", **config)
        lab.dbt("run")
    assert lab.rows("m", "id, bitmap_count(users)") == [(1, 0), (2, 1)]


def test_a_query_with_emoji_needs_no_view(lab):
    query = "select '😀😀' as mood,words.word from (select 'a' as word) words"
    columns = [{"name": name, "data_type": "string"} for name in ("mood", "word")]
    lab.model("plain", query)
    lab.incremental("declared", query, on_schema_change="fail")
    lab.describe("declared", config={"contract": {"enforced": True}}, columns=columns)
    for _ in range(2):
        lab.dbt("run")
    assert lab.rows("plain") * 2 == lab.rows("declared") == [("😀😀", "a")] * 2
    assert lab.relations() == {"plain": "table", "declared": "table"}


class TestRollups:
    @pytest.fixture(autouse=True)
    def table(self, lab):
        lab.create_schema()
        lab.sql(
            "create table {schema}.m (id tinyint, n int) duplicate key (id) comment 'it\\'s' "
            "distributed by hash (id) buckets 1 rollup (by_n (n, id) duplicate key (n))"
        )
        lab.sql("insert into {schema}.m values (1, 1)")

    def indexes(self, lab):
        return [row[:3] for row in lab.sql("desc {schema}.m all")][3:]

    def add_view(self, lab):
        lab.sql(
            "create materialized view {schema}.sums as "
            "select id as shop, sum(n) as total from {schema}.m group by id"
        )

    @pytest.mark.parametrize("key", [1, 300], ids=["rewrite", "widening"])
    def test_a_copy_keeps_them(self, lab, key):
        lab.incremental("m", f"select {key} as id, 2 as n", "delete+insert", unique_key="id")
        assert "replace with" in "".join(lab.dbt("run").statements)
        assert self.indexes(lab) == [("by_n", "n", "true"), ("", "id", "false")]

    def test_a_widening_that_would_drop_a_synchronous_view_is_refused(self, lab):
        self.add_view(lab)
        lab.incremental("m", "select 300 as id, 2 as n")
        assert "a copy would lose the synchronous materialized view sums" in lab.fails("run")
        assert lab.rows("m") == [(1, 1)]

    def test_a_rewrite_names_the_synchronous_view_that_it_drops(self, lab):
        self.add_view(lab)
        lab.incremental("m", "select 1 as id, 2 as n", "delete+insert", unique_key="id")
        [warning] = lab.dbt("run").warnings
        assert "loses the synchronous materialized view sums" in warning
        assert (lab.rows("m"), len(self.indexes(lab))) == ([(1, 2)], 2)
