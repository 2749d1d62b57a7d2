"""OceanBase's own types, and what else a column's definition holds."""

import json

import pytest
from dbt.adapters.obmysql.column import OceanBaseColumn

pytestmark = pytest.mark.sample


def ddl(lab):
    return lab.sql("show create table {schema}.m")[0][1]


def test_altering_a_column_keeps_the_rest_of_its_definition(lab):
    lab.create_schema()
    lab.sql(
        "create table {schema}.m (id int auto_increment primary key,"
        " word varchar(1) collate utf8mb4_bin not null default 'x' comment 'it''s',"
        " touched timestamp(3) not null default current_timestamp(3)"
        " on update current_timestamp(3),"
        " shout varchar(99) as (concat('a', '!')))"
    )
    before = ddl(lab)
    docs = [{"name": name, "description": "d"} for name in ("id", "touched", "shout")]
    lab.describe("m", columns=docs)
    lab.incremental(
        "m",
        "select 'abc' as word",
        on_schema_change="append_new_columns",
        persist_docs={"columns": True},
    )
    lab.dbt("run")
    after = ddl(lab).replace(" COMMENT 'd'", "").replace("varchar(3)", "varchar(1)")
    assert after.partition("\n)")[0] == before.partition("\n)")[0]
    assert lab.rows("m", "id, word, shout") == [(1, "abc", "a!")]


def test_json_and_enum_columns_in_increments_and_snapshots(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (id int, doc json, size enum('s', 'm'), body longtext)")
    lab.sql("""insert into {schema}.src values (1, '{"a": 1}', 's', 'x')""")
    source = f"select * from {lab.name('src')}"
    lab.snapshot("s", source)
    lab.incremental("m", f"select id, doc, size, null as late from ({source}) q", unique_key="id")
    lab.dbt("build")
    lab.sql("alter table {schema}.src modify size enum('s', 'm', 'l')")
    lab.sql("""update {schema}.src set doc = '{"a": 2}', size = 'l'""")
    lab.incremental("m", f"select id, doc, size, doc as late from ({source}) q", unique_key="id")
    lab.dbt("build")
    lab.dbt("build")
    [(_, doc, size, late)] = lab.rows("m")
    assert (json.loads(doc), size, json.loads(late)) == ({"a": 2}, "l", {"a": 2})
    assert lab.rows("s", "size") == [("l",), ("s",)]


def test_a_check_snapshot_sees_changes_in_special_types(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (id int, b bit(8), g geometry, a array(int), v vector(2))")
    for n in range(5):
        lab.sql(f"insert into {{schema}}.src values ({n}, 200, point(1, 2), '[1]', '[1,2]')")
    lab.snapshot("s", f"select * from {lab.name('src')}")
    lab.dbt("snapshot")
    for n, change in enumerate(["b = 201", "g = point(1, 3)", "a = '[2]'", "v = '[1,3]'"]):
        lab.sql(f"update {{schema}}.src set {change} where id = {n}")
    lab.dbt("snapshot")
    assert lab.sql("select id from {schema}.s where dbt_valid_to is not null order by 1") == [
        (n,) for n in range(4)
    ]


def test_unit_tests_take_bits_and_arrays(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (b bit(8), a array(int), g geometry)")
    lab.model("source", f"select * from {lab.name('src')}")
    lab.model("m", "select b + 1 as n, array_contains(a, 2) as two from {{ ref('source') }}")
    fixtures = {
        "given": [{"input": "ref('source')", "rows": [{"b": 5, "a": [1, 2]}, {"b": 7}]}],
        "expect": {"rows": [{"n": 6, "two": 1}, {"n": 8, "two": None}]},
    }
    lab.write("models/unit.yml", {"unit_tests": [{"name": "u", "model": "m"} | fixtures]})
    assert [str(result.status) for result in lab.dbt("build").result] == [
        "success",
        "pass",
        "success",
    ]


def test_seeds_of_special_types(lab):
    types = {"b": "bit(8)", "a": "array(int)", "j": "json"}
    lab.describe("s", "seeds", config={"column_types": types})
    lab.write("seeds/s.csv", "b,a,j\n5,[1],[0.1]\n")
    lab.dbt("seed")
    for row, column in [("256,,", "b"), (",[1.5],", "a"), (",,[123456789012345678901]", "j")]:
        lab.write("seeds/s.csv", f"b,a,j\n{row}\n")
        assert f"line 2, column '{column}'" in lab.fails("seed")
    assert lab.rows("s", "b + 0, a, j") == [(5, "[1]", "[0.1]")]


def test_an_inherited_default_neither_blocks_widening_nor_passes_for_data(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (word varchar(3) default 'x', state int default 9)")
    lab.sql("insert into {schema}.src values ('a', 1)")
    for sql in (f"select * from {lab.name('src')}", "select repeat('b', 20000) as word"):
        lab.incremental("m", sql, on_schema_change="append_new_columns")
        lab.dbt("run")
    assert lab.rows("m") == [("a", 1), ("b" * 20000, None)]


@pytest.mark.parametrize("number", [1234567, 16777217])
def test_a_float_column_becomes_a_double_for_an_integer_that_it_would_round(lab, number):
    lab.create_schema()
    lab.sql("create table {schema}.src as select cast(0.5 as float) as f, 1 as n")
    for column in ("f", f"cast({number} as decimal(9))"):
        lab.incremental("m", f"select {column} as c from {lab.name('src')}")
        lab.dbt("run")
    assert lab.rows("m") == [(0.5,), (number,)]


def test_a_table_keeps_the_fraction_of_the_current_second(lab):
    lab.model("m", "select {{ snapshot_get_time() }} as moment")
    lab.model("v", "select {{ snapshot_get_time() }} as moment", "view")
    lab.dbt("run")
    assert lab.columns("m") == lab.columns("v") == {"moment": "datetime(6)"}


def test_a_key_joined_with_pipes_is_refused_unless_they_join_text(lab):
    lab.incremental("m", lab.select("a b", ("0", "z")), unique_key="a || b")
    assert "here || means OR" in lab.fails("run")
    lab.profile(session_variables={"sql_mode": "STRICT_ALL_TABLES,PIPES_AS_CONCAT"})
    for row in [("1", "a"), ("2", "b")]:
        lab.incremental("m", lab.select("a b", row), unique_key="a || b")
        lab.dbt("run")
    assert lab.rows("m") == [("1", "a"), ("2", "b")]


def test_a_seed_fills_a_bit_column_with_numbers(lab):
    lab.write("seeds/s.csv", "flags\n5\n")
    lab.project(seeds={"+column_types": {"flags": "bit(8)"}})
    lab.dbt("seed")
    assert lab.rows("s", "flags + 0") == [(5,)]


def test_a_double_of_a_fixed_scale_is_widened_and_gives_no_false_version(lab):
    lab.create_schema()
    lab.sql("create table {schema}.src (id int, x double)")
    numbers = ", ".join(f"({n}, {1.23456 + n * 0.013755})" for n in range(200))
    lab.sql(f"insert into {{schema}}.src values {numbers}")
    versions = []
    for value in ("round(x, 2)", "round(x, 4)", "x", "round(x, 2)"):
        derived = "round(x, 2) / 32 as quotient, round(x, 2) * round(x + 1, 2) as product"
        query = f"select id, {value} as r, {derived} from {lab.name('src')}"
        lab.incremental("m", query + " where id = 0")
        lab.snapshot("s", query)
        lab.dbt("build")
        versions.append(len(lab.rows("s")))
        assert lab.dbt("snapshot").messages == {"s": "SNAPSHOT 0"}
        if value == "round(x, 4)":
            assert lab.columns("m")["r"] == lab.columns("s")["r"] == "double(21,4)"
    assert [r for (r,) in lab.rows("m", "r")] == pytest.approx([1.23, 1.23, 1.23456, 1.2346], 1e-15)
    assert lab.rows("s", "count(if(id = 0, 1, null))") == [(4,)]
    assert versions == sorted(set(versions))


#: A column's type, a value for it, and what reads back. None is a refusal.
ARRIVALS = [
    ("binary(4)", "x'01020304'", b"\1\2\3\4"),
    ("binary(4)", "x'0102'", b"\1\2"),
    ("binary(2)", "cast(x'01020304' as binary(4))", b"\1\2\3\4"),
    ("bit(8)", "7", b"\7"),
    ("bit(8)", "'7'", None),
    (
        "json",
        """'{"a:":[1.50,1e3,true,-0.30000000000000004]}'""",
        '{"a:": [1.5, 1000.0, true, -0.30000000000000004]}',
    ),
    ("json", """'["123456789012345678901 \\\\" 1"]'""", '["123456789012345678901 \\" 1"]'),
    ("json", "'[123456789012345678901]'", None),
    ("json", "'[0.1234567890123456789]'", None),
    ("json", """'{"a": 1, "a": 2}'""", None),
    ("set('a','b')", "'a,b'", "a,b"),
    ("set('a','b')", "'b,a'", None),
    ("set('a','b')", "'3'", None),
    ("year", "'2024'", 2024),
    ("year", "2024", 2024),
    ("year", "'24'", None),
    ("int", "cast(2024 as year)", 2024),
    ("array(int)", "'[1]'", "[1]"),
    ("array(int)", "'[1.5]'", None),
    ("float(5,2)", "1.234", 1.234),
    ("double(5,2)", "1234.5", 1234.5),
]


def test_a_value_for_a_special_type_is_kept_or_refused(lab):
    lab.create_schema()
    for place, (kind, value, _) in enumerate(ARRIVALS):
        first = {"json": "'1'", "array(int)": "'[0]'"}.get(kind, "1")
        lab.sql(f"create table {{schema}}.m{place} (id int, c {kind})")
        lab.sql(f"insert into {{schema}}.m{place} values (0, {first})")
        lab.incremental(f"m{place}", f"select 1 as id, {value} as c")
    messages = lab.invoke("run").messages
    for place, (kind, value, kept) in enumerate(ARRIVALS):
        stored = lab.sql(f"select c from {{schema}}.m{place} where id = 1")
        assert stored == ([] if kept is None else [(kept,)]), (kind, value, messages[f"m{place}"])
        assert kept is not None or "cannot hold" in messages[f"m{place}"]


def test_a_column_of_null_text_takes_text_and_translated_types_can_be_cast_to(lab):
    query = """
        select 1 as id, cast(null as {{ dbt.type_string() }}) as note,
            cast(null as {{ api.Column.translate_type('string') }}) as code,
            cast(1 as {{ api.Column.translate_type('boolean') }}) as flag
    """
    fill = "insert into {{ this }} values (2, repeat('x', 70000), 'abc', 0)"
    lab.model("m", query, post_hook=fill, indexes=[{"columns": ["code"]}])
    lab.dbt("run")
    assert lab.rows("m") == [(1, None, None, 1), (2, "x" * 70000, "abc", 0)]


def test_a_columns_members_are_those_of_information_schema(lab):
    types = "int, bigint unsigned, boolean, bit(8), float, double, double(19,2), decimal(9,2), "
    types += "char(3), varchar(9), text, longtext, binary(4), blob, json, datetime(3), enum('a')"
    lab.create_schema()
    definitions = ", ".join(f"c{n} {kind}" for n, kind in enumerate(types.split(", ")))
    lab.sql(f"create table {{schema}}.t ({definitions})")
    listed = lab.sql(
        "select data_type, character_maximum_length, numeric_precision, numeric_scale from "
        f"information_schema.columns where table_schema = '{lab.schema}' order by ordinal_position"
    )
    columns = map(OceanBaseColumn.from_show_columns, lab.sql("show full columns from {schema}.t"))
    assert [(c.dtype, c.char_size, c.numeric_precision, c.numeric_scale) for c in columns] == listed
